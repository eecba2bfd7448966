// Options that change while a client is open.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, memoryJournal } from "countersign";
import { z } from "zod";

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
  until,
} from "./harness.js";

/** @import { Journal, OptionChanges } from "countersign" */

test("a rule that comes while a card is shown holds", async () => {
  const { chat, ran } = await proposed();
  chat.updateOptions({ policy: DENY });
  const { calls } = await approval(chat).resolveInterrupt(true);
  assert.deepEqual([calls[0].outcome, ran], ["denied", []]);
});

test("a client's policy holds when another client would run the call", async () => {
  const journal = memoryJournal();
  const { chat: holder, ran } = await proposed({}, { journal, expiry: 1e9 });
  const options = { connection: agent(), tools: [addCards()], policy: DENY, journal };
  const other = await createChatClient(options);
  await assert.rejects(approval(other).resolveInterrupt(true), { message: /a rule denies/ });
  assert.throws(() => other.updateOptions({ policy: [{ ...DENY[0], when: { n: {} } }] }));
  const edit = approval(other).resolveInterrupt(true, { editedArgs: {} });
  await assert.rejects(edit, { code: "invalid-policy" });
  assert.deepEqual([(await approval(other).deny()).status, ran], ["idle", []]);
  await holder.close();
});

test("nothing runs while the options are broken, and fixing them loses no call", async () => {
  /** @type {[any, string, OptionChanges][]} */
  const cases = [
    [{ policy: [{ tool: "*", decision: "no" }] }, "invalid-policy", { policy: undefined }],
    [{ policy: null }, "invalid-input", { policy: [] }],
    [{ polcy: DENY }, "invalid-input", {}],
    [{ threadId: "other" }, "invalid-input", {}],
    [{ dialect: "x" }, "invalid-input", { dialect: undefined }],
    [{ tools: [addCards({ inputSchema: { required: 1 } })] }, "invalid-tool", {}],
  ];
  for (const [broken, code, fixed] of cases) {
    const tool = addCards();
    const chat = await createChatClient({ connection: agent(call("c1", SOL_RING)), tools: [tool] });
    await chat.sendMessage("go");
    assert.throws(() => chat.updateOptions(broken), { code });
    const { error } = await approval(chat).resolveInterrupt(true);
    assert.deepEqual([error?.code, tool.ran], ["invalid-policy", []]);
    await assert.rejects(chat.retry(), { code });
    await assert.rejects(chat.sendMessage("more"), { code });
    chat.updateOptions({ ...fixed, tools: [tool] });
    await chat.retry();
    assert.deepEqual(tool.ran, [SOL_RING]);
  }
});

test("an unrelated change does not bring back the policy before a broken one", async () => {
  const { chat } = await proposed();
  /** @type {any} */
  const policy = [{ tool: "*", decision: "no" }];
  assert.throws(() => chat.updateOptions({ policy }));
  assert.throws(() => chat.updateOptions({ person: "Ann" }), { code: "invalid-policy" });
});

test("a tool that has changed is asked about again, and one that has gone does not run", async () => {
  const changes = [
    { target: "live" },
    { description: "Other" },
    { inputSchema: { type: "object" } },
  ];
  for (const change of changes) {
    const [{ chat, ran }, next] = [await proposed(), addCards(change)];
    chat.updateOptions({ tools: [next] });
    await approval(chat).resolveInterrupt(true);
    assert.match(approval(chat).message, /has changed/);
    await approval(chat).resolveInterrupt(true);
    assert.deepEqual([ran, next.ran], [[], [SOL_RING]]);
  }
  const { chat, ran, inputs } = await proposed();
  chat.updateOptions({ tools: [] });
  await assert.rejects(approval(chat).resolveInterrupt(true), { code: "tool-unavailable" });
  const { calls } = await approval(chat).deny();
  assert.deepEqual([calls[0].outcome, ran, inputs[1].tools], ["denied", [], []]);
});

test("a schema that is made anew, with a computed default, is the same tool", async () => {
  let made = 0;
  const schema = () => z.object({ key: z.string().default(() => `k${made++}`) });
  const [{ chat }, next] = [
    await proposed({ inputSchema: schema() }, { args: {} }),
    addCards({ inputSchema: schema() }),
  ];
  const shown = approval(chat).arguments;
  chat.updateOptions({ tools: [next] });
  await approval(chat).resolveInterrupt(true);
  assert.deepEqual(next.ran, [shown]);
});

