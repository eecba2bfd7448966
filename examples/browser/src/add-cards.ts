import { defineTool } from "countersign";
import { z } from "zod";

import { read, save } from "./saved";

export const deckKey = (thread: string) => `deck ${thread}`;

/** The page's one tool. Nothing here knows how an approval works. */
export function addCards(thread: string) {
  return defineTool({
    name: "add_cards",
    description: "Add cards to the deck. Repeat a name to add several copies.",
    inputSchema: z.strictObject({ names: z.array(z.string().min(1).max(80)).min(1).max(60) }),
    needsApproval: true,
    question: ({ names }) => `Add ${countCards(names.length)} to your deck?`,
    execute: ({ names }) =>
      exclusively(() => {
        const deck = [...JSON.parse(read(deckKey(thread)) ?? "[]"), ...names];
        save(deckKey(thread), JSON.stringify(deck));
        return `Added ${names.join(", ")}. The deck has ${countCards(deck.length)}.`;
      }),
  });
}

export function countCards(count: number): string {
  return `${count} ${count === 1 ? "card" : "cards"}`;
}

/** Every tab writes to the same storage. */
async function exclusively<Result>(change: () => Result): Promise<Result> {
  return navigator.locks ? navigator.locks.request("decks", change) : change();
}
