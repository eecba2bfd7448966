// Whatever the application's code throws, the client goes on working.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { createChatClient, memoryJournal } from "countersign";

import { agent, approval, gate, never, proposed, say, until } from "./harness.js";

/** @import { AgUiEvent } from "countersign" */

const unprintable = new Proxy({}, { get: () => assert.fail("read") });
/** @type {[unknown, RegExp][]} */
const THROWN = [
  [new Error("boom", { cause: new Error("deeper") }), /boom: deeper/],
  ["half a pair \ud83d", /half a pair/],
  [undefined, /undefined/],
  [{ status: 429 }, /429/],
  [unprintable, /cannot be shown/],
];

test("an adapter that throws fails the turn, and a retry works", async () => {
  for (const [thrown, message] of THROWN) {
    const breaks = (function* () {
      yield* say("so far");
      throw thrown;
    })();
    const chat = await createChatClient({ connection: agent(breaks, say("fine", "next")) });
    const { status, error, messages } = await chat.sendMessage("go");
    assert.deepEqual(
      [status, error?.code, messages[1].content],
      ["failed", "connection", "so far"],
    );
    assert.match(String(error?.message), message);
    assert.equal((await chat.retry()).status, "idle");
  }
});

test("an adapter that gives nonsense fails the turn", async () => {
  /** @type {[any, string][]} */
  const cases = [
    [() => assert.fail("at once"), "connection"],
    [() => 42, "connection"],
    [() => [{ type: "RUN_STARTED", threadId: 1n }], "connection"],
    [() => [undefined], "violation"],
    [() => ["text"], "violation"],
    [() => [], "truncated"],
  ];
  for (const [connect, code] of cases) {
    const chat = await createChatClient({ connection: { connect } });
    assert.equal((await chat.sendMessage("go")).error?.code, code, String(connect));
  }
});

test("a tool whose result cannot be shown is done, and the model is told why", async () => {
  const circular = { self: {} };
  circular.self = circular;
  const unreadable = Object.assign(new Blob(["x"]), { arrayBuffer: () => Promise.reject("gone") });
  /** @type {[unknown, string][]} */
  const cases = [
    [{ n: NaN }, "NaN"],
    [{ id: 1n }, "bigint"],
    [new Map(), "Map"],
    [circular, "circular"],
    [unreadable, "gone"],
  ];
  for (const [value, why] of cases) {
    const { chat, inputs } = await proposed({ needsApproval: false, execute: () => value });
    const { status, calls } = chat.getSnapshot();
    assert.deepEqual([status, calls[0].outcome], ["idle", "done"]);
    const told = String(inputs[1].messages.at(-1)?.content);
    assert.match(told, new RegExp(`^The tool ran, but its result cannot be shown: .*${why}`));
  }
});

test("a tool that throws tells the model", async () => {
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [
      function overflow() {
        overflow();
      },
      /call stack/,
    ],
  ];
  for (const [thrown, message] of THROWN) {
    cases.push([() => Promise.reject(thrown), message]);
    cases.push([
      () => {
        throw thrown;
      },
      message,
    ]);
  }
  for (const [execute, message] of cases) {
    const { status, calls } = (
      await proposed({ needsApproval: false, execute })
    ).chat.getSnapshot();
    assert.deepEqual([status, calls[0].outcome], ["idle", "failed"]);
    assert.match(String(calls[0].result), message);
  }
});

test("a subscriber that throws or rejects is reported, and stops no other", async () => {
  const [reported, seen] = [new Set(), new Set()];
  const { chat, ran } = await proposed(
    {},
    {
      onEvent: () => assert.fail("event"),
      onError: ({ code, message }) => reported.add(`${code}, ${message}`),
    },
  );
  chat.subscribe(() => assert.fail("thrown"));
  chat.subscribe(async () => assert.fail("rejected"));
  chat.subscribe(({ status }) => seen.add(status));
  await approval(chat).resolveInterrupt(true);
  const expected = ["event", "thrown", "rejected"].map(
    (why) => `callback, a callback threw: ${why}`,
  );
  assert.deepEqual(reported, new Set(expected));
  assert.deepEqual([ran.length, seen.has("idle")], [1, true]);
});

test("a subscriber and a tool may give commands", async () => {
  const { chat } = await proposed({ execute: () => (void chat.stop(), never()) });
  chat.subscribe(({ status }) => status === "cancelled" && chat.sendMessage("and now?"));
  await approval(chat).resolveInterrupt(true);
  const { messages } = await until(chat, ({ status }) => status === "idle");
  assert.equal(messages[2].metadata?.["countersign.outcome"], "unknown");
});

test("stop ends an adapter that never pauses, and keeps its text", async () => {
  const ended = gate();
  /** @type {() => Iterable<AgUiEvent>} */
  function* endless() {
    try {
      for (;;) yield* say("x");
    } finally {
      ended.open();
    }
  }
  const chat = await createChatClient({ connection: agent(endless()) });
  const sent = chat.sendMessage("go");
  await until(chat, ({ messages }) => messages[1]?.content);
  await assert.rejects(chat.sendMessage("more"), { code: "busy" });
  await new Promise((resolve) => setTimeout(resolve));
  assert.match(String((await chat.stop()).messages[1].content), /^x+$/);
  assert.equal((await sent).status, "cancelled");
  await ended.opened;
});

test("close aborts the run, and refuses later commands", async () => {
  const [began, aborted] = [gate(), gate()];
  const chat = await createChatClient({
    connection: {
      connect(_messages, _data, signal) {
        signal.addEventListener("abort", aborted.open);
        began.open();
        return never();
      },
    },
  });
  const sent = assert.rejects(chat.sendMessage("go"), { code: "closed" });
  await began.opened;
  await Promise.all([chat.close(), chat.close(), sent, aborted.opened]);
  await assert.rejects(chat.stop(), { code: "closed" });
});

test("nothing runs while the journal fails, and the question stays open", async () => {
  const working = memoryJournal();
  const journal = { ...working };
  const { chat, ran } = await proposed({}, { journal });
  const asked = approval(chat);
  journal.append = () => assert.fail("the disk is full");
  await assert.rejects(asked.resolveInterrupt(true), { code: "journal", message: /disk is full/ });
  assert.deepEqual([ran, approval(chat).id], [[], asked.id]);
  journal.append = working.append;
  await asked.resolveInterrupt(true);
  assert.equal(ran.length, 1);
});

test("a waiting thread lets Node.js exit", () => {
  const harness = JSON.stringify(import.meta.resolve("./harness.js"));
  const script = `const { chat } = await (await import(${harness})).proposed();
    console.log(chat.getSnapshot().status);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script]);
  assert.equal(String(printed), "waiting\n");
});
