// The part of a card that says what is being asked about. Nothing in it is shortened.

import type { ArgumentValue, Card, CardArgument, CardLine, SafeText } from "../generated.js";
import { type Child, element } from "./dom.js";
import { exact, plain, prose } from "./text.js";
import type { CardWords } from "./words.js";

export function argumentsOf({ arguments: all }: Card, words: CardWords): Child {
  if (!all) return undefined;
  if (all.length === 0) return note(words.noArguments);
  const row = ({ name = words.arguments, value }: CardArgument) =>
    element("div", {}, [
      element("dt", { part: "name" }, [exact(name)]),
      element("dd", { part: "value" }, valueOf(value, words)),
    ]);
  return element("dl", { part: "arguments" }, all.map(row));
}

export function previewOf({ preview }: Card, words: CardWords): Child {
  const row = ({ kind, text }: CardLine) => {
    const isProse = kind === "note" || kind === "warning";
    const label = kind !== "note" && kind !== "unchanged" && words[kind];
    const sign = element("span", { class: "sign", role: label && "img", "aria-label": label });
    return element("li", { part: `line ${kind}` }, [sign, isProse ? prose(text) : exact(text)]);
  };
  const attributes = { part: "preview", "aria-label": words.preview };
  return preview.length > 0 && element("ul", attributes, preview.map(row));
}

/** Who asks, what the call acts on, and until when. */
export function circumstancesOf(card: Card, words: CardWords): Child[] {
  const rows = [
    [words.server, card.server],
    [words.target, card.target],
    [words.page, card.url],
    [words.expires, card.expiresAt && localTime(card.expiresAt)],
  ] as const;
  const facts = rows.flatMap(([name, text]) =>
    text ? [element("dt", {}, [name]), element("dd", {}, [exact(text)])] : [],
  );
  const isRemote = card.remote && card.kind === "tool-approval";
  return [
    facts.length > 0 && element("dl", { part: "facts" }, facts),
    card.kind === "elicitation" ? note(words.toolAsks) : isRemote && note(words.agentRuns),
  ];
}

/** Each kind looks different, so that the text `5` is not taken for the number. */
function valueOf(value: ArgumentValue, words: CardWords): Child[] {
  if (value.type === "json") return [exact(value.json)];
  if (value.type === "text") return [quoted(value.text)];
  const lines = [...value.lines];
  if (value.endsWithBreak) lines.push([...(lines.pop() ?? []), { text: "⟨LF⟩", hidden: true }]);
  // The number of an only line would pass for part of its text.
  if (lines.length === 1) return lines.map(quoted);
  const items = lines.map((line) => element("li", {}, [exact(line)]));
  return [element("ol", {}, items), !value.endsWithBreak && note(words.noFinalBreak)];
}

function quoted(text: SafeText): HTMLElement {
  return element("q", {}, [exact(text)]);
}

function localTime(text: SafeText): SafeText {
  const time = new Date(plain(text));
  const isTime = /^\d{4}-\d\d-\d\dT/.test(plain(text)) && !Number.isNaN(time.getTime());
  return isTime ? [{ text: time.toLocaleString() }] : text;
}

function note(text: string): HTMLElement {
  return element("p", { part: "note" }, [text]);
}
