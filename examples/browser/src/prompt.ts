// What the model reads, and what it may write.

import type { Message } from "countersign";

import { outcomeOf, requestOf, textOf } from "./history";

type Line = { role: "system" | "user" | "assistant"; content: string };

const said = (role: Line["role"], content: string): Line => ({ role, content });

/** A model this small follows examples far better than instructions. */
export const PREAMBLE = [
  said(
    "system",
    "You help to build a Magic deck. To add cards, list their names on a second line.",
  ),
  said("user", "Add Shock and a Swamp"),
  said("assistant", 'I will add Shock and a Swamp.\n{"names": ["Shock", "Swamp"]}'),
  said("user", "Result: Added Shock, Swamp. The deck has 2 cards."),
  said("assistant", "Done! Your deck has 2 cards now."),
  said("user", "What is a land?"),
  said("assistant", "A land is a card that makes mana."),
  said("user", "Suggest a green creature"),
  said("assistant", 'I suggest Llanowar Elves.\n{"names": ["Llanowar Elves"]}'),
  said("user", "Result: Not added."),
  said("assistant", "All right, I left the deck as it was."),
];

/** Older messages are left out, this many at a time, so that what was read stays of use. */
const STRIDE = 8;
const LONGEST_LINE = 400;

export function promptFor(messages: Message[]): Line[] {
  const start = Math.max(0, Math.floor(messages.length / STRIDE) - 1) * STRIDE;
  return [...PREAMBLE, ...messages.slice(start).map(lineFor)];
}

function lineFor(message: Message): Line {
  if (message.role === "assistant") {
    const calls = message.toolCalls?.map((call) => call.function.arguments) ?? [];
    return said("assistant", plain([textOf(message), ...calls].join("\n")));
  }
  const result = outcomeOf(message) === "denied" ? "Not added." : textOf(message);
  return said("user", plain(requestOf(message) ?? `Result: ${result}`));
}

/** Nobody's text may be read as one of the model's control tokens. */
function plain(text: string): string {
  return text.slice(0, LONGEST_LINE).replaceAll("<|", "< |");
}

/** A call is possible only in reply to a request, so the model cannot repeat one for ever. */
export function grammarFor(messages: Message[]): string {
  const mayCall = requestOf(messages.at(-1)) !== undefined;
  return String.raw`
    root ::= [^\n{] [^\n{]{0,200} ${mayCall ? "call?" : ""}
    call ::= "\n{\"names\": [" name (", " name){0,11} "]}"
    name ::= "\"" [^"\\\x00-\x1f]{1,40} "\""
  `;
}
