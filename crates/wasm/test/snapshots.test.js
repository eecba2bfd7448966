import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { createChatClient } from "countersign";

import { agent, gate, proposed, say, until } from "./harness.js";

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
    const chat = await createChatClient({ connection, onNotice: () => skipped++ });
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
