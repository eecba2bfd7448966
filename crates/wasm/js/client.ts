import { Core } from "./core/core.js";
import { CountersignError, describe, fromCore, guard } from "./errors.js";
import { type Decision, type DecisionOptions, bind, decisionOf } from "./interrupts.js";
import { inputJson, refusing, toJson } from "./json.js";
import { loadWasm } from "./load.js";
import { type ChatOptions, settingsOf } from "./options.js";
import type { Content, Json } from "./protocol.js";
import { Publisher, needsDriver } from "./publisher.js";
import type { InputSchema } from "./schema.js";
import type { AuditEntry, Grant, Snapshot } from "./snapshot.js";
import { type Changes, Store } from "./store.js";
import { Surroundings } from "./surroundings.js";
import { keepAlive, startTimer } from "./timer.js";

/** How many milliseconds the journal gets to finish its work, once the client is closed. */
const LAST_WRITE = 5000;

/**
 * One thread. A command settles, with the snapshot, when the thread is no longer running. It rejects
 * with a `CountersignError` only if it was refused. The functions need no `this`.
 */
export interface ChatClient {
  /** Sends the person's message. Any question that is waiting is declined first. */
  readonly sendMessage: (content: Content) => Promise<Snapshot>;
  /** An interrupt's own `resolveInterrupt`, for when only its id is at hand. */
  readonly resolveInterrupt: (
    id: string,
    value: Json,
    options?: DecisionOptions,
  ) => Promise<Snapshot>;
  /** Ends the turn. Text so far is kept, and the outcome of a running tool is unknown. */
  readonly stop: () => Promise<Snapshot>;
  /** Carries on a turn that failed or was stopped. No call runs again. */
  readonly retry: () => Promise<Snapshot>;
  /** Replaces the state that is shared with the agent. It goes out with the next request. */
  readonly setState: (state: Json) => Promise<Snapshot>;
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
  const settings = settingsOf(options);
  const json = refusing("invalid-input", () => toJson(settings));
  await Promise.all([loadWasm(), options.journal?.open?.()]);
  let client;
  try {
    client = new Client(options, settings.threadId, json);
    await keepAlive(client.open());
    return client;
  } catch (thrown) {
    await client?.close();
    throw fromCore(thrown);
  }
}

class Client implements ChatClient {
  readonly #options: ChatOptions;
  readonly #core: Core;
  readonly #surroundings: Surroundings;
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

  constructor(options: ChatOptions, threadId: string, settings: string) {
    const store = new Store(threadId, (interrupt) => bind(interrupt, this.#decide));
    this.#options = options;
    this.#snapshot = store.snapshot();
    this.#surroundings = new Surroundings(options, this.#report);
    this.#core = new Core(settings, this.#surroundings);
    this.#publisher = new Publisher({
      core: this.#core,
      store,
      surroundings: this.#surroundings,
      hasJournal: options.journal !== undefined,
      deliver: (snapshot, changes) => this.#deliver(snapshot, changes),
    });
  }

  async open(): Promise<void> {
    await this.#publisher.open();
    this.#surroundings.changed = () => this.#publisher.soon();
    const { threadId } = this.#snapshot;
    this.#unwatch = this.#options.journal?.watch?.(threadId, () => this.#publisher.look());
    await this.#releasing;
    // The thread may have gone on before anyone listened.
    this.#publisher.soon();
    if (needsDriver(this.#snapshot)) this.#publisher.look();
  }

  sendMessage = async (content: Content) => {
    const whole = typeof content === "string" ? content.toWellFormed() : content;
    const json = inputJson(whole, "invalid-input");
    return this.#command((core) => core.send(json));
  };

  resolveInterrupt = async (id: string, value: Json, options?: DecisionOptions) => {
    const kind = this.#snapshot.interrupts.find((open) => open.id === id)?.kind;
    return this.#decide(String(id), decisionOf(kind ?? "tool-approval", value, options));
  };

  stop = () => this.#command((core) => this.#surroundings.holdTools(core.stop()));

  retry = () => this.#command((core) => core.retry());

  setState = async (state: Json) => {
    const json = inputJson(state, "invalid-input");
    return this.#command((core) => core.setState(json));
  };

  getSnapshot = () => this.#snapshot;

  subscribe = (subscriber: (snapshot: Snapshot) => unknown) => {
    const own = (snapshot: Snapshot) => subscriber(snapshot);
    this.#subscribers.add(own);
    return () => void this.#subscribers.delete(own);
  };

  grants = async (): Promise<Grant[]> => JSON.parse(await this.#call((core) => core.grants()));

  revoke = async (id: string) => void (await this.#call((core) => core.revoke(String(id))));

  audit = async (): Promise<AuditEntry[]> => JSON.parse(await this.#call((core) => core.audit()));

  close = () => (this.#closing ??= this.#close());

  #decide = (id: string, { choice, text = "", always, exactArgs }: Decision) =>
    this.#command((core) => core.decide(id, choice, text, always, Boolean(exactArgs)));

  #command(start: (core: Core) => Promise<string>): Promise<Snapshot> {
    const settle = async () => {
      this.#commands++;
      this.#latestCommand = start;
      this.#publisher.hurry();
      try {
        await this.#call(start);
      } finally {
        this.#commands--;
        await this.#publisher.now();
        await this.#releasing;
      }
      // Another client may be finishing the turn. Or the core has settled on a question that its
      // tool did not wait for. A turn that a later command began here is that command's own.
      const isOurs = () => this.#latestCommand === start || !this.#surroundings.isDriving;
      while (this.#snapshot.status === "running" && isOurs() && !this.#closing) {
        await new Promise<void>((resolve) => this.#waiters.push(resolve));
        await this.#releasing;
      }
      return this.#snapshot;
    };
    return keepAlive(settle());
  }

  async #call(start: (core: Core) => Promise<string>): Promise<string> {
    if (this.#closing) throw new CountersignError("closed", "the client is closed; create another");
    try {
      return await start(this.#core);
    } catch (thrown) {
      throw fromCore(thrown);
    }
  }

  #deliver(snapshot: Snapshot, changes: Changes[]): void {
    const isNew = snapshot !== this.#snapshot;
    this.#snapshot = snapshot;
    this.#releaseIfAtRest();
    for (const { events, notices } of changes) {
      for (const event of events) guard(() => this.#options.onEvent?.(event), this.#report);
      for (const notice of notices) guard(() => this.#options.onNotice?.(notice), this.#report);
    }
    if (!isNew) return;
    // One that is added meanwhile waits for the next snapshot.
    for (const subscriber of Array.from(this.#subscribers)) {
      if (this.#subscribers.has(subscriber)) guard(() => subscriber(snapshot), this.#report);
    }
    for (const wake of this.#waiters.splice(0)) wake();
  }

  /** With the lease free, whichever tab the person turns to can drive. */
  #releaseIfAtRest(): void {
    const isHeld = this.#options.journal && this.#surroundings.isDriving;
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
      this.#surroundings.abandonJournal();
      const problem = `the journal was still busy ${LAST_WRITE / 1000} s after close()`;
      this.#tell(new CountersignError("journal", `${problem}; its last write may be lost`));
    });
    await keepAlive(this.#surroundings.holdTools(this.#core.close()));
    stopWaiting();
    this.#core.free();
  }
}
