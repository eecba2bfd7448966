import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { createChatClient, memoryJournal, safeJson, safeProse, safeText } from "countersign";

import { addCards, agent, approval, call, gate, proposed, say, until } from "./harness.js";

/** @import { AgUiEvent, Json, PatchOperation, Snapshot } from "countersign" */

/** @type {(value: unknown) => boolean} */
const isFrozen = (value) =>
  Object.isFrozen(value) &&
  (typeof value !== "object" || Object.values(value ?? {}).every(isFrozen));

/**
 * Plays the events, each once the one before has been published, and gives the snapshot after each.
 * @param {AgUiEvent[]} events
 */
async function watch(events) {
  /** @type {Snapshot[]} */
  const seen = [];
  let published = gate();
  async function* paced() {
    for (const event of events) {
      published = gate();
      yield event;
      yield { type: /** @type {const} */ ("CUSTOM"), name: "mark", value: null };
      await published.opened;
      seen.push(chat.getSnapshot());
    }
  }
  const chat = await createChatClient({
    connection: agent(paced()),
    onEvent: (event) => event.type === "CUSTOM" && event.name === "mark" && published.open(),
  });
  return { last: await chat.sendMessage("go"), seen };
}

test("a delta makes a new snapshot that shares all else with the old, which stays as it was", async () => {
  const rows = [{ n: 0 }, { n: 0 }];
  const { seen, last } = await watch([
    { type: "STATE_SNAPSHOT", snapshot: { rows } },
    { type: "TEXT_MESSAGE_START", messageId: "m" },
    { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "a" },
    { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "b" },
    { type: "STATE_DELTA", delta: [{ op: "replace", path: "/rows/1/n", value: 1 }] },
    { type: "TEXT_MESSAGE_END", messageId: "m" },
  ]);
  const [a, b, patched] = /** @type {any[]} */ (seen.slice(2));
  assert.deepEqual([a.messages[1].content, b.messages[1].content], ["a", "ab"]);
  assert.deepEqual([b.state, patched.state], [{ rows }, { rows: [{ n: 0 }, { n: 1 }] }]);
  assert.ok(a.messages[0] === b.messages[0] && a.state === b.state && a.calls === b.calls);
  assert.deepEqual([a.parts[1].text, b.parts[1].text], ["a", "ab"]);
  assert.ok(a.parts[0] === b.parts[0] && last.parts === b.parts);
  assert.ok(patched.messages === b.messages && patched.state.rows[0] === b.state.rows[0]);
  assert.ok(last.messages === b.messages && last.state === patched.state);
  assert.ok([...seen, last].every(isFrozen));
});

test("a snapshot with an interrupt can be cloned, and the interrupt keeps its identity", async () => {
  const { chat } = await proposed();
  const before = chat.getSnapshot();
  assert.deepEqual(structuredClone(before), before);
  const after = await chat.setState({ format: "commander" });
  assert.deepEqual(after.state, { format: "commander" });
  assert.ok(after.interrupts === before.interrupts && isFrozen(after));
});

test("a call's part shows its arguments while they stream", async () => {
  const { seen } = await watch([
    { type: "TOOL_CALL_START", toolCallId: "c", toolCallName: "add_cards" },
    { type: "TOOL_CALL_ARGS", toolCallId: "c", delta: '{"names": ["So' },
    { type: "TOOL_CALL_ARGS", toolCallId: "c", delta: 'l Ring"]}' },
    { type: "TOOL_CALL_END", toolCallId: "c" },
  ]);
  const shown = seen.map(({ parts: [, it] }) => it.type === "call" && [it.stage, it.arguments]);
  assert.deepEqual(shown.slice(1), [
    ["streaming", { names: ["So"] }],
    ["streaming", { names: ["Sol Ring"] }],
    ["proposed", { names: ["Sol Ring"] }],
  ]);
});

test("a card names a hidden character, and so do the functions for other text", async () => {
  const command = "echo \u202Etxt.exe";
  const { chat } = await proposed({}, { args: { command } });
  const text = [{ text: "echo " }, { text: "⟨U+202E⟩", hidden: true }, { text: "txt.exe" }];
  const { card } = approval(chat);
  assert.deepEqual(card.arguments, [{ name: "command", value: { type: "text", text } }]);
  assert.equal(chat.getSnapshot().cards[0], card);
  assert.deepEqual(safeText(command), text);
  assert.equal(safeProse(command), "echo ⟨U+202E⟩txt.exe");
  assert.equal(safeJson(JSON.stringify(command)), String.raw`"echo \u202etxt.exe"`);
});

