// What the core calls. It is the other side of src/host.rs.

import { complete } from "./arguments.js";
import type { Configuration } from "./configuration.js";
import { type Connection, connect } from "./connection.js";
import type { RunSink, RunningCall } from "./core/core.js";
import { describe, guard } from "./errors.js";
import { execute, preview } from "./execution.js";
import { memoryJournal } from "./journal.js";
import { type Job, JournalHost } from "./journal-host.js";
import type { Notices } from "./notices.js";
import { Predicates } from "./predicates.js";
import type { CheckedTool } from "./tools.js";

export type { Job };

/** No method throws but those that the core catches, and those throw a string. */
export class Host extends JournalHost {
  /** Called when the thread has changed. */
  changed = () => {};
  /** Whether the application gave the journal, so that other clients may use it too. */
  readonly isShared: boolean;
  readonly predicates: Predicates;
  /** The stops that the core has not yet acted on. */
  readonly #stops = new Set<Promise<unknown>>();
  /** The one whose identity the core last read, and so the one that its next request is meant for. */
  #connection: Connection;
  readonly #configuration: Configuration;
  readonly #notices: Notices;

  constructor(configuration: Configuration, notices: Notices) {
    super(configuration.options.journal ?? memoryJournal(), notices.report);
    this.isShared = configuration.options.journal !== undefined;
    this.predicates = new Predicates(notices.report);
    this.#configuration = configuration;
    this.#connection = configuration.connection;
    this.#notices = notices;
  }

  /** Whether this client drives the thread, and no other can. */
  get isDriving(): boolean {
    return !this.isShared || this.hasLease;
  }

  /** Starts no tool until `stop` settles, since the core learns of a command only later. */
  holdTools<Result>(stop: Promise<Result>): Promise<Result> {
    this.#stops.add(stop);
    return stop.finally(() => this.#stops.delete(stop));
  }

  identity(): string | undefined {
    this.#connection = this.#configuration.connection;
    const identity = this.attempt(() => this.#connection.identity);
    return typeof identity === "string" ? identity : undefined;
  }

  model(): string | undefined {
    const model = this.attempt(() => this.#connection.model);
    return typeof model === "string" ? model : undefined;
  }

  connect(body: string, sink: RunSink): Job {
    this.predicates.forget();
    const { limits } = this.#configuration.options;
    return connect(this.#connection, body, sink, this.#notices, limits?.frame);
  }

  /** Gives nothing if the arguments stay as they are. */
  complete(name: string, json: string): string {
    try {
      const { schema, tool } = this.#tool(name);
      const completed = complete(schema, json, tool.execute !== undefined);
      return completed === json ? "" : completed;
    } catch (thrown) {
      throw describe(thrown);
    }
  }

  asks(name: string, json: string): boolean {
    return this.predicates.asks(this.#tool(name).tool, json);
  }

  lookup(name: string, json: string): Promise<unknown> | undefined {
    return this.predicates.lookup(name, json);
  }

  question(name: string, json: string): string {
    const worded = this.attempt(() => {
      const text: unknown = this.#tool(name).tool.question?.(JSON.parse(json));
      if (typeof text === "string") return text;
      guard(() => text, this.#notices.report);
      throw new TypeError(
        `the \`question\` of ${name} must give a string; look things up in \`preview\``,
      );
    });
    return typeof worded === "string" ? worded : `Run ${name}?`;
  }

  preview(name: string, json: string): Job {
    const { tools, thread } = this.#configuration;
    return preview(tools.get(name)?.tool, json, thread.threadId);
  }

  execute(name: string, json: string, call: RunningCall): Job {
    const job = execute(name, () => this.#configuration.tools.get(name), json, call, this.#stops);
    return { ...job, cancel: () => (job.cancel(), this.predicates.forget()) };
  }

  #tool(name: string): CheckedTool {
    const tool = this.#configuration.tools.get(name);
    if (!tool) throw `the tool ${name} is no longer offered`;
    return tool;
  }
}
