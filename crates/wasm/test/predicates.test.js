// A `needsApproval` that gives a promise.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient } from "countersign";

import {
  DENY,
  SOL_RING,
  addCards,
  agent,
  approval,
  call,
  gate,
  never,
  proposed,
} from "./harness.js";

/** @import { ChatOptions, Tool } from "countersign" */

/**
 * A client whose one call waits for a predicate that will spare it.
 * @param {Partial<ChatOptions>} [options]
 */
async function undecided(options) {
  const [asked, answered] = [gate(), gate()];
  const tool = addCards({ needsApproval: () => (asked.open(), answered.opened.then(() => false)) });
  const connection = agent(call("c1", SOL_RING));
  const chat = await createChatClient({ connection, tools: [tool], ...options });
  const turn = chat.sendMessage("go");
  await asked.opened;
  return { chat, turn, ran: tool.ran, answer: answered.open };
}

test("a promise of false spares the question, which is never shown or audited", async () => {
  const { chat, turn, ran, answer } = await undecided();
  chat.subscribe(({ status }) => assert.notEqual(status, "waiting"));
  assert.deepEqual(ran, []);
  answer();
  assert.deepEqual([(await turn).status, ran], ["idle", [SOL_RING]]);
  const [{ decisions, shown }] = await chat.audit();
  assert.deepEqual([decisions.map(({ decision }) => decision), shown], [["allow"], []]);
});

test("true, a rejection and a timeout each ask, and the approval then runs the call once", async () => {
  /** @type {[Partial<Tool>, RegExp][]} */
  const cases = [
    [{ needsApproval: async () => true }, /^$/],
    [{ needsApproval: async () => true, preview: () => ({ lines: ["one more"] }) }, /^$/],
    [{ needsApproval: () => Promise.reject(new Error("offline")) }, /offline/],
    [{ needsApproval: never, timeout: 200, execute: undefined }, /timed out/],
  ];
  for (const [changes, problem] of cases) {
    const errors = /** @type {string[]} */ ([]);
    const { chat, ran } = await proposed(changes, {
      onError: ({ message }) => errors.push(message),
    });
    assert.match(errors.join(), problem);
    assert.ok(approval(chat).grantable);
    const { calls } = await approval(chat).resolveInterrupt(true);
    assert.deepEqual([calls[0].allowed, ran], [true, changes.timeout ? [] : [SOL_RING]]);
  }
});

test("a stop or a new rule holds for a call whose answer is still to come", async () => {
  const stopped = await undecided();
  await stopped.chat.stop();
  stopped.answer();
  assert.deepEqual([(await stopped.turn).status, stopped.ran], ["cancelled", []]);

  const denied = await undecided();
  denied.chat.updateOptions({ policy: DENY });
  denied.answer();
  assert.deepEqual([(await denied.turn).calls[0].outcome, denied.ran], ["denied", []]);
});

test("an answer is looked up again once another call has run", async () => {
  const tool = addCards({ needsApproval: async () => tool.ran.length > 0 });
  const connection = agent([...call("c1", SOL_RING), ...call("c2", SOL_RING)]);
  const chat = await createChatClient({ connection, tools: [tool] });
  const { interrupts } = await chat.sendMessage("go");
  assert.deepEqual([tool.ran.length, interrupts.map(({ toolCallId }) => toolCallId)], [1, ["c2"]]);
});

test("an answer is looked up again after the thread has waited", async () => {
  let isCareful = false;
  const tool = addCards({ needsApproval: async ({ n }) => n === 1 || isCareful });
  const connection = agent([...call("c1", { n: 1 }), ...call("c2", { n: 2 })]);
  const chat = await createChatClient({ connection, tools: [tool] });
  assert.equal((await chat.sendMessage("go")).interrupts.length, 1);
  isCareful = true;
  await approval(chat).deny();
  assert.deepEqual([approval(chat).toolCallId, tool.ran], ["c2", []]);
});

test("a rule that asks outweighs a promise of false", async () => {
  const policy = /** @type {const} */ ([{ tool: "add_cards", decision: "ask" }]);
  const { chat, ran } = await proposed({ needsApproval: async () => false }, { policy });
  assert.deepEqual([chat.getSnapshot().status, ran], ["waiting", []]);
});

test("an approved call is not repeated unasked, though its function would now spare it", async () => {
  let isCareful = true;
  const tool = addCards({ needsApproval: async () => isCareful });
  const connection = agent(call("c1", SOL_RING), [], call("c2", SOL_RING));
  const chat = await createChatClient({ connection, tools: [tool] });
  await chat.sendMessage("go");
  await approval(chat).resolveInterrupt(true);
  isCareful = false;
  assert.deepEqual([(await chat.regenerate()).status, tool.ran.length], ["waiting", 1]);
  assert.match(approval(chat).message, /has run before/);
});
