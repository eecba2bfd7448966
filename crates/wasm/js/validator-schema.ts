// Making a schema fit for the validator, which trusts any schema and mixes the drafts' keywords.
// What it would judge more leniently than the native client does is refused here.

import { type Schema, dereference } from "./core/json-schema.js";
import { isPlain } from "./json.js";

export interface Prepared {
  root: Schema | boolean;
  draft: number;
  /** Each part, by its URI. */
  lookup: Record<string, Schema | boolean>;
}

type Test = (rule: any) => boolean;

const DRAFTS: Record<string, number | undefined> = {
  "draft-04": 4,
  "draft-06": 6,
  "draft-07": 7,
  "draft/2019-09": 2019,
  "draft/2020-12": 2020,
};

const TYPES = ["array", "boolean", "integer", "null", "number", "object", "string"];

const isText: Test = (rule) => typeof rule === "string";
const isNumber: Test = (rule) => typeof rule === "number";
const isBoolean: Test = (rule) => typeof rule === "boolean";
const isCount: Test = (rule) => Number.isInteger(rule) && rule >= 0;
const isNames: Test = (rule) =>
  Array.isArray(rule) && rule.every(isText) && new Set(rule).size === rule.length;
const isSchema: Test = (rule) => isBoolean(rule) || isPlain(rule);
const isSchemas: Test = (rule) => Array.isArray(rule) && rule.length > 0 && rule.every(isSchema);
const isTypes: Test = (rule) =>
  isNames(rule) && rule.length > 0 && rule.every((name: string) => TYPES.includes(name));
const mapOf =
  (test: Test): Test =>
  (rule) =>
    isPlain(rule) && Object.values(rule).every(test);

/** Keywords, what each must hold, and the first and last draft that have it. */
const KEYWORDS: [string, Test, number?, number?][] = [
  ["$ref $schema title description pattern format", isText],
  ["id", isText, 4, 4],
  ["$id contentEncoding contentMediaType", isText, 6],
  ["$anchor", isText, 2019],
  ["type", (rule) => isTypes([rule].flat())],
  ["enum", Array.isArray],
  ["const", () => true, 6],
  ["minimum maximum", isNumber],
  ["exclusiveMinimum exclusiveMaximum", isBoolean, 4, 4],
  ["exclusiveMinimum exclusiveMaximum", isNumber, 6],
  ["multipleOf", (rule) => isNumber(rule) && rule > 0],
  ["minLength maxLength minItems maxItems minProperties maxProperties", isCount],
  ["minContains maxContains", isCount, 2019],
  ["uniqueItems", isBoolean],
  ["required", isNames],
  ["dependentRequired", mapOf(isNames), 2019],
  ["dependencies", mapOf((rule) => isNames(rule) || isSchema(rule))],
  ["not additionalProperties", isSchema],
  ["contains propertyNames", isSchema, 6],
  ["if then else", isSchema, 7],
  ["unevaluatedItems unevaluatedProperties", isSchema, 2019],
  ["items", (rule) => isSchema(rule) || isSchemas(rule), 4, 2019],
  ["additionalItems", isSchema, 4, 2019],
  ["items", isSchema, 2020],
  ["prefixItems", isSchemas, 2020],
  ["allOf anyOf oneOf", isSchemas],
  ["properties patternProperties definitions $defs", mapOf(isSchema)],
  ["dependentSchemas", mapOf(isSchema), 2019],
  // The library keeps its own notes under these names.
  ["__absolute_uri__ __absolute_ref__", isText, Infinity],
];

const HOLD_SCHEMAS = `not additionalProperties contains propertyNames if then else unevaluatedItems
  unevaluatedProperties items additionalItems prefixItems allOf anyOf oneOf`.split(/\s+/);
const HOLD_MAPS = "properties patternProperties definitions $defs dependentSchemas dependencies";

/** The formats that the native client checks, and the first draft that has each. */
const FORMATS = new Map([
  ...since(4, "date date-time email hostname ipv4 ipv6 regex time uri"),
  ...since(6, "json-pointer uri-reference uri-template"),
  ...since(7, "iri iri-reference relative-json-pointer"),
  ...since(2019, "duration uuid"),
]);

/** Checks a schema, and changes it in place. */
export function prepare(root: any, demandsFormats: boolean): Prepared {
  if (!isSchema(root)) throw invalid("it is neither an object nor a boolean");
  const draft = draftOf(root) ?? 2020;
  // A set visits what is added to it, and each part only once.
  const parts = new Set<Schema>();
  const visit = (part: any): void => {
    if (!isPlain(part) || parts.has(part)) return;
    parts.add(part);
    if ((draftOf(part) ?? draft) !== draft) throw unsupported("parts of different drafts");
    checkKeywords(part, draft);
    adaptText(part, draft, demandsFormats || draft < 2019);
    const maps = HOLD_MAPS.split(" ").flatMap((name) => Object.values(part[name] ?? {}));
    [...HOLD_SCHEMAS.flatMap((name) => part[name]), ...maps].forEach(visit);
  };
  visit(root);

  const lookup = dereference(root, Object.create(null), new URL("https://schema.invalid/"));
  const targetOf = (part: Schema) => lookup[part.__absolute_ref__ as string];
  for (const part of parts) {
    if (part.$ref === undefined) continue;
    if (targetOf(part) === undefined)
      throw invalid(`it does not hold "${part.$ref}", and nothing is fetched`);
    visit(targetOf(part));
  }
  for (const part of parts) checkUnevaluated(part, targetOf);
  return { root, draft, lookup };
}

