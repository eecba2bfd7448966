// The fields that the card's forms are made of. Each gives JSON text, so no number is rounded.

import { type Child, element } from "./dom.js";
import { escapedInEdit, exact, jsonOfNamed, namedInEdit } from "./text.js";
import type { CardWords } from "./words.js";

export interface Field {
  readonly node: HTMLElement;
  /** Nothing if it is optional and was left empty. It throws a `Mistake`. */
  read(): string | undefined;
}

export interface Label {
  readonly name: string;
  readonly hint?: string;
  /** The word that marks it as optional, if it is. */
  readonly optional?: string;
}

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Something that the person must correct, and the control that holds it. */
export class Mistake extends Error {
  readonly control: Control;

  constructor(control: Control, message: string) {
    super(message);
    this.control = control;
  }
}

export function field(label: Label, control: Control, toJson: (typed: string) => string): Field {
  control.setAttribute("part", "input");
  return {
    node: element("label", { part: "field" }, [...caption(label), control]),
    read() {
      if (!control.validity.valid) throw new Mistake(control, control.validationMessage);
      return label.optional && control.value === "" ? undefined : toJson(control.value);
    },
  };
}

export function caption({ name, hint, optional }: Label): Child[] {
  return [
    element("span", { part: "label" }, [exact(name), optional && ` ${optional}`]),
    hint && element("span", { part: "hint" }, [element("bdi", {}, [hint])]),
  ];
}

/** It grows with its text, and Enter in it decides nothing. */
export function textArea(text: string): HTMLTextAreaElement {
  const rows = text.split("\n").reduce((sum, line) => sum + Math.ceil((line.length + 1) / 40), 0);
  return element("textarea", { rows, dir: "ltr", spellcheck: "false", autocapitalize: "off" }, [
    text,
  ]);
}

/** Spells out each hidden character that is typed, pasted or dropped into the control. */
export function revealing<Input extends HTMLInputElement | HTMLTextAreaElement>(
  control: Input,
  spell: (text: string) => string = namedInEdit,
): Input {
  const reveal = (event: Event) => {
    const { value, selectionEnd } = control;
    // A new value would cut an input method short.
    if ((event as InputEvent).isComposing || spell(value) === value) return;
    control.value = spell(value);
    if (selectionEnd === null) return;
    const caret = spell(value.slice(0, selectionEnd)).length;
    control.setSelectionRange(caret, caret);
  };
  for (const type of ["input", "compositionend"]) control.addEventListener(type, reveal);
  return control;
}

/** `text` has names in place of hidden characters. Those that the person leaves are put back. */
export function textField(label: Label, text: string): Field {
  return field(label, revealing(textArea(text)), jsonOfNamed);
}

export function jsonField(label: Label, json: string, mistake: string): Field {
  const control = revealing(textArea(json), escapedInEdit);
  return field(label, control, (typed) => {
    try {
      JSON.parse(typed);
      return typed.trim();
    } catch {
      throw new Mistake(control, mistake);
    }
  });
}

export function checkField(label: Label, isChecked: boolean): Field {
  const { node, input } = option("checkbox", caption(label), isChecked);
  return { node, read: () => String(input.checked) };
}

export function option(type: "checkbox" | "radio", text: Child[], checked: boolean) {
  const input = element("input", { type, checked, name: type === "radio" && "choice" });
  return { input, node: element("label", { part: "option" }, [input, element("span", {}, text)]) };
}

/** An object, from each key as JSON and its field. */
export function objectField(members: readonly (readonly [string, Field])[]): Field {
  const nodes = members.map(([, member]) => member.node);
  return {
    node: element("div", { class: "stack" }, nodes),
    read() {
      const lines = members.flatMap(([key, member]) => {
        const json = member.read();
        return json === undefined ? [] : [`\n  ${key}: ${json}`];
      });
      return `{${lines.join(",")}\n}`;
    },
  };
}

/** Adds a button that turns the field into its JSON, for what the field has no room for. */
export function orJson(simple: Field, label: Label, words: CardWords, fallback: string): Field {
  let shown = simple;
  const button = element("button", { type: "button", part: "button link json" }, [words.asJson]);
  const node = element("div", { class: "stack" }, [simple.node, button]);
  button.addEventListener("click", () => {
    let json = fallback;
    try {
      json = simple.read() ?? fallback;
    } catch {
      // A field with a mistake in it has no JSON.
    }
    shown = jsonField(label, json, words.notJson);
    node.replaceChildren(shown.node);
    node.querySelector("textarea")?.focus();
  });
  return { node, read: () => shown.read() };
}
