// A prompt as the AI SDK's providers take it.

import { type AssistantMessage, type Media, type Prompt, alternating, parse } from "./prompt.js";

/**
 * What a provider attached to the parts of a reply and wants back, such as the signature of its
 * reasoning. It is stored as the reply's `encryptedValue`, so members can only be added.
 */
export interface Echo {
  reasoning: { text: string; providerOptions?: object }[];
  /** The provider's own id is kept, since its options may refer to it. */
  calls: { toolCallId: string; providerOptions?: object }[];
}

export function aiSdkPrompt({ system, messages }: Prompt, version: string): object[] {
  const prompt: { role: string; content: string | object[] }[] = [];
  if (system) prompt.push({ role: "system", content: system });
  const ids = new Map<string, string>();
  for (const message of alternating(messages)) {
    const text = message.text ? [{ type: "text", text: message.text }] : [];
    if (message.role === "user") {
      const files = message.media.map((media) => fileOf(media, version));
      prompt.push({ role: "user", content: [...text, ...files] });
    } else if (message.role === "assistant") {
      prompt.push({ role: "assistant", content: contentOf(message, text, ids) });
    } else {
      const { id, tool: toolName } = message.call;
      const type = message.source.error === undefined ? "text" : "error-text";
      const output = { type, value: message.text };
      if (prompt.at(-1)?.role !== "tool") prompt.push({ role: "tool", content: [] });
      const results = prompt.at(-1)!.content as object[];
      results.push({ type: "tool-result", toolCallId: ids.get(id), toolName, output });
    }
  }
  return prompt;
}

function contentOf(message: AssistantMessage, text: object[], ids: Map<string, string>): object[] {
  const echo: Partial<Echo> = parse(message.encryptedValue) ?? {};
  const reasoning = echo.reasoning?.map((part) => ({ type: "reasoning", ...part })) ?? [];
  const calls = message.calls.map(({ id, tool: toolName, arguments: json }, at) => {
    const own = echo.calls?.[at]?.providerOptions ? echo.calls[at] : { toolCallId: id };
    ids.set(id, own.toolCallId);
    return { type: "tool-call", toolName, input: JSON.parse(json), ...own };
  });
  return [...reasoning, ...text, ...calls];
}

function fileOf({ mediaType, filename, base64, url }: Media, version: string): object {
  const value = base64 ?? new URL(url!);
  const tagged = base64 === undefined ? { type: "url", url: value } : { type: "data", data: value };
  return { type: "file", mediaType, filename, data: version === "v4" ? tagged : value };
}