function draftOf({ $schema }: Schema): number | undefined {
  if ($schema === undefined) return undefined;
  const name = /^https?:\/\/json-schema\.org\/(draft.+)\/schema#?$/.exec($schema)?.[1];
  const draft = name && DRAFTS[name];
  if (!draft) throw unsupported(`the $schema ${JSON.stringify($schema)}`);
  return draft;
}

/** Takes out the keywords of other drafts, which must have no effect. */
function checkKeywords(part: Schema, draft: number): void {
  for (const [name, rule] of Object.entries(part)) {
    if (name === "$dynamicRef" || name === "$recursiveRef") throw unsupported(name);
    const rows = KEYWORDS.filter(([names]) => names.split(" ").includes(name));
    const row = rows.find(([, , first = 0, last = Infinity]) => first <= draft && draft <= last);
    if (row && !row[1](rule)) throw invalid(`\`${name}\` cannot be ${JSON.stringify(rule)}`);
    const isBesideRef = draft < 2019 && "$ref" in part && (name === "$id" || name === "id");
    if ((rows.length > 0 && !row) || isBesideRef) delete part[name];
  }
}

/** The keywords about strings. */
function adaptText(part: Schema, draft: number, checksFormats: boolean): void {
  if (part.pattern !== undefined) part.pattern = strict(part.pattern);
  for (const [pattern, rule] of Object.entries(part.patternProperties ?? {})) {
    const all = part.patternProperties as Schema;
    const rewritten = strict(pattern);
    if (rewritten === pattern) continue;
    all[rewritten] = { allOf: [rule, all[rewritten] ?? true] };
    delete all[pattern];
  }

  const format = part.format ?? "";
  if (checksFormats && (FORMATS.get(format) ?? Infinity) <= draft) {
    // The library lacks IRIs, so only those that are also URIs pass.
    part.format = format.replace("iri", "uri");
    if (format.startsWith("date-")) demand(part, "^\\S*$");
    if (format === "ipv4") demand(part, "^(?!.*\\b0\\d)");
  } else {
    delete part.format;
  }

  if (draft !== 6 && draft !== 7) return;
  if (part.contentMediaType === "application/json") throw unsupported("`contentMediaType`");
  if (part.contentEncoding === "base64") {
    demand(
      part,
      "^(?:[A-Za-z\\d+/]{4})*(?:[A-Za-z\\d+/][AQgw]==|[A-Za-z\\d+/]{2}[AEIMQUYcgkosw048]=)?$",
    );
  }
}

function demand(part: Schema, pattern: string): void {
  part.allOf = [...(part.allOf ?? []), { pattern }];
}

/** The library compiles with the flag `u`, under which a needless escape such as `\_` is an error. */
function strict(pattern: string): string {
  const rewritten = pattern.replace(/\\(.)/gs, (escape, mark: string) =>
    /[ !"#%&',:;<=>@_`~-]/.test(mark) ? `\\x${mark.charCodeAt(0).toString(16)}` : escape,
  );
  for (const attempt of [pattern, rewritten]) {
    try {
      return RegExp(attempt, "u") && attempt;
    } catch {}
  }
  throw invalid(`${JSON.stringify(pattern)} is no regular expression of JavaScript's`);
}

/** In these places, the library lets a part count what the schema around it has evaluated. */
function checkUnevaluated(part: Schema, targetOf: (part: Schema) => unknown): void {
  const later = (it: Schema) => [it.then, it.else, ...Object.values(it.dependentSchemas ?? {})];
  const forms = (it: Schema) => [it.allOf, it.anyOf, it.oneOf].flat();
  const inner = new Set<any>([...later(part), ...(part.$ref ? forms(part) : [])]);
  for (const it of inner) {
    if (!isPlain(it)) continue;
    if ("unevaluatedProperties" in it || "unevaluatedItems" in it) {
      throw unsupported("`unevaluated…` under a condition, or in a form beside `$ref`");
    }
    for (const next of [targetOf(it), ...forms(it), ...later(it)]) inner.add(next);
  }
}

function since(draft: number, names: string): [string, number][] {
  return names.split(" ").map((name) => [name, draft]);
}

function invalid(problem: string): Error {
  return new Error(`the JSON Schema is not valid: ${problem}`);
}

function unsupported(what: string): Error {
  return new Error(
    `the JSON Schema has ${what}, which JavaScript's validator cannot judge; write it without`,
  );
}
