// What each recipe imports: a model that proposes the card that it is asked for, and one tool.

export const model = {
  async *generate({ messages, attempt }, signal) {
    const last = messages.at(-1);
    if (last.role === "tool") return yield { type: "text", text: `Told: ${last.content}` };
    if (last.content === "fail") throw new Error("out of memory");
    if (typeof last.content !== "string") {
      return yield { type: "text", text: `Got ${last.content.map(({ type }) => type)}` };
    }
    yield { type: "text", text: `Attempt ${attempt} at ${last.content}.` };
    if (last.content === "hang") await new Promise((end) => signal.addEventListener("abort", end));
    yield { type: "call", tool: "add_cards" };
    yield { type: "arguments", text: JSON.stringify({ names: [last.content] }) };
  },
};

export const tools = [
  {
    name: "add_cards",
    description: "Add cards to the deck",
    inputSchema: { type: "object", properties: { names: { type: "array" } } },
    needsApproval: true,
    execute({ names }) {
      (globalThis.added ??= []).push(...names);
      return `Added ${names}.`;
    },
  },
];
