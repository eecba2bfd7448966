// What the application sees of a thread: the generated views, flattened, with methods on questions.

import type * as generated from "./generated.js";
import type { Card, Failure, Json, JsonObject } from "./generated.js";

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
} from "./generated.js";

/** A thread at one moment. It is frozen, and shares what did not change with the one before. */
export interface Snapshot extends Omit<generated.Snapshot, "turn" | "subagents"> {
  readonly status: Status;
  /** Why the status is `failed`. */
  readonly error?: Failure;
  /** The open questions. Their text is as it came from a model, so draw their cards. */
  readonly interrupts: readonly Interrupt[];
  /** The calls of the latest turn, in the model's order. */
  readonly calls: readonly Call[];
  readonly subagents: readonly Subagent[];
}

export type Status = generated.Status["status"];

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
export type Interrupt = ToolApproval | ToolResultRequest | Elicitation | AgentQuestion;

interface Question extends generated.Interrupt {
  /** The question made ready to draw. */
  readonly card: Card;
  readonly responseSchema?: JsonObject;
  /** Dismisses the question. The rest of the turn goes on. */
  cancel(): Promise<Snapshot>;
}

interface QuestionAboutCall extends Question {
  readonly tool: string;
  /** Exactly what the tool gets. It is text if an agent's own call cannot be held exactly. */
  readonly arguments: Json;
  /**
   * Says no. For a call, the model gets the reason word for word. It also withdraws an approval
   * whose call has not started.
   */
  deny(reason?: string): Promise<Snapshot>;
}

/** May this tool run? */
export interface ToolApproval extends QuestionAboutCall {
  readonly kind: "tool-approval";
  resolveInterrupt(approved: true, options?: ApprovalOptions): Promise<Snapshot>;
  resolveInterrupt(approved: false, options?: { reason?: string }): Promise<Snapshot>;
  resolveInterrupt(approved: boolean): Promise<Snapshot>;
}

export interface ApprovalOptions {
  /** Replaces all the arguments. Give what a person typed as text, so that nothing is rounded. */
  editedArgs?: JsonObject | string;
  /** Also allows later calls, in this thread (as `true` does) or in all of the journal's. */
  always?: boolean | "thread" | "everywhere";
  /** Limits `always` to calls with exactly these arguments. */
  exactArgs?: boolean;
  /** Limits `always` to calls that meet this, such as the `condition` of the card's `suggestion`. */
  condition?: generated.Condition;
}

/** What is the result of this tool, which has no `execute`? */
export interface ToolResultRequest extends QuestionAboutCall {
  readonly kind: "tool-result";
  resolveInterrupt(result: Json): Promise<Snapshot>;
  fail(message: string): Promise<Snapshot>;
}

/** A running tool's own question. Show its `url` whole, and never open that unasked. */
export interface Elicitation extends QuestionAboutCall {
  readonly kind: "elicitation";
  /** Accepts, with an answer if there is a `responseSchema`. */
  resolveInterrupt(answer?: Json): Promise<Snapshot>;
}

/** Any other question from the agent. */
export interface AgentQuestion extends Question {
  readonly kind: "agent";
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
