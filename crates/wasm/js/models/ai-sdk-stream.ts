// Makes pieces of what an AI SDK provider streams.

import { isPlain } from "../json.js";
import type { Piece } from "../model.js";
import type { TokenUsage } from "../protocol.js";
import type { Echo } from "./ai-sdk-prompt.js";
import { chunksOf } from "./chunks.js";
import { counted } from "./usage.js";
import { parse } from "./prompt.js";
import { Draft, HALF_A_CALL, Sequence, cutOff } from "./sequence.js";

type Metadata = Record<string, object>;

/** The parts that matter here. Version 2 has plain values where later versions have objects. */
export type StreamPart = { providerMetadata?: Metadata; providerExecuted?: boolean } & (
  | { type: "text-delta" | "tool-input-delta"; id: string; delta: string }
  | { type: "reasoning-start" | "reasoning-delta" | "reasoning-end"; id: string; delta?: string }
  | { type: "tool-input-start"; id: string; toolName: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: string }
  | { type: "finish"; finishReason: string | { unified: string }; usage: Usage }
  | { type: "error"; error: unknown }
  | { type: "file" }
);

interface Usage {
  inputTokens?: number | { total?: number; cacheRead?: number; cacheWrite?: number };
  outputTokens?: number | { total?: number; reasoning?: number };
  cachedInputTokens?: number;
  reasoningTokens?: number;
}

export async function* aiSdkPieces(
  stream: ReadableStream<StreamPart>,
  model: string,
): AsyncGenerator<Piece> {
  const sequence = new Sequence();
  const open = new Map<string, Draft>();
  const thoughts = new Map<string, Echo["reasoning"][number]>();
  const echo: Echo = { reasoning: [], calls: [] };
  const echoes = new Map<Draft, Echo["calls"][number]>();
  /** A provider may fill in `{}` for arguments that never came. */
  let hasDoubtfulCall = false;
  let ending: string | undefined;

  const start = (toolCallId: string, tool: string) => {
    const draft = new Draft(tool);
    sequence.add(draft);
    echoes.set(draft, { toolCallId });
    return draft;
  };

  for await (const part of chunksOf(stream)) {
    if (part.providerExecuted) continue;
    switch (part.type) {
      case "text-delta":
        sequence.add({ type: "text", text: part.delta });
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const thought = thoughts.get(part.id) ?? { text: "" };
        if (!thoughts.has(part.id)) echo.reasoning.push(thought);
        thoughts.set(part.id, thought);
        if (part.type === "reasoning-end") thoughts.delete(part.id);
        thought.text += part.delta ?? "";
        thought.providerOptions = part.providerMetadata ?? thought.providerOptions;
        if (part.delta) sequence.add({ type: "reasoning", text: part.delta });
        break;
      }
      case "tool-input-start":
        if (!open.has(part.id)) open.set(part.id, start(part.id, part.toolName));
        break;
      case "tool-input-delta":
        open.get(part.id)?.append(part.delta);
        break;
      case "tool-call": {
        const streamed = open.get(part.toolCallId);
        hasDoubtfulCall ||= !isPlain(parse(streamed?.arguments ?? part.input));
        const draft = streamed ?? start(part.toolCallId, part.toolName);
        open.delete(part.toolCallId);
        settle(draft, part.toolName, part.input);
        echoes.get(draft)!.providerOptions = part.providerMetadata;
        break;
      }
      case "file":
        yield { type: "notice", text: "The model made a file, which was left out." };
        break;
      case "error":
        throw part.error;
      case "finish":
        ending =
          typeof part.finishReason === "string" ? part.finishReason : part.finishReason.unified;
        yield { type: "usage", usage: usageOf(part.usage, model) };
    }
    yield* sequence.drain();
  }

  if (ending === undefined || ending === "error") {
    throw new Error("the reply broke off before its end; retry");
  }
  const hasCalls = echoes.size > 0;
  if (ending === "length") yield cutOff("length", hasCalls);
  if (ending === "content-filter") yield cutOff("filter", hasCalls);
  const isClean = ending === "stop" || ending === "tool-calls";
  if (open.size > 0 || (hasDoubtfulCall && !isClean)) throw new Error(HALF_A_CALL);
  echo.calls = [...echoes.values()];
  // No provider wants anything back of a reply with no calls.
  if (hasCalls && (echo.reasoning.length > 0 || echo.calls.some((it) => it.providerOptions))) {
    yield { type: "encrypted-value", value: JSON.stringify(echo) };
  }
}

/** The `tool-call` part is the call. What was streamed before it cannot be taken back. */
function settle(draft: Draft, tool: string, input: string): void {
  draft.isWhole = true;
  if (!draft.isStarted) return void Object.assign(draft, { tool, arguments: input, unsent: input });
  const streamed = parse(draft.arguments);
  const isSame =
    streamed !== undefined && JSON.stringify(streamed) === JSON.stringify(parse(input));
  if (draft.tool !== tool || !(isSame || input.startsWith(draft.arguments))) {
    throw new Error("the provider streamed one call and then gave another, so nothing ran; retry");
  }
  if (!isSame) draft.append(input.slice(draft.arguments.length));
}

function usageOf(usage: Usage, model: string): TokenUsage {
  const { inputTokens: read, outputTokens: made } = usage;
  const input =
    typeof read === "object" ? read : { total: read, cacheRead: usage.cachedInputTokens };
  const output =
    typeof made === "object" ? made : { total: made, reasoning: usage.reasoningTokens };
  return counted(model, {
    inputTokens: input.total,
    cachedInputTokens: input.cacheRead,
    cacheWriteInputTokens: input.cacheWrite,
    outputTokens: output.total,
    reasoningTokens: output.reasoning,
  });
}
