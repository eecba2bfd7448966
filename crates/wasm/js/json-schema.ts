// Reading a JSON Schema: whether it is one, and what it declares of a value's keys.

import { exactJson, isPlain } from "./json.js";
import type { Json, JsonObject } from "./protocol.js";

/** Marks the schemas of Vercel's AI SDK. */
export const AI_SDK = Symbol.for("vercel.ai.schema");

/** Those of every draft, and the annotations of OpenAPI and Gemini. */
const KEYWORDS = new Set(
  `$anchor $comment $defs $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema
  $vocabulary additionalItems additionalProperties allOf anyOf const contains contentEncoding
  contentMediaType contentSchema default definitions dependencies dependentRequired dependentSchemas
  deprecated description else enum examples exclusiveMaximum exclusiveMinimum format id if items
  maxContains maximum maxItems maxLength maxProperties minContains minimum minItems minLength
  minProperties multipleOf not oneOf pattern patternProperties prefixItems properties propertyNames
  readOnly required then title type unevaluatedItems unevaluatedProperties uniqueItems writeOnly
  discriminator example externalDocs nullable propertyOrdering xml`.split(/\s+/),
);

/** JSON Schema ignores what it does not know, so a wrapper around one would accept anything. */
export function checkJsonSchema(schema: unknown): JsonObject {
  if (!isPlain(schema)) {
    throw new TypeError(
      "its `inputSchema` is no JSON Schema and cannot give one; convert it first",
    );
  }
  const isKnown = (key: string) => KEYWORDS.has(key) || key.startsWith("x-");
  const stray = Object.keys(schema).find((key) => !isKnown(key) && schema[key] !== undefined);
  if (stray !== undefined) {
    const advice = "give the schema itself and not a wrapper, or begin an annotation with `x-`";
    throw new TypeError(`its \`inputSchema\` has \`${stray}\`, which is no keyword; ${advice}`);
  }
  JSON.stringify(schema, (key, part: unknown) => {
    if (!Object(part)[AI_SDK]) return part;
    throw new TypeError(`its \`inputSchema\` has a wrapper at \`${key}\`; wrap only the whole`);
  });
  return JSON.parse(exactJson(schema));
}

/** Whether two schemas differ at most in the defaults that they mention. */
export function agreeButForDefaults(one: JsonObject, other: JsonObject): boolean {
  const [text, otherText] = [one, other].map((schema) => {
    const names = new Set<unknown>();
    return JSON.stringify(schema, function (key, part: unknown) {
      if (names.has(this)) return part;
      if (key === "properties") names.add(part);
      return key === "default" ? undefined : part;
    });
  });
  return text === otherText;
}

/** A place where a library's schema may give a type that it would not take, if there is one. */
export function retypedAt(input: JsonObject, output: JsonObject): string | undefined {
  const seen = new Set<unknown>();
  const visit = (taken: unknown[], given: unknown[], path: string): string | undefined => {
    const isNew = given.some((schema) => isPlain(schema) && !seen.has(schema));
    const [ins, outs] = [formsOf(input, taken), formsOf(output, given)];
    const [inTypes, outTypes] = [typesOf(ins), typesOf(outs)];
    if (!isNew || inTypes.length === 0) return undefined;
    for (const schema of given) seen.add(schema);
    if (outTypes.length === 0 || outTypes.some((type) => !inTypes.includes(type))) return path;

    const names = new Set(outs.flatMap(({ properties }) => Object.keys(Object(properties))));
    // With no name, it stands for the items of a list and the values of a record.
    for (const name of [...names, undefined]) {
      const partsOf = ({ properties, items, prefixItems, additionalProperties }: JsonObject) =>
        name === undefined
          ? [items, prefixItems, additionalProperties].flat()
          : [Object(properties)[name]];
      const found = visit(ins.flatMap(partsOf), outs.flatMap(partsOf), `${path}/${name ?? "*"}`);
      if (found !== undefined) return found;
    }
    return undefined;
  };
  return visit([input], [output], "");
}

function typesOf(forms: JsonObject[]): unknown[] {
  const typeOf = (value: unknown) => (value === null ? "null" : typeof value);
  return forms
    .flatMap(
      (form) =>
        form.type ?? ("const" in form ? [form.const] : [form.enum ?? []].flat()).map(typeOf),
    )
    .map((type) => (type === "integer" ? "number" : type));
}

