// Schemas as model servers accept them. The client still validates against the original.
//
// llama.cpp makes a grammar of each schema, and refuses a request over one that it cannot use.
// Ollama follows no reference, and refuses `true` as a schema.

import { isPlain } from "../json.js";

export type Schema = Record<string, any>;

const PLAIN = new Set(["type", "const", "enum", "default", "description", "required"]);
const BOUNDS = new Set(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]);
const LISTS = new Set(["allOf", "anyOf", "oneOf", "items", "prefixItems"]);
/** Keywords that a grammar may fail on, which the model is told in words. */
const TOLD = /^(pattern|format|multipleOf|(min|max)(Length|Items))$/;
/** Bounds the copying of definitions that refer to each other. */
const MOST_INLINED = 256;

export function simplified(root: unknown = { type: "object", properties: {} }): Schema {
  let inlined = 0;
  /** Within itself, a definition allows anything. */
  const referredTo = (reference: unknown, open: unknown[]): Schema => {
    if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return {};
    if (open.includes(reference) || ++inlined > MOST_INLINED) return {};
    const steps = reference.split("/").slice(1);
    const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    return simplify(
      names.reduce((parent, name) => Object(parent)[name], root),
      [...open, reference],
    );
  };
  const simplify = (schema: unknown, open: unknown[]): Schema => {
    if (!isPlain(schema)) return {};
    const simple = referredTo(schema.$ref, open);
    const told = [];
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === "properties") {
        const named = Object.entries(Object(value)).filter(([, it]) => it !== false);
        simple[keyword] = Object.fromEntries(named.map(([name, it]) => [name, simplify(it, open)]));
      } else if (LISTS.has(keyword) && Array.isArray(value)) {
        simple[keyword] = value.map((it) => simplify(it, open));
      } else if (keyword === "items" || keyword === "additionalProperties") {
        simple[keyword] = keyword !== "items" && !isPlain(value) ? value : simplify(value, open);
      } else if (TOLD.test(keyword)) {
        told.push(`${keyword}: ${value}`);
      } else if (PLAIN.has(keyword) || (BOUNDS.has(keyword) && Math.abs(Number(value)) < 2 ** 31)) {
        simple[keyword] = value;
      }
    }
    if (told.length > 0) {
      simple.description = `${simple.description ?? ""} (${told.join(", ")})`.trimStart();
    }
    return simple;
  };
  return simplify(root, []);
}

/** Whether OpenAI's strict mode takes it: each value has a type, and each object is closed. */
export function isStrict(schema: Schema, isRoot = true): boolean {
  const { type, anyOf, items = {}, properties = {}, required = [], additionalProperties } = schema;
  const types = [type].flat();
  const holds = (inner: Schema) => isStrict(inner, false);
  if (isRoot && type !== "object") return false;
  if (["allOf", "oneOf", "prefixItems", "default"].some((it) => it in schema)) return false;
  if (anyOf) return !type && anyOf.every(holds);
  if (types.includes("array") && !holds(items)) return false;
  if (!types.includes("object")) return type !== undefined;
  const members = Object.entries<Schema>(properties);
  return (
    additionalProperties === false &&
    members.every(([name, inner]) => required.includes(name) && holds(inner))
  );
}
