// Making a history fit a model's context.

import type { PromptMessage } from "./prompt.js";

/** About what a template adds to a message, and what a model makes of a picture. */
const OVERHEAD = 5;
const MEDIA = 768;
const SHORTEST_RESULT = 32;

/** Four letters for a token, and fewer where they are digits, signs or not ASCII. */
export function tokensIn(text: string): number {
  const dense = text.replaceAll(/[a-z\s]+/gi, "");
  return Math.ceil((text.length + dense.length * 2) / 4);
}

export function tokensInMessages(messages: readonly PromptMessage[]): number {
  let tokens = 0;
  for (const message of messages) {
    tokens += OVERHEAD + tokensIn(message.text);
    if (message.role === "user") tokens += MEDIA * message.media.length;
    if (message.role === "assistant") tokens += tokensIn(JSON.stringify(message.calls));
  }
  return tokens;
}

/** The oldest turns go first, and then ever more of each result. The last turn always stays. */
export function fit(messages: readonly PromptMessage[], room: number) {
  const turns: PromptMessage[][] = [];
  for (const message of messages) {
    if (turns.length === 0 || (message.role === "user" && !message.isFromTools)) turns.push([]);
    turns.at(-1)!.push(message);
  }

  // Dropping a turn voids the model's cache. So turns go in blocks of half the room, counted from
  // the start, and the same cut serves for many requests.
  let [left, dropped] = [tokensInMessages(messages), 0];
  while (left > room && dropped < turns.length - 1) {
    for (const goal = left - room / 2; left > goal && dropped < turns.length - 1;) {
      left -= tokensInMessages(turns[dropped++]!);
    }
  }
  const notices = [];
  if (dropped > 0) {
    const lost = dropped === 1 ? "turn" : `${dropped} turns`;
    notices.push(
      `The model's context is full, so it no longer sees the first ${lost} of this conversation.`,
    );
  }

  const whole = turns.slice(dropped).flat();
  let kept = whole;
  for (let most = room; left > room && most >= SHORTEST_RESULT; most = Math.floor(most * 0.75)) {
    kept = whole.map((message) => shortened(message, most));
    left = tokensInMessages(kept);
  }
  if (left > room) {
    throw new Error(
      "the last message does not fit in the model's context, beside the instructions and the " +
        "tools; send a shorter one, or raise `contextSize`",
    );
  }
  if (kept !== whole) {
    notices.push("A result is too long for the model's context, so it sees only its start.");
  }
  return { messages: kept, notices };
}

function shortened(message: PromptMessage, most: number): PromptMessage {
  const tokens = tokensIn(message.text);
  if (message.role !== "tool" || tokens <= most) return message;
  const start = message.text.slice(0, (message.text.length * most) / tokens).toWellFormed();
  return { ...message, text: `${start}\n[The rest was left out, because it is too long.]` };
}
