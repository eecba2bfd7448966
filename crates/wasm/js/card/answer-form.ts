// The form for a tool's or an agent's question, from its JSON Schema. The core judges the answer.

import type { Json } from "../generated.js";
import { element } from "./dom.js";
import {
  type Field,
  type Label,
  caption,
  checkField,
  field,
  jsonField,
  objectField,
  option,
  orJson,
  revealing,
  textField,
} from "./field.js";
import { exact, jsonOfNamed, named } from "./text.js";
import type { CardWords } from "./words.js";

/** A server wrote it, so any member may be anything. */
type Schema = { readonly [keyword: string]: any };

const INPUT_TYPES = new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);

/** Whether the schema is of an object with nothing to fill in. */
export function isBlank(form: Json | undefined): boolean {
  const { type, properties }: Schema = Object(form);
  return type === "object" && Object.keys(Object(properties)).length === 0;
}

export function answerForm(form: Json | undefined, words: CardWords): Field {
  const whole = { name: words.yourAnswer };
  if (form === undefined) return orJson(textField(whole, ""), whole, words, "");
  const schema: Schema = Object(form);
  const properties = Object.entries(Object(schema.properties));
  if (properties.length === 0) return fieldFor(schema, whole, words);

  const members = properties.map(([key, member]) => {
    const isRequired = listOf(schema.required).includes(key);
    const label = { name: named(key), optional: isRequired ? undefined : words.optional };
    return [JSON.stringify(key), fieldFor(Object(member), label, words)] as const;
  });
  return objectField(members);
}

function fieldFor(schema: Schema, { name, optional }: Label, words: CardWords): Field {
  const label = { name: textOf(schema.title) ?? name, hint: textOf(schema.description), optional };
  const { type, default: given } = schema;
  const required = !optional;

  const choices = choicesOf(schema);
  if (choices.length > 0) {
    const options = choices.map(({ value, title }, at) =>
      element("option", { value: at, selected: value === given }, [title]),
    );
    const select = element("select", { required }, [element("option"), ...options]);
    return field(label, select, (at) => JSON.stringify(choices[Number(at)]?.value));
  }
  const several = type === "array" ? choicesOf(Object(schema.items)) : [];
  if (several.length > 0) return checkList(label, several, listOf(given));
  if (type === "boolean") return checkField({ ...label, optional: undefined }, given === true);
  if (type === "number" || type === "integer") {
    const value = typeof given === "number" && given;
    const range = type === "number" ? { step: "any" } : {};
    const input = element("input", { type: "number", value, required, ...range });
    for (const [limit, keyword] of [["min", "minimum"] as const, ["max", "maximum"] as const]) {
      // A step counts from `min`, so a fraction there would rule out every integer.
      if (Number.isInteger(schema[keyword])) input[limit] = String(schema[keyword]);
    }
    return field(label, input, (typed) => String(Number(typed)));
  }
  if (type === "string") {
    const value = named(textOf(given) ?? "");
    const placeholder = schema.format === "date-time" && "2030-12-31T17:00:00Z";
    const attributes = { type: INPUT_TYPES.get(schema.format), value, placeholder, required };
    const input = element("input", { ...attributes, autocomplete: "off" });
    return field(label, revealing(input), jsonOfNamed);
  }
  const hint = [label.hint, `JSON: ${named(JSON.stringify(schema))}`].filter(Boolean).join(" ");
  return jsonField({ ...label, hint }, "", words.notJson);
}

function checkList(label: Label, choices: Choice[], given: unknown[]): Field {
  const boxes = choices.map(({ value, title }) => ({
    value,
    ...option("checkbox", [exact(title)], given.includes(value)),
  }));
  const legend = element("legend", {}, caption(label));
  return {
    node: element("fieldset", { part: "field" }, [legend, ...boxes.map(({ node }) => node)]),
    read() {
      const values = boxes.filter(({ input }) => input.checked).map(({ value }) => value);
      return label.optional && values.length === 0 ? undefined : JSON.stringify(values);
    },
  };
}

interface Choice {
  readonly value: unknown;
  readonly title: string;
}

function choicesOf(schema: Schema): Choice[] {
  const choice = (value: unknown, title: unknown) => ({
    value,
    title: textOf(title) ?? named(textOf(value) ?? JSON.stringify(value)),
  });
  const titled: Schema[] = listOf(schema.oneOf ?? schema.anyOf).map(Object);
  if (titled.length > 0 && titled.every((it) => "const" in it)) {
    return titled.map((it) => choice(it.const, it.title));
  }
  return listOf(schema.enum).map((value, at) => choice(value, listOf(schema.enumNames)[at]));
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
