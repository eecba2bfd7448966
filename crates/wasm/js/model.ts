// A language model, and the bridge that makes it a connection. It mirrors the one in Rust.

import type { Connection } from "./connection.js";
import { CountersignError, describe } from "./errors.js";
import type {
  AgUiEvent,
  JsonObject,
  Message,
  RunAgentInput,
  TokenUsage,
  ToolDefinition,
} from "./protocol.js";

/** A language model. It needs to know nothing about events, ids or approvals. */
export interface Model {
  /** A short name that a person knows, to record with each answer. It must hold no secret. */
  readonly name?: string;
  /**
   * Tells this model from others that the thread may be sent to. A model that yields an
   * `encrypted-value` should have one. It is stored, so it must hold no secret.
   */
  readonly identity?: string;
  /**
   * Streams the next reply. `signal` aborts if it is no longer wanted. If this throws, the turn
   * fails and none of the reply's calls runs.
   */
  generate(request: ModelRequest, signal: AbortSignal): AsyncIterable<Piece> | Iterable<Piece>;
}

/** What a model replies to. */
export interface ModelRequest {
  /** The history. Each call is followed by its result. */
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDefinition[];
  /** The JSON Schema that the final answer must fit. The model may still call tools first. */
  readonly outputSchema?: JsonObject;
  /** How often this turn was answered before. A greedy or seeded model should vary by this. */
  readonly attempt: number;
}

/** A piece of a model's reply. */
export type Piece =
  /** More of the answer, of the reasoning, or of the JSON arguments of the call just started. */
  | { readonly type: "text" | "reasoning" | "arguments"; readonly text: string }
  /** The start of a call. */
  | { readonly type: "call"; readonly tool: string }
  /** Opaque data that the model gets back as its message's `encryptedValue`. It comes last. */
  | { readonly type: "encrypted-value"; readonly value: string }
  | { readonly type: "usage"; readonly usage: TokenUsage }
  /** Something that the person should know, such as that old messages were left out. */
  | { readonly type: "notice"; readonly text: string };

// The core knows these names too, in bridge.rs.
const MODEL_MARK = "countersign.bridge";
const NOTICE_EVENT = "countersign.notice";
const SCHEMA_PROP = "countersign.outputSchema";
const ATTEMPT_PROP = "countersign.attempt";
const SCHEMA_DEMAND = "Give your final answer as JSON alone, which must fit this JSON Schema";

/** Makes a connection of a model. It owns ids, the order of events and the handover of calls. */
export function modelConnection(model: Model): Connection & { readonly model?: string } {
  if (typeof model?.generate !== "function") {
    const advice = "wrap an AI SDK model in aiSdk(), from countersign/ai-sdk";
    throw new CountersignError("invalid-input", `a model needs a \`generate\` method; ${advice}`);
  }
  return {
    get identity() {
      return model.identity;
    },
    get model() {
      return model.name;
    },
    async *connect(messages, data, signal, { threadId, runId }) {
      const metadata = { [MODEL_MARK]: true };
      yield { type: "RUN_STARTED", threadId, runId, protocolVersion: "1.0", metadata };
      const reply = new ReplyWriter(runId);
      try {
        for await (const piece of model.generate(requestOf(messages, data), signal)) {
          yield* reply.write(piece);
        }
        // A model may answer an abort by ending quietly, perhaps in the middle of a call.
        signal.throwIfAborted();
        if (reply.isEmpty)
          throw new Error("the model gave an empty reply; retry, or ask in other words");
      } catch (thrown) {
        yield { type: "RUN_ERROR", message: describe(thrown), usage: reply.usage };
        return;
      }
      yield* reply.close();
      const outcome = { type: "success", pendingToolCallIds: reply.calls } as const;
      yield { type: "RUN_FINISHED", threadId, runId, outcome, usage: reply.usage };
    },
  };
}

function requestOf(history: Message[], data: Omit<RunAgentInput, "messages">): ModelRequest {
  const messages = withoutUnfinishedReplies(history);
  const facts = [];
  for (const { description, value } of data.context) {
    const text = `${description}: ${value}`;
    const at = messages.findLastIndex(({ role }) => role === "user");
    const prompt = messages[at];
    if (description !== SCHEMA_DEMAND || prompt?.role !== "user") {
      facts.push(text);
      continue;
    }
    // At the start of the prompt, it would make a model read the whole history anew.
    const content =
      typeof prompt.content === "string"
        ? `${prompt.content}\n\n${text}`
        : [...prompt.content, { type: "text", text: `\n\n${text}` } as const];
    messages[at] = { ...prompt, content };
  }
  if (facts.length > 0) {
    const at = messages.findIndex(({ role }) => role !== "system");
    const content = facts.join("\n");
    const context = { id: `${data.runId}-context`, role: "system", content } as const;
    messages.splice(at < 0 ? messages.length : at, 0, context);
  }
  const props = Object(data.forwardedProps);
  const attempt = props[ATTEMPT_PROP] ?? 0;
  return { messages, tools: data.tools, outputSchema: props[SCHEMA_PROP], attempt };
}

