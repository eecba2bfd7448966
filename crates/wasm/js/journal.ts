import { CountersignError, inUseError } from "./errors.js";
import { erasures } from "./grant-erasure.js";

/** The core keeps grants as it would a thread with this id. */
export const GRANTS = "countersign.grants";

/** An append-only list of records for each thread. A record is text that it need not look into. */
export interface Journal {
  /** Called once by each client. It rejects if the storage cannot be used. */
  open?(): Promise<void>;
  /** The thread's records from position `from` on, where the first has position 0. */
  read(thread: string, from: number): Promise<readonly string[]>;
  /**
   * Appends all the records, or gives `false` and appends none if the thread does not hold exactly
   * `expected`. If they are `durable`, it settles only once they would survive a power cut.
   */
  append(thread: string, expected: number, records: string[], durable: boolean): Promise<boolean>;
  /**
   * Takes the sole right to drive the thread, and gives the function that gives it up. If someone
   * else has it, this gives nothing. The right must end with its page or process.
   */
  lease(thread: string): Promise<(() => void) | undefined>;
  /**
   * Calls `listener` after anyone appends to the thread, until the function it gives is called.
   * Without it, a client that holds the lease while a question is open polls the journal.
   */
  watch?(thread: string, listener: () => void): () => void;
  /** The text that `saveCheckpoint` was last given. With it, opening reads only the later records. */
  checkpoint?(thread: string): Promise<string | undefined>;
  /** Replaces the thread's checkpoint. It is only a cache, but it has the thread's content in it. */
  saveCheckpoint?(thread: string, checkpoint: string): Promise<void>;
}

/** A journal whose threads can be listed and deleted, as `Threads` needs. */
export interface ThreadsJournal extends Journal {
  /** The ids of the stored threads. */
  threads(): Promise<string[]>;
  /**
   * Deletes a thread, with its checkpoint and the grants that were for it alone or hold arguments
   * from it. It is refused as `in-use` while a client drives the thread.
   */
  delete(thread: string): Promise<void>;
  /** Like `watch`, for every thread. `listener` gets the id of one that changed or was deleted. */
  watchAll(listener: (thread: string) => void): () => void;
}

/** A journal that several clients of one page or process can share, and that ends with it. */
export function memoryJournal(): ThreadsJournal {
  const threads = new Map<string, string[]>();
  const leased = new Set<string>();
  const listeners = new Set<(thread: string) => void>();
  const announce = (thread: string) => listeners.forEach((listener) => listener(thread));
  const watchAll = (listener: (thread: string) => void) => {
    const own = (thread: string) => listener(thread);
    listeners.add(own);
    return () => void listeners.delete(own);
  };
  async function lease(thread: string) {
    if (leased.has(thread)) return undefined;
    leased.add(thread);
    return () => void leased.delete(thread);
  }
  return {
    lease,
    watchAll,
    watch: (thread, listener) => watchAll((changed) => changed === thread && listener()),
    read: async (thread, from) => threads.get(thread)?.slice(from) ?? [],
    async append(thread, expected, records) {
      const held = threads.get(thread) ?? [];
      if (held.length !== expected) return false;
      for (const record of records) held.push(record);
      threads.set(thread, held);
      announce(thread);
      return true;
    },
    threads: async () => Array.from(threads.keys()).filter((id) => id !== GRANTS),
    async delete(thread) {
      const release = await leaseToDelete(thread, lease);
      const grants = threads.get(GRANTS) ?? [];
      for (const [at, text] of erasures(thread, threads.get(thread) ?? [], grants)) {
        grants[at] = text;
      }
      threads.delete(thread);
      release();
      [thread, GRANTS].forEach(announce);
    },
  };
}

/** Takes the lease that deleting a thread needs, or says why it cannot be deleted. */
export async function leaseToDelete(thread: string, lease: Journal["lease"]): Promise<() => void> {
  if (thread === GRANTS) {
    throw new CountersignError("invalid-input", `${GRANTS} is no thread; revoke each grant`);
  }
  const release = await lease(thread);
  if (release) return release;
  throw inUseError();
}
