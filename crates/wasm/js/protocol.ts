// The JSON of AG-UI 1.0.

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

/** Where a piece of media is. */
export type PartSource =
  | Readonly<{ type: "data"; value: string; mimeType: string }>
  | Readonly<{ type: "url"; value: string; mimeType?: string }>
  | Readonly<{ type: "file"; value: string; provider?: string; mimeType?: string }>;

export type ContentPart = Readonly<
  { id?: string; metadata?: Json } & (
    | { type: "text"; text: string }
    | { type: "image" | "audio" | "video" | "document"; source: PartSource }
  )
>;

/** What a person or a tool says. */
export type Content = string | readonly ContentPart[];

export interface ToolCall {
  readonly id: string;
  readonly type: "function";
  /** `arguments` is the text that the model wrote, and is unfinished while it streams. */
  readonly function: Readonly<{ name: string; arguments: string }>;
  readonly encryptedValue?: string;
  readonly metadata?: JsonObject;
}

type Role<Name, Fields> = Readonly<
  { id: string; role: Name; subagentRunId?: string; metadata?: JsonObject } & Fields
>;
type Spoken = { name?: string; encryptedValue?: string };

export type Message =
  | Role<"developer" | "system", Spoken & { content: string }>
  | Role<"user", Spoken & { content: Content }>
  | Role<"assistant", Spoken & { content?: string; toolCalls?: readonly ToolCall[] }>
  | Role<"tool", { toolCallId: string; content: Content; error?: string; encryptedValue?: string }>
  | Role<"reasoning", { content: string; encryptedValue?: string }>
  | Role<"activity", { activityType: string; content: JsonObject }>;

/** A tool as a model sees it. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters?: JsonObject;
  metadata?: JsonObject;
}

/** A fact that goes to the agent with every request. */
export interface Context {
  description: string;
  value: string;
}

/** An answer to one of the agent's own questions. */
export interface ResumeEntry {
  interruptId: string;
  status: "resolved" | "cancelled";
  payload?: Json;
  metadata?: JsonObject;
}

export interface RunAgentInput {
  threadId: string;
  runId: string;
  messages: Message[];
  state: Json;
  tools: ToolDefinition[];
  context: Context[];
  forwardedProps: Json;
  protocolVersion?: string;
  parentRunId?: string;
  resume?: ResumeEntry[];
}

/** One operation of a JSON Patch. */
export type PatchOperation =
  | { op: "add" | "replace" | "test"; path: string; value: Json }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; from: string; path: string };

export interface TokenUsage {
  readonly provider?: string;
  readonly model?: string;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly totalTokens?: number;
  readonly reasoningTokens?: number;
  readonly cachedInputTokens?: number;
  readonly cacheWriteInputTokens?: number;
}

/** A question as an agent puts it on the wire. */
export interface AgentInterrupt {
  id: string;
  reason: string;
  message?: string;
  toolCallId?: string;
  responseSchema?: JsonObject;
  expiresAt?: string;
  subagentRunId?: string;
  metadata?: JsonObject;
}

export type RunOutcome =
  | { type: "success"; pendingToolCallIds?: string[] }
  | { type: "interrupt"; interrupts: AgentInterrupt[] }
  | { type: "cancelled" };

type Run = { threadId: string; runId: string };
type TextRole = "developer" | "system" | "assistant" | "user";

interface RunEvents {
  RUN_STARTED: Run & {
    protocolVersion?: string;
    parentRunId?: string;
    input?: Run & Pick<RunAgentInput, "messages"> & Partial<RunAgentInput>;
  };
  RUN_FINISHED: Run & { result?: Json; outcome?: RunOutcome; usage?: TokenUsage[] };
  RUN_ERROR: { message: string; code?: string; usage?: TokenUsage[] };
  MESSAGES_SNAPSHOT: { messages: readonly Message[] };
  SUBAGENT_STARTED: {
    subagentRunId: string;
    name: string;
    description?: string;
    parentSubagentRunId?: string;
    parentToolCallId?: string;
    parentMessageId?: string;
  };
  SUBAGENT_FINISHED: {
    subagentRunId: string;
    result?: Json;
    outcome?: { type: "success" } | { type: "suspended"; interruptIds?: string[] };
  };
  SUBAGENT_ERROR: { subagentRunId: string; message: string; code?: string };
}

/** The events that a subagent can send too. */
interface AttributedEvents {
  STEP_STARTED: { stepName: string };
  STEP_FINISHED: { stepName: string };
  TEXT_MESSAGE_START: { messageId: string; role?: TextRole; name?: string };
  TEXT_MESSAGE_CONTENT: { messageId: string; delta: string };
  TEXT_MESSAGE_END: { messageId: string };
  TEXT_MESSAGE_CHUNK: { messageId?: string; role?: TextRole; name?: string; delta?: string };
  TOOL_CALL_START: { toolCallId: string; toolCallName: string; parentMessageId?: string };
  TOOL_CALL_ARGS: { toolCallId: string; delta: string };
  TOOL_CALL_END: { toolCallId: string };
  TOOL_CALL_CHUNK: {
    toolCallId?: string;
    toolCallName?: string;
    parentMessageId?: string;
    delta?: string;
  };
  TOOL_CALL_RESULT: { messageId: string; toolCallId: string; content: Content; role?: "tool" };
  REASONING_START: { messageId: string };
  REASONING_END: { messageId: string };
  REASONING_MESSAGE_START: { messageId: string; role: "reasoning" };
  REASONING_MESSAGE_CONTENT: { messageId: string; delta: string };
  REASONING_MESSAGE_END: { messageId: string };
  REASONING_MESSAGE_CHUNK: { messageId?: string; delta?: string };
  REASONING_ENCRYPTED_VALUE: {
    subtype: "message" | "tool-call";
    entityId: string;
    encryptedValue: string;
  };
  STATE_SNAPSHOT: { snapshot: Json };
  STATE_DELTA: { delta: PatchOperation[] };
  ACTIVITY_SNAPSHOT: {
    messageId: string;
    activityType: string;
    content: JsonObject;
    replace?: boolean;
  };
  ACTIVITY_DELTA: { messageId: string; activityType: string; patch: PatchOperation[] };
  RAW: { event: Json; source?: string };
  CUSTOM: { name: string; value: Json };
}

type Tagged<Events> = { [Type in keyof Events]: { type: Type } & Events[Type] }[keyof Events];

/** Any of the 31 events. */
export type AgUiEvent = { timestamp?: number; rawEvent?: Json; metadata?: JsonObject } & (
  Tagged<RunEvents> | (Tagged<AttributedEvents> & { subagentRunId?: string })
);
