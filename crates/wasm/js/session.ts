// The client behind `useChat`, through the renders, mounts and threads that change or replace it.

import { Background } from "./background.js";
import { ChatClient } from "./client.js";
import { CountersignError, fromCore } from "./errors.js";
import type { Journal } from "./journal.js";
import { loadingSnapshot } from "./loading.js";
import { type ChatOptions, asChanges, namedThread } from "./options.js";
import type { Snapshot } from "./snapshot.js";
import { StableJournal } from "./stable-journal.js";
import type { ToolList } from "./tools.js";

const COMMANDS = [
  "sendMessage",
  "ask",
  "enqueue",
  "withdraw",
  "regenerate",
  "editMessage",
  "switchBranch",
  "resolveInterrupt",
  "resolveInterrupts",
  "stop",
  "retry",
  "setState",
  "rename",
  "revoke",
] as const;

export type Commands<Tools extends ToolList = ToolList> = Pick<
  ChatClient<Tools>,
  (typeof COMMANDS)[number]
>;

export interface SessionView<Tools extends ToolList = ToolList> extends Snapshot<Tools> {
  /** Why the turn failed, the thread did not open, or the latest options were refused. */
  readonly error?: Snapshot["error"] | CountersignError;
  /** Absent until the thread is open. A command that comes earlier waits for it. */
  readonly client?: ChatClient<Tools>;
}

export class Session {
  readonly #listeners = new Set<() => void>();
  readonly #journal = new StableJournal<Journal | undefined>();
  /** The threads that this component has left, and that have no journal. */
  readonly #unstored = new Background(false);
  /** The latest render's, with the journal that it means. */
  #options: ChatOptions;
  #isMounted = false;
  #current?: { readonly client: ChatClient; readonly unsubscribe: () => void };
  /** Why the latest options were refused. */
  #error?: CountersignError;
  #view: SessionView;
  /** The client's snapshot that the view was made of. */
  #shown?: Snapshot;

  readonly commands = Object.fromEntries(
    COMMANDS.map((name) => [name, (...given: unknown[]) => this.#command(name, given)]),
  ) as Commands;

  constructor(options: ChatOptions) {
    this.#options = options;
    this.#view = loadingView(options);
  }

  view = () => this.#view;

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Whether the view is of the thread that these options name. */
  isFor({ threadId, journal }: ChatOptions): boolean {
    const held = this.#options;
    return threadId === held.threadId && this.#journal.choose(journal) === held.journal;
  }

  /** Takes a render's options. React allows no update here, so showing them is left to `refresh`. */
  follow(options: ChatOptions): void {
    const isSameThread = this.isFor(options);
    if (!isSameThread) this.#leave();
    this.#options = { ...options, journal: this.#journal.commit(options.journal) };
    if (!isSameThread) this.#view = loadingView(this.#options);
    this.#background.restrict(options.policy);
    if (this.#current) this.#update(this.#current.client);
  }

  /** Gives the function that unmounts it. */
  mount(): () => void {
    this.#isMounted = true;
    this.refresh();
    return () => {
      this.#isMounted = false;
      this.#leave();
      this.#unstored.close();
    };
  }

  /** Opens the thread if need be, and shows what has changed. */
  refresh(): void {
    if (!this.#isMounted) return;
    const current = this.#current ?? this.#open();
    const [snapshot, error] = [current?.client.getSnapshot(), this.#error];
    const client = current?.client.isOpen ? current.client : undefined;
    const isShown = (error ?? snapshot?.error)?.message === this.#view.error?.message;
    if (snapshot === this.#shown && client === this.#view.client && isShown) return;
    this.#shown = snapshot;
    const base = snapshot ?? loadingView(this.#options, error);
    this.#view = { ...base, ...(client && { client }), ...(error && { error }) };
    for (const listener of this.#listeners) listener();
  }

  get #background(): Background {
    const { journal } = this.#options;
    return Object(journal) === journal ? Background.of(journal as Journal) : this.#unstored;
  }

  #open() {
    let client = this.#background.take(namedThread(this.#options));
    this.#error = undefined;
    try {
      if (client) this.#update(client);
      else client = new ChatClient(this.#options);
    } catch (thrown) {
      this.#error = fromCore(thrown);
      return undefined;
    }
    return (this.#current = { client, unsubscribe: client.subscribe(() => this.refresh()) });
  }

  #update(client: ChatClient): void {
    try {
      client.updateOptions(asChanges(this.#options));
      this.#error = undefined;
    } catch (thrown) {
      this.#error = fromCore(thrown);
    }
  }

  #leave(): void {
    if (!this.#current) return;
    const [{ client, unsubscribe }, options] = [this.#current, this.#options];
    unsubscribe();
    this.#background.leave({
      client,
      threadId: namedThread(options),
      policy: options.policy ?? [],
    });
    this.#current = this.#shown = undefined;
  }

  async #command(name: keyof Commands, given: unknown[]): Promise<unknown> {
    // A child's effect runs before the hook's own, and strict mode replaces the first client.
    if (!this.#current) {
      await Promise.resolve();
      this.refresh();
    }
    const client = this.#current?.client;
    if (client) return Reflect.apply(client[name], undefined, given);
    throw this.#error ?? new CountersignError("closed", "useChat is not mounted");
  }
}

/** What a server renders, and a browser until it has a client. */
export function loadingView(options: ChatOptions, error?: CountersignError): SessionView {
  const { initialMessages } = options;
  return loadingSnapshot({ threadId: namedThread(options) ?? "", initialMessages, error });
}
