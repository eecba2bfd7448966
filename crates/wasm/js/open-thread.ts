// A thread in the core: giving it commands, waiting for them, and holding its lease no longer than need be.

import type { Configuration } from "./configuration.js";
import { Core } from "./core/core.js";
import { CountersignError, closedError, fromCore, guard } from "./errors.js";
import type { Command, Decision, Update } from "./generated.js";
import { Host } from "./host.js";
import { bind } from "./interrupts.js";
import { GRANTS, type Journal } from "./journal.js";
import { inputJson } from "./json.js";
import type { Notices } from "./notices.js";
import type { OptionChanges } from "./options.js";
import { Publisher, needsDriver } from "./publisher.js";
import type { AuditEntry, Grant, Snapshot } from "./snapshot.js";
import { Store } from "./store.js";
import { keepAlive, startTimer } from "./timer.js";

/** How many milliseconds the journal gets to finish its work, once the client is closed. */
const LAST_WRITE = 5000;

const STARTS_A_RUN: readonly Command["type"][] = ["send", "enqueue", "regenerate", "edit", "retry"];
const SETTLES_AT_ONCE: readonly Command["type"][] = ["enqueue", "withdraw", "rename", "set-state"];

const byJournal = new WeakMap<Journal, Set<OpenThread>>();

/** The one in this page or process that holds the thread's lease. */
export function driverOf(journal: Journal, threadId: string): OpenThread | undefined {
  const all = Array.from(byJournal.get(journal) ?? []);
  return all.find((open) => open.snapshot.threadId === threadId && open.isDriving);
}

/** What an open thread needs of its client. */
interface Owner {
  decide(id: string, decision: Decision): Promise<Snapshot>;
  /** Called for each snapshot, with the events and notices since the one before. */
  deliver(updates: Update[]): void;
}

export class OpenThread {
  snapshot: Snapshot;
  readonly #configuration: Configuration;
  readonly #notices: Notices;
  readonly #owner: Owner;
  readonly #core: Core;
  readonly #host: Host;
  readonly #publisher: Publisher;
  /** The commands that wait for the next snapshot. */
  readonly #waiters: (() => void)[] = [];
  /** What closing must undo. */
  readonly #undo: (() => unknown)[] = [];
  #commands = 0;
  #latestCommand?: unknown;
  #releasing?: Promise<unknown>;
  #closing?: Promise<void>;