/**
 * A reply that was stopped or broke off, and of which nothing ran, starts afresh on a retry, and
 * stays out afterwards. Shown its own "I will add it" and a result, a small model would go on as if
 * the work were done.
 */
function withoutUnfinishedReplies(history: Message[]): Message[] {
  const kept: Message[] = [];
  let results: Message[] = [];
  for (const message of history.toReversed()) {
    if (message.role === "tool" && wasCutShort(message)) {
      results.push(message);
      continue;
    }
    const next = kept.at(-1);
    const [run, nextRun] = [runOf(message), next && runOf(next)];
    const isReplaced = next === undefined || (run && nextRun && run !== nextRun);
    if (!(isReply(message) && isReplaced)) kept.push(...results, message);
    results = [];
  }
  return kept.toReversed();
}

function isReply({ role }: Message): boolean {
  return role === "assistant" || role === "reasoning";
}

/** The run in which a `ReplyWriter` wrote this. */
function runOf(message: Message): string | undefined {
  return isReply(message) ? /^(\w+)-\d+$/.exec(message.id)?.[1] : undefined;
}

/** Whether this is the result of a call that never started, because its turn ended first. */
export function wasCutShort({ metadata = {} }: Message): boolean {
  const [outcome, cause] = [metadata["countersign.outcome"], metadata["countersign.cause"]];
  return (
    (outcome === "not-run" || outcome === "denied") &&
    ["stopped", "interrupted", "run-cancelled", "run-failed"].includes(cause as string)
  );
}

/** Turns the pieces of one reply into events. */
class ReplyWriter {
  calls?: string[];
  usage?: TokenUsage[];
  readonly #runId: string;
  #idsMade = 0;
  /** The assistant message, once it has text or a call. */
  #messageId?: string;
  #open?: { type: "text" | "reasoning" | "call"; id: string };

  constructor(runId: string) {
    this.#runId = runId;
  }

  get isEmpty(): boolean {
    return this.#messageId === undefined;
  }

  *write(piece: Piece): Generator<AgUiEvent> {
    switch (piece?.type) {
      case "text": {
        if (!piece.text) return;
        const messageId = (this.#messageId ??= this.#newId());
        if (this.#open?.type !== "text") {
          yield* this.close();
          this.#open = { type: "text", id: messageId };
          yield { type: "TEXT_MESSAGE_START", messageId, role: "assistant" };
        }
        return yield { type: "TEXT_MESSAGE_CONTENT", messageId, delta: piece.text };
      }
      case "reasoning": {
        if (!piece.text) return;
        if (this.#open?.type !== "reasoning") {
          yield* this.close();
          const messageId = this.#newId();
          this.#open = { type: "reasoning", id: messageId };
          yield { type: "REASONING_START", messageId };
          yield { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" };
        }
        const messageId = this.#open.id;
        return yield { type: "REASONING_MESSAGE_CONTENT", messageId, delta: piece.text };
      }
      case "call": {
        yield* this.close();
        const parentMessageId = (this.#messageId ??= this.#newId());
        const toolCallId = this.#newId();
        this.#open = { type: "call", id: toolCallId };
        (this.calls ??= []).push(toolCallId);
        const toolCallName = piece.tool;
        return yield { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId };
      }
      case "arguments":
        if (this.#open?.type !== "call")
          throw new Error("arguments with no call open; start a call first");
        if (!piece.text) return;
        return yield { type: "TOOL_CALL_ARGS", toolCallId: this.#open.id, delta: piece.text };
      case "encrypted-value": {
        const [entityId, encryptedValue] = [this.#messageId, piece.value];
        if (entityId === undefined) return;
        yield* this.close();
        const type = "REASONING_ENCRYPTED_VALUE";
        return yield { type, subtype: "message", entityId, encryptedValue };
      }
      case "usage":
        return void (this.usage ??= []).push(piece.usage);
      case "notice":
        return yield { type: "CUSTOM", name: NOTICE_EVENT, value: piece.text };
      default:
        throw new TypeError(
          'the model gave something that is not a piece, such as { type: "text", text }',
        );
    }
  }

  *close(): Generator<AgUiEvent> {
    const open = this.#open;
    this.#open = undefined;
    if (open?.type === "text") yield { type: "TEXT_MESSAGE_END", messageId: open.id };
    if (open?.type === "call") yield { type: "TOOL_CALL_END", toolCallId: open.id };
    if (open?.type === "reasoning") {
      yield { type: "REASONING_MESSAGE_END", messageId: open.id };
      yield { type: "REASONING_END", messageId: open.id };
    }
  }

  #newId(): string {
    return `${this.#runId}-${++this.#idsMade}`;
  }
}
