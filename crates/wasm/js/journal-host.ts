// The part of the core's host that needs no client: a journal, a clock and timers.

import type { JournalWatcher } from "./core/core.js";
import { describe, guard } from "./errors.js";
import { GRANTS, type Journal } from "./journal.js";
import { startClock, startTimer } from "./timer.js";

/** Work that the core waits for. It calls `cancel` exactly once, whether or not that has ended. */
export interface Job {
  done?: Promise<unknown>;
  cancel(): void;
}

const ABANDONED = "the client is closed";

/** No method throws, and a promise fails only with a string. */
export class JournalHost {
  /** Called when the core has given or revoked a grant. */
  grantsChanged = () => {};
  readonly now = startClock();
  #leases = 0;
  /** Each fails a call to the journal that has not settled. */
  readonly #unsettled = new Set<(why: string) => void>();
  #hasAbandonedJournal = false;
  readonly #journal: Journal;
  readonly #report: (thrown: unknown) => void;

  constructor(journal: Journal, report: (thrown: unknown) => void) {
    this.#journal = journal;
    this.#report = report;
  }

  get hasLease(): boolean {
    return this.#leases > 0;
  }

  get canWatch(): boolean {
    return this.#journal.watch !== undefined;
  }

  /** Fails every call to the journal, so that the core can end. */
  abandonJournal(): void {
    this.#hasAbandonedJournal = true;
    for (const fail of this.#unsettled) fail(ABANDONED);
  }

  sleep(milliseconds: number): Job {
    let cancel!: () => void;
    const done = new Promise<void>((resolve) => {
      const stop = startTimer(milliseconds, resolve);
      cancel = () => resolve(stop());
    });
    return { done, cancel };
  }

  read(thread: string, from: number): Promise<string[]> {
    return this.#store(async (journal) => [...(await journal.read(thread, from))]);
  }

  append(thread: string, expected: number, records: string[], durable: boolean): Promise<boolean> {
    return this.#store(async (journal) => {
      const appended = await journal.append(thread, expected, records, durable);
      if (typeof appended !== "boolean") throw new TypeError("`append` must give true or false");
      if (appended && thread === GRANTS) this.grantsChanged();
      return appended;
    });
  }

  async lease(thread: string): Promise<Job | undefined> {
    const release = await this.#store(async (journal) => {
      const granted = await journal.lease(thread);
      if (granted && this.#hasAbandonedJournal) guard(granted, this.#report);
      return granted;
    });
    if (!release) return undefined;
    this.#leases++;
    return {
      cancel: () => {
        this.#leases--;
        guard(release, this.#report);
      },
    };
  }

  /** Gives nothing if the journal cannot tell of changes. The core then polls. */
  watch(thread: string, watcher: JournalWatcher): Job | undefined {
    let isWatching = true;
    const notify = () => void (isWatching && watcher.notify());
    const unwatch = this.attempt(() => this.#journal.watch?.(thread, notify));
    const cancel = () => {
      isWatching = false;
      watcher.free();
      if (typeof unwatch === "function") guard(() => unwatch(), this.#report);
    };
    return unwatch ? { cancel } : void cancel();
  }

  checkpoint(thread: string): Promise<string | undefined> {
    return this.#store(async (journal) => journal.checkpoint?.(thread));
  }

  saveCheckpoint(thread: string, checkpoint: string): Promise<void> {
    return this.#store(async (journal) => journal.saveCheckpoint?.(thread, checkpoint));
  }

  protected attempt(callback: () => unknown): unknown {
    let result;
    guard(() => (result = callback()), this.#report);
    return result;
  }

  #store<Result>(work: (journal: Journal) => Promise<Result>): Promise<Result> {
    if (this.#hasAbandonedJournal) return Promise.reject(ABANDONED);
    return new Promise((resolve, reject) => {
      this.#unsettled.add(reject);
      work(this.#journal)
        .then(resolve, (thrown: unknown) => reject(describe(thrown)))
        .finally(() => this.#unsettled.delete(reject));
    });
  }
}
