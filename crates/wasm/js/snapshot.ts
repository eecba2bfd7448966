// What the application sees of a thread: the generated views, flattened, with methods on questions.

import type { ErrorCode } from "./errors.js";
import type * as generated from "./generated.js";
import type { Card, Failure, Json, JsonObject } from "./generated.js";
import type { ArgumentsOf } from "./schema.js";
import type { ToolList } from "./tools.js";

export type {
  ArgumentValue,
  AuditDecision,
  AuditEntry,
  AuditQuestion,
  Authority,
  Branch,
  CallPart,
  CallResult,
  CallStage,
  Card,
  CardArgument,
  CardLine,
  Cause,
  Choice,
  Condition,
  Failure,
  Fork,
  Outcome,
  Part,
  Preview,
  PreviewLine,
  Queued,
  SafeText,
  Span,
  Step,
  Suggestion,
  ThreadInfo,
} from "./generated.js";

/** A thread at one moment. It is frozen, and shares what did not change with the one before. */
export interface Snapshot<Tools extends ToolList = ToolList> extends Omit<
  generated.Snapshot,
  "turn" | "subagents"
> {
  readonly status: Status;
  /** Why the status is `failed`. */
  readonly error?: Failure | { readonly code: ErrorCode; readonly message: string };
  /** The open questions. Their text is as it came from a model, so draw their cards. */
  readonly interrupts: readonly Interrupt<Tools>[];
  /** The calls of the latest turn, in the model's order. */
  readonly calls: readonly Call[];
  readonly subagents: readonly Subagent[];
  /** The standing consents for this thread, and those for every thread. */
  readonly grants: readonly Grant[];
  /** The answer of a complete turn that was sent with an `outputSchema`. `outputOf` types it. */
  readonly output?: Json;
}

/** It is `loading` until the module is loaded and the thread is open. */
export type Status = "loading" | generated.Status["status"];

/** A call that the agent left to the client. */
export interface Call extends generated.Call {
  readonly arguments?: JsonObject;
}

export interface Subagent extends Pick<
  generated.SubagentStarted,
  "subagentRunId" | "name" | "description"
> {
  readonly status: generated.Subagent["status"];
}

/**
 * An open question. Each way to decide it settles when the thread is no longer running. A decision
 * that does not fit is refused, and the question stays open.
 */
export type Interrupt<Tools extends ToolList = ToolList> = {
  // With `-?`, TypeScript compares the questions and not the tools, so these fit a plain `Interrupt`.
  [At in keyof Tools]-?: QuestionAbout<Tools[At]>;
}[number];

/** With tools whose names are known, `tool` tells their questions apart. */
type QuestionAbout<Tool> = Tool extends ToolList[number]
  ? string extends Tool["name"]
    ? ToolApproval | ToolResultRequest | Elicitation | AgentQuestion
    : | ToolApproval<Tool["name"], Arguments<Tool>>
      | ToolResultRequest<Tool["name"], Arguments<Tool>>
      | Elicitation<Tool["name"], Arguments<Tool>>
      | ToolApproval<AgentTool>
      | AgentQuestion<AgentTool>
  : never;

type Arguments<Tool> = Tool extends { readonly inputSchema?: infer Schema }
  ? [NonNullable<Schema>] extends [never]
    ? JsonObject
    : AsJson<ArgumentsOf<NonNullable<Schema>>>
  : JsonObject;

type AsJson<Value> = [Value] extends [JsonObject] ? Value : Value & JsonObject;

/**
 * The name of a tool that the agent runs itself. Unlike `string`, it is never the name of one of
 * yours, so narrowing works. Compare `String(interrupt.tool)` with such a name.
 */
declare enum AgentTool {
  Any = "the agent's own tool",
}

interface Question extends generated.Interrupt {
  /** The question made ready to draw. */
  readonly card: Card;
  readonly responseSchema?: JsonObject;
  /** Dismisses the question. The rest of the turn goes on. */
  cancel(): Promise<Snapshot>;
}

interface QuestionAboutCall<Name extends string, Args extends Json> extends Question {
  readonly tool: Name;
  /** Exactly what the tool gets. It is text if an agent's own call cannot be held exactly. */
  readonly arguments: Args;
  /**
   * Says no. For a call, the model gets the reason word for word. It also withdraws an approval
   * whose call has not started.
   */
  deny(reason?: string): Promise<Snapshot>;
}

/** May this tool run? */
export interface ToolApproval<
  Name extends string = string,
  Args extends Json = Json,
> extends QuestionAboutCall<Name, Args> {
  readonly kind: "tool-approval";
  resolveInterrupt(
    approved: true,
    options?: ApprovalOptions<Extract<Args, JsonObject>>,
  ): Promise<Snapshot>;
  resolveInterrupt(approved: false, options?: { reason?: string }): Promise<Snapshot>;
  resolveInterrupt(approved: boolean): Promise<Snapshot>;
}

export interface ApprovalOptions<Args = JsonObject> {
  /**
   * Replaces all the arguments. Give what a person typed as text, so that nothing is rounded. Leave
   * an optional one out: unless the schema allows `null`, that is refused here.
   */
  editedArgs?: Args | string;
  /** Also allows later calls, in this thread (as `true` does) or in all of the journal's. */
  always?: boolean | "thread" | "everywhere";
  /** Limits `always` to calls with exactly these arguments. */
  exactArgs?: boolean;
  /** Limits `always` to calls that meet this, such as the `condition` of the card's `suggestion`. */
  condition?: generated.Condition;
}

/** What is the result of this tool, which has no `execute`? */
export interface ToolResultRequest<
  Name extends string = string,
  Args extends Json = Json,
> extends QuestionAboutCall<Name, Args> {
  readonly kind: "tool-result";
  resolveInterrupt(result: Json): Promise<Snapshot>;
  fail(message: string): Promise<Snapshot>;
}

/** A running tool's own question. Show its `url` whole, and never open that unasked. */
export interface Elicitation<
  Name extends string = string,
  Args extends Json = Json,
> extends QuestionAboutCall<Name, Args> {
  readonly kind: "elicitation";
  /** Accepts, with an answer if there is a `responseSchema`. */
  resolveInterrupt(answer?: Json): Promise<Snapshot>;
}

/** Any other question from the agent. */
export interface AgentQuestion<Name extends string = string> extends Question {
  readonly kind: "agent";
  readonly tool?: Name;
  /** If it is `yesOrNo`, `true` and `false` are sent in the shape that the agent's schema asks for. */
  resolveInterrupt(answer: Json): Promise<Snapshot>;
}

/** Something to tell the person. The turn goes on. */
export type Notice =
  | { kind: "notice"; message: string }
  | { kind: "warning"; code: string; message: string }
  | { kind: "progress"; call: Call["number"]; message: string };

/** A standing consent for one tool, as it was defined then. */
export interface Grant extends generated.GrantInfo {
  readonly arguments?: JsonObject;
}
