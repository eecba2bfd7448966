import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, memoryJournal } from "countersign";

import { SOL_RING, addCards, agent, approval, call, proposed, say } from "./harness.js";

/** @import { ChatClient, ToolApproval } from "countersign" */

test("an approval runs the tool once, and the agent gets its result", async () => {
  const [connection, tool] = [agent(call("c1", SOL_RING), say("Added.")), addCards()];
  const chat = await createChatClient({ connection, tools: [tool] });
  const waiting = await chat.sendMessage("add it");
  const asked = approval(chat);
  assert.equal(waiting, chat.getSnapshot());
  assert.deepEqual([waiting.status, asked.tool, asked.arguments], ["waiting", tool.name, SOL_RING]);
  assert.deepEqual(tool.ran, []);

  const { status, messages } = await asked.resolveInterrupt(true);
  assert.equal(status, "idle");
  assert.deepEqual(tool.ran, [SOL_RING]);
  assert.deepEqual(
    messages.map(({ content }) => content),
    ["add it", undefined, '{"calls":1}', "Added."],
  );
  assert.deepEqual(connection.inputs[1].messages, messages.slice(0, 3));
  const { name, description, inputSchema: parameters } = tool;
  assert.deepEqual(connection.inputs[0].tools, [{ name, description, parameters }]);

  await assert.rejects(asked.resolveInterrupt(true), { code: "already-decided" });
  assert.equal(tool.ran.length, 1);
});

test("a denial's reason reaches the agent", async () => {
  const { chat, ran, inputs } = await proposed();
  const { calls } = await approval(chat).resolveInterrupt(false, { reason: "too strong" });
  assert.deepEqual([calls[0].outcome, ran], ["denied", []]);
  assert.match(String(inputs[1].messages.at(-1)?.content), /too strong$/);
});

test("an edit is validated, and is what runs", async () => {
  const { chat, ran } = await proposed();
  const invalid = approval(chat).resolveInterrupt(true, { editedArgs: { names: 1 } });
  await assert.rejects(invalid, { code: "invalid-decision", message: /\/names/ });
  await approval(chat).resolveInterrupt(true, { editedArgs: '{"names": ["Island"]}' });
  assert.deepEqual(ran, [{ names: ["Island"] }]);
});

test("an unclear decision approves nothing", async () => {
  const { chat, ran } = await proposed();
  /** @type {any[][]} */
  const unclear = [
    ["yes"],
    [1],
    [],
    [true, { editArgs: {} }],
    [true, { editedArgs: null }],
    [true, "x"],
    [true, { always: "ever" }],
    [false, { editedArgs: {} }],
  ];
  for (const [approved, options] of unclear) {
    const decision = approval(chat).resolveInterrupt(approved, options);
    await assert.rejects(
      decision,
      { code: "invalid-decision" },
      JSON.stringify([approved, options]),
    );
  }
  assert.deepEqual([chat.getSnapshot().status, ran], ["waiting", []]);
});

test("always allow spares later calls the question, until it is revoked", async () => {
  const connection = agent(call("a", { n: 1 }), call("b", { n: 2 }), [], call("c", { n: 3 }));
  const tool = addCards();
  const chat = await createChatClient({ connection, tools: [tool] });
  await chat.sendMessage("go");
  await approval(chat).resolveInterrupt(true, { always: true });
  assert.deepEqual(tool.ran, [{ n: 1 }, { n: 2 }]);

  const [grant] = await chat.grants();
  assert.deepEqual([grant.tool, grant.threadId], ["add_cards", chat.getSnapshot().threadId]);
  await chat.revoke(grant.id);
  await assert.rejects(chat.revoke(grant.id), { code: "unknown-grant" });
  assert.equal((await chat.sendMessage("again")).status, "waiting");
  assert.deepEqual(
    (await chat.audit()).map(({ outcome }) => outcome),
    ["done", "done", null],
  );
});

