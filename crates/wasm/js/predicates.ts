// Calling a tool's `needsApproval` for the core, which needs an answer at once.

import { isThenable } from "./schema.js";
import { startTimer } from "./timer.js";
import type { Tool } from "./tools.js";

/** The same as the core's for a tool. */
const DEFAULT_TIMEOUT = 60_000;

interface Answer {
  asks: boolean;
  /** Absent once the answer has come. */
  lookup?: Promise<unknown>;
}

export class Predicates {
  /** Those that came as promises, by tool and arguments. */
  readonly #answers = new Map<string, Answer>();
  readonly #report: (thrown: unknown) => void;

  constructor(report: (thrown: unknown) => void) {
    this.#report = report;
  }

  /** Any doubt means that the person is asked. So does a promise, until it has given `false`. */
  asks(tool: Tool, json: string): boolean {
    const { name, needsApproval, timeout = DEFAULT_TIMEOUT } = tool;
    if (typeof needsApproval !== "function") return true;
    const known = this.#answers.get(keyOf(name, json));
    if (known) return known.asks;
    try {
      const given = needsApproval.call(tool, JSON.parse(json));
      if (!isThenable(given)) return given !== false;
      this.#answers.set(keyOf(name, json), this.#await(name, given, timeout));
    } catch (thrown) {
      this.#report(thrown);
    }
    return true;
  }

  /** What the core waits for before it asks anyone. It never rejects. */
  lookup(name: string, json: string): Promise<unknown> | undefined {
    return this.#answers.get(keyOf(name, json))?.lookup;
  }

  /** An answer is about the world as it was. A run, a tool or a pause may have changed that. */
  forget(): void {
    this.#answers.clear();
  }

  #await(name: string, given: PromiseLike<unknown>, timeout: number): Answer {
    const answer: Answer = { asks: true };
    let stopTimer: () => void;
    answer.lookup = new Promise((resolve, reject) => {
      stopTimer = startTimer(timeout, () =>
        reject(new Error(`the \`needsApproval\` of ${name} timed out, so the person is asked`)),
      );
      given.then(resolve, reject);
    })
      .then((asks) => (answer.asks = asks !== false), this.#report)
      .finally(() => {
        stopTimer();
        delete answer.lookup;
      });
    return answer;
  }
}

const keyOf = (name: string, json: string) => JSON.stringify(name) + json;
