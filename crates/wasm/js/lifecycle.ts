// A client from loading to closed. Commands wait here for the thread to open, and keep their order.

import { Configuration } from "./configuration.js";
import { type CountersignError, closedError, fromCore } from "./errors.js";
import type { Decision, Update } from "./generated.js";
import { loadWasm } from "./load.js";
import { type Unsent, loadingSnapshot, unsentId } from "./loading.js";
import { Notices } from "./notices.js";
import { OpenThread } from "./open-thread.js";
import type { ChatOptions, OptionChanges } from "./options.js";
import type { Snapshot } from "./snapshot.js";
import { Subscribers } from "./subscribers.js";
import { keepAlive } from "./timer.js";

type State =
  /** `thread` is there once the module is. `error` is that of the try before, if it stays in view. */
  | { name: "opening"; thread?: OpenThread; error?: CountersignError }
  | { name: "failed"; thread?: undefined; error: CountersignError }
  /** `first` is the thread as it opened. */
  | { name: "open"; thread: OpenThread; first: Snapshot }
  | { name: "closed"; thread?: undefined; done: Promise<void> };

type Work<Result, Given> = (thread: OpenThread, given: Given) => Promise<Result>;

interface Message extends Unsent {
  isWithdrawn: boolean;
  sendAgain(): Promise<Snapshot>;
}

export class Lifecycle {
  readonly subscribers: Subscribers<Snapshot>;
  /** The latest try at opening the thread. */
  opened!: Promise<void>;
  #state: State = { name: "opening" };
  readonly #configuration: Configuration;
  readonly #notices: Notices;
  /** Shown until the core shows them, or kept for `retry` if the thread did not open. */
  #unsent: Message[] = [];
  #messageCount = 0;
  /** Settles when the last command that had to wait may go ahead. */
  #backlog?: Promise<unknown>;
  #commands = 0;
  readonly #idlers: (() => void)[] = [];

