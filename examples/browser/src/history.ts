// Reading AG-UI messages.

import type { Message, Outcome } from "countersign";

export function textOf({ content }: Message): string {
  return typeof content === "string" ? content : "";
}

/** What came of the call that a tool message answers. */
export function outcomeOf(result: Message): Outcome {
  return (result.metadata?.["countersign.outcome"] as Outcome | undefined) ?? "done";
}

/** The person's own words, if they gave a reason for a denial. */
export function reasonOf(result: Message): string | undefined {
  return outcomeOf(result) === "denied"
    ? textOf(result).match(/Their reason: (.*)/s)?.[1]
    : undefined;
}

/** What the person now wants: their message, or their reason for declining the last call. */
export function requestOf(message: Message | undefined): string | undefined {
  if (message?.role === "tool") return reasonOf(message);
  return message?.role === "user" ? textOf(message) : undefined;
}
