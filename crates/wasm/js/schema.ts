// The forms in which a tool's schema may be given, read into one.

import { describe } from "./errors.js";
import { AI_SDK, checkJsonSchema, retypedAt } from "./json-schema.js";
import type { Json, JsonObject } from "./protocol.js";

/** What this package uses of Standard Schema and Standard JSON Schema, as Zod 4.2 has them. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema: { readonly input: Convert; readonly output?: Convert };
    readonly validate?: (value: unknown) => StandardResult | Promise<StandardResult>;
  };
}

type Convert = (options: { target: "draft-2020-12" }) => object;

interface StandardResult {
  readonly value?: unknown;
  readonly issues?: readonly Issue[] | undefined;
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** What `jsonSchema` and `zodSchema` give in Vercel's AI SDK. */
export interface AiSdkSchema<Output = unknown> {
  readonly _type: Output;
  readonly jsonSchema: unknown;
  readonly validate?: (value: unknown) => AiSdkResult | PromiseLike<AiSdkResult>;
}

type AiSdkResult = { success: true; value: unknown } | { success: false; error: unknown };

export type InputSchema =
  StandardSchema | AiSdkSchema | (() => AiSdkSchema) | { readonly [keyword: string]: unknown };

/** The arguments that a tool with this schema gets. */
export type ArgumentsOf<Schema, Untyped = JsonObject> = Schema extends
  StandardSchema<infer Output> | AiSdkSchema<infer Output> | (() => AiSdkSchema<infer Output>)
  ? Output
  : Untyped;

/** Runs a library's own checks, and gives its output or a promise of that. It throws the faults. */
export type Validate = (value: Json) => unknown;

export interface Schema {
  readonly json: JsonObject;
  readonly validate?: Validate;
  /** Why its output cannot be a call's arguments, which must fit the schema again. */
  readonly transform?: string;
}

/** A library's schema does not change, and converting one at every render would be slow. */
const converted = new WeakMap<object, Schema>();

export function schemaOf(given: InputSchema = { type: "object", properties: {} }): Schema {
  const known = converted.get(given);
  if (known) return known;
  const standard = standardOf(given);
  const wrapper = aiSdkOf(given);
  if (!standard && !wrapper) return { json: checkJsonSchema(given) };

  const json = standard
    ? standard.jsonSchema?.input({ target: "draft-2020-12" })
    : wrapper?.jsonSchema;
  if (isThenable(json)) throw new TypeError("its `inputSchema` holds a promise; await that first");
  const schema = {
    // A converter's output needs no check, and may have annotations of any name.
    json: standard && json ? (json as JsonObject) : checkJsonSchema(json),
    validate: validatorOf(given),
    transform: transformOf(standard?.jsonSchema, json as JsonObject),
  };
  converted.set(given, schema);
  return schema;
}

function transformOf(
  converter: StandardSchema["~standard"]["jsonSchema"] | undefined,
  input: JsonObject,
): string | undefined {
  let where;
  try {
    const output = converter?.output?.({ target: "draft-2020-12" }) as JsonObject | undefined;
    const at = output && retypedAt(input, output);
    if (at === undefined) return undefined;
    where = `at ${at || "the top"}`;
  } catch (thrown) {
    where = describe(thrown);
  }
  const problem = `its \`inputSchema\` has a transform (${where})`;
  return `${problem}, so a card could not show what the tool gets; move that into \`execute\``;
}

export function validatorOf(schema: unknown): Validate | undefined {
  const standard = standardOf(schema);
  if (standard?.validate) {
    return (value) =>
      whenReady(standard.validate?.(value), (result) => {
        if (result?.issues) throw new TypeError(Array.from(result.issues, wordIssue).join("; "));
        return result?.value;
      });
  }
  const wrapper = aiSdkOf(schema);
  if (!wrapper?.validate) return undefined;
  return (value) =>
    whenReady(wrapper.validate?.(value), (result) => {
      if (result?.success) return result.value;
      const { issues } = Object(result?.error);
      throw new TypeError(issues?.map(wordIssue).join("; ") ?? describe(result?.error));
    });
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof Object(value).then === "function";
}

function whenReady<Result>(result: Result | PromiseLike<Result>, read: (ready: Result) => unknown) {
  return isThenable(result) ? Promise.resolve(result).then(read) : read(result as Result);
}

function standardOf(schema: unknown): Partial<StandardSchema["~standard"]> | undefined {
  return Object(schema)["~standard"];
}

function aiSdkOf(schema: unknown): AiSdkSchema | undefined {
  const made = typeof schema === "function" && !standardOf(schema) ? schema() : schema;
  return Object(made)[AI_SDK] ? made : undefined;
}

function wordIssue({ message, path = [] }: Issue): string {
  const keys = Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
  return keys.length > 0 ? `at /${keys.join("/")}, ${message}` : message;
}
