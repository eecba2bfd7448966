// A client before its thread is open. A journal that is slow to open stands for a slow module.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ChatClient, loadWasm, memoryJournal, safeProse } from "countersign";

import * as core from "../dist/core/core.js";
import { SOL_RING, addCards, agent, call, gate, never, say, until } from "./harness.js";

/** @import { ChatOptions, Snapshot } from "countersign" */

/** @param {Snapshot} snapshot */
const texts = ({ parts }) => parts.flatMap((part) => (part.type === "text" ? part.text : []));

/** @param {Partial<ChatOptions>} [options] */
function loading(options) {
  const { open, opened } = gate();
  const journal = { ...memoryJournal(), open: () => opened };
  return { chat: new ChatClient({ connection: agent(say("Hello")), journal, ...options }), open };
}

test("safeProse needs no module, and names just what the core's own rule does", async () => {
  const all = Array.from({ length: 0x1_0100 }, (_, point) => String.fromCodePoint(point)).join("");
  const early = safeProse(all);
  await loadWasm();
  assert.ok(early === core.safeProse(all) && early.includes("⟨U+202E⟩"));
});

test("a message shows at once, and in every snapshot from then on", async () => {
  const initialMessages = /** @type {const} */ ([
    { id: "w", role: "assistant", content: "Welcome" },
  ]);
  const { chat, open } = loading({ initialMessages });
  assert.deepEqual(
    [chat.getSnapshot().status, texts(chat.getSnapshot())],
    ["loading", ["Welcome"]],
  );
  const shown = /** @type {Snapshot[]} */ ([]);
  chat.subscribe((snapshot) => shown.push(snapshot));
  const turn = chat.sendMessage("Hi");
  assert.deepEqual(shown.map(texts), [["Welcome", "Hi"]]);
  open();
  assert.equal(await turn, chat.getSnapshot());
  assert.deepEqual(texts(await turn), ["Welcome", "Hi", "Hello"]);
  assert.ok(shown.every((snapshot) => texts(snapshot)[1] === "Hi"));
  assert.ok(!Object.isFrozen(initialMessages[0]));
});

test("commands keep their order, even behind a file that is being read", async () => {
  const connection = agent();
  const { chat, open } = loading({ connection });
  void chat.sendMessage(["One", new File(["1"], "one.txt")]);
  void chat.enqueue("Two");
  assert.deepEqual(
    chat.getSnapshot().queue.map(({ content }) => content),
    ["Two"],
  );
  open();
  await chat.whenIdle();
  assert.deepEqual([texts(chat.getSnapshot()), connection.inputs.length], [["One", "Two"], 2]);
});

test("a queued message can be withdrawn while loading", async () => {
  const { chat, open } = loading();
  void chat.sendMessage("One");
  void chat.enqueue("Two");
  assert.deepEqual((await chat.withdraw(chat.getSnapshot().queue[0].id)).queue, []);
  open();
  await chat.whenIdle();
  assert.deepEqual(texts(chat.getSnapshot()), ["One", "Hello"]);
});

test("a stop while loading holds for the message before it", async () => {
  const tool = addCards({ needsApproval: false });
  const { chat, open } = loading({ connection: agent(call("c1", SOL_RING)), tools: [tool] });
  void chat.sendMessage("Hi");
  const stopped = chat.stop();
  open();
  assert.deepEqual([(await stopped).status, tool.ran], ["cancelled", []]);
});

test("options that change while loading hold for the first turn", async () => {
  const [{ chat, open }, connection] = [loading(), agent()];
  const turn = chat.sendMessage("Hi");
  chat.updateOptions({ connection, tools: [addCards()], instructions: "Be brief" });
  open();
  await turn;
  const [{ messages, tools }] = connection.inputs;
  assert.deepEqual([messages[0].content, tools.length], ["Be brief", 1]);
});

test("a message outlasts a failure to open, and retry sends it with the tools", async () => {
  const stored = memoryJournal();
  let isBroken = true;
  /** @type {typeof stored.read} */
  const read = (...at) => (isBroken ? Promise.reject(new Error("no disk")) : stored.read(...at));
  const connection = agent(call("c1", SOL_RING));
  const chat = new ChatClient({ connection, tools: [addCards()], journal: { ...stored, read } });
  await assert.rejects(chat.sendMessage("Hi"), { code: "journal" });
  const failed = chat.getSnapshot();
  assert.deepEqual(
    [failed.status, failed.error?.code, texts(failed)],
    ["failed", "journal", ["Hi"]],
  );
  isBroken = false;
  const retried = chat.retry();
  assert.deepEqual([chat.getSnapshot().status, texts(chat.getSnapshot())], ["loading", ["Hi"]]);
  assert.deepEqual([(await retried).status, texts(await retried)], ["waiting", ["Hi"]]);
});

test("a message that the core refuses is no longer shown", async () => {
  const { chat, open } = loading();
  const refused = chat.sendMessage(/** @type {any} */ ([{ type: "text", text: "Hi", extra: 1 }]));
  open();
  await assert.rejects(refused, { code: "invalid-input" });
  assert.deepEqual([chat.getSnapshot().status, chat.getSnapshot().messages], ["idle", []]);
});

test("a policy that the core refuses fails the client, until it is mended", async () => {
  const chat = new ChatClient({ connection: agent(), policy: [{ tool: "[", decision: "deny" }] });
  await assert.rejects(chat.ready, { code: "invalid-policy" });
  chat.updateOptions({ policy: [] });
  assert.equal((await until(chat, ({ status }) => status === "idle")).error, undefined);
});

test("closing does not wait for the thread to open, and sends nothing", async () => {
  const connection = agent();
  const { chat, open } = loading({ connection });
  const turn = chat.sendMessage("Hi");
  await chat.close();
  open();
  await assert.rejects(turn, { code: "closed" });
  assert.deepEqual(connection.inputs, []);
});

test("a client takes one model or one connection, and either replaces the other", async () => {
  const model = {
    name: "echo",
    generate: () => /** @type {const} */ ([{ type: "text", text: "Hello" }]),
  };
  for (const options of [{}, { model, connection: agent() }, { model: { doStream: never } }]) {
    assert.throws(() => new ChatClient(/** @type {any} */ (options)), { code: "invalid-input" });
  }
  const chat = new ChatClient({ connection: agent() });
  chat.updateOptions({ model });
  const answer = (await chat.sendMessage("Hi")).parts[1];
  assert.deepEqual(answer.type === "text" && [answer.text, answer.model], ["Hello", "echo"]);
});