/** The value with the defaults that the schema mentions, wherever only one can be meant. */
export function withDefaults(schema: JsonObject, value: Json): Json {
  return eachObject(schema, value, (object, forms) => [
    ...Object.entries(object),
    ...defaultsOf(forms).filter(([key]) => !Object.hasOwn(object, key)),
  ]);
}

/** The value without the members that `withDefaults` would put back. */
export function withoutDefaults(schema: JsonObject, value: Json): Json {
  return eachObject(schema, value, (object, forms) => {
    const defaults = new Map(defaultsOf(forms));
    return Object.entries(object).filter(([key, part]) => !isSame(part, defaults.get(key)));
  });
}

/**
 * Refuses an undeclared key beside one that was filled in. Some libraries keep such a key, and it is
 * often the other one, misspelt.
 */
export function checkNoStrayBesideDefault(schema: JsonObject, given: Json, completed: Json): void {
  eachObject(schema, given, (object, forms, path) => {
    const full: unknown = path.reduce((part, key) => Object(part)[key], completed);
    const added = Object.keys(Object(full)).find((key) => !Object.hasOwn(object, key));
    const isDeclared = (key: string) =>
      forms.some(
        (form) =>
          form.additionalProperties ||
          form.patternProperties ||
          Object.hasOwn(Object(form.properties), key),
      );
    const stray = Object.keys(object).find((key) => !isDeclared(key));
    if (added !== undefined && stray !== undefined && forms.length > 0) {
      const at = (key: string) => ["", ...path, key].join("/");
      throw new TypeError(`${at(stray)} is not in the schema, and ${at(added)} was left out`);
    }
    return Object.entries(object);
  });
}

/** Equality of JSON, in which keys have no order. */
export function isSame(one: unknown, other: unknown): boolean {
  if (Object(one) !== one || Object(other) !== other) return one === other;
  const [members, others] = [one, other].map((it) => new Map(Object.entries(it as object)));
  return (
    Array.isArray(one) === Array.isArray(other) &&
    members?.size === others?.size &&
    Array.from(members ?? []).every(([key, part]) => isSame(part, others?.get(key)))
  );
}

type Members = [string, Json][];

/** Rebuilds each object in a value, from the outside in. `forms` are the schemas that it may have. */
function eachObject(
  root: JsonObject,
  whole: Json,
  rebuild: (object: JsonObject, forms: JsonObject[], path: string[]) => Members,
): Json {
  const visit = (value: Json, schemas: unknown[], path: string[]): Json => {
    const all = formsOf(root, schemas);
    if (all.length === 0) return value;
    if (Array.isArray(value)) {
      return value.map((item, at) => {
        const ofItem = ({ prefixItems, items }: JsonObject) =>
          Object(prefixItems)[at] ?? (Array.isArray(items) ? items[at] : items);
        return visit(item, all.map(ofItem), [...path, String(at)]);
      });
    }
    if (!isPlain(value)) return value;
    const forms = all.filter((form) => form.properties || form.additionalProperties);
    const members = rebuild(value as JsonObject, forms, path).map(([key, part]) => {
      const ofMember = ({ properties, additionalProperties }: JsonObject) =>
        Object.hasOwn(Object(properties), key) ? Object(properties)[key] : additionalProperties;
      return [key, visit(part, forms.map(ofMember), [...path, key])];
    });
    return Object.fromEntries(members);
  };
  return visit(whole, [root], []);
}

/** The schemas, with all that they refer to or are made of. */
function formsOf(root: JsonObject, schemas: unknown[]): JsonObject[] {
  // A set visits what is added to it, and each schema only once.
  const forms = new Set(schemas.filter(isPlain));
  for (const { $ref, allOf, anyOf, oneOf } of forms) {
    const isLocal = typeof $ref === "string" && /^#(\/|$)/.test($ref);
    const named = isLocal && $ref.split("/").slice(1).reduce(member, root);
    for (const part of [named, allOf, anyOf, oneOf].flat().filter(isPlain)) forms.add(part);
  }
  return Array.from(forms) as JsonObject[];
}

function member(schema: unknown, step: string): unknown {
  return Object(schema)[step.replaceAll("~1", "/").replaceAll("~0", "~")];
}

function defaultsOf([form, ...rivals]: JsonObject[]): Members {
  if (!form || rivals.length > 0) return [];
  const isOptional = (key: string) =>
    !(Array.isArray(form.required) && form.required.includes(key));
  return Object.entries<JsonObject>(Object(form.properties)).flatMap(([key, part]): Members =>
    part?.default !== undefined && isOptional(key) ? [[key, part.default]] : [],
  );
}
