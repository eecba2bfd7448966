import { Configuration } from "./configuration.js";
import { Core } from "./core/core.js";
import { CountersignError, describe, fromCore, guard } from "./errors.js";
import type { Command, Decision, Update } from "./generated.js";
import { Host } from "./host.js";
import { type DecisionOptions, bind, decisionOf } from "./interrupts.js";
import { inputJson } from "./json.js";
import { loadWasm } from "./load.js";
import { Notices } from "./notices.js";
import { type ChatOptions, type OptionChanges, threadOf } from "./options.js";
import type { Content, Json } from "./protocol.js";
import { Publisher, needsDriver } from "./publisher.js";
import type { InputSchema } from "./schema.js";
import type { AuditEntry, Grant, Snapshot } from "./snapshot.js";
import { Store } from "./store.js";
import { keepAlive, startTimer } from "./timer.js";

/** How many milliseconds the journal gets to finish its work, once the client is closed. */
const LAST_WRITE = 5000;

/**
 * One thread. A command settles, with the snapshot, when the thread is no longer running. It rejects
 * with a `CountersignError` only if it was refused. The functions need no `this`.
 */
export interface ChatClient {
  /** Sends the person's message. Whatever waits is declined first, even if it was approved. */
  readonly sendMessage: (content: Content) => Promise<Snapshot>;
  /** Sends a message as soon as the thread is free, and settles at once. It declines nothing. */
  readonly enqueue: (content: Content) => Promise<Snapshot>;
  /** Takes a message out of the snapshot's `queue`. */
  readonly withdraw: (messageId: string) => Promise<Snapshot>;
  /**
   * Answers the latest turn again on a new branch, or the turn that this message is part of. A call
   * that ran is not undone, and the person is asked before it runs again.
   */
  readonly regenerate: (messageId?: string) => Promise<Snapshot>;
  /** Like `regenerate`, with new content for one of the person's messages. */
  readonly editMessage: (messageId: string, content: Content) => Promise<Snapshot>;
  /** Goes to the end of one of the snapshot's `branches`. */
  readonly switchBranch: (branch: number) => Promise<Snapshot>;
  /** An interrupt's own `resolveInterrupt`, for when only its id is at hand. */
  readonly resolveInterrupt: (
    id: string,
    value: Json,
    options?: DecisionOptions,
  ) => Promise<Snapshot>;
  /** Decides several questions at once. If one decision is refused, none is taken. */
  readonly resolveInterrupts: (
    decisions: readonly Parameters<ChatClient["resolveInterrupt"]>[],
  ) => Promise<Snapshot>;
  /** Ends the turn. Text so far is kept, and the outcome of a running tool is unknown. */
  readonly stop: () => Promise<Snapshot>;
  /** Carries on a turn that failed or was stopped. No call runs again. */
  readonly retry: () => Promise<Snapshot>;
  /** Replaces the state that is shared with the agent. It goes out with the next request. */
  readonly setState: (state: Json) => Promise<Snapshot>;
  /** Gives the thread a title. A blank one brings back the start of the first message. */
  readonly rename: (title: string) => Promise<Snapshot>;
  /**
   * Replaces some options. The policy, the tools, the connection and the callbacks change at once,
   * even for a call that is already approved. The others change once no run or tool is at work.
   * If this throws, no call starts until a later change is valid.
   */
  readonly updateOptions: <const Schemas extends readonly InputSchema[]>(
    changes: OptionChanges<Schemas>,
  ) => void;
  /** The same object until something changes. */
  readonly getSnapshot: () => Snapshot;
  /** Calls `subscriber` with each new snapshot, until the function that it gives is called. */
  readonly subscribe: (subscriber: (snapshot: Snapshot) => unknown) => () => void;
  /** The standing consents in the journal. */
  readonly grants: () => Promise<Grant[]>;
  readonly revoke: (grantId: string) => Promise<void>;
  /** The life of each of the thread's calls. */
  readonly audit: () => Promise<AuditEntry[]>;
  /**
   * Cancels what is running, and frees the client. Open questions stay in the journal. If that is
   * still busy after five seconds, it is given up on, and `onError` is told.
   */
  readonly close: () => Promise<void>;
}

