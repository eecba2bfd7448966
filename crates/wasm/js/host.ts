// What the core calls. It is the other side of src/host.rs.

import { complete } from "./arguments.js";
import type { Configuration } from "./configuration.js";
import { type Connection, connect } from "./connection.js";
import type { JournalWatcher, RunSink, RunningCall } from "./core/core.js";
import { describe, guard } from "./errors.js";
import { execute, preview } from "./execution.js";
import { type Journal, memoryJournal } from "./journal.js";
import type { Notices } from "./notices.js";
import { startClock, startTimer } from "./timer.js";
import type { CheckedTool } from "./tools.js";

/** Work that the core waits for. It calls `cancel` exactly once, whether or not that has ended. */
export interface Job {
  done?: Promise<unknown>;
  cancel(): void;
}

const ABANDONED = "the client is closed";

/** No method throws but those that the core catches, and those throw a string. */
export class Host {
  /** Called when the thread has changed. */
  changed = () => {};
  readonly now = startClock();
  /** Whether the application gave the journal, so that other clients may use it too. */
  readonly isShared: boolean;
  #leases = 0;
  /** The stops that the core has not yet acted on. */
  readonly #stops = new Set<Promise<unknown>>();
  /** Each fails a call to the journal that has not settled. */
  readonly #unsettled = new Set<(why: string) => void>();
  #hasAbandonedJournal = false;
  /** The one whose identity the core last read, and so the one that its next request is meant for. */
  #connection: Connection;
  readonly #configuration: Configuration;
  readonly #journal: Journal;
  readonly #notices: Notices;
  readonly #report: (thrown: unknown) => void;

  constructor(configuration: Configuration, notices: Notices, report: (thrown: unknown) => void) {
    this.#configuration = configuration;
    this.#connection = configuration.options.connection;
    this.#journal = configuration.options.journal ?? memoryJournal();
    this.isShared = configuration.options.journal !== undefined;
    this.#notices = notices;
    this.#report = report;
  }

  /** Whether this client drives the thread, and no other can. */
  get isDriving(): boolean {
    return !this.isShared || this.#leases > 0;
  }

  get canWatch(): boolean {
    return this.#journal.watch !== undefined;
  }

  /** Starts no tool until `stop` settles, since the core learns of a command only later. */
  holdTools<Result>(stop: Promise<Result>): Promise<Result> {
    this.#stops.add(stop);
    return stop.finally(() => this.#stops.delete(stop));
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

  identity(): string | undefined {
    this.#connection = this.#configuration.options.connection;
    const identity = this.#attempt(() => this.#connection.identity);
    return typeof identity === "string" ? identity : undefined;
  }

  connect(body: string, sink: RunSink): Job {
    return connect(this.#connection, body, sink, this.#notices);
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

  /** Any doubt means that the person is asked. */
  asks(name: string, json: string): boolean {
    const { tool } = this.#tool(name);
    const { needsApproval } = tool;
    if (typeof needsApproval !== "function") return true;
    return this.#attempt(() => needsApproval.call(tool, JSON.parse(json))) !== false;
  }

  question(name: string, json: string): string {
    const worded = this.#attempt(() => {
      const text: unknown = this.#tool(name).tool.question?.(JSON.parse(json));
      if (typeof text === "string") return text;
      guard(() => text, this.#report);
      throw new TypeError(
        `the \`question\` of ${name} must give a string; look things up in \`preview\``,
      );
    });
    return typeof worded === "string" ? worded : `Run ${name}?`;
  }

  preview(name: string, json: string): Job {
    return preview(this.#configuration.tools.get(name)?.tool, json);
  }

  execute(name: string, json: string, call: RunningCall): Job {
    return execute(name, () => this.#configuration.tools.get(name), json, call, this.#stops);
  }

  read(thread: string, from: number): Promise<string[]> {
    return this.#store(async (journal) => [...(await journal.read(thread, from))]);
  }

  append(thread: string, expected: number, records: string[], durable: boolean): Promise<boolean> {
    return this.#store(async (journal) => {
      const appended = await journal.append(thread, expected, records, durable);
      if (typeof appended !== "boolean") throw new TypeError("`append` must give true or false");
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
    const unwatch = this.#attempt(() => this.#journal.watch?.(thread, notify));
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

  #tool(name: string): CheckedTool {
    const tool = this.#configuration.tools.get(name);
    if (!tool) throw `the tool ${name} is no longer offered`;
    return tool;
  }

  #attempt(callback: () => unknown): unknown {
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
