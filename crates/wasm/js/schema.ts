// A tool's schema: JSON Schema, or a library's schema that can give one.

import { exactJson, isPlain } from "./json.js";
import type { JsonObject } from "./protocol.js";

/** What this package uses of Standard Schema and Standard JSON Schema, as Zod 4.2 has them. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema: { readonly input: (options: { target: "draft-2020-12" }) => object };
    readonly validate?: (value: unknown) => Validated | Promise<Validated>;
  };
}

interface Validated {
  readonly value?: unknown;
  readonly issues?: readonly Issue[] | undefined;
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export type InputSchema = StandardSchema | { readonly [keyword: string]: unknown };

/** The arguments that a tool with this schema gets. */
export type ArgumentsOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : JsonObject;

export function jsonSchemaOf(schema: InputSchema): object {
  const standard = standardOf(schema);
  if (standard?.jsonSchema) return standard.jsonSchema.input({ target: "draft-2020-12" });
  if (standard || !isPlain(schema)) {
    throw new TypeError(
      "its `inputSchema` is no JSON Schema and cannot give one; convert it first",
    );
  }
  return schema;
}

/**
 * Runs a library's own checks, and gives the arguments with their defaults, so that the person
 * sees those too. Both are JSON text.
 */
export function complete(schema: InputSchema, json: string): string {
  const standard = standardOf(schema);
  if (!standard?.validate) return json;
  const pass = (text: string) => {
    const result = standard.validate?.(JSON.parse(text)) ?? {};
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new TypeError(
        "the tool's schema checks asynchronously; move that check into `execute`",
      );
    }
    if (result.issues) throw new TypeError(result.issues.map(wordIssue).join("; "));
    return exactJson(result.value);
  };
  const completed = pass(json);
  if (completed !== json && pass(completed) !== completed) {
    throw new TypeError("the tool's schema changes its own output; move that into `execute`");
  }
  return completed;
}

function standardOf(schema: InputSchema): Partial<StandardSchema["~standard"]> | undefined {
  return (schema as Partial<StandardSchema> | undefined)?.["~standard"];
}

function wordIssue({ message, path = [] }: Issue): string {
  const keys = path.map((step) => String(typeof step === "object" ? step.key : step));
  return keys.length > 0 ? `at /${keys.join("/")}, ${message}` : message;
}
