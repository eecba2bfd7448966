import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, modelConnection } from "countersign";

import { SOL_RING, addCards, approval } from "./harness.js";

/** @import { ChatOptions, Model, ModelRequest, Piece } from "countersign" */

/** @type {Piece[]} */
const CALL = [
  { type: "call", tool: "add_cards" },
  { type: "arguments", text: '{"names":' },
  { type: "notice", text: "Old messages were left out." },
  { type: "arguments", text: '["Sol Ring"]}' },
];

/** @type {(replies: Iterable<Piece>[], options?: Partial<ChatOptions>) => Promise<any>} */
async function chatWith(replies, options) {
  /** @type {ModelRequest[]} */
  const requests = [];
  /** @type {Model} */
  const model = {
    identity: "scripted",
    generate: (request) => replies[requests.push(request) - 1] ?? [],
  };
  const tool = addCards();
  const chat = await createChatClient({ model, tools: [tool], ...options });
  await chat.sendMessage("add it");
  return { chat, requests, ran: tool.ran };
}

test("a model's call waits for approval, and its result and signature go back to it", async () => {
  const { chat, requests, ran } = await chatWith([
    [
      { type: "reasoning", text: "hm" },
      { type: "text", text: "Adding" },
      ...CALL,
      { type: "text", text: " it." },
      { type: "encrypted-value", value: "signature" },
      { type: "usage", usage: { inputTokens: 3 } },
    ],
    [{ type: "text", text: "Done" }],
  ]);
  assert.deepEqual(ran, []);
  await approval(chat).resolveInterrupt(true);
  assert.deepEqual(ran, [SOL_RING]);
  const [, reasoning, reply, result] = requests[1].messages;
  assert.deepEqual(
    [reasoning.content, reply.content, reply.encryptedValue, result.toolCallId],
    ["hm", "Adding it.", "signature", reply.toolCalls[0].id],
  );
  assert.equal(chat.getSnapshot().messages.at(-1).content, "Done");
});

test("an error, an empty reply and a stray piece fail the turn, and nothing is asked", async () => {
  function* failing() {
    yield* CALL;
    throw new Error("context full");
  }
  /** @type {[Iterable<any>, RegExp][]} */
  const cases = [
    [failing(), /context full/],
    [[{ type: "reasoning", text: "hm" }], /empty reply/],
    [[{ type: "arguments", text: "{}" }], /no call open/],
    [["Hello"], /not a piece/],
  ];
  for (const [reply, problem] of cases) {
    const { status, error, interrupts } = (await chatWith([reply])).chat.getSnapshot();
    assert.deepEqual([status, interrupts], ["failed", []]);
    assert.match(error.message, problem);
  }
});

test("a retry hides a stopped reply from the model, but never a call that ran", async () => {
  const { chat, requests } = await chatWith([CALL, CALL, [], [{ type: "text", text: "Done" }]]);
  await chat.stop();
  await chat.retry();
  assert.equal((await approval(chat).resolveInterrupt(true)).status, "failed");
  await chat.retry();
  const roles = requests.map((/** @type {ModelRequest} */ it) =>
    it.messages.map(({ role }) => role).join(),
  );
  assert.deepEqual([roles[1], roles[3]], ["user", "user,assistant,tool"]);
  assert.equal(requests[3].messages[2].metadata?.["countersign.outcome"], undefined);
});

test("a reply that a retry replaced stays hidden, and replies that were given stay", async () => {
  const text = (/** @type {string} */ text) => [{ type: /** @type {const} */ ("text"), text }];
  const initialMessages = ["Hello", "Ask me"].map((content, at) => {
    return { id: `m-${at}`, role: /** @type {const} */ ("assistant"), content };
  });
  const replies = [[...text("I"), ...CALL], text("Which?"), text("Right")];
  const { chat, requests } = await chatWith(replies, { initialMessages });
  await chat.stop();
  await chat.retry();
  await chat.sendMessage("none");
  const shown = requests[2].messages.map((/** @type {any} */ it) => it.content);
  assert.deepEqual(shown, ["Hello", "Ask me", "add it", "Which?", "none"]);
});

test("context follows the instructions as a system message", async () => {
  const { requests } = await chatWith([[{ type: "text", text: "Hi" }]], {
    instructions: "Be brief.",
    context: [{ description: "city", value: "Oslo" }],
  });
  assert.deepEqual(
    requests[0].messages.map((/** @type {any} */ { role, content }) => `${role}: ${content}`),
    ["system: Be brief.", "system: city: Oslo", "user: add it"],
  );
});

test("what is not a model is refused, with the way to wrap an AI SDK model", () => {
  assert.throws(() => modelConnection(/** @type {any} */ ({ doStream() {} })), /aiSdk\(\)/);
});
