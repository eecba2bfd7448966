// Threads that nobody is looking at, whose runs, tools and deadlines go on.

import { type ChatClient, whenAtRest } from "./client.js";
import type { Journal } from "./journal.js";
import { isSame } from "./json-schema.js";
import type { Rule } from "./options.js";

interface Left {
  readonly client: ChatClient;
  readonly threadId: string | undefined;
  /** Its own rules, if `restrict` is to add to them. */
  readonly policy?: readonly Rule[];
}

const byJournal = new WeakMap<Journal, Background>();

export class Background {
  readonly #left = new Set<Left>();
  readonly #isStored: boolean;

  /** A thread that is not stored lives only in its client, so that stays open until `close`. */
  constructor(isStored: boolean) {
    this.#isStored = isStored;
  }

  /** The one for the whole page, so that another component can come back to a thread. */
  static of(journal: Journal): Background {
    const background = byJournal.get(journal) ?? new Background(true);
    byJournal.set(journal, background);
    return background;
  }

  leave(left: Left): void {
    this.#left.add(left);
    if (!this.#isStored) return;
    void whenAtRest(left.client).then(() => (this.#left.delete(left) ? left.client.close() : null));
  }

  /** The thread's client, if it is still open. */
  take(threadId: string | undefined): ChatClient | undefined {
    const found = Array.from(this.#left).find((left) => left.threadId === threadId);
    if (found) this.#left.delete(found);
    return found?.client;
  }

  /**
   * A thread that was left keeps its options, since newer tools and rules may be meant for another
   * thread alone. But a rule that asks or denies may be meant for all, and is always safe to add.
   */
  restrict(newer: readonly Rule[] = []): void {
    for (const { client, policy } of this.#left) {
      if (!policy) continue;
      const isStricter = (rule: Rule) =>
        rule?.decision !== "allow" && !policy.some((own) => isSame(own, rule));
      try {
        client.updateOptions({ policy: [...policy, ...newer.filter(isStricter)] });
      } catch {
        // It then starts no call, and the thread that is shown has the same error.
      }
    }
  }

  close(): void {
    for (const { client } of this.#left) void client.close();
    this.#left.clear();
  }
}
