// A journal on IndexedDB, whose leases are Web Locks.

import { CountersignError, describe } from "./errors.js";
import { erasures } from "./grant-erasure.js";
import { GRANTS, type ThreadsJournal, leaseToDelete } from "./journal.js";

export interface IndexedDbJournal extends ThreadsJournal {
  /** Rejects with the code `storage-unavailable` if this journal cannot be used here. */
  open(): Promise<void>;
}

/** Its keys are `[thread, position]`. Users keep this layout, so it can only be added to. */
const RECORDS = "records";
/** The position under which a thread's checkpoint is kept, before its records. */
const CHECKPOINT = -1;

const journals = new Map<string, IndexedDbJournal>();

/**
 * A journal that survives a reload, and that the tabs and workers of an origin share. Where that
 * cannot be had, `createChatClient` rejects with the code `storage-unavailable`.
 * One name always gives the same object.
 */
export function indexedDbJournal(name = "countersign"): IndexedDbJournal {
  if (typeof name !== "string") {
    throw new CountersignError("invalid-input", "indexedDbJournal takes a name, and no options");
  }
  const journal = journals.get(name) ?? makeJournal(name);
  journals.set(name, journal);
  return journal;
}

function makeJournal(name: string): IndexedDbJournal {
  let hasAskedToPersist = false;
  let database: Promise<IDBDatabase> | undefined;
  let announcer: BroadcastChannel | undefined;
  /** A lock is freed a moment after it is given up. */
  const freed = new Map<string, Promise<unknown>>();
  const channelName = `countersign ${name}`;

  const forget = () => void (database = undefined);
  const open = () => (database ??= openDatabase(name, forget));
  async function records(mode: IDBTransactionMode, options?: IDBTransactionOptions) {
    const [opening, connection] = [open(), await open()];
    try {
      return connection.transaction(RECORDS, mode, options).objectStore(RECORDS);
    } catch (thrown) {
      // A connection that the browser is closing refuses work before it fires `close`.
      if ((thrown as Error).name !== "InvalidStateError") throw thrown;
      if (database === opening) forget();
      return (await open()).transaction(RECORDS, mode, options).objectStore(RECORDS);
    }
  }
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has none
  const announce = (id: string) =>
    (announcer ??= new BroadcastChannel(channelName)).postMessage(id);

  async function lease(thread: string) {
    await freed.get(thread);
    return new Promise<(() => void) | undefined>((resolve, reject) => {
      const lockName = JSON.stringify(["countersign", name, thread]);
      const request = navigator.locks.request(lockName, { ifAvailable: true }, (lock) => {
        if (!lock) return resolve(undefined);
        return new Promise<void>((release) => resolve(() => release(void freed.set(thread, over))));
      });
      const over = request.catch(reject);
    });
  }

  function watchAll(listener: (thread: string) => void) {
    const channel = new BroadcastChannel(channelName);
    channel.addEventListener("message", ({ data }) => listener(data));
    return () => channel.close();
  }

  const journal: IndexedDbJournal = {
    lease,
    watchAll,
    watch: (thread, listener) => watchAll((changed) => changed === thread && listener()),
    open: async () => void (await open()),

    read: async (thread, from) => result((await records("readonly")).getAll(range(thread, from))),

    async append(thread, expected, texts, durable) {
      const store = await records("readwrite", { durability: durable ? "strict" : "relaxed" });
      const last = store.openKeyCursor(range(thread, 0), "prev");
      let isNext = false;
      last.addEventListener("success", () => {
        const held = last.result ? (last.result.key as [string, number])[1] + 1 : 0;
        isNext = held === expected;
        if (isNext) texts.forEach((text, at) => store.add(text, [thread, expected + at]));
      });
      await committed(store.transaction);
      if (isNext) announce(thread);
      // Otherwise the browser may evict the journal. It may ask the person, so nothing waits.
      if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
      hasAskedToPersist = true;
      return isNext;
    },

    checkpoint: async (thread) => result((await records("readonly")).get([thread, CHECKPOINT])),

    async saveCheckpoint(thread, checkpoint) {
      // A wrapper that replaces only `append` may be encrypting, and knows nothing of this.
      if (this.append !== append && this.saveCheckpoint === saveCheckpoint) return;
      const store = await records("readwrite", { durability: "relaxed" });
      store.put(checkpoint, [thread, CHECKPOINT]);
      await committed(store.transaction);
    },

    async threads() {
      const keys = (await result((await records("readonly")).getAllKeys())) as [string, number][];
      return keys.filter(([id, at]) => at === 0 && id !== GRANTS).map(([id]) => id);
    },

    async delete(thread) {
      await open();
      const release = await leaseToDelete(thread, lease);
      try {
        const store = await records("readwrite", { durability: "strict" });
        const [own, grants] = [store.getAll(range(thread, 0)), store.getAll(range(GRANTS, 0))];
        grants.addEventListener("success", () => {
          for (const [position, text] of erasures(thread, own.result, grants.result)) {
            store.put(text, [GRANTS, position]);
          }
          store.delete(range(thread, CHECKPOINT));
        });
        await committed(store.transaction);
      } finally {
        release();
      }
      [thread, GRANTS].forEach(announce);
    },
  };
  const { append, saveCheckpoint } = journal;
  return journal;
}

async function openDatabase(name: string, onClosed: () => void): Promise<IDBDatabase> {
  try {
    if (!globalThis.indexedDB) throw new Error("there is no IndexedDB here");
    if (!globalThis.navigator?.locks) throw new Error("Web Locks need HTTPS or localhost");
    const request = indexedDB.open(name, 1);
    request.addEventListener("upgradeneeded", () => request.result.createObjectStore(RECORDS));
    const database = await result(request).catch((error: DOMException) => {
      if (error.name !== "VersionError") throw error;
      throw new Error(`the database "${name}" is of a newer version or another program`);
    });
    if (!database.objectStoreNames.contains(RECORDS)) {
      database.close();
      throw new Error(`the database "${name}" is another program's; give the journal another name`);
    }
    database.addEventListener("close", onClosed);
    database.addEventListener("versionchange", () => {
      database.close();
      onClosed();
    });
    return database;
  } catch (cause) {
    // The next client may have better luck. The promise is not yet stored if this failed at once.
    queueMicrotask(onClosed);
    const advice = "without a `journal`, the thread is kept in memory until the page closes";
    const message = `storage is unavailable: ${describe(cause)}; ${advice}`;
    throw new CountersignError("storage-unavailable", message, { cause });
  }
}

function range(thread: string, from: number): IDBKeyRange {
  return IDBKeyRange.bound([thread, from], [thread, Infinity]);
}

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

function committed(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.addEventListener("complete", () => resolve());
    transaction.addEventListener("abort", () => {
      reject(transaction.error ?? new Error("the browser aborted the write"));
    });
  });
}