test("the changes of a whole turn lead to the snapshot that the journal gives", async () => {
  const connection = agent([
    { type: "STEP_STARTED", stepName: "plan" },
    { type: "SUBAGENT_STARTED", subagentRunId: "s", name: "scout" },
    { type: "SUBAGENT_FINISHED", subagentRunId: "s" },
    { type: "STEP_FINISHED", stepName: "plan" },
    { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "Hm" },
    { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "m" },
    ...call("a", { n: 1 }),
    ...call("b", { n: 2 }),
  ]);
  const tool = addCards({ execute: (_, { threadId }) => threadId });
  const options = { connection, tools: [tool], journal: memoryJournal(), threadId: "deck" };
  // An expiry keeps the lease, and so the subscription.
  const chat = await createChatClient({ ...options, expiry: 1e9 });
  const asked = await chat.sendMessage("Add two");
  assert.deepEqual(asked.subagents, [{ subagentRunId: "s", name: "scout", status: "finished" }]);
  assert.equal(asked.title, "Add two");
  await approval(chat).resolveInterrupt(true, { editedArgs: { n: 3 } });
  const last = await chat.rename("Deck");
  await chat.close();

  assert.equal(last.interrupts[0], asked.interrupts[1]);
  const edited = last.parts.find((part) => part.type === "call");
  assert.deepEqual(
    [last.title, edited?.editedFrom, edited?.arguments, edited?.result],
    ["Deck", { n: 1 }, { n: 3 }, { outcome: "done", content: "deck" }],
  );
  assert.deepEqual((await createChatClient(options)).getSnapshot(), last);
});

test("a subscriber sees text while it streams, until it unsubscribes", async () => {
  const more = gate();
  async function* slow() {
    yield* say("one ");
    await more.opened;
    yield* say("two");
  }
  const chat = await createChatClient({ connection: agent(slow()) });
  /** @type {Snapshot[]} */
  const seen = [];
  const unsubscribe = chat.subscribe((snapshot) => seen.push(snapshot));
  const sent = chat.sendMessage("go");
  const running = await until(chat, ({ messages }) => messages[1]?.content === "one ");
  unsubscribe();
  more.open();
  assert.equal((await sent).messages[1].content, "one two");
  assert.deepEqual([running.status, seen.at(-1)], ["running", running]);
});

test("after random patches, the snapshot has the state that the thread sends", async () => {
  let seed = 7;
  /** @type {<Item>(items: Item[]) => Item} */
  const pick = (items) => items[(seed = (seed * 48_271) % 2_147_483_647) % items.length];
  const keys = ["a", "a", "b", "0", "0", "1", "-", "x~1y", "__proto__"];
  const path = () =>
    Array.from({ length: pick([1, 1, 1, 2, 2, 2, 2, 3]) }, () => `/${pick(keys)}`).join("");
  /** @type {Json[]} */
  const values = [1, null, [], [[2], { a: 3 }], { a: { b: [4] } }];
  /** @type {() => PatchOperation} */
  const operation = () =>
    pick([
      { op: "add", path: path(), value: pick(values) },
      { op: "add", path: path(), value: pick(values) },
      { op: "replace", path: path(), value: pick(values) },
      { op: "remove", path: path() },
      { op: "move", from: path(), path: path() },
      { op: "copy", from: path(), path: path() },
    ]);

  let [applied, skipped] = [0, 0];
  /** @type {AgUiEvent[][]} */
  const runs = Array.from({ length: 1500 }, (_, run) => [
    { type: "STATE_DELTA", delta: Array.from({ length: 1 + (run % 2) }, operation) },
  ]);
  for (let at = 0; at < runs.length; at += 30) {
    const connection = agent(...runs.slice(at, at + 30));
    const chat = await createChatClient({
      connection,
      onNotice: ({ kind }) => void (kind === "warning" && skipped++),
    });
    let { state } = await chat.setState({ a: [[0], { a: 1 }], b: { a: {}, b: [] } });
    for (let run = 0; run <= 30; run++, applied++) {
      const next = await chat.sendMessage("go");
      assert.deepEqual(state, connection.inputs[run].state);
      assert.ok(isFrozen((state = next.state)));
    }
    await chat.close();
  }
  assert.ok(applied - skipped > 250, `only ${applied - skipped} patches fit`);
});

const fixtures = `${process.env.COUNTERSIGN_TEST_DATA}/agui/conformance`;
const skip = !existsSync(fixtures) && !process.env.CI && "COUNTERSIGN_TEST_DATA is not set";

test("on AG-UI's fixtures, deltas one by one give what the thread holds", { skip }, async () => {
  let compared = 0;
  for (const file of readdirSync(fixtures).filter((name) => name.endsWith(".json"))) {
    /** @type {AgUiEvent[]} */
    const events = JSON.parse(readFileSync(`${fixtures}/${file}`, "utf8")).stream;
    const body = events.slice(1, -1);
    // A mark would end a chunk stream, and a run is played within one of the harness's.
    if (body.some(({ type }) => /^RUN_|_CHUNK$/.test(type)) || file.includes("fatal")) continue;
    const { seen, last } = await watch(body);
    if (last.status !== "idle" || seen.length === 0) continue;
    const streamed = /** @type {Snapshot} */ (seen.at(-1));
    const ids = new Set(streamed.messages.map(({ id }) => id));
    assert.deepEqual(
      streamed.messages,
      last.messages.filter(({ id }) => ids.has(id)),
      file,
    );
    compared++;
  }
  assert.ok(compared >= 25, `only ${compared} fixtures were compared`);
});
