import { defineTool } from "countersign";
import { z } from "zod";

import { read, save } from "./saved";

export const MOST_CARDS = 60;

/** The page's one tool. Nothing here knows how an approval works. Each thread has its own deck. */
export const addCards = defineTool({
  name: "add_cards",
  description: "Add cards to the deck. Repeat a name to add several copies.",
  inputSchema: z.strictObject({
    names: z.array(z.string().min(1).max(80)).min(1).max(MOST_CARDS),
  }),
  needsApproval: true,
  question: ({ names }) => `Add ${countCards(names.length)} to your deck?`,
  preview: ({ names }, { threadId }) => {
    const deck = deckOf(threadId);
    const added = Array.from(Map.groupBy(names, String), ([name, { length }]) => {
      const held = deck.filter((card) => card === name).length;
      const text = `${length} × ${name}${held > 0 ? `, on top of ${held}` : ""}`;
      return { kind: "added" as const, text };
    });
    const lines = [`The deck has ${countCards(deck.length)} now.`, ...added];
    return { lines, state: JSON.stringify(deck) };
  },
  execute: ({ names }, { threadId }) =>
    exclusively(() => {
      const deck = [...deckOf(threadId), ...names];
      save(deckKey(threadId), JSON.stringify(deck));
      return `Added ${countCards(names.length)}. The deck has ${deck.length} now.`;
    }),
});

export const deckKey = (thread: string) => `deck ${thread}`;

export function countCards(count: number): string {
  return `${count} ${count === 1 ? "card" : "cards"}`;
}

function deckOf(thread: string): string[] {
  return JSON.parse(read(deckKey(thread)) ?? "[]");
}

/** Every tab writes to the same storage. */
async function exclusively<Result>(change: () => Result): Promise<Result> {
  return navigator.locks ? navigator.locks.request("decks", change) : change();
}