test("a policy allows, denies and asks", async () => {
  const connection = agent([
    ...call("a", { n: 1 }),
    ...call("b", { n: 900 }),
    ...call("c", { n: 50 }),
  ]);
  const chat = await createChatClient({
    connection,
    tools: [addCards()],
    policy: [
      { tool: "add_*", decision: "allow", when: { n: { max: 4 } } },
      { tool: "add_cards", decision: "deny", reason: "Over the limit", when: { n: { min: 900 } } },
    ],
  });
  const { calls } = await chat.sendMessage("go");
  assert.deepEqual(
    calls.map(({ outcome }) => outcome),
    ["done", "denied", undefined],
  );
  assert.match(String(calls[1].result), /Over the limit/);
});

test("an option that is not understood is refused, with its name", async () => {
  const rule = { tool: "add_cards", decision: "deny" };
  /** @type {[any, string, RegExp][]} */
  const cases = [
    [{ polcy: [] }, "invalid-input", /polcy/],
    [{ connection: {} }, "invalid-input", /connect/],
    [{ expiry: -1 }, "invalid-input", /expiry/],
    [{ runLimit: 0 }, "invalid-input", /runLimit/],
    [{ connection: { ...agent(), identity: () => "a" } }, "invalid-input", /identity/],
    [{ initialMessages: [{ id: "m", role: "assistant", parts: [] }] }, "invalid-input", /parts/],
    [{ context: [{ description: "a", value: "b", secret: true }] }, "invalid-input", /secret/],
    [{ dialect: "x" }, "invalid-input", /tanstack/],
    [{ initialMessages: [{ role: "user" }] }, "invalid-input", /id/],
    [{ policy: [{ ...rule, decision: "no" }] }, "invalid-policy", /rule 1.*`no`/],
    [{ policy: [rule, { ...rule, wehn: {} }] }, "invalid-policy", /rule 2.*wehn/],
    [{ policy: [{ ...rule, when: { n: { most: 1 } } }] }, "invalid-policy", /when.n.*most/],
    [{ tools: [null] }, "invalid-tool", /cannot be used/],
    [{ tools: [addCards(), addCards()] }, "invalid-tool", /add_cards/],
    [
      { tools: [addCards({ inputSchema: { type: "object", required: 1 } })] },
      "invalid-tool",
      /Schema/,
    ],
    [{ tools: [{ ...addCards(), requiresApproval: true }] }, "invalid-tool", /needsApproval/],
  ];
  for (const [options, code, message] of cases) {
    await assert.rejects(createChatClient({ connection: agent(), ...options }), { code, message });
  }
});

test("a mistake in a decision or a tool is explained in JavaScript's terms", async () => {
  const { chat, ran } = await proposed();
  /** @type {[any, any, RegExp][]} */
  const cases = [
    ["false", undefined, /the boolean true or false/],
    [1, undefined, /the boolean true or false/],
    [undefined, undefined, /the boolean true or false/],
    [true, { always: true, condition: null }, /^`condition` is left out, or is an object/],
    [true, { always: true, condition: { n: 5 } }, /^`condition` is left out, or is an object/],
  ];
  for (const [value, options, message] of cases) {
    const decision = approval(chat).resolveInterrupt(value, options);
    await assert.rejects(decision, { code: "invalid-decision", message });
  }
  assert.deepEqual(ran, []);
  await approval(chat).resolveInterrupt(true, { always: true, condition: { names: "any" } });
  assert.deepEqual(ran, [SOL_RING]);
  const needsApproval = /** @type {any} */ (null);
  await assert.rejects(proposed({ needsApproval }), /must be a boolean or a function$/);
});

test("an approval expires", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  t.mock.method(performance, "now", () => Date.now());
  const { chat, ran } = await proposed({}, { expiry: 60_000 });
  const asked = approval(chat);
  assert.equal(asked.expiresAt, "1970-01-01T00:01:00.000Z");
  t.mock.timers.tick(60_000);
  await assert.rejects(asked.resolveInterrupt(true), { code: "expired" });
  assert.deepEqual(ran, []);
});

