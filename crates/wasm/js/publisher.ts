// Decides when the next snapshot is made, and from what: the subscription while this client drives
// the thread, and the journal while it does not.

import type { Core } from "./core/core.js";
import { fromCore } from "./errors.js";
import type { Change, ThreadInfo, Update } from "./generated.js";
import type { Host } from "./host.js";
import type { Notices } from "./notices.js";
import type { Snapshot } from "./snapshot.js";
import type { Store } from "./store.js";
import { startTimer } from "./timer.js";

/**
 * After each snapshot, changes gather for this many times as long as it and its subscribers took.
 * So a slow stream shows every delta, and a burst costs the same for each however long the thread.
 */
const PAUSE_PER_WORK = 9;
const LONGEST_PAUSE = 250;
/** A tab that dies in mid-turn announces nothing, so those that watch it read the journal this often. */
const POLL_EVERY = 500;

interface Dependencies {
  core: Core;
  store: Store;
  host: Host;
  notices: Notices;
  /** Gets each snapshot, with the events and notices since the one before. */
  deliver(snapshot: Snapshot, updates: Update[]): void;
}

export class Publisher {
  readonly #dependencies: Dependencies;
  #queue = Promise.resolve();
  #isQueued = false;
  #isSubscribed = false;
  #needsReload = false;
  #needsGrants = true;
  #pauseUntil = 0;
  #stopPausing?: () => void;
  #stopPolling?: () => void;
  #isClosed = false;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Takes the thread up where it was left, unless another client is driving it. */
  async open(): Promise<void> {
    await this.#load("subscribe").catch((thrown: unknown) => {
      if (fromCore(thrown).code !== "in-use") throw thrown;
      return this.#load("readStored");
    });
    await this.#enqueue();
  }

  /** The core has changes. */
  soon(): void {
    if (this.#isQueued) return;
    const pause = this.#pauseUntil - performance.now();
    if (pause <= 0) void this.#enqueue();
    else this.#stopPausing ??= startTimer(pause, () => void this.#enqueue());
  }

  /** Another client may have written to the journal. */
  journalChanged(): void {
    if (this.#dependencies.host.isDriving) return;
    this.#needsReload = true;
    this.soon();
  }

  grantsChanged(): void {
    this.#needsGrants = true;
    this.soon();
  }

  /** The person has acted, so the next change is shown without delay. */
  hurry(): void {
    this.#pauseUntil = 0;
  }

  /** Publishes the thread as a command has left it. After a refusal, only the journal is sure. */
  now(wasRefused: boolean): Promise<void> {
    const { isShared, isDriving } = this.#dependencies.host;
    this.#needsReload ||= isShared && (wasRefused || !isDriving);
    return this.#enqueue();
  }

  close(): void {
    this.#isClosed = true;
    this.#stopPausing?.();
    this.#stopPolling?.();
  }

  #enqueue(): Promise<void> {
    this.#stopPausing?.();
    this.#stopPausing = undefined;
    if (!this.#isQueued) this.#queue = this.#queue.then(() => this.#publish());
    this.#isQueued = true;
    return this.#queue;
  }

  async #publish(): Promise<void> {
    this.#isQueued = false;
    if (this.#isClosed) return;
    const { core, store, host, notices, deliver } = this.#dependencies;
    const began = performance.now();
    // What changes meanwhile must wait for the pause that follows.
    this.#pauseUntil = began + LONGEST_PAUSE;
    if (this.#needsReload || (host.isDriving && !this.#isSubscribed)) {
      await this.#reload();
      if (this.#isClosed) return;
    }
    if (this.#needsGrants) {
      await this.#loadGrants();
      if (this.#isClosed) return;
    }
    const taken = notices.parse<{ changes: Change[]; updates: Update[] }>(core.takeUpdates());
    store.apply(taken.changes);
    const snapshot = store.snapshot();
    deliver(snapshot, taken.updates);

    const ended = performance.now();
    this.#pauseUntil = ended + Math.min((ended - began) * PAUSE_PER_WORK, LONGEST_PAUSE);
    this.#stopPausing?.();
    this.#stopPausing = undefined;
    if (this.#needsReload || this.#needsGrants) this.soon();
    this.#stopPolling?.();
    if (!host.isDriving && needsDriver(snapshot)) {
      this.#stopPolling = startTimer(this.#untilNextRead(snapshot), () => this.journalChanged());
    }
  }

  async #reload(): Promise<void> {
    const { host, store } = this.#dependencies;
    this.#needsReload = false;
    try {
      if (!host.isDriving) await this.#load("readStored");
      // A command may have taken the lease meanwhile.
      if (host.isDriving) await this.#load("subscribe");
    } catch (thrown) {
      const { code, message } = fromCore(thrown);
      if (code === "in-use") this.#needsReload = true;
      else store.apply([{ type: "status", status: "failed", error: { code: "journal", message } }]);
    }
  }

  async #load(method: "subscribe" | "readStored"): Promise<void> {
    const { core, store, notices } = this.#dependencies;
    this.#isSubscribed = false;
    store.apply([notices.parse<Change>(await core[method]())]);
    this.#isSubscribed = method === "subscribe";
  }

  async #loadGrants(): Promise<void> {
    const { core, store, notices } = this.#dependencies;
    this.#needsGrants = false;
    // Grants that cannot be read allow nothing, and the core gives a notice of that.
    store.setGrants(notices.parse(await core.grants().catch(() => "[]")));
  }

  /** If the journal tells of writes, a thread that only waits can change unseen only by expiring. */
  #untilNextRead(snapshot: Snapshot): number {
    if (!this.#dependencies.host.canWatch || isAtWork(snapshot)) return POLL_EVERY;
    const deadlines = snapshot.interrupts.map(({ expiresAt = "" }) => Date.parse(expiresAt));
    return Math.max(Math.min(...deadlines.filter(Number.isFinite)) - Date.now(), POLL_EVERY);
  }
}

type Activity = Pick<Snapshot | ThreadInfo, "status" | "interrupts">;

/** Whether the thread can change with nobody deciding anything. */
export function needsDriver(snapshot: Activity): boolean {
  return isAtWork(snapshot) || snapshot.interrupts.some(({ expiresAt }) => expiresAt);
}

/** Whether a run or a tool is under way. */
export function isAtWork({ status, interrupts }: Activity): boolean {
  return status === "running" || interrupts.some(({ live }) => live);
}
