// Structured output: an answer that fits a schema, typed by that schema.

import { CountersignError, describe } from "./errors.js";
import type { Json, JsonObject } from "./protocol.js";
import { type ArgumentsOf, type InputSchema, schemaOf, validatorOf } from "./schema.js";
import type { Snapshot, Status } from "./snapshot.js";

/** The answer that fits this schema. For a JSON Schema it is any JSON. */
export type OutputOf<Schema> = ArgumentsOf<Schema, Json>;

const WHY_NONE: Record<Status, string> = {
  loading: "the thread is not open yet",
  running: "the turn is still running",
  waiting: "a question is open; decide it, and give `outputOf` the snapshot that you get",
  cancelled: "the turn was stopped; retry it",
  failed: "the turn failed",
  idle: "the message was sent with no `outputSchema`",
};

/**
 * The snapshot's `output`, after the schema's own checks, defaults and transforms. It rejects with
 * `no-output` unless the turn is complete, or with `invalid-output`.
 */
export async function outputOf<const Schema extends InputSchema>(
  { output, status, error }: Pick<Snapshot, "output" | "status" | "error">,
  schema: Schema,
): Promise<OutputOf<Schema>> {
  if (error?.code === "invalid-output") throw new CountersignError(error.code, error.message);
  if (output === undefined) {
    const why = WHY_NONE[status] + (error ? `: ${error.message}` : "");
    throw new CountersignError("no-output", `there is no output, as ${why}`);
  }
  try {
    const validate = validatorOf(schema);
    // A snapshot is frozen, and some libraries write to what they check.
    return (validate ? await validate(structuredClone(output)) : output) as OutputOf<Schema>;
  } catch (cause) {
    const problem = `the answer does not fit its schema: ${describe(cause)}; regenerate it`;
    throw new CountersignError("invalid-output", problem, { cause });
  }
}

/** What the model is held to. */
export function outputJsonSchema(schema: InputSchema): JsonObject {
  try {
    return JSON.parse(JSON.stringify(schemaOf(schema).json));
  } catch (cause) {
    const problem = describe(cause).replace("its `inputSchema`", "it");
    throw new CountersignError("invalid-schema", `the schema cannot be used: ${problem}`, {
      cause,
    });
  }
}
