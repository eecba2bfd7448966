// Several clients on one journal, as the tabs of a page are. Real tabs are in examples/browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, indexedDbJournal, memoryJournal } from "countersign";

import { SOL_RING, addCards, agent, approval, call, gate, never, until } from "./harness.js";

/** @import { Tool } from "countersign" */

/** @param {Partial<Tool>} [changes] */
function setting(changes, expiry = /** @type {number | undefined} */ (undefined)) {
  const [tool, journal] = [addCards(changes), memoryJournal()];
  const connection = agent(call("c1", SOL_RING));
  return {
    ran: tool.ran,
    open: () => createChatClient({ connection, tools: [tool], journal, expiry }),
  };
}

test("a waiting approval returns with the same id", async () => {
  const { open, ran } = setting();
  const first = await open();
  const before = await first.sendMessage("add it");
  await first.close();
  const second = await open();
  assert.deepEqual(second.getSnapshot(), before);
  await approval(second).resolveInterrupt(true);
  assert.deepEqual(ran, [SOL_RING]);
});

for (const [holder, expiry] of /** @type {const} */ ([
  ["nobody", undefined],
  ["the first", 1e9],
])) {
  test(`two approvals at once run the tool once, while ${holder} holds the lease`, async () => {
    const { open, ran } = setting({}, expiry);
    const [first, second] = [await open(), await open()];
    await first.sendMessage("add it");
    await until(second, ({ status }) => status === "waiting");
    const both = [second, first].map((chat) => approval(chat).resolveInterrupt(true));
    const ends = (await Promise.allSettled(both)).map((end) =>
      end.status === "fulfilled" ? end.value.status : end.reason.code,
    );
    assert.deepEqual(ends.toSorted(), ["already-decided", "idle"]);
    for (const chat of [first, second]) await until(chat, ({ status }) => status === "idle");
    assert.deepEqual([ran, first.getSnapshot()], [[SOL_RING], second.getSnapshot()]);
  });
}

test("a decision that is left for the lease's holder settles when that has acted on it", async () => {
  const { open, ran } = setting({}, 1e9);
  const [holder, other] = [await open(), await open()];
  await holder.sendMessage("add it");
  await until(other, ({ status }) => status === "waiting");
  const { status, calls } = await approval(other).resolveInterrupt(true);
  assert.deepEqual([status, calls[0].outcome, ran], ["idle", "done", [SOL_RING]]);
});

test("a watcher sees a live call as running, and as unknown once its client has gone", async () => {
  const began = gate();
  const { open } = setting({ needsApproval: false, execute: () => (began.open(), never()) });
  const driver = await open();
  driver.sendMessage("add it").catch(() => {});
  await began.opened;
  const watcher = await open();
  assert.equal(watcher.getSnapshot().status, "running");
  await assert.rejects(watcher.sendMessage("me too"), { code: "in-use", message: /another tab/ });

  await driver.close();
  const { calls, error } = await until(watcher, ({ status }) => status === "failed");
  assert.deepEqual([calls[0].outcome, error?.code], ["unknown", "interrupted"]);
  assert.equal((await watcher.retry()).status, "idle");
});

test("a damaged journal, and storage that is missing, are named", async () => {
  const journal = memoryJournal();
  await journal.append("default", 0, ["{"], true);
  const damaged = createChatClient({ connection: agent(), journal });
  await assert.rejects(damaged, { code: "journal", message: /damaged: record 0/ });
  const missing = createChatClient({ connection: agent(), journal: indexedDbJournal() });
  await assert.rejects(missing, { code: "storage-unavailable", message: /no IndexedDB/ });
});

test("a client that missed another's writes catches up with its next command", async () => {
  const journal = { ...memoryJournal(), watch: undefined };
  const connection = agent([
    { type: "STATE_DELTA", delta: [{ op: "add", path: "/a/b/-", value: 2 }] },
  ]);
  const [first, second] = [
    await createChatClient({ connection, journal }),
    await createChatClient({ connection, journal }),
  ];
  await first.setState({ a: { b: [1] } });
  assert.deepEqual((await second.sendMessage("go")).state, { a: { b: [1, 2] } });
});

for (const canWatch of [true, false]) {
  const how = canWatch ? "are told of a decision, and never poll" : "poll a journal with no watch";
  test(`clients that wait ${how}`, async (t) => {
    t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: 1.8e12 });
    t.mock.method(performance, "now", () => Date.now());
    const pass = async (/** @type {number} */ seconds) => {
      for (let left = seconds; left > 0; left--) {
        t.mock.timers.tick(1000);
        await new Promise(setImmediate);
      }
    };
    const memory = memoryJournal();
    const read = t.mock.fn(memory.read);
    const journal = { ...memory, read, watch: canWatch ? memory.watch : undefined };
    const tool = addCards();
    const options = { connection: agent(call("c1", SOL_RING)), tools: [tool], journal };
    const other = await createChatClient(options);
    const holder = await createChatClient({ ...options, expiry: 1e9 });
    const [{ id }] = (await holder.sendMessage("add it")).interrupts;
    await pass(1);

    read.mock.resetCalls();
    await pass(10);
    assert.equal(read.mock.callCount() === 0, canWatch);
    const decided = other.resolveInterrupt(id, true);
    await pass(3);
    assert.deepEqual([(await decided).status, tool.ran], ["idle", [SOL_RING]]);
  });
}