/** Opens a thread. That starts no run and no tool. */
export async function createChatClient<const Schemas extends readonly InputSchema[]>(
  options: ChatOptions<Schemas>,
): Promise<ChatClient> {
  const configuration = new Configuration(options);
  await Promise.all([loadWasm(), options.journal?.open?.()]);
  let client;
  try {
    client = new Client(configuration);
    await keepAlive(client.open());
    return client;
  } catch (thrown) {
    await client?.close();
    throw fromCore(thrown);
  }
}

class Client implements ChatClient {
  readonly #configuration: Configuration;
  readonly #notices: Notices;
  readonly #core: Core;
  readonly #host: Host;
  readonly #publisher: Publisher;
  readonly #subscribers = new Set<(snapshot: Snapshot) => unknown>();
  #snapshot: Snapshot;
  /** The commands that wait for the next snapshot. */
  #waiters: (() => void)[] = [];
  #commands = 0;
  #latestCommand?: unknown;
  #releasing?: Promise<unknown>;
  #unwatch?: () => void;
  #closing?: Promise<void>;

  constructor(configuration: Configuration) {
    const { options, settings } = configuration;
    const { threadId, json } = threadOf(options);
    const store = new Store(threadId, (interrupt) => bind(interrupt, this.#decide));
    this.#configuration = configuration;
    this.#notices = new Notices(() => this.#options, this.#report);
    this.#snapshot = store.snapshot();
    this.#host = new Host(configuration, this.#notices, this.#report);
    this.#core = new Core(json, settings, this.#host);
    this.#publisher = new Publisher({
      core: this.#core,
      store,
      host: this.#host,
      notices: this.#notices,
      deliver: (snapshot, updates) => this.#deliver(snapshot, updates),
    });
  }

