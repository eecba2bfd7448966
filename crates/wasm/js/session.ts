// The client behind `useChat`, through the renders, mounts and threads that change or replace it.

import { type ChatClient, createChatClient } from "./client.js";
import { type CountersignError, fromCore } from "./errors.js";
import type { Journal } from "./journal.js";
import { type ChatOptions, asChanges } from "./options.js";
import type { Failure, Snapshot } from "./snapshot.js";
import { emptySnapshot } from "./store.js";

export type Commands = Pick<
  ChatClient,
  | "sendMessage"
  | "enqueue"
  | "withdraw"
  | "regenerate"
  | "editMessage"
  | "switchBranch"
  | "resolveInterrupt"
  | "resolveInterrupts"
  | "stop"
  | "retry"
  | "setState"
  | "rename"
>;

export interface SessionView extends Omit<Snapshot, "error"> {
  /** Why the turn failed, the thread did not open, or the latest options were refused. */
  readonly error?: Failure | CountersignError;
  /** Absent until the thread is open. A command that comes earlier waits for it. */
  readonly client?: ChatClient;
}

/** One attempt to open a thread, and its client once there is one. */
interface Attempt {
  readonly threadId?: string;
  readonly journal?: Journal;
  readonly promise: Promise<ChatClient>;
  /** The options that the client has been given. */
  options: ChatOptions;
  client?: ChatClient;
  /** Why there is no client, or why it refused its options. */
  error?: CountersignError;
}

export class Session {
  readonly #listeners = new Set<() => void>();
  #options: ChatOptions;
  #view: SessionView;
  #attempt?: Attempt;
  #isMounted = false;
  /** The journal in use, and the one that the latest render gave. */
  #journal?: Journal;
  #given?: Journal;
  /** Two renders in a row have given the one in use, so the component does not make it anew. */
  #isStable = false;

  readonly commands: Commands = {
    sendMessage: async (content) => (await this.#opened()).sendMessage(content),
    enqueue: async (content) => (await this.#opened()).enqueue(content),
    withdraw: async (message) => (await this.#opened()).withdraw(message),
    regenerate: async (message) => (await this.#opened()).regenerate(message),
    editMessage: async (...edit) => (await this.#opened()).editMessage(...edit),
    switchBranch: async (branch) => (await this.#opened()).switchBranch(branch),
    resolveInterrupt: async (...decision) => (await this.#opened()).resolveInterrupt(...decision),
    resolveInterrupts: async (decisions) => (await this.#opened()).resolveInterrupts(decisions),
    stop: async () => (await this.#opened()).stop(),
    retry: async () => (await this.#opened()).retry(),
    setState: async (state) => (await this.#opened()).setState(state),
    rename: async (title) => (await this.#opened()).rename(title),
  };

  constructor(options: ChatOptions) {
    this.#options = options;
    this.#view = this.emptyView(options);
  }

  view = () => this.#view;

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  emptyView({ threadId }: ChatOptions): SessionView {
    return emptySnapshot(threadId ?? "");
  }

  /** Whether the view is of the thread that these options name. */
  isFor({ threadId, journal }: ChatOptions): boolean {
    const keepsJournal = journal === this.#journal || !this.#accepts(journal);
    return threadId === this.#options.threadId && keepsJournal;
  }

  /** Takes a render's options. React allows no update here, so showing them is left to `refresh`. */
  follow(options: ChatOptions): void {
    this.#options = options;
    const { journal } = options;
    if (this.#accepts(journal))
      [this.#journal, this.#isStable] = [journal, journal === this.#given];
    this.#given = journal;
    const attempt = this.#attempt;
    if (attempt?.threadId !== options.threadId || attempt?.journal !== this.#journal) this.#close();
    else if (attempt) this.#update(attempt);
  }

  /** Gives the function that unmounts it. */
  mount(): () => void {
    this.#isMounted = true;
    this.refresh();
    return () => {
      this.#isMounted = false;
      this.#close();
    };
  }

  /** Opens the thread if need be, and shows what has changed. */
  refresh(): void {
    if (!this.#isMounted) return;
    const attempt = (this.#attempt ??= this.#open());
    const { client, error } = attempt;
    const hasOtherError =
      (error ?? client?.getSnapshot().error)?.message !== this.#view.error?.message;
    if (client !== this.#view.client || hasOtherError) this.#show(attempt);
    // Other options may fix what was wrong.
    if (!client && error?.code.startsWith("invalid-") && attempt.options !== this.#options) {
      this.#close();
      this.#attempt = this.#open(error);
    }
  }

  /** Taking up a journal that is made at every render would reopen the thread without end. */
  #accepts(journal: Journal | undefined): boolean {
    return this.#isStable || journal === this.#given || !journal || !this.#journal;
  }

  /** `error` stays in view until the outcome is known. */
  #open(error?: CountersignError): Attempt {
    const [options, journal] = [this.#options, this.#journal];
    const promise = createChatClient({ ...options, journal });
    const attempt: Attempt = { threadId: options.threadId, journal, options, promise, error };
    promise.then(
      (client) => {
        if (attempt !== this.#attempt) return;
        Object.assign(attempt, { client, error: undefined });
        this.#update(attempt);
        client.subscribe(() => this.#show(attempt));
        this.#show(attempt);
      },
      (thrown) => {
        attempt.error = fromCore(thrown);
        if (attempt === this.#attempt) this.refresh();
      },
    );
    return attempt;
  }

  #update(attempt: Attempt): void {
    if (!attempt.client || attempt.options === this.#options) return;
    attempt.options = this.#options;
    try {
      attempt.client.updateOptions(asChanges(this.#options));
      attempt.error = undefined;
    } catch (thrown) {
      attempt.error = fromCore(thrown);
    }
  }

  #close(): void {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    if (attempt?.client) void attempt.client.close();
    else attempt?.promise.then((client) => client.close()).catch(() => {});
  }

  async #opened(): Promise<ChatClient> {
    // A child's effect runs before the hook's own, and strict mode replaces the first client.
    await Promise.resolve();
    if (!this.#isMounted) throw new Error("useChat is not mounted");
    return (this.#attempt ??= this.#open()).promise;
  }

  #show({ client, error }: Attempt): void {
    const snapshot = client?.getSnapshot() ?? this.emptyView(this.#options);
    const status = error && !client ? "failed" : snapshot.status;
    this.#view = { ...snapshot, status, ...(client && { client }), ...(error && { error }) };
    for (const listener of this.#listeners) listener();
  }
}
