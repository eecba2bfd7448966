// A stand-in for the model. It proposes what follows "add", and suggests a card of a colour.

import type { Message, Model } from "countersign";

import { MOST_CARDS } from "./add-cards";

const PAUSE = 30;
const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const SUGGESTIONS = {
  red: ["Lightning Bolt", "Shock"],
  blue: ["Counterspell", "Opt"],
  green: ["Giant Growth", "Llanowar Elves"],
  white: ["Swords to Plowshares", "Serra Angel"],
  black: ["Dark Ritual", "Doom Blade"],
};

/** Only a clause that begins so is a request, which "Don't add" and "Why did you add" do not. */
const OPENING = String.raw`(?:^|[.!?;,] )(?:(?:please|now|also|and|but|then|just|let['’]s|c(?:an|ould) you) )*`;
const ENDING = String.raw`,? (?:but|not|don['’]t|do not|and (?:not|no|don['’]t|do not)|except|without|instead|please|to (?:my|the) deck)\b|[.!?;](?: |$)|$`;
const ADD = new RegExp(`${OPENING}add (?!no\\b|nothing\\b)(.+?)(?:${ENDING})`, "i");
const SUGGEST = new RegExp(String.raw`${OPENING}suggest\b(.*?)(?:${ENDING})`, "i");

export const script: Model = {
  name: "Script",
  async *generate({ messages, attempt }) {
    const { words, names } = reply(messages, attempt);
    for (const text of words.split(/(?<= )/)) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
      yield { type: "text", text };
    }
    if (!names) return;
    yield { type: "call", tool: "add_cards" };
    yield { type: "arguments", text: JSON.stringify({ names }) };
  },
};

function reply(messages: readonly Message[], attempt: number): { words: string; names?: string[] } {
  // A reply that was stopped answered nothing. A tool can write any text, so facts are metadata.
  const fact = (message: Message | undefined, name: string) =>
    message?.metadata?.[`countersign.${name}`];
  const last = messages.findLast(
    (it) => it.role === "user" || (it.role === "tool" && fact(it, "outcome") !== "not-run"),
  );
  const reason = fact(last, "cause") === "person" && fact(last, "reason");
  const request = last?.role === "user" ? last.content : reason;
  if (typeof request === "string") return answer(request.replaceAll(/\s+/g, " "), attempt);

  const outcome = fact(last, "outcome") ?? "done";
  if (outcome === "done") return { words: "Done. They are in your deck." };
  if (outcome === "denied") return { words: "All right, I left the deck as it was." };
  return { words: "That did not go to plan, so please check the deck." };
}

function answer(request: string, attempt: number) {
  const wanted = ADD.exec(request)?.[1];
  if (wanted) {
    const names = wanted.split(/, ?(?:and )?| and /).flatMap(copies);
    if (names.length > 0 && names.length <= MOST_CARDS)
      return { words: `I would like to add ${wanted}.`, names };
    return { words: `I can add 1 to ${MOST_CARDS} cards at a time.` };
  }
  const kind = SUGGEST.exec(request)?.[1]?.toLowerCase();
  if (kind === undefined)
    return { words: "I am only a script, and I added nothing. Try: add Sol Ring and two Islands." };
  const [, cards = ["Sol Ring", "Mind Stone"]] =
    Object.entries(SUGGESTIONS).find(([colour]) => kind.split(" ").includes(colour)) ?? [];
  const name = cards[attempt % cards.length];
  return { words: `I suggest ${name}.`, names: [name] };
}

function copies(words: string): string[] {
  const [, amount = "a", name = words] =
    new RegExp(
      String.raw`^(\d+|an?|${NUMBERS.join("|")})(?: ?[x×])? (?:more )?(?:copies of )?(.+)`,
      "i",
    ).exec(words) ?? [];
  const count = /\d/.test(amount) ? Number(amount) : NUMBERS.indexOf(amount.toLowerCase()) + 1 || 1;
  const isPlural = count > 1 && !/(plains|elves|shares|us|ss)$/i.test(name);
  const card = isPlural ? name.replace(/(?<=us|ss)es$|s$/, "") : name;
  return card ? Array(Math.min(count, MOST_CARDS + 1)).fill(card) : [];
}
