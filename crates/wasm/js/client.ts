import { type Input, contentOf, withoutFiles } from "./content.js";
import { CountersignError } from "./errors.js";
import type { Command } from "./generated.js";
import { type DecisionOptions, decisionOf } from "./interrupts.js";
import { Lifecycle } from "./lifecycle.js";
import type { OpenThread } from "./open-thread.js";
import type { ChatOptions, OptionChanges } from "./options.js";
import { type OutputOf, outputJsonSchema, outputOf } from "./output.js";
import type { Content, Json } from "./protocol.js";
import { isAtWork, needsDriver } from "./publisher.js";
import type { InputSchema } from "./schema.js";
import type { AuditEntry, Grant, Snapshot } from "./snapshot.js";
import { keepAlive } from "./timer.js";
import { type ToolList, typed } from "./tools.js";

export interface SendOptions {
  /** The answer must fit this. Once the turn is complete, it is the snapshot's `output`. */
  outputSchema?: InputSchema;
}

const lifecycles = new WeakMap<object, Lifecycle>();

/** Like `whenIdle`, but it also outlasts every question that can expire. */
export async function whenAtRest(client: ChatClient): Promise<void> {
  // Work keeps a process alive, and a question that only waits does not.
  void client.whenIdle();
  await lifecycles.get(client)?.whenIdle(needsDriver);
}

/**
 * One thread. A command settles, with the snapshot, when the thread is no longer running. It rejects
 * with a `CountersignError` only if it was refused. The functions need no `this`.
 */
export class ChatClient<
  const Tools extends ToolList = ToolList,
  const Schemas extends readonly InputSchema[] = readonly InputSchema[],
