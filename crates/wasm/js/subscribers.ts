import { guard } from "./errors.js";

/** The latest snapshot of something, and those who are told of the next. */
export class Subscribers<Snapshot> {
  latest: Snapshot;
  readonly #all = new Set<(snapshot: Snapshot) => unknown>();
  readonly #report: (thrown: unknown) => void;

  constructor(first: Snapshot, report: (thrown: unknown) => void) {
    this.latest = first;
    this.#report = report;
  }

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  /** Gives the function that unsubscribes. */
  add(subscriber: (snapshot: Snapshot) => unknown): () => void {
    const own = (snapshot: Snapshot) => subscriber(snapshot);
    this.#all.add(own);
    return () => void this.#all.delete(own);
  }

  clear(): void {
    this.#all.clear();
  }

  /** `first` is called once the snapshot is the latest, and before any subscriber is. */
  publish(snapshot: Snapshot, first?: () => void): void {
    const isNew = snapshot !== this.latest;
    this.latest = snapshot;
    first?.();
    if (!isNew) return;
    // One that is added meanwhile waits for the next snapshot.
    for (const subscriber of Array.from(this.#all)) {
      if (this.#all.has(subscriber)) guard(() => subscriber(this.latest), this.#report);
    }
  }
}
