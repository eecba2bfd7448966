// Providers interleave calls and words, but a model's pieces have one call open at a time.

import type { Piece } from "../model.js";

/** A call as far as it has come. */
export class Draft {
  tool: string;
  arguments = "";
  /** Nothing more will come. */
  isWhole = false;
  /** The end of `arguments` that has not been given as a piece. */
  unsent = "";
  isStarted = false;

  constructor(tool: string) {
    this.tool = tool;
  }

  append(text: string): void {
    this.arguments += text;
    this.unsent += text;
  }
}

/** Streams the first call that is not whole, and holds what comes after it. */
export class Sequence {
  readonly #waiting: (Draft | Piece)[] = [];

  add(next: Draft | Piece): void {
    this.#waiting.push(next);
  }

  *drain(): Generator<Piece> {
    for (let next; (next = this.#waiting[0]); this.#waiting.shift()) {
      if (!(next instanceof Draft)) {
        yield next;
        continue;
      }
      if (!next.isStarted) {
        // Until its object opens, its name may grow, and its arguments may come in another form.
        if (!next.isWhole && !(next.tool && /^\s*\{/.test(next.unsent))) return;
        next.isStarted = true;
        yield { type: "call", tool: next.tool };
      }
      const text = next.unsent;
      next.unsent = "";
      if (text) yield { type: "arguments", text };
      if (!next.isWhole) return;
    }
  }
}

export const HALF_A_CALL = "the reply ended in the middle of a call, so nothing ran";

/** What to make of a reply that did not end of itself. Its calls may look whole and not be. */
export function cutOff(why: "length" | "filter", hasCalls: boolean): Piece {
  const what =
    why === "length"
      ? "was cut off at its limit of tokens or at the end of the context"
      : "was ended by the provider's content filter";
  if (hasCalls) throw new Error(`the reply ${what}, so none of its calls ran`);
  return { type: "notice", text: `The reply ${what}.` };
}