test("setting the clock back neither stretches a deadline nor reopens a question", async (t) => {
  let [wall, elapsed] = [1e12, 0];
  t.mock.method(Date, "now", () => wall);
  t.mock.method(performance, "now", () => elapsed);
  const stretched = await proposed({}, { expiry: 60_000 });
  const asked = approval(stretched.chat);
  [wall, elapsed] = [wall - 3_600_000, 60_000];
  await assert.rejects(asked.resolveInterrupt(true), { code: "expired" });

  // Only a client that does not drive the thread sees the deadline pass.
  const journal = { ...memoryJournal(), watch: undefined };
  const driver = await proposed({}, { expiry: 60_000, journal });
  const watcher = await createChatClient({ connection: agent(), journal });
  const { id } = approval(watcher);
  wall += 60_000;
  await assert.rejects(watcher.resolveInterrupt(id, true), { code: "expired" });
  wall -= 60_000;
  await assert.rejects(driver.chat.resolveInterrupt(id, true), { code: "expired" });
  assert.deepEqual([stretched.ran, driver.ran], [[], []]);
  await Promise.all([driver.chat.close(), watcher.close()]);
});

/** @type {Record<string, (chat: ChatClient, second: ToolApproval) => Promise<unknown>>} */
const WITHDRAWALS = {
  "deny()": (_, second) => second.deny("no"),
  "cancel()": (_, second) => second.cancel(),
  "resolveInterrupt(false)": (_, second) => second.resolveInterrupt(false),
  "the call's `approval`": (chat) =>
    chat.resolveInterrupt(String(chat.getSnapshot().calls[1].approval), false, { reason: "no" }),
  "a message": (chat) => chat.sendMessage("Stop, add nothing"),
  "stop()": (chat) => chat.stop(),
};

for (const [how, withdraw] of Object.entries(WITHDRAWALS)) {
  test(`${how} withdraws an approval whose call has not started`, async () => {
    for (const journal of [undefined, memoryJournal()]) {
      const [connection, tool] = [
        agent([...call("a", { n: 1 }), ...call("b", { n: 2 })]),
        addCards(),
      ];
      const chat = await createChatClient({ connection, tools: [tool], journal });
      const [, second] = (await chat.sendMessage("go")).interrupts;
      assert.ok(second.kind === "tool-approval");
      assert.equal((await second.resolveInterrupt(true)).calls[1].approval, second.id);
      await withdraw(chat, second);
      const [first] = chat.getSnapshot().interrupts;
      await first?.resolveInterrupt(true);
      assert.deepEqual(tool.ran, first ? [{ n: 1 }] : []);
    }
  });
}

test("an agent's own question is answered through resume", async () => {
  /** @type {unknown[]} */
  const resumes = [];
  const chat = await createChatClient({
    connection: {
      *connect(_messages, _data, _signal, { threadId, runId, resume }) {
        resumes.push(resume);
        const interrupts = [{ id: "q", reason: "input_required" }];
        yield { type: "RUN_STARTED", threadId, runId };
        yield {
          type: "RUN_FINISHED",
          threadId,
          runId,
          outcome: resume ? undefined : { type: "interrupt", interrupts },
        };
      },
    },
  });
  const [asked] = (await chat.sendMessage("go")).interrupts;
  assert.ok(asked.kind === "agent");
  await asked.resolveInterrupt({ colour: "blue" });
  assert.deepEqual(resumes[1], [
    { interruptId: "q", status: "resolved", payload: { colour: "blue" } },
  ]);
});

test("true and false answer an agent's yes-or-no question in the shape of its schema", async () => {
  /** @type {unknown[]} */
  const payloads = [];
  const responseSchema = {
    properties: { confirmed: { type: "boolean" } },
    required: ["confirmed"],
  };
  const interrupts = [{ id: "q", reason: "confirm", responseSchema }];
  const chat = await createChatClient({
    connection: {
      *connect(_messages, _data, _signal, { threadId, runId, resume }) {
        if (resume) payloads.push(resume[0].payload);
        yield { type: "RUN_STARTED", threadId, runId };
        yield {
          type: "RUN_FINISHED",
          threadId,
          runId,
          outcome: resume ? undefined : { type: "interrupt", interrupts },
        };
      },
    },
  });
  for (const answer of [true, false]) {
    await chat.resolveInterrupt((await chat.sendMessage("go")).interrupts[0].id, answer);
  }
  assert.deepEqual(payloads, [{ confirmed: true }, { confirmed: false }]);
});
