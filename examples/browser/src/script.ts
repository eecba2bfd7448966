// A stand-in for the model. It proposes whatever follows "add", split at commas and "and".

import type { Message } from "countersign";

import { outcomeOf, requestOf } from "./history";

const NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const PAUSE = 30;

export async function* writeScript(messages: Message[]): AsyncIterable<string> {
  for (const word of reply(messages.at(-1)).split(/(?<= )/)) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    yield word;
  }
}

function reply(last: Message | undefined): string {
  const request = requestOf(last);
  if (last && request === undefined) {
    if (outcomeOf(last) === "done") return "Done. They are in your deck.";
    if (outcomeOf(last) === "denied") return "All right, I left the deck as it was.";
    return "That did not go to plan, so please check the deck.";
  }
  const wanted = request?.match(/\badd\s+(.+?)(?:\s+instead)?[.!]?$/i)?.[1];
  if (!wanted) return "I am only a script. Try: add Sol Ring and two Islands.";
  const names = wanted.split(/,\s*(?:and\s+)?|\s+and\s+/).flatMap(copies);
  return `I would like to add ${wanted}.\n${JSON.stringify({ names })}`;
}

function copies(words: string): string[] {
  const [first = "", ...rest] = words.split(" ");
  if (/^an?$/i.test(first) && rest.length > 0) return [rest.join(" ")];
  const count = NUMBERS.indexOf(first.toLowerCase()) + 1 || Number(first.match(/^\d$/)?.[0]);
  if (!count || rest.length === 0) return [words];
  return Array(count).fill(rest.join(" ").replace(/s$/, count > 1 ? "" : "s"));
}
