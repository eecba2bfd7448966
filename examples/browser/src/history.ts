// Reading AG-UI messages for the model. Facts come from metadata, since a tool can write any text.

import type { Message, Outcome } from "countersign";

export function textOf({ content }: Message): string {
  return typeof content === "string" ? content : "";
}

/** What came of the call that a tool message answers. */
export function outcomeOf(result: Message): Outcome {
  return (result.metadata?.["countersign.outcome"] as Outcome | undefined) ?? "done";
}

/** The person's own words, if they gave a reason for a denial. */
function reasonOf({ metadata }: Message): string | undefined {
  const reason = metadata?.["countersign.reason"];
  const isTheirs = metadata?.["countersign.cause"] === "person";
  return isTheirs && typeof reason === "string" ? reason : undefined;
}

/** What the person now wants: their message, or their reason for declining the last call. */
export function requestOf(message: Message | undefined): string | undefined {
  if (message?.role === "tool") return reasonOf(message);
  return message?.role === "user" ? textOf(message) : undefined;
}
