// A number stays exact between JavaScript, the core and the journal, or the change is reported.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, memoryJournal } from "countersign";

import { agent, say } from "./harness.js";

/** @import { Connection, Notice } from "countersign" */

/**
 * An agent whose every run sets this state, which is JSON text.
 * @param {string} state
 * @returns {Connection & { bodies: string[] }}
 */
function settingState(state) {
  /** @type {string[]} */
  const bodies = [];
  return {
    bodies,
    connect(_messages, _data, _signal, { threadId, runId, body }) {
      bodies.push(body);
      const lines = [
        JSON.stringify({ type: "RUN_STARTED", threadId, runId }),
        `{"type":"STATE_SNAPSHOT","snapshot":${state}}`,
        JSON.stringify({ type: "RUN_FINISHED", threadId, runId }),
      ];
      return new Response(lines.join("\n"), {
        headers: { "content-type": "application/x-ndjson" },
      });
    },
  };
}

test("every double comes back from the journal as it went in", async () => {
  const state = Array.from(
    { length: 2000 },
    (_, at) => Math.sin(at + 1) * 10 ** ((at % 300) - 290),
  );
  const options = { connection: agent(), journal: memoryJournal() };
  await (await createChatClient(options)).setState(state);
  assert.deepEqual((await createChatClient(options)).getSnapshot().state, state);
});

test("an integer that a snapshot rounds is reported once, and goes back exactly", async () => {
  const state = '{"id":9007199254740993,"text":"[9007199254740995]","fits":9007199254740991}';
  const [connection, journal] = [settingState(state), memoryJournal()];
  // The second client reads it from the journal.
  for (let clients = 0; clients < 2; clients++) {
    /** @type {Notice[]} */
    const notices = [];
    const chat = await createChatClient({
      connection,
      journal,
      onNotice: (it) => notices.push(it),
    });
    await chat.sendMessage("go");
    // The second run changes nothing, and that gets a notice.
    assert.deepEqual(
      notices.map(({ kind }) => kind),
      clients ? ["warning", "notice"] : ["warning"],
    );
    assert.ok(notices[0].kind === "warning" && notices[0].code === "rounded-number");
    assert.match(notices[0].message, /9007199254740993 as 9007199254740992/);
    await assert.rejects(chat.setState(chat.getSnapshot().state), { code: "invalid-input" });
  }
  assert.ok(connection.bodies[1].includes(state));
});

test("with no onNotice, the console hears of a number that changed", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const cases = /** @type {const} */ ([
    [settingState("[18446744073709551615]"), /18446744073709551615/],
    [settingState("[18446744073709551617]"), /18446744073709551617/],
    [agent([...say("hi"), { type: "STATE_SNAPSHOT", snapshot: { mean: NaN } }]), /NaN.*"mean"/],
  ]);
  for (const [connection, message] of cases) {
    warn.mock.resetCalls();
    await (await createChatClient({ connection })).sendMessage("go");
    assert.match(warn.mock.calls.map((it) => it.arguments).join(), message);
  }
});
