import { CountersignError, describe } from "./errors.js";
import { agreeButForDefaults } from "./json-schema.js";
import { isPlain } from "./json.js";
import type { Json, JsonObject } from "./protocol.js";
import { type ArgumentsOf, type InputSchema, type Schema, schemaOf } from "./schema.js";
import type { PreviewLine } from "./snapshot.js";

/** Something that a model may ask to do. It runs freely unless it needs approval. */
export interface Tool<Schema extends InputSchema = InputSchema, Name extends string = string> {
  name: Name;
  description: string;
  /** The default takes no arguments. */
  inputSchema?: Schema;
  /** A function lets a call run unasked only by returning `false`, within the tool's `timeout`. */
  needsApproval?:
    boolean | { asks(args: ArgumentsOf<Schema>): boolean | PromiseLike<boolean> }["asks"];
  /** Words the question, by default "Run *name*?". If the words change, the person is asked again. */
  question?(args: ArgumentsOf<Schema>): string;
  /**
   * Looks up what a call would do, for the person who is asked. It is looked up again just before
   * the call starts, and if it has changed they are asked again. It must change nothing itself.
   */
  preview?(
    args: ArgumentsOf<Schema>,
    context: Pick<ToolContext, "threadId" | "signal">,
  ): ToolPreview | Promise<ToolPreview>;
  /** A library's schema checks the result, and the model gets its output. */
  outputSchema?: InputSchema;
  /** What the tool acts on, such as an account. A consent for one does not hold for another. */
  target?: string;
  /** Milliseconds after which a call's outcome is unknown. The default is a minute. */
  timeout?: number;
  /**
   * The result goes to the model as it is if it is a string, and otherwise as JSON. So does an
   * exception. A `Blob`, or a list of them and strings, goes as media. Without this, each call
   * raises a `tool-result` interrupt.
   */
  execute?(args: ArgumentsOf<Schema>, context: ToolContext): unknown;
}

/** It is stored with its question, so put no secret in it. The model does not see it. */
export interface ToolPreview {
  /** A string is a `note`. */
  lines: readonly (string | PreviewLine)[];
  /**
   * Names the state of the world that the lines describe, such as a record's version. The consent
   * then covers this and not the lines, so an edit that meets the same state needs no second question.
   */
  state?: string;
}

export interface ToolContext {
  /** The thread that the call belongs to. */
  readonly threadId: string;
  /** The id that the agent gave the call. */
  readonly toolCallId: string;
  /** Aborts if the call is stopped or times out. */
  readonly signal: AbortSignal;
  /** The same as `signal`, under the name that TanStack AI and the AI SDK use. */
  readonly abortSignal: AbortSignal;
  /** For TanStack AI's tools. It does nothing, as in their own client. */
  emitCustomEvent(name: string, value: object): void;
  /** Tells `onNotice` how the call is getting on. */
  progress(text: string): void;
  /** Raises an `elicitation` interrupt. The timeout stands still meanwhile. */
  ask(inquiry: Inquiry): Promise<Reply>;
}

/** A form or a page to visit. The answer is stored, so ask for no secret. */
export type Inquiry = { message: string; schema: JsonObject } | { message: string; url: string };

export type Reply = { action: "accepted"; value: Json } | { action: "declined" | "dismissed" };

/** Gives the tool back, typed by its name and schema. It throws if the tool cannot be used. */
export function defineTool<const Schema extends InputSchema, const Name extends string = string>(
  tool: Tool<Schema, Name>,
): Tool<Schema, Name> {
  checkTool(tool);
  return tool;
}

/** What the types of questions need to know of a client's tools. */
export type ToolList = readonly { readonly name: string }[];

/** Takes a value's questions to be about the caller's tools, whose schemas the core has checked. */
export const typed = <Typed>(value: unknown) => value as Typed;

const KINDS: Readonly<Record<string, readonly string[]>> = {
  name: ["string"],
  description: ["string"],
  needsApproval: ["boolean", "function", "undefined"],
  question: ["function", "undefined"],
  preview: ["function", "undefined"],
  target: ["string", "undefined"],
  timeout: ["number", "undefined"],
  execute: ["function", "undefined"],
};

/** All but the first two are TanStack AI's labels, which change nothing about a call. */
const OTHER_KEYS = ["inputSchema", "outputSchema", "metadata", "__toolSide", "lazy", "replay"];

export interface CheckedTool {
  readonly tool: Tool;
  readonly schema: Schema;
  /** What src/tool.rs reads. */
  readonly settings: { name: string; schema: JsonObject; [key: string]: unknown };
}

/** `before` is the tool that this one replaces. */
export function checkTool(tool: Tool, before?: CheckedTool): CheckedTool {
  try {
    for (const [key, kinds] of Object.entries(KINDS)) {
      if (!kinds.includes(typeof tool[key as keyof Tool])) {
        const allowed = kinds.filter((kind) => kind !== "undefined").join(" or a ");
        throw new TypeError(`its \`${key}\` must be a ${allowed}`);
      }
    }
    // A misspelt `needsApproval` would let the tool run unasked. An instance of a class may have
    // fields of its own, once it has said whether it needs approval.
    const isKnown = (key: string) => Object.hasOwn(KINDS, key) || OTHER_KEYS.includes(key);
    const [stray] =
      Object.entries(tool).find(([key, value]) => value !== undefined && !isKnown(key)) ?? [];
    if (stray && (isPlain(tool as unknown) || tool.needsApproval === undefined)) {
      const keys = [...Object.keys(KINDS), "inputSchema"].join(", ");
      throw new TypeError(`it has the unknown key \`${stray}\`; a tool has ${keys}`);
    }

    const { name, description, target, timeout, inputSchema, needsApproval = false } = tool;
    if (timeout !== undefined && !(timeout >= 0)) throw new TypeError("its `timeout` is negative");
    let schema = schemaOf(inputSchema);
    if (schema.transform) throw new TypeError(schema.transform);
    // A default that is computed, such as a fresh id, comes out differently in each conversion.
    const last = before?.schema.json;
    const fillsItself = schema.validate && last && last !== schema.json;
    if (fillsItself && agreeButForDefaults(last, schema.json)) schema = { ...schema, json: last };
    const settings = {
      name,
      description,
      target,
      timeout: timeout && Math.min(Math.ceil(timeout), Number.MAX_SAFE_INTEGER),
      schema: schema.json,
      executes: tool.execute !== undefined,
      completes: schema.validate !== undefined,
      hasQuestion: tool.question !== undefined,
      previews: tool.preview !== undefined,
      needsApproval: typeof needsApproval === "function" ? undefined : needsApproval,
    };
    return { tool, schema, settings };
  } catch (cause) {
    const message = `the tool ${JSON.stringify(tool?.name)} cannot be used: ${describe(cause)}`;
    throw new CountersignError("invalid-tool", message, { cause });
  }
}