  get #options(): ChatOptions {
    return this.#configuration.options;
  }

  async open(): Promise<void> {
    this.#apply();
    await this.#publisher.open();
    // This drops `initialMessages`, which must not return if the thread is deleted later.
    this.#core.reconfigure(this.#configuration.settings).catch(() => {});
    this.#host.changed = () => this.#publisher.soon();
    const { threadId } = this.#snapshot;
    this.#unwatch = this.#options.journal?.watch?.(threadId, () =>
      this.#publisher.journalChanged(),
    );
    await this.#releasing;
    // The thread may have gone on before anyone listened.
    this.#publisher.soon();
    if (needsDriver(this.#snapshot)) this.#publisher.journalChanged();
  }

  sendMessage = async (content: Content) =>
    this.#settle(this.#start({ type: "send", content: whole(content) }));

  enqueue = async (content: Content) =>
    this.#settle(this.#start({ type: "enqueue", content: whole(content) }), false);

  withdraw = (message: string) => this.#settle(this.#execute({ type: "withdraw", message }), false);

  // A button that has this as its handler passes an event.
  regenerate = async (message?: string) =>
    this.#settle(
      this.#start({ type: "regenerate", ...(typeof message === "string" && { message }) }),
    );

  editMessage = async (message: string, content: Content) =>
    this.#settle(this.#start({ type: "edit", message, content: whole(content) }));

  switchBranch = (branch: number) => this.#settle(this.#execute({ type: "switch-branch", branch }));

  resolveInterrupt: ChatClient["resolveInterrupt"] = async (...given) => {
    const { id, decision } = this.#submission(...given);
    return this.#decide(id, decision);
  };

  resolveInterrupts: ChatClient["resolveInterrupts"] = async (all) => {
    const decisions = all.map((given) => this.#submission(...given));
    return this.#settle(this.#execute({ type: "submit-all", decisions }));
  };

  stop = () => this.#settle(this.#host.holdTools(this.#execute({ type: "stop" })));

  retry = async () => this.#settle(this.#start({ type: "retry" }));

  updateOptions = (changes: OptionChanges) => {
    if (this.#closing) throw closed();
    this.#apply(changes);
  };

  setState = (state: Json) => this.#settle(this.#execute({ type: "set-state", state }));

  rename = (title: string) => this.#settle(this.#execute({ type: "rename", title }));

  getSnapshot = () => this.#snapshot;

  subscribe = (subscriber: (snapshot: Snapshot) => unknown) => {
    const own = (snapshot: Snapshot) => subscriber(snapshot);
    this.#subscribers.add(own);
    return () => void this.#subscribers.delete(own);
  };

  grants = async (): Promise<Grant[]> =>
    this.#notices.parse(await this.#call((core) => core.grants()));

  revoke = async (id: string) => void (await this.#call((core) => core.revoke(String(id))));

  audit = async (): Promise<AuditEntry[]> =>
    this.#notices.parse(await this.#call((core) => core.audit()));

  close = () => (this.#closing ??= this.#close());

  #decide = async (id: string, decision: Decision) =>
    this.#settle(this.#execute({ type: "submit", id, decision }));

  #submission(id: string, value: Json, options?: DecisionOptions) {
    const question = this.#snapshot.interrupts.find((open) => open.id === id);
    const decision = decisionOf(question ?? { kind: "tool-approval" }, value, options);
    return { id: String(id).toWellFormed(), decision };
  }

  #apply(changes?: OptionChanges): void {
    const warnings = this.#configuration.apply(this.#core, changes);
    for (const warning of warnings) this.#notices.warn("policy", warning);
  }

  /** For a command that may start a run. */
  #start(command: Command): Promise<string> {
    if (this.#configuration.fault) throw this.#configuration.fault;
    return this.#execute(command);
  }

  #execute(command: Command): Promise<string> {
    return this.#call((core) => core.execute(inputJson(command, "invalid-input")));
  }

  #settle(command: Promise<unknown>, waitsForTurn = true): Promise<Snapshot> {
    const settle = async () => {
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
      while (waitsForTurn && this.#snapshot.status === "running" && isOurs() && !this.#closing) {
        await new Promise<void>((resolve) => this.#waiters.push(resolve));
        await this.#releasing;
      }
      return this.#snapshot;
    };
    return keepAlive(settle());
  }

  async #call(start: (core: Core) => Promise<string>): Promise<string> {
    if (this.#closing) throw closed();
    try {
      return await start(this.#core);
    } catch (thrown) {
      throw fromCore(thrown);
    }
  }

  #deliver(snapshot: Snapshot, updates: Update[]): void {
    const isNew = snapshot !== this.#snapshot;
    this.#snapshot = snapshot;
    this.#releaseIfAtRest();
    for (const update of updates) this.#notices.forward(update);
    if (!isNew) return;
    // One that is added meanwhile waits for the next snapshot.
    for (const subscriber of Array.from(this.#subscribers)) {
      if (this.#subscribers.has(subscriber)) guard(() => subscriber(snapshot), this.#report);
    }
    for (const wake of this.#waiters.splice(0)) wake();
  }

  /** With the lease free, whichever tab the person turns to can drive. */
  #releaseIfAtRest(): void {
    const isHeld = this.#host.isShared && this.#host.isDriving;
    if (!isHeld || this.#commands > 0 || needsDriver(this.#snapshot)) return;
    this.#releasing = this.#core.release().catch(() => {});
  }

  #report = (thrown: unknown): void => {
    const message = `a callback threw: ${describe(thrown)}`;
    this.#tell(new CountersignError("callback", message, { cause: thrown }));
  };

  #tell(error: CountersignError): void {
    guard(() => (this.#options.onError ?? console.error)(error), console.error);
  }

  async #close(): Promise<void> {
    this.#publisher.close();
    this.#subscribers.clear();
    guard(() => this.#unwatch?.(), this.#report);
    for (const wake of this.#waiters.splice(0)) wake();
    const stopWaiting = startTimer(LAST_WRITE, () => {
      this.#host.abandonJournal();
      const problem = `the journal was still busy ${LAST_WRITE / 1000} s after close()`;
      this.#tell(new CountersignError("journal", `${problem}; its last write may be lost`));
    });
    await keepAlive(this.#host.holdTools(this.#core.close()));
    stopWaiting();
    this.#core.free();
  }
}

function whole(content: Content): Content {
  return typeof content === "string" ? content.toWellFormed() : content;
}

function closed(): CountersignError {
  return new CountersignError("closed", "the client is closed; create another");
}
