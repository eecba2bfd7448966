export { ChatClient, type SendOptions, createChatClient } from "./client.js";
export type { Input } from "./content.js";
export type { Connection, RunContext, RunSource } from "./connection.js";
export { CountersignError, type ErrorCode, OutcomeUnknown } from "./errors.js";
export { type FetchOptions, fetchConnection } from "./fetch.js";
export { type IndexedDbJournal, indexedDbJournal } from "./indexed-db.js";
export type { DecisionOptions } from "./interrupts.js";
export { type Journal, type ThreadsJournal, memoryJournal } from "./journal.js";
export { type WasmSource, loadWasm } from "./load.js";
export { type Model, type ModelRequest, type Piece, modelConnection } from "./model.js";
export type { ChatOptions, Limits, Matchers, OptionChanges, Rule } from "./options.js";
export { type OutputOf, outputOf } from "./output.js";
export { loadProtobuf } from "./protobuf.js";
export type * from "./protocol.js";
export { safeJson, safeProse, safeText } from "./safe-text.js";
export type { AiSdkSchema, ArgumentsOf, InputSchema, StandardSchema } from "./schema.js";
export type * from "./snapshot.js";
export { Threads, type ThreadsSnapshot } from "./threads.js";
export {
  type Inquiry,
  type Reply,
  type Tool,
  type ToolContext,
  type ToolList,
  type ToolPreview,
  defineTool,
} from "./tools.js";