test("a change that comes while a call's start is being saved holds too", async () => {
  const [moved, same] = [addCards({ target: "live" }), addCards()];
  /** @type {[OptionChanges, string][]} */
  const cases = [
    [{ policy: DENY }, "failed"],
    [{ tools: [moved] }, "failed"],
    [{ tools: [] }, "failed"],
    [{ tools: [same], policy: [{ tool: "add_cards", decision: "allow" }] }, "done"],
  ];
  for (const [changes, outcome] of cases) {
    const memory = memoryJournal();
    /** @type {Journal} */
    const journal = { ...memory };
    const { chat, ran } = await proposed({}, { journal });
    journal.append = (thread, expected, records, durable) => {
      if (records.some((record) => record.includes('"started"'))) chat.updateOptions(changes);
      return memory.append(thread, expected, records, durable);
    };
    const { calls } = await approval(chat).resolveInterrupt(true);
    assert.deepEqual([calls[0].outcome, ran, moved.ran], [outcome, [], []]);
  }
  assert.deepEqual(same.ran, [SOL_RING]);
});

test("the other options hold from the next command, and the thread stays whole", async () => {
  for (const journal of [undefined, memoryJournal()]) {
    const connection = agent(call("a", { n: 1 }), call("b", { n: 2 }));
    const chat = await createChatClient({ connection, tools: [addCards()], journal });
    await chat.sendMessage("go");
    const context = [{ description: "Page", value: "2" }];
    const forwardedProps = { model: "small" };
    chat.updateOptions({
      expiry: 1e9,
      person: "Ann",
      instructions: "Be brief",
      context,
      forwardedProps,
    });
    await approval(chat).resolveInterrupt(true);

    const sent = connection.inputs[1];
    assert.deepEqual([sent.context, sent.forwardedProps], [context, forwardedProps]);
    assert.deepEqual(
      sent.messages.map(({ content }) => content),
      ["Be brief", "go", undefined, '{"calls":1}'],
    );
    assert.ok(approval(chat).expiresAt);
    assert.match(JSON.stringify((await chat.audit())[0].decisions), /Ann/);
    await chat.close();
  }
});

test("changing them cuts off no tool, not even one that waits for an answer", async () => {
  const finish = gate();
  const { chat, inputs } = await proposed({
    needsApproval: false,
    async execute(_, { ask }) {
      await ask({ message: "Foil?", schema: { type: "boolean" } });
      await finish.opened;
    },
  });
  chat.updateOptions({ forwardedProps: 1 });
  const answered = chat.resolveInterrupt(chat.getSnapshot().interrupts[0].id, true);
  await until(chat, ({ status }) => status === "running");
  await assert.rejects(chat.sendMessage("more"), { code: "busy" });
  finish.open();
  await answered;
  assert.equal((await until(chat, ({ status }) => status === "idle")).calls[0].outcome, "done");
  await chat.sendMessage("more");
  assert.equal(inputs.at(-1)?.forwardedProps, 1);
});

test("commands that wait for a change keep their order, and none waits for the turn", async () => {
  for (const journal of [undefined, memoryJournal()]) {
    for (const changesAt of [[0], [1], [0, 1]]) {
      const stalled = { [Symbol.asyncIterator]: () => ({ next: never }) };
      const threadId = changesAt.join();
      const chat = await createChatClient({ connection: agent(stalled), journal, threadId });
      const commands = [() => chat.sendMessage("go"), chat.stop].map((command, at) => {
        if (changesAt.includes(at)) chat.updateOptions({ person: `person ${at}` });
        return command();
      });
      await Promise.all(commands);
      assert.equal(chat.getSnapshot().status, "cancelled");
    }
  }
});

test("a rule that names no tool is reported", async () => {
  /** @type {string[]} */
  const messages = [];
  const policy = [{ ...DENY[0], tool: "add_card" }];
  await proposed({}, { policy, onNotice: ({ message }) => messages.push(message) });
  assert.match(messages.join(), /add_card\b/);
});
