import type { RunningCall } from "./core/core.js";
import { CountersignError, describe, isOutcomeUnknown } from "./errors.js";
import { isPlain, toJson } from "./json.js";
import type { Json, JsonObject } from "./protocol.js";
import { type ArgumentsOf, type InputSchema, jsonSchemaOf } from "./schema.js";
import type { Job } from "./surroundings.js";

/** Something that a model may ask to do. It runs freely unless it needs approval. */
export interface Tool<Schema extends InputSchema = InputSchema> {
  name: string;
  description: string;
  /** The default takes no arguments. */
  inputSchema?: Schema;
  /** A function spares a call the question only by returning `false`. */
  needsApproval?: boolean | { asks(args: ArgumentsOf<Schema>): boolean }["asks"];
  /** Words the question. The default is "Run *name*?". */
  question?(args: ArgumentsOf<Schema>): string;
  /** What the tool acts on, such as an account. A consent for one does not hold for another. */
  target?: string;
  /** Milliseconds after which a call's outcome is unknown. The default is a minute. */
  timeout?: number;
  /**
   * The result goes to the model as it is if it is a string, and otherwise as JSON. So does an
   * exception. Without this, each call raises a `tool-result` interrupt.
   */
  execute?(args: ArgumentsOf<Schema>, context: ToolContext): unknown;
}

export interface ToolContext {
  /** The id that the agent gave the call. */
  readonly toolCallId: string;
  /** Aborts if the call is stopped or times out. */
  readonly signal: AbortSignal;
  /** Tells `onNotice` how the call is getting on. */
  progress(text: string): void;
  /** Raises an `elicitation` interrupt. The timeout stands still meanwhile. */
  ask(inquiry: Inquiry): Promise<Reply>;
}

/** A form or a page to visit. The answer is stored, so ask for no secret. */
export type Inquiry = { message: string; schema: JsonObject } | { message: string; url: string };

export type Reply = { action: "accepted"; value: Json } | { action: "declined" | "dismissed" };

/** Gives the tool back, with its arguments typed by its schema. */
export function defineTool<const Schema extends InputSchema>(tool: Tool<Schema>): Tool<Schema> {
  return tool;
}

const KINDS: Readonly<Record<string, readonly string[]>> = {
  name: ["string"],
  description: ["string"],
  needsApproval: ["boolean", "function", "undefined"],
  question: ["function", "undefined"],
  target: ["string", "undefined"],
  timeout: ["number", "undefined"],
  execute: ["function", "undefined"],
};

/** All but the first are what TanStack AI's tools also have. They mean nothing here. */
const OTHER_KEYS = ["inputSchema", "outputSchema", "metadata", "__toolSide"];

/** Checks a tool, and gives what the core takes of it. */
export function toolSettings(tool: Tool) {
  try {
    for (const [key, kinds] of Object.entries(KINDS)) {
      if (!kinds.includes(typeof tool[key as keyof Tool])) {
        throw new TypeError(`its \`${key}\` must be a ${kinds[0]}`);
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
    return {
      name,
      description,
      target,
      timeout: timeout && Math.min(Math.ceil(timeout), Number.MAX_SAFE_INTEGER),
      schema: jsonSchemaOf(inputSchema ?? { type: "object", properties: {} }),
      executes: tool.execute !== undefined,
      completes: inputSchema !== undefined && "~standard" in inputSchema,
      wordsQuestion: tool.question !== undefined,
      needsApproval: typeof needsApproval === "function" ? undefined : needsApproval,
    };
  } catch (cause) {
    const message = `the tool ${JSON.stringify(tool?.name)} cannot be used: ${describe(cause)}`;
    throw new CountersignError("invalid-tool", message, { cause });
  }
}

/**
 * Runs a call that the gate has let through, unless one of the `stops` that are on their way
 * cancels it. The job gives how it ended, as JSON.
 */
export function execute(
  tool: Tool,
  json: string,
  call: RunningCall,
  stops: ReadonlySet<Promise<unknown>>,
): Job {
  const stop = new AbortController();
  let [hasEnded, isOver] = [false, false];
  const context: ToolContext = {
    toolCallId: call.id(),
    signal: stop.signal,
    progress: (text) => (isOver ? undefined : call.progress(String(text))),
    async ask(inquiry) {
      if (isOver) return { action: "dismissed" };
      const text = await call.ask(toJson(inquiry)).catch((problem: string) => {
        throw new TypeError(`the inquiry cannot be used: ${problem}`);
      });
      const reply: "declined" | "dismissed" | { accepted: Json } = JSON.parse(text);
      if (typeof reply === "string") return { action: reply };
      return { action: "accepted", value: reply.accepted };
    },
  };
  const run = (): unknown => {
    if (stops.size > 0) return Promise.allSettled(stops).then(run);
    return isOver ? undefined : tool.execute?.(JSON.parse(json), context);
  };
  const done = ending(run).then((how) => {
    hasEnded = true;
    return JSON.stringify(how, (_, item) =>
      typeof item === "string" ? item.toWellFormed() : item,
    );
  });
  return {
    done,
    cancel() {
      isOver = true;
      call.free();
      if (!hasEnded) stop.abort();
    },
  };
}

async function ending(run: () => unknown) {
  let result;
  try {
    result = await run();
  } catch (thrown) {
    return isOutcomeUnknown(thrown) ? { unknown: describe(thrown) } : { failed: describe(thrown) };
  }
  try {
    return { returned: typeof result === "string" ? result : toJson(result ?? null) };
  } catch (thrown) {
    return { failed: `the tool ran, but its result is not JSON: ${describe(thrown)}` };
  }
}