> {
  readonly #lifecycle: Lifecycle;

  /**
   * Starts to open a thread, which starts no run and no tool. Meanwhile the status is `loading`, and
   * commands wait. It throws if an option or a tool cannot be used.
   */
  constructor(options: ChatOptions<Schemas, Tools>) {
    this.#lifecycle = new Lifecycle(options as ChatOptions);
    lifecycles.set(this, this.#lifecycle);
  }

  /** Settles when the thread is open. If it rejects, the snapshot has that error too. */
  get ready(): Promise<void> {
    return this.#lifecycle.opened;
  }

  /** Whether the thread has opened, and the client is not closed. */
  get isOpen(): boolean {
    return this.#lifecycle.isOpen;
  }

  /** The same object until something changes. */
  readonly getSnapshot = (): Snapshot<Tools> => typed(this.#lifecycle.subscribers.latest);

  /** Calls `subscriber` with each new snapshot, until the function that it gives is called. */
  readonly subscribe = (subscriber: (snapshot: Snapshot<Tools>) => unknown): (() => void) =>
    this.#lifecycle.subscribers.add((snapshot) => subscriber(typed(snapshot)));

  /** Sends the person's message. Whatever waits is declined first, even if it was approved. */
  readonly sendMessage = async (input: Input, options?: SendOptions): Promise<Snapshot<Tools>> => {
    const { outputSchema, ...strays } = Object(options) as SendOptions;
    const [stray] = Object.keys(strays);
    if (stray) {
      const problem = `sendMessage has no option \`${stray}\`, only \`outputSchema\``;
      throw new CountersignError("invalid-input", `${problem}; put files in a list with the text`);
    }
    const schema = outputSchema === undefined ? undefined : outputJsonSchema(outputSchema);
    return this.#say(input, false, (content) => ({ type: "send", content, schema }));
  };

  /** Sends a message, and gives the answer as the schema's type. It rejects as `outputOf` does. */
  readonly ask = async <const Schema extends InputSchema>(
    input: Input,
    outputSchema: Schema,
  ): Promise<OutputOf<Schema>> =>
    outputOf(await this.sendMessage(input, { outputSchema }), outputSchema);

  /** Sends a message as soon as the thread is free, and settles at once. It declines nothing. */
  readonly enqueue = (input: Input): Promise<Snapshot<Tools>> =>
    this.#say(input, true, (content) => ({ type: "enqueue", content }));

  /** Takes a message out of the snapshot's `queue`. */
  readonly withdraw = (messageId: string): Promise<Snapshot<Tools>> =>
    typed(this.#lifecycle.withdraw(messageId));

  /**
   * Answers the latest turn again on a new branch, or the turn that this message is part of. A call
   * that ran is not undone. If its tool needs approval, the person is asked before it runs again,
   * even under a grant. A tool that needs none runs again unasked.
   */
  readonly regenerate = (messageId?: string): Promise<Snapshot<Tools>> =>
    // A button that has this as its handler passes an event.
    this.#run({ type: "regenerate", ...(typeof messageId === "string" && { message: messageId }) });

  /** Like `regenerate`, with new input for one of the person's messages. Text alone keeps its files. */
  readonly editMessage = (messageId: string, input: Input): Promise<Snapshot<Tools>> => {
    const run = (thread: OpenThread, content: Content) =>
      thread.run({ type: "edit", message: messageId, content });
    return typed(this.#lifecycle.use(run, contentOf(input)));
  };

  /** Goes to the end of one of the snapshot's `branches`. */
  readonly switchBranch = (branch: number): Promise<Snapshot<Tools>> =>
    this.#run({ type: "switch-branch", branch });

  /** An interrupt's own `resolveInterrupt`, for when only its id is at hand. */
  readonly resolveInterrupt = (
    id: string,
    value: Json,
    options?: DecisionOptions,
  ): Promise<Snapshot<Tools>> =>
    this.#runFor((open) => ({ type: "submit", ...submission(open, [id, value, options]) }));

  /** Decides several questions at once. If one decision is refused, none is taken. */
  readonly resolveInterrupts = (all: readonly Resolution[]): Promise<Snapshot<Tools>> =>
    this.#runFor((open) => ({
      type: "submit-all",
      decisions: all.map((given) => submission(open, given)),
    }));

  /** Ends the turn. Text so far is kept, and the outcome of a running tool is unknown. */
  readonly stop = (): Promise<Snapshot<Tools>> => typed(this.#lifecycle.stop());

  /**
   * Carries on a turn that failed or was stopped. No call runs again. If the thread did not open, it
   * tries again, and sends the messages that waited.
   */
  readonly retry = (): Promise<Snapshot<Tools>> => typed(this.#lifecycle.retry());

  /** Replaces the state that is shared with the agent. It goes out with the next request. */
  readonly setState = (state: Json): Promise<Snapshot<Tools>> =>
    this.#run({ type: "set-state", state });

  /** Gives the thread a title. A blank one brings back the start of the first message. */
  readonly rename = (title: string): Promise<Snapshot<Tools>> =>
    this.#run({ type: "rename", title });

  /**
   * Replaces some options. The policy, the tools, the model and the callbacks change at once, even
   * for a call that is already approved. The others change once no run or tool is at work. If this
   * throws, no call starts until a later change is valid.
   */
  readonly updateOptions = <const Changed extends readonly InputSchema[]>(
    changes: OptionChanges<Changed>,
  ): void => this.#lifecycle.updateOptions(changes as OptionChanges);

  /** All the standing consents in the journal. The snapshot has those for this thread. */
  readonly grants = (): Promise<Grant[]> => this.#lifecycle.use((thread) => thread.grants());

  /** Ends a standing consent. */
  readonly revoke = (grantId: string): Promise<void> =>
    this.#lifecycle.use((thread) => thread.revoke(String(grantId)));

  /** The life of each of the thread's calls. */
  readonly audit = (): Promise<AuditEntry[]> => this.#lifecycle.use((thread) => thread.audit());

  /** Settles once no command, run or tool is at work, so that closing would cut nothing off. */
  readonly whenIdle = (): Promise<void> => keepAlive(this.#lifecycle.whenIdle(isAtWork));

  /**
   * Cancels what is running, and frees the client. Open questions stay in the journal. If that is
   * still busy after five seconds, it is given up on, and `onError` is told.
   */
  readonly close = (): Promise<void> => this.#lifecycle.close();

  #run(command: Command): Promise<Snapshot<Tools>> {
    return this.#runFor(() => command);
  }

  #runFor(commandFor: (open: Snapshot) => Command): Promise<Snapshot<Tools>> {
    return typed(this.#lifecycle.use((thread) => thread.run(commandFor(thread.snapshot))));
  }

  #say(
    input: Input,
    isQueued: boolean,
    commandOf: (content: Content) => Command,
  ): Promise<Snapshot<Tools>> {
    const unsent = { content: withoutFiles(input), isQueued };
    const run = (thread: OpenThread, content: Content) => thread.run(commandOf(content));
    return typed(this.#lifecycle.send(unsent, run, contentOf(input)));
  }
}

/** Makes a client, and waits until its thread is open. */
export async function createChatClient<
  const Schemas extends readonly InputSchema[],
  const Tools extends ToolList = ToolList,
>(options: ChatOptions<Schemas, Tools>): Promise<ChatClient<Tools>> {
  const client = new ChatClient(options);
  await client.ready;
  return client;
}

type Resolution = readonly [id: string, value: Json, options?: DecisionOptions];

function submission({ interrupts }: Snapshot, [id, value, options]: Resolution) {
  const question = interrupts.find((open) => open.id === id);
  const decision = decisionOf(question ?? { kind: "tool-approval" }, value, options);
  return { id: String(id).toWellFormed(), decision };
}
