// A grammar for llama.cpp (GBNF) that holds JSON to the shape of a schema. It leaves the finer
// points, such as bounds, to the client's validation.

import type { Schema } from "./schema.js";

const JSON_RULES = String.raw`
value ::= object | array | string | number | boolean | null
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
array ::= "[" (value (", " value)*)? "]"
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,3})?
boolean ::= "true" | "false"
null ::= "null"
`;
const TYPES = new Set(["object", "array", "string", "integer", "number", "boolean", "null"]);

export function literal(text: string): string {
  return JSON.stringify(text);
}

export class Grammar {
  readonly #rules: string[] = [];

  /** Gives the name of a new rule. */
  rule(body: string): string {
    const name = `rule${this.#rules.length}`;
    this.#rules.push(`${name} ::= ${body}`);
    return name;
  }

  text(root: string): string {
    return [`root ::= ${root}`, ...this.#rules, JSON_RULES].join("\n");
  }

  /** Gives the name of a rule for a schema that has been simplified. */
  of(schema: Schema): string {
    const values: unknown[] | undefined = "const" in schema ? [schema.const] : schema.enum;
    const { anyOf, oneOf, ...shared } = schema;
    const choices: string[] =
      values?.map((value) => literal(JSON.stringify(value))) ??
      (anyOf ?? oneOf)?.map((it: Schema) => this.of({ ...shared, ...it })) ??
      [schema.type ?? (schema.properties && "object")].flat().map((it) => this.#typed(it, schema));
    return choices.length > 0 ? this.rule(choices.join(" | ")) : "value";
  }

  #typed(type: string, { items, prefixItems, properties = {}, required = [] }: Schema): string {
    if (type === "array" && items && !Array.isArray(items) && !prefixItems) {
      const item = this.of(items);
      return `"[" (${item} (", " ${item})*)? "]"`;
    }
    const members = Object.entries<Schema>(properties).map(([name, schema]) => ({
      isRequired: required.includes(name),
      rule: this.rule(`${literal(`${JSON.stringify(name)}: `)} ${this.of(schema)}`),
    }));
    if (type !== "object" || members.length === 0) return TYPES.has(type) ? type : "value";

    // The members keep their order, and any up to the first required one can be the first.
    const later = members.map(({ isRequired, rule }) => `(", " ${rule})${isRequired ? "" : "?"}`);
    const firstRequired = members.findIndex(({ isRequired }) => isRequired);
    const firsts = firstRequired < 0 ? members : members.slice(0, firstRequired + 1);
    const ways = firsts.map(({ rule }, at) => [rule, ...later.slice(at + 1)].join(" "));
    return `"{" (${ways.join(" | ")})${firstRequired < 0 ? "?" : ""} "}"`;
  }
}
