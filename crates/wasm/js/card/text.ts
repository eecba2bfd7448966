// Drawing a card's text, and the names that stand for hidden characters in it.

import type { SafeText } from "../generated.js";
import { element } from "./dom.js";

const RTL = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;
const RTL_PHRASE = new RegExp(String.raw`(${RTL}(?:[ \p{M}]*${RTL})*\p{M}*)`, "u");

/** What the core's `SafeText` names. The card loads no core, so a test holds the two together. */
const HIDDEN =
  /(?! )[\p{C}\p{Z}\p{Variation_Selector}⟨\u115f\u1160\u2800\u3164\uffa0\u{1d159}]|\u034f|\u17b4|\u17b5/gu;
const NAME = /⟨(?:(TAB|LF|CR|ESC|SP)|U\+((?:10|[\dA-F])?[\dA-F]{4}))⟩/g;
const SHORT_NAMES: Record<string, string> = { TAB: "\t", LF: "\n", CR: "\r", ESC: "\x1b", SP: " " };

/** A sentence, in the direction of its own language. It cannot affect the text around it. */
export function prose(text: SafeText): HTMLElement {
  const parts = text.map((span) => (span.hidden ? mark(span.text) : span.text));
  return element("bdi", {}, parts);
}

/**
 * A value, from left to right. Hebrew or Arabic letters would pull the digits and punctuation beside
 * them out of order, so each such phrase is isolated.
 */
export function exact(text: SafeText | string): HTMLElement {
  const spans: SafeText = typeof text === "string" ? [{ text }] : text;
  const isolate = (piece: string, at: number) => (at % 2 ? element("bdi", {}, [piece]) : piece);
  const parts = spans.flatMap((span) =>
    span.hidden ? mark(span.text) : span.text.split(RTL_PHRASE).map(isolate),
  );
  return element("span", { dir: "ltr" }, parts);
}

export function plain(text: SafeText): string {
  return text.map((span) => span.text).join("");
}

/** For the little that a card has as it came: a form's keys and values, and an error's message. */
export function named(text: string): string {
  const hex = (hidden: string) => Number(hidden.codePointAt(0)).toString(16).toUpperCase();
  return text.replace(HIDDEN, (hidden) => `⟨U+${hex(hidden).padStart(4, "0")}⟩`);
}

/** For text that is being edited. Its lines stay, and so do the names that it has. */
export function namedInEdit(text: string): string {
  return text.replace(HIDDEN, (hidden) => ("\n⟨".includes(hidden) ? hidden : named(hidden)));
}

/** For JSON that is being edited. Its layout stays, and so does its value. */
export function escapedInEdit(json: string): string {
  return json.replace(HIDDEN, (hidden) => ("\n\t⟨".includes(hidden) ? hidden : escaped(hidden)));
}

/** The JSON of a string that was edited with its names in it. They become escapes. */
export function jsonOfNamed(text: string): string {
  return JSON.stringify(text).replace(NAME, (_, short: string, hex: string) =>
    escaped(SHORT_NAMES[short] ?? String.fromCodePoint(Number.parseInt(hex, 16))),
  );
}

function escaped(character: string): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return character.split("").map(escape).join("");
}

function mark(name: string): HTMLElement {
  return element("mark", { part: "hidden", dir: "ltr" }, [name]);
}
