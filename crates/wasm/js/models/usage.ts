import type { TokenUsage } from "../protocol.js";

/** Leaves out what is no count, such as the `null` or `NaN` of a provider that has none. */
export function counted(model: string, counts: Omit<TokenUsage, "model">): TokenUsage {
  const usage: Record<string, number> = {};
  for (const [name, count] of Object.entries(counts)) {
    if (Number.isSafeInteger(count) && Number(count) >= 0) usage[name] = Number(count);
  }
  const { inputTokens = NaN, outputTokens = NaN } = usage;
  const totalTokens = inputTokens + outputTokens;
  return { model, ...usage, ...(totalTokens >= 0 && { totalTokens }) };
}
