// Streams that real providers seldom give. tests/web has the real providers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient } from "countersign";
import { aiSdk } from "countersign/ai-sdk";

import { addCards } from "./harness.js";

/** @type {(id: string, ...deltas: string[]) => object[]} */
const streamed = (id, ...deltas) => [
  { type: "tool-input-start", id, toolName: "add_cards" },
  ...deltas.map((delta) => ({ type: "tool-input-delta", id, delta })),
];
/** @type {(toolCallId: string, input: string) => object} */
const call = (toolCallId, input) => ({
  type: "tool-call",
  toolCallId,
  toolName: "add_cards",
  input,
});
/** @type {(finishReason: string) => object} */
const finish = (finishReason) => ({ type: "finish", finishReason, usage: { inputTokens: NaN } });

/** @param {object[]} parts */
async function turnOf(parts) {
  const stream = new ReadableStream({
    pull: (it) => (parts.length > 0 ? it.enqueue(parts.shift()) : it.close()),
  });
  const doStream = async () => ({ stream });
  const model = aiSdk({
    specificationVersion: "v2",
    provider: "p",
    modelId: "m",
    supportedUrls: {},
    doStream,
  });
  const chat = await createChatClient({ model, tools: [addCards()] });
  return chat.sendMessage("add it");
}

test("each call is what its tool-call part says, however it was streamed", async () => {
  const { calls } = await turnOf([
    ...streamed("a", '{"n"'),
    ...streamed("b", '{"n":9'),
    call("b", '{"n":2}'),
    call("a", '{"n":1}'),
    ...streamed("c", '{ "n": 3 }'),
    call("c", '{"n":3}'),
    { ...call("d", '{"n":4}'), providerExecuted: true },
    finish("tool-calls"),
  ]);
  assert.deepEqual(
    calls.map((it) => it.arguments),
    [{ n: 1 }, { n: 2 }, { n: 3 }],
  );
});

test("a call that is not surely whole is never handed over", async () => {
  /** @type {[object[], RegExp][]} */
  const cases = [
    [[...streamed("a"), call("a", "{}"), finish("length")], /cut off/],
    [[...streamed("a"), call("a", "{}"), finish("unknown")], /middle of a call/],
    [[...streamed("a", "{}"), finish("stop")], /middle of a call/],
    [[...streamed("a", '{"n":1}'), call("a", '{"n":2}'), finish("stop")], /then gave another/],
    [[call("a", "{}")], /broke off/],
    [[call("a", "{}"), { type: "error", error: { message: "overloaded" } }], /overloaded/],
  ];
  for (const [parts, problem] of cases) {
    const { status, error, interrupts } = await turnOf(parts);
    assert.deepEqual([status, interrupts], ["failed", []]);
    assert.match(String(error?.message), problem);
  }
});

test("a model's name is refused, with the way to make a model of it", () => {
  assert.throws(() => aiSdk("openai/gpt-5"), /gateway\("openai\/gpt-5"\)/);
});