  constructor(options: ChatOptions) {
    this.#configuration = new Configuration(options);
    this.#notices = new Notices(() => this.#configuration.options);
    this.subscribers = new Subscribers(this.#loadingSnapshot(), this.#notices.report);
    this.#open();
  }

  get isOpen(): boolean {
    return this.#state.name === "open";
  }

  /** Does `work` once the thread is open and `given` is there. If both are so now, it starts at once. */
  async use<Result, Given = undefined>(
    work: Work<Result, Given>,
    given?: Given | Promise<Given>,
  ): Promise<Result> {
    this.#reopen();
    this.#commands++;
    try {
      if (this.#backlog || this.#state.name === "opening" || given instanceof Promise) {
        const turn = Promise.allSettled([given, this.opened, this.#backlog]);
        this.#backlog = turn;
        const [result] = await turn;
        if (this.#backlog === turn) this.#backlog = undefined;
        if (result.status === "rejected") throw result.reason;
        given = result.value;
      }
      const state = this.#state;
      if (state.name === "open") return await work(state.thread, given as Given);
      throw (state.name !== "closed" && state.error) || closedError();
    } finally {
      this.#commands--;
      this.#wakeIdlers();
    }
  }

  /** Like `use`, for a message. If that has to wait for the thread to open, it is shown meanwhile. */
  async send<Given>(
    unsent: Omit<Unsent, "id">,
    work: Work<Snapshot, Given>,
    given: Given | Promise<Given>,
  ): Promise<Snapshot> {
    this.#reopen();
    if (this.#state.name !== "opening") return this.use(work, given);
    const sendAgain = () => this.send(unsent, work, given);
    const message = {
      ...unsent,
      id: unsentId(++this.#messageCount),
      isWithdrawn: false,
      sendAgain,
    };
    const sent = this.use<Snapshot, Given>(
      async (thread, ready) => (message.isWithdrawn ? thread.snapshot : work(thread, ready)),
      given,
    );
    this.#unsent.push(message);
    this.#show();
    try {
      return await sent;
    } finally {
      if (this.isOpen) this.#hide(message);
    }
  }

  async withdraw(id: string): Promise<Snapshot> {
    const message = this.isOpen ? undefined : this.#unsent.find((unsent) => unsent.id === id);
    if (!message) return this.use((thread) => thread.run({ type: "withdraw", message: id }));
    message.isWithdrawn = true;
    this.#hide(message);
    return this.subscribers.latest;
  }

  decide = (id: string, decision: Decision) =>
    this.use((thread) => thread.run({ type: "submit", id, decision }));

  stop(): Promise<Snapshot> {
    const stop = (thread: OpenThread) => thread.run({ type: "stop" });
    // No tool may start while this waits behind a message whose files are being read.
    if (this.#backlog && this.#state.name === "open") stop(this.#state.thread).catch(() => {});
    return this.use(stop);
  }

  async retry(): Promise<Snapshot> {
    if (this.#state.name !== "failed") return this.use((thread) => thread.run({ type: "retry" }));
    const sent = this.#unsent.map((message) => message.sendAgain());
    await Promise.all([...sent, this.use(async () => {})]);
    return this.subscribers.latest;
  }

  updateOptions(changes: OptionChanges): void {
    const state = this.#state;
    if (state.name === "closed") throw closedError();
    if (state.thread) return state.thread.apply(changes);
    this.#configuration.apply(undefined, changes);
    // These options may mend it. A render gives them, so a try that fails alike must show nothing new.
    if (state.name === "failed" && state.error.code.startsWith("invalid-")) this.#open(state.error);
  }

  /** Settles once the client is closed, or has no command and a snapshot that is not `isActive`. */
  async whenIdle(isActive: (snapshot: Snapshot) => boolean): Promise<void> {
    const isBusy = () =>
      this.#state.name === "opening" || this.#commands > 0 || isActive(this.subscribers.latest);
    while (this.#state.name !== "closed" && isBusy()) {
      await new Promise<void>((resolve) => this.#idlers.push(resolve));
    }
  }

  close(): Promise<void> {
    const state = this.#state;
    if (state.name === "closed") return state.done;
    this.subscribers.clear();
    const done = state.thread?.close() ?? Promise.resolve();
    this.#state = { name: "closed", done };
    this.#wakeIdlers();
    return done;
  }

  /** After a failure, any command tries again. */
  #reopen(): void {
    if (this.#state.name !== "failed") return;
    this.#open();
    this.#show();
  }

  #open(errorInView?: CountersignError): void {
    this.#unsent = [];
    const state: State = { name: "opening", error: errorInView };
    this.#state = state;
    const open = async () => {
      await Promise.all([loadWasm(), this.#configuration.options.journal?.open?.()]);
      if (this.#state !== state) throw closedError();
      const owner = { decide: this.decide, deliver: (updates: Update[]) => this.#show(updates) };
      const thread = (state.thread = new OpenThread(this.#configuration, this.#notices, owner));
      await thread.open();
      if (this.#state !== state) throw closedError();
      this.#state = { name: "open", thread, first: thread.snapshot };
      this.#show();
    };
    const fail = async (thrown: unknown) => {
      const [error, { thread }] = [fromCore(thrown), state];
      state.thread = undefined;
      await thread?.close();
      if (this.#state === state) this.#state = { name: "failed", error };
      this.#show();
      throw error;
    };
    this.opened = keepAlive(open().catch(fail));
    // The snapshot has the error too, so nobody has to wait for this.
    this.opened.catch(() => {});
  }

  #hide(message: Message): void {
    this.#unsent = this.#unsent.filter((other) => other !== message);
    this.#show();
  }

  #show(updates: Update[] = []): void {
    const state = this.#state;
    if (state.name === "closed") return;
    if (state.name === "open") {
      const [{ messages, queue }, { first }] = [state.thread.snapshot, state];
      if (messages !== first.messages || queue !== first.queue) this.#unsent = [];
    }
    const snapshot =
      state.name === "open" && this.#unsent.length === 0
        ? state.thread.snapshot
        : this.#loadingSnapshot(this.subscribers.latest);
    this.subscribers.publish(snapshot, () => updates.forEach((it) => this.#notices.forward(it)));
    this.#wakeIdlers();
  }

  #loadingSnapshot(last?: Snapshot): Snapshot {
    const { thread, options } = this.#configuration;
    const error = "error" in this.#state ? this.#state.error : undefined;
    const known = { threadId: thread.threadId, initialMessages: options.initialMessages };
    return loadingSnapshot({ ...known, unsent: this.#unsent, error }, last);
  }

  #wakeIdlers(): void {
    for (const wake of this.#idlers.splice(0)) wake();
  }
}
