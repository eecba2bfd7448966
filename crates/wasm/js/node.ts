// `countersign/node`: a journal in a folder, which the processes of one machine can share.

/// <reference types="node" />

import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { readFile, readdir, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

import { CountersignError, describe } from "./errors.js";
import { erasures } from "./grant-erasure.js";
import { GRANTS, type ThreadsJournal, leaseToDelete } from "./journal.js";
import { exists, replace, syncFolder, unlessMissing } from "./node/files.js";
import { Locks } from "./node/locks.js";
import { appendRecords, readRecords, replaceRecords } from "./node/records.js";

export interface FileJournal extends ThreadsJournal {
  /** Rejects with the code `storage-unavailable` if the folder cannot be used. */
  open(): Promise<void>;
}

const journals = new Map<string, FileJournal>();

/**
 * A journal that survives a crash or a power cut. The folder is made if need be, and must be on a
 * local disk. One folder always gives the same object.
 */
export function fileJournal(folder: string): FileJournal {
  if (typeof folder !== "string" || folder === "") {
    throw new CountersignError("invalid-input", "fileJournal needs the path of a folder");
  }
  const path = resolve(folder);
  const journal = journals.get(path) ?? makeJournal(path);
  journals.set(path, journal);
  return journal;
}

function makeJournal(folder: string): FileJournal {
  const locks = new Locks(join(folder, "locks"));
  const listeners = new Set<(thread: string) => void>();
  let watcher: FSWatcher | undefined;
  let opening: Promise<void> | undefined;

  const recordsOf = (thread: string) => join(folder, `${nameOf(thread)}.jsonl`);
  const checkpointOf = (thread: string) => join(folder, `${nameOf(thread)}.checkpoint`);
  const makeFolder = () => mkdirSync(locks.folder, { recursive: true, mode: 0o700 });

  async function prepare() {
    try {
      const first = makeFolder();
      for (let made = folder; first && made.length >= first.length; made = dirname(made)) {
        await syncFolder(dirname(made));
      }
      (await locks.take("probe"))?.();
    } catch (cause) {
      queueMicrotask(() => (opening = undefined));
      const problem = `a journal cannot be kept in ${folder}: ${describe(cause)}`;
      const advice = "give a writable folder on a local disk";
      throw new CountersignError("storage-unavailable", `${problem}; ${advice}`, { cause });
    }
  }
  const open = () => (opening ??= prepare());

  async function lease(thread: string) {
    await open();
    return locks.take(`lease ${thread}`);
  }

  /** A process without the lease appends too, when it leaves a decision. */
  async function writing<Result>(thread: string, write: () => Promise<Result>): Promise<Result> {
    await open();
    return locks.hold(`write ${thread}`, write);
  }

  function watchAll(listener: (thread: string) => void) {
    if (!watcher) {
      makeFolder();
      watcher = watch(folder, { persistent: false }, (_, file) => {
        const thread = threadOf(file ?? "");
        if (thread !== undefined) listeners.forEach((it) => it(thread));
      });
    }
    const own = (thread: string) => listener(thread);
    listeners.add(own);
    return () => {
      if (!listeners.delete(own) || listeners.size > 0) return;
      watcher?.close();
      watcher = undefined;
    };
  }

  const journal: FileJournal = {
    open,
    lease,
    watchAll,
    watch: (thread, listener) => watchAll((changed) => changed === thread && listener()),
    read: async (thread, from) => readRecords(recordsOf(thread), from),
    append: (thread, expected, records) =>
      writing(thread, () => appendRecords(recordsOf(thread), expected, records)),
    checkpoint: async (thread) => unlessMissing(readFile(checkpointOf(thread), "utf8")),

    async saveCheckpoint(thread, checkpoint) {
      // A wrapper that replaces only `append` may be encrypting, and knows nothing of this.
      if (this.append !== append && this.saveCheckpoint === saveCheckpoint) return;
      await writing(thread, async () => {
        if (await exists(recordsOf(thread))) await replace(checkpointOf(thread), checkpoint);
      });
    },

    async threads() {
      const threads = ((await unlessMissing(readdir(folder))) ?? []).map(threadOf);
      return threads.filter((id): id is string => id !== undefined && id !== GRANTS);
    },

    async delete(thread) {
      const release = await leaseToDelete(thread, lease);
      // The records go last, so that a delete that was cut short can be done again.
      await writing(thread, async () => {
        const records = await readRecords(recordsOf(thread), 0, { skipsDamage: true });
        await writing(GRANTS, async () => {
          const grants = await readRecords(recordsOf(GRANTS), 0);
          const writes = erasures(thread, records, grants);
          for (const [position, text] of writes) grants[position] = text;
          if (writes.length > 0) await replaceRecords(recordsOf(GRANTS), grants);
        });
        const files = [`${checkpointOf(thread)}.new`, checkpointOf(thread), recordsOf(thread)];
        for (const file of files) await rm(file, { force: true });
        await syncFolder(folder);
      }).finally(release);
    },
  };
  const { append, saveCheckpoint } = journal;
  return journal;
}

/** With its longest ending, a name stays within what every file system takes. */
const LONGEST_NAME = 240;

/** Users keep these names. They hold no capital, since some file systems ignore case. */
function nameOf(thread: string): string {
  const escaped = thread.replaceAll(/[^a-z0-9_-]+/g, (text) =>
    Buffer.from(text).toString("hex").replaceAll(/../g, "%$&"),
  );
  const name = `thread-${escaped}`;
  if (name.length <= LONGEST_NAME) return name;
  throw new CountersignError(
    "invalid-input",
    "the thread's id is too long to name a file; shorten it",
  );
}

function threadOf(file: string): string | undefined {
  const [, escaped] = /^thread-((?:[a-z0-9_-]|%[0-9a-f]{2})*)\.jsonl$/.exec(file) ?? [];
  return escaped?.replaceAll(/(%..)+/g, (hex) =>
    Buffer.from(hex.replaceAll("%", ""), "hex").toString(),
  );
}
