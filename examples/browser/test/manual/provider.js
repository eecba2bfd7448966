// Stands in for the provider of Chrome's built-in model, which a test cannot download.

/** An AI SDK language model that proposes Sol Ring. */
export const browserAI = () => ({
  specificationVersion: "v3",
  provider: "test",
  modelId: "script",
  supportedUrls: {},
  /** @param {{ prompt: { role: string }[], tools: { name: string }[] }} request */
  async doStream({ prompt, tools: [{ name: toolName }] }) {
    const isAsked = prompt.at(-1)?.role === "user";
    const input = '{"names": ["Sol Ring"]}';
    const parts = [
      isAsked
        ? { type: "tool-call", toolCallId: "c1", toolName, input }
        : { type: "text-delta", id: "t", delta: "It is added." },
      {
        type: "finish",
        finishReason: { unified: isAsked ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
      },
    ];
    const stream = new ReadableStream({
      pull: (out) => (parts.length > 0 ? out.enqueue(parts.shift()) : out.close()),
    });
    return { stream };
  },
});
