// The form that changes a call's arguments. Left as it is, it gives exactly those that were shown.

import type { ArgumentValue, Card } from "../generated.js";
import {
  type Field,
  checkField,
  field,
  jsonField,
  objectField,
  orJson,
  revealing,
  textArea,
  textField,
} from "./field.js";
import { jsonOfNamed, plain } from "./text.js";
import type { CardWords } from "./words.js";

/** Strings with no escape, no `⟨` and no space at either end, which lines can hold exactly. */
const LIST = /^\[(?:"(?! )[^"\\⟨]+(?<! )"(?:,(?=")|(?=\]$)))+\]$/;

export function editForm({ arguments: all = [] }: Card, words: CardWords): Field {
  const whole = { name: words.arguments };
  const [first] = all;
  if (!first) return jsonField(whole, "{}", words.notJson);
  if (first.name === undefined) return fieldFor(words.arguments, first.value, words);

  const members = all.map(({ name = "", value }) => {
    const key = name.startsWith('"') ? name : `"${name}"`;
    return [key, fieldFor(name, value, words)] as const;
  });
  const fields = objectField(members);
  return orJson(fields, whole, words, String(fields.read()));
}

function fieldFor(name: string, value: ArgumentValue, words: CardWords): Field {
  if (value.type === "text") return textField({ name }, plain(value.text));
  if (value.type === "lines") {
    const text = value.lines.map(plain).join("\n");
    return textField({ name }, value.endsWithBreak ? `${text}\n` : text);
  }
  const { json } = value;
  if (json === "true" || json === "false") return checkField({ name }, json === "true");
  if (LIST.test(json)) {
    const lines = revealing(textArea((JSON.parse(json) as string[]).join("\n")));
    const items = (typed: string) => typed.split("\n").flatMap((line) => line.trim() || []);
    const toJson = (typed: string) => `[${items(typed).map(jsonOfNamed).join(",")}]`;
    return field({ name, hint: words.onePerLine }, lines, toJson);
  }
  return jsonField({ name }, json, /^[-\d]/.test(json) ? words.notNumber : words.notJson);
}
