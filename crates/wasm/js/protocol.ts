// The JSON of AG-UI 1.0, under the package's names.

import type * as generated from "./generated.js";

export type {
  AgentInterrupt,
  Content,
  ContentPart,
  Context,
  Event as AgUiEvent,
  Json,
  JsonObject,
  Message,
  PartSource,
  PatchOperation,
  ResumeEntry,
  RunOutcome,
  TokenUsage,
  ToolCall,
} from "./generated.js";

/** A tool as a model sees it. */
export interface ToolDefinition extends generated.ToolDefinition {
  readonly parameters?: generated.JsonObject;
}

/** What a connection gets. The client always fills in these members, which AG-UI leaves optional. */
export interface RunAgentInput extends generated.RunAgentInput {
  readonly state: generated.Json;
  readonly tools: ToolDefinition[];
  readonly context: generated.Context[];
  readonly forwardedProps: generated.Json;
}
