// Exchanges that a model reads before the conversation.

import type { JsonObject } from "../protocol.js";
import { type PromptMessage, words } from "./prompt.js";

export interface Example {
  readonly request: string;
  readonly reply: string;
  /** The call that follows the reply, what came of it, and what the model says then. */
  readonly call?: {
    readonly tool: string;
    readonly arguments: JsonObject;
    readonly reply: string;
  } & ({ readonly result: string } | { readonly denied: true });
}

/** The client's own words. */
const DENIED = "The user declined this call, so it did not run.";

export function messagesOf(examples: readonly Example[]): PromptMessage[] {
  return examples.flatMap(({ request, reply, call: made }, at): PromptMessage[] => {
    const asked = { role: "user", text: request, media: [] } as const;
    if (!made) return [asked, words(reply)];
    const id = `demo${String(at).padStart(5, "0")}`;
    const call = { id, tool: made.tool, arguments: JSON.stringify(made.arguments) };
    const text = "result" in made ? made.result : DENIED;
    const source = { id, role: "tool", toolCallId: id, content: text } as const;
    const result = { role: "tool", text, call, source } as const;
    return [asked, { ...words(reply), calls: [call] }, result, words(made.reply)];
  });
}
