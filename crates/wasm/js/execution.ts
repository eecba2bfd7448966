// Calling a tool's `execute` and `preview` for the core.

import { confirm } from "./arguments.js";
import { contentOf, isMedia } from "./content.js";
import type { RunningCall } from "./core/core.js";
import { describe, isOutcomeUnknown } from "./errors.js";
import type { Json, Reply } from "./generated.js";
import { exactJson, isPlain, toJson } from "./json.js";
import { validatorOf } from "./schema.js";
import type { Job } from "./host.js";
import type { CheckedTool, Tool, ToolContext } from "./tools.js";

/**
 * Runs a call that the gate has let through, unless one of the `stops` that are on their way
 * cancels it. The job gives how it ended, as JSON.
 */
export function execute(
  name: string,
  latest: () => CheckedTool | undefined,
  json: string,
  call: RunningCall,
  stops: ReadonlySet<Promise<unknown>>,
): Job {
  const stop = new AbortController();
  let [hasEnded, isOver] = [false, false];
  const context: ToolContext = {
    threadId: call.threadId(),
    toolCallId: call.id(),
    signal: stop.signal,
    abortSignal: stop.signal,
    emitCustomEvent() {},
    progress: (text) => (isOver ? undefined : call.progress(String(text))),
    async ask(inquiry) {
      if (isOver) return { action: "dismissed" };
      const text = await call.ask(toJson(inquiry)).catch((problem: string) => {
        throw new TypeError(`the inquiry cannot be used: ${problem}`);
      });
      const reply: Reply = JSON.parse(text);
      if (typeof reply === "string") return { action: reply };
      return { action: "accepted", value: reply.accepted };
    },
  };
  const run = (): unknown => {
    if (stops.size > 0) return Promise.allSettled(stops).then(run);
    if (isOver) return undefined;
    const objection = call.objection();
    if (objection !== undefined) throw notRun(objection);
    return latest()?.tool.execute?.(JSON.parse(json), context);
  };
  const { schema, tool } = latest() ?? {};
  const confirmed = async (problem?: string) => (problem ? Promise.reject(notRun(problem)) : run());
  const start = schema?.validate ? () => confirm(schema, json).then(confirmed) : run;
  const done = ending(start, tool?.outputSchema).then((how) => {
    hasEnded = true;
    return wellFormed(how);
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

function notRun(why: string): Error {
  return new Error(`the tool did not run, because ${why}`);
}

async function ending(run: () => unknown, outputSchema: unknown) {
  let result;
  try {
    result = await run();
  } catch (thrown) {
    return isOutcomeUnknown(thrown) ? { unknown: describe(thrown) } : { failed: describe(thrown) };
  }
  try {
    return { returned: await contentOfResult(result, outputSchema) };
  } catch (thrown) {
    // It has had its effect. A model that heard of a failure might call it again.
    return { returned: `The tool ran, but its result cannot be shown: ${describe(thrown)}` };
  }
}

async function contentOfResult(result: unknown, outputSchema: unknown) {
  try {
    const validate = validatorOf(outputSchema);
    if (validate) result = await validate(result as Json);
  } catch (cause) {
    throw new TypeError(`it does not fit its schema: ${describe(cause)}`, { cause });
  }
  if (isMedia(result)) return contentOf([result].flat());
  return typeof result === "string" ? result : toJson(result ?? null);
}

/** The job gives what src/preview.rs reads, or fails with a string. */
export function preview(tool: Tool | undefined, json: string, threadId: string): Job {
  const stop = new AbortController();
  const lookUp = async () => {
    const given = await tool?.preview?.(JSON.parse(json), { threadId, signal: stop.signal });
    if (!isPlain(given) || !Array.isArray(given.lines)) {
      throw new TypeError("the tool's `preview` must give an object with `lines`");
    }
    const lines = given.lines.map((line) =>
      typeof line === "string" ? { kind: "note", text: line } : line,
    );
    return wellFormed(JSON.parse(exactJson({ ...given, lines })));
  };
  const done = Promise.resolve().then(lookUp);
  return { done: done.catch((why) => Promise.reject(describe(why))), cancel: () => stop.abort() };
}

/** JSON with no half of a character in it, which Rust would not read. */
function wellFormed(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    typeof item === "string" ? item.toWellFormed() : item,
  );
}
