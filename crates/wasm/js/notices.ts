// Telling the application what must not pass in silence, and what no command can reject with.

import { CountersignError, describe, guard } from "./errors.js";
import type { Update } from "./generated.js";
import { roundedIn } from "./numbers.js";
import type { ChatOptions } from "./options.js";
import type { Notice } from "./snapshot.js";

/** Of one code. An agent can send any number of integers that are too large. */
const MOST_WARNINGS = 100;

export class Notices {
  readonly #options: () => ChatOptions;
  readonly #warned = new Map<string, Set<string>>();

  constructor(options: () => ChatOptions) {
    this.#options = options;
  }

  /** For what one of the application's callbacks threw. */
  report = (thrown: unknown): void => {
    const message = `a callback threw: ${describe(thrown)}`;
    this.error(new CountersignError("callback", message, { cause: thrown }));
  };

  error(error: CountersignError): void {
    guard(() => (this.#options().onError ?? console.error)(error), console.error);
  }

  /** Passes on an update that is no change to the snapshot. */
  forward({ type, value }: Update): void {
    if (type === "event") guard(() => this.#options().onEvent?.(value), this.report);
    if (type === "notice") this.#tell({ kind: type, message: value });
    if (type === "warning") this.#tell({ kind: type, code: value.code, message: value.message });
    if (type === "progress") this.#tell({ kind: type, call: value.call, message: value.text });
  }

  #tell(notice: Notice): void {
    const options = this.#options();
    if (options.onNotice) guard(() => options.onNotice?.(notice), this.report);
    else if (notice.kind === "warning") console.warn(`countersign: ${notice.message}`);
  }

  /** Gives each warning once. The core may be at work, so the application hears of it after. */
  warn(code: string, message: string): void {
    const given = this.#warned.get(code) ?? new Set();
    if (given.has(message) || given.size > MOST_WARNINGS) return;
    this.#warned.set(code, given.add(message));
    const last = given.size > MOST_WARNINGS ? "; no more of these will be reported" : "";
    queueMicrotask(() => this.#tell({ kind: "warning", code, message: message + last }));
  }

  /** Parses what the core wrote, and reports each integer that this rounds. */
  parse<Value>(json: string): Value {
    for (const digits of roundedIn(json)) {
      const problem = `JavaScript shows the thread's number ${digits} as ${Number(digits)}`;
      this.warn("rounded-number", `${problem}; have the agent send it as a string`);
    }
    return JSON.parse(json);
  }
}
