import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";

import { type ChatClient, createChatClient } from "./client.js";
import { type CountersignError, fromCore } from "./errors.js";
import type { ChatOptions } from "./options.js";
import type { InputSchema } from "./schema.js";
import type { Failure, Snapshot } from "./snapshot.js";
import { emptySnapshot } from "./store.js";
import { type Tool, toolSettings } from "./tools.js";

type Commands = Pick<ChatClient, "sendMessage" | "stop" | "retry" | "setState">;

export interface Chat extends Omit<Snapshot, "error">, Commands {
  /** Why the turn failed, or why the thread did not open. */
  readonly error?: Failure | CountersignError;
  /** Whether the status is `running`. */
  readonly isLoading: boolean;
  /** Absent until the thread is open. A command that comes earlier waits for it. */
  readonly client?: ChatClient;
}

/**
 * A thread that is open while the component is mounted. Functions among the options are always
 * those of the latest render. The other options are read again only when `threadId` changes.
 */
export function useChat<const Schemas extends readonly InputSchema[]>(
  options: ChatOptions<Schemas>,
): Chat {
  const { threadId } = options;
  const latest = useRef<ChatOptions>(options);
  useEffect(() => {
    latest.current = options;
  });

  const [session] = useState(() => new Session(() => latest.current));
  useEffect(() => session.open(), [session, threadId]);

  const view = useSyncExternalStore(session.subscribe, session.view, session.view);
  return useMemo(
    () => ({ ...view, ...session.commands, isLoading: view.status === "running" }),
    [view, session],
  );
}

type View = Omit<Chat, keyof Commands | "isLoading">;

/** The hook's client, through the mounts and thread changes that replace it. */
class Session {
  readonly #options: () => ChatOptions;
  readonly #listeners = new Set<() => void>();
  #view: View;
  #client?: Promise<ChatClient>;

  readonly commands: Commands = {
    sendMessage: async (content) => (await this.#opened()).sendMessage(content),
    stop: async () => (await this.#opened()).stop(),
    retry: async () => (await this.#opened()).retry(),
    setState: async (state) => (await this.#opened()).setState(state),
  };

  constructor(options: () => ChatOptions) {
    this.#options = options;
    this.#view = emptySnapshot(options().threadId ?? "");
  }

  view = () => this.#view;

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Gives the function that closes it. */
  open(): () => void {
    const empty = emptySnapshot(this.#options().threadId ?? "");
    if (this.#view.client || this.#view.error) this.#show(empty);
    const create = async () => createChatClient(following(this.#options));
    const opening = (this.#client = create());
    let isMounted = true;
    opening.then(
      (client) => {
        const show = (snapshot: Snapshot) => isMounted && this.#show({ ...snapshot, client });
        client.subscribe(show);
        show(client.getSnapshot());
      },
      (thrown) => isMounted && this.#show({ ...empty, status: "failed", error: fromCore(thrown) }),
    );
    return () => {
      isMounted = false;
      opening.then((client) => client.close()).catch(() => {});
    };
  }

  async #opened(): Promise<ChatClient> {
    // A child's effect runs before the hook's own, and strict mode replaces the first client.
    await Promise.resolve();
    return this.#client ?? Promise.reject(new Error("useChat is not mounted yet"));
  }

  #show(view: View): void {
    this.#view = view;
    for (const listener of this.#listeners) listener();
  }
}

/** The options as they are now, with functions that call whatever replaces them. */
function following(latest: () => ChatOptions): ChatOptions {
  const first = latest();
  const follow = (tool: Tool): Tool => {
    const now = () => latest().tools?.find(({ name }) => name === tool.name);
    // The copy has only known keys, so it is the tool itself that must be checked.
    const { description, target, timeout } = toolSettings(tool);
    return {
      name: tool.name,
      inputSchema: tool.inputSchema,
      description,
      target,
      timeout,
      needsApproval(args) {
        const { needsApproval = false } = now() ?? { needsApproval: true };
        return typeof needsApproval === "function"
          ? needsApproval.call(now(), args)
          : needsApproval;
      },
      question: (args) => now()?.question?.(args) ?? `Run ${tool.name}?`,
      execute:
        tool.execute &&
        ((args, context) => {
          const current = now();
          if (!current?.execute) throw new Error("the tool is no longer offered");
          return current.execute(args, context);
        }),
    };
  };
  return {
    ...first,
    connection: { connect: (...run) => latest().connection.connect(...run) },
    tools: first.tools?.map(follow),
    onEvent: first.onEvent && ((event) => latest().onEvent?.(event)),
    onNotice: (notice) => latest().onNotice?.(notice),
    onError: (error) => (latest().onError ?? console.error)(error),
  };
}
