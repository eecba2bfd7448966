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

/** A journal that several clients of one page or process can share, and that ends with it. */
export function memoryJournal(): Journal {
  const threads = new Map<string, string[]>();
  const leased = new Set<string>();
  const appends = new EventTarget();
  return {
    read: async (thread, from) => threads.get(thread)?.slice(from) ?? [],
    async append(thread, expected, records) {
      const held = threads.get(thread) ?? [];
      if (held.length !== expected) return false;
      for (const record of records) held.push(record);
      threads.set(thread, held);
      appends.dispatchEvent(new Event(thread));
      return true;
    },
    async lease(thread) {
      if (leased.has(thread)) return undefined;
      leased.add(thread);
      return () => void leased.delete(thread);
    },
    watch(thread, listener) {
      appends.addEventListener(thread, listener);
      return () => appends.removeEventListener(thread, listener);
    },
  };
}
