// Judging JSON against a schema, for the gate in Rust. Whatever is thrown here is a refusal.

import { type OutputUnit, validate } from "./core/json-schema.js";
import { roundedIn } from "./numbers.js";
import { type Prepared, prepare } from "./validator-schema.js";

/** `Fault` in Rust. */
interface Fault {
  path: string;
  message: string;
  forms: Fault[][];
}

export class Validator {
  readonly #schema: Prepared;
  readonly #isRounded: boolean;
  readonly #hasStrictIntegers: boolean;

  constructor(schema: string, demandsFormats: boolean) {
    this.#schema = prepare(JSON.parse(schema), demandsFormats);
    this.#isRounded = roundedIn(schema).length > 0;
    this.#hasStrictIntegers = this.#schema.draft === 4 && schema.includes('"integer"');
  }

  /** The JSON of the first faults of a value, which is also given as JSON. */
  faults(json: string, most: number): string {
    this.#checkNumbers(json);
    const value: unknown = JSON.parse(json);
    const { root, draft, lookup } = this.#schema;
    const dialect = draft === 4 ? "4" : draft < 2019 ? "7" : "2020-12";
    const { valid, errors } = validate(value, root, dialect, lookup, false);
    const faults = valid ? [] : this.#faultsOf(errors.map(located), value, most);
    if (!valid && faults.length === 0) throw new Error("it does not fit the schema");
    return JSON.stringify(faults);
  }

  /** The library sees doubles, so a number whose verdict could depend on more is not judged. */
  #checkNumbers(json: string): void {
    if (!this.#hasStrictIntegers && !/\d{16}|\de/.test(json)) return;
    for (const [token] of json.replace(/\\./g, "").matchAll(/"[^"]*"|-?\d[\d.e+-]*/g)) {
      if (token.startsWith('"')) continue;
      const isHuge = Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER;
      if (isHuge && (this.#isRounded || !/[.e]/.test(token))) {
        const advice = `use a string, or at most ${Number.MAX_SAFE_INTEGER}`;
        throw new Error(`JavaScript cannot hold the number ${token} exactly; ${advice}`);
      }
      if (this.#hasStrictIntegers && /[.e]/.test(token) && Number.isInteger(Number(token))) {
        throw new Error(
          `write ${token} as ${BigInt(Number(token))}, since the schema is of draft 4`,
        );
      }
    }
  }

  /** The library gives a flat list, in which each error is followed by its causes. */
  #faultsOf(errors: OutputUnit[], value: unknown, most = Infinity): Fault[] {
    const faults: Fault[] = [];
    for (let at = 0; at < errors.length && faults.length < most; at++) {
      const error = errors[at] as OutputUnit;
      const { keyword, keywordLocation } = error;
      const causes: OutputUnit[] = [];
      const isCause = (other?: OutputUnit): other is OutputUnit =>
        other?.keywordLocation.startsWith(`${keywordLocation}/`) === true;
      if (WHOLE.includes(keyword)) {
        for (let next; isCause((next = errors[at + 1])); at++) causes.push(next);
      } else if (keyword === "if" || isCause(errors[at + 1])) {
        continue;
      }
      const forms = new Map<unknown, OutputUnit[]>();
      for (const cause of keyword.endsWith("Of") ? causes : []) {
        const [form] = cause.keywordLocation.slice(keywordLocation.length + 1).split("/");
        forms.set(form, forms.get(form) ?? []);
        forms.get(form)?.push(cause);
      }
      faults.push({
        ...this.#worded(error, value),
        forms: Array.from(forms.values(), (form) => this.#faultsOf(form, value)),
      });
    }
    return faults;
  }

  #worded({ keyword, keywordLocation, instanceLocation, error }: OutputUnit, whole: unknown) {
    const path = decodeURIComponent(instanceLocation.slice(1));
    const stray = /(?:additional|unevaluated)Properties\/false$/.test(keywordLocation);
    if (stray) {
      const name = JSON.stringify(steps(instanceLocation).pop());
      const parent = path.slice(0, path.lastIndexOf("/"));
      return {
        path: parent,
        message: `additional properties are not allowed (${name} was unexpected)`,
      };
    }
    const { root, lookup } = this.#schema;
    const rule = steps(keywordLocation).reduce<any>(
      (part, step) =>
        step === "$ref" && typeof part?.$ref === "string"
          ? lookup[part.__absolute_ref__]
          : part?.[step],
      root,
    );
    const value = steps(instanceLocation).reduce((part, step) => Object(part)[step], whole);
    const problem = PROBLEMS[keyword]?.replace("%", () => JSON.stringify(rule));
    if (keyword === "required")
      return { path, message: error.replace(REQUIRED, "$1 is a required property") };
    return { path, message: problem ? `${JSON.stringify(value)} ${problem}` : error };
  }
}

/** The keywords whose own error says more than its causes do. */
const WHOLE = ["anyOf", "oneOf", "contains", "propertyNames"];

const REQUIRED = /^[^"]*(".*")\.$/s;

/** As the native client words them. The library's sentences leave out the value or the rule. */
const PROBLEMS: Record<string, string | undefined> = {
  anyOf: "is not valid under any of the schemas listed in the 'anyOf' keyword",
  const: "is not %",
  enum: "is not one of %",
  exclusiveMaximum: "is greater than or equal to the maximum of %",
  exclusiveMinimum: "is less than or equal to the minimum of %",
  false: "is not allowed",
  format: "is not a %",
  maxItems: "has more than % items",
  maxLength: "is longer than % characters",
  maxProperties: "has more than % properties",
  maximum: "is greater than the maximum of %",
  minItems: "has less than % items",
  minLength: "is shorter than % characters",
  minProperties: "has less than % properties",
  minimum: "is less than the minimum of %",
  multipleOf: "is not a multiple of %",
  not: "must not fit %",
  oneOf: "is not valid under exactly one of the schemas listed in the 'oneOf' keyword",
  pattern: "does not match %",
  type: "is not of type %",
};

/** The library gives no place in the schema for a schema that is `false`. */
function located(error: OutputUnit, at: number, errors: OutputUnit[]): OutputUnit {
  if (error.keyword !== "false") return error;
  return { ...error, keywordLocation: `${errors[at - 1]?.keywordLocation ?? "#"}/false` };
}

function steps(location: string): string[] {
  const parts = decodeURIComponent(location).split("/").slice(1);
  return parts.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