  /** The module must be loaded. */
  constructor(configuration: Configuration, notices: Notices, owner: Owner) {
    const { thread, settings } = configuration;
    const store = new Store(thread.threadId, (interrupt) => bind(interrupt, owner.decide));
    this.#configuration = configuration;
    this.#notices = notices;
    this.#owner = owner;
    this.snapshot = store.snapshot();
    this.#host = new Host(configuration, notices);
    this.#core = new Core(thread.json, settings, this.#host);
    this.#publisher = new Publisher({
      core: this.#core,
      store,
      host: this.#host,
      notices,
      deliver: (snapshot, updates) => this.#deliver(snapshot, updates),
    });
  }

  get isDriving(): boolean {
    return this.#host.isDriving;
  }

  async open(): Promise<void> {
    this.apply();
    const publisher = this.#publisher;
    await publisher.open();
    if (this.#closing) throw closedError();
    // This drops `initialMessages`, which must not return if the thread is deleted later.
    this.#core.reconfigure(this.#configuration.settings).catch(() => {});
    this.#host.changed = () => publisher.soon();
    this.#host.grantsChanged = () => publisher.grantsChanged();
    const { journal } = this.#configuration.options;
    if (journal) this.#join(journal);
    await this.#releasing;
    // The thread may have gone on before anyone listened.
    publisher.soon();
    if (needsDriver(this.snapshot)) publisher.journalChanged();
  }

  apply(changes?: OptionChanges): void {
    const warnings = this.#configuration.apply(this.#core, changes);
    for (const warning of warnings) this.#notices.warn("policy", warning);
  }

  /** The core gets the command before this returns, so commands keep their order. */
  async run(command: Command): Promise<Snapshot> {
    const { fault } = this.#configuration;
    if (fault && STARTS_A_RUN.includes(command.type)) throw fault;
    let done = this.#call((core) => core.execute(inputJson(command, "invalid-input")));
    if (command.type === "stop") done = this.#host.holdTools(done);
    return keepAlive(this.#settle(done, !SETTLES_AT_ONCE.includes(command.type)));
  }

  async grants(): Promise<Grant[]> {
    return this.#notices.parse(await this.#call((core) => core.grants()));
  }

  async revoke(id: string): Promise<void> {
    await this.#call((core) => core.revoke(id));
    await this.#publisher.now(false);
  }

  async audit(): Promise<AuditEntry[]> {
    return this.#notices.parse(await this.#call((core) => core.audit()));
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  #join(journal: Journal): void {
    const others = byJournal.get(journal) ?? new Set();
    byJournal.set(journal, others.add(this));
    this.#undo.push(() => others.delete(this));
    const watch = (thread: string, listener: () => void) => {
      const unwatch = journal.watch?.(thread, listener);
      this.#undo.push(() => unwatch?.());
    };
    watch(this.snapshot.threadId, () => this.#publisher.journalChanged());
    watch(GRANTS, () => this.#publisher.grantsChanged());
  }

  async #settle(command: Promise<unknown>, waitsForTurn: boolean): Promise<Snapshot> {
    this.#commands++;
    if (waitsForTurn) this.#latestCommand = command;
    this.#publisher.hurry();
    let wasRefused = true;
    try {
      await command;
      wasRefused = false;
    } finally {
      this.#commands--;
      await this.#publisher.now(wasRefused);
      await this.#releasing;
    }
    // Another client may be finishing the turn. Or the core has settled on a question that its
    // tool did not wait for. A turn that a later command began here is that command's own.
    const isOurs = () => this.#latestCommand === command || !this.#host.isDriving;
    while (waitsForTurn && this.snapshot.status === "running" && isOurs() && !this.#closing) {
      await new Promise<void>((resolve) => this.#waiters.push(resolve));
      await this.#releasing;
    }
    return this.snapshot;
  }

  async #call(start: (core: Core) => Promise<string>): Promise<string> {
    if (this.#closing) throw closedError();
    try {
      return await start(this.#core);
    } catch (thrown) {
      throw fromCore(thrown);
    }
  }

  #deliver(snapshot: Snapshot, updates: Update[]): void {
    const isNew = snapshot !== this.snapshot;
    this.snapshot = snapshot;
    if (isNew && snapshot.status !== "running") this.#host.predicates.forget();
    this.#releaseIfAtRest();
    this.#owner.deliver(updates);
    if (isNew) for (const wake of this.#waiters.splice(0)) wake();
  }

  /** With the lease free, whichever tab the person turns to can drive. */
  #releaseIfAtRest(): void {
    const isHeld = this.#host.isShared && this.#host.isDriving;
    if (!isHeld || this.#commands > 0 || needsDriver(this.snapshot)) return;
    this.#releasing = this.#core.release().catch(() => {});
  }

  async #close(): Promise<void> {
    this.#publisher.close();
    for (const undo of this.#undo) guard(undo, this.#notices.report);
    for (const wake of this.#waiters.splice(0)) wake();
    const stopWaiting = startTimer(LAST_WRITE, () => {
      this.#host.abandonJournal();
      const problem = `the journal was still busy ${LAST_WRITE / 1000} s after close()`;
      this.#notices.error(
        new CountersignError("journal", `${problem}; its last write may be lost`),
      );
    });
    await keepAlive(this.#host.holdTools(this.#core.close()));
    stopWaiting();
    this.#core.free();
  }
}
