// Makes pieces of the chunks of a chat completion.

import type { Piece } from "../model.js";
import type { ToolDefinition } from "../protocol.js";
import { Calls, type Fragment } from "./completion-calls.js";
import { type Echo, collect } from "./completion-echo.js";
import { HALF_A_CALL, Sequence, cutOff } from "./sequence.js";
import { counted } from "./usage.js";

export interface Chunk {
  choices?: { index?: number; delta?: Delta; message?: Delta; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number };
    completion_tokens_details?: { reasoning_tokens?: number };
  } | null;
}

type Delta = Echo["fields"] & {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  thinking?: string;
  tool_calls?: Fragment[];
};

export async function* completionPieces(
  chunks: AsyncIterable<Chunk | "[DONE]">,
  tools: readonly ToolDefinition[],
  model: string,
): AsyncGenerator<Piece> {
  const sequence = new Sequence();
  const calls = new Calls(sequence, tools);
  const fields: Echo["fields"] = {};
  let usage: Chunk["usage"];
  let ending: string | undefined;
  for await (const chunk of chunks) {
    if (chunk === "[DONE]") {
      ending ??= "unstated";
      break;
    }
    // Some servers count up as they go, so only the last counts stand.
    usage = chunk.usage ?? usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    // A server that cannot stream sends the whole message.
    const isWhole = !choice?.delta && choice?.message !== undefined;
    const delta = choice?.delta ?? choice?.message ?? {};
    collect(fields, delta);
    const reasoning = delta.reasoning_content || delta.reasoning || delta.thinking;
    if (typeof reasoning === "string") sequence.add({ type: "reasoning", text: reasoning });
    const content = delta.content || delta.refusal || "";
    const text = Array.isArray(content) ? content.map((part) => part.text).join("") : content;
    if (text) sequence.add({ type: "text", text });
    for (const fragment of delta.tool_calls ?? []) calls.add(fragment, isWhole);
    // A reply that was cut off stays so, whatever follows.
    if (ending === undefined || ending === "stop" || ending === "tool_calls") {
      ending = choice?.finish_reason || (isWhole ? "stop" : ending);
    }
    yield* sequence.drain();
  }

  if (usage) {
    const counts = {
      inputTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
      cachedInputTokens: usage.prompt_tokens_details?.cached_tokens,
      reasoningTokens: usage.completion_tokens_details?.reasoning_tokens,
    };
    yield { type: "usage", usage: counted(model, counts) };
  }
  if (ending === undefined || ending === "error" || ending === "abort") {
    throw new Error("the reply broke off before its end; retry");
  }
  calls.finish();
  const hasCalls = calls.made.length > 0;
  if (ending.endsWith("length")) yield cutOff("length", hasCalls);
  if (ending === "content_filter") yield cutOff("filter", hasCalls);
  if (ending === "unstated" && calls.made.some((it) => !it.isComplete))
    throw new Error(HALF_A_CALL);
  yield* sequence.drain();

  const echo: Echo = {
    fields,
    calls: calls.made.map(({ id, extra_content }) => ({ id, extra_content })),
  };
  if (hasCalls && (Object.keys(fields).length > 0 || echo.calls.some((it) => it.extra_content))) {
    yield { type: "encrypted-value", value: JSON.stringify(echo) };
  }
}
