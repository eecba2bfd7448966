// What would be lost on its way to the core is refused, so that a slip never widens a consent.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient } from "countersign";
import { z } from "zod";

import { addCards, agent, approval, call, proposed } from "./harness.js";

test("a rule's condition cannot go missing", async () => {
  /** @type {any[]} */
  const conditions = [
    undefined,
    () => false,
    { n: () => false },
    { n: undefined },
    { n: { min: 0, max: undefined } },
    { n: { one_of: [undefined] } },
    { n: { equals: /a/ } },
  ];
  for (const when of conditions) {
    const opened = proposed({}, { policy: [{ tool: "add_cards", decision: "allow", when }] });
    await assert.rejects(opened, { code: "invalid-policy", message: /at \/0\/when/ });
  }
  const { ran } = await proposed(
    {},
    { policy: [{ tool: "*", decision: "allow", reason: undefined }] },
  );
  assert.equal(ran.length, 1);
});

test("a tool's unknown key is refused", async () => {
  for (const key of ["needsAproval", "approval", "inputschema"]) {
    const opened = proposed({ needsApproval: undefined, [key]: true });
    await assert.rejects(opened, { code: "invalid-tool", message: new RegExp(key) });
  }
});

test("a tool may be an instance of a class, if it says whether it needs approval", async () => {
  class Careless {
    name = "add_cards";
    description = "Add cards";
    limit = 4;
    execute() {}
  }
  class Careful extends Careless {
    /** @param {any} args */
    needsApproval({ n }) {
      return n > this.limit;
    }
  }
  const connection = agent([...call("a", { n: 4 }), ...call("b", { n: 5 })]);
  await assert.rejects(createChatClient({ connection, tools: [new Careless()] }), /limit/);
  const { calls } = await (
    await createChatClient({ connection, tools: [new Careful()] })
  ).sendMessage("go");
  assert.deepEqual(
    calls.map(({ outcome }) => outcome),
    ["done", undefined],
  );
});

test("an edit or options that are not plain JSON approve nothing", async () => {
  const { chat, ran } = await proposed();
  const edits = [
    { n: undefined },
    { x: new Date(0) },
    { x: [() => 1] },
    Promise.resolve({}),
    new URLSearchParams("n=1"),
    { toJSON: () => ({}) },
  ];
  /** @type {any[]} */
  const options = [
    ...edits.map((editedArgs) => ({ editedArgs })),
    Promise.resolve({ editedArgs: {} }),
    new Map([["editedArgs", {}]]),
    [],
    null,
    { always: true, exactArgs: null },
  ];
  for (const option of options) {
    await assert.rejects(approval(chat).resolveInterrupt(true, option), {
      code: "invalid-decision",
    });
  }
  assert.deepEqual(ran, []);
});

test("a schema whose output is not JSON refuses the call", async () => {
  const inputSchema = z.object({
    day: z.string().overwrite((day) => /** @type {any} */ (new Date(day))),
  });
  const { chat } = await proposed({ inputSchema }, { args: { day: "2020-01-01" } });
  assert.match(String(chat.getSnapshot().calls[0].result), /type Date \(at \/day\)/);
});

test("a character that is split between chunks is whole, whichever of them has the id", async () => {
  for (const ids of [
    ["c1", undefined],
    [undefined, "c1"],
    [undefined, undefined],
  ]) {
    const halves = ["\ud83d", '\ude00"]}'].map((delta, at) => ({
      type: /** @type {const} */ ("TOOL_CALL_CHUNK"),
      toolCallId: ids[at],
      delta,
    }));
    const connection = agent([...call("c1", '{"names": ["'), ...halves]);
    const chat = await createChatClient({ connection, tools: [addCards()] });
    await chat.sendMessage("go");
    assert.deepEqual(approval(chat).arguments, { names: ["😀"] });
  }
});

test("a number out of range is named", async () => {
  await assert.rejects(proposed({}, { expiry: -1 }), /whole number from 0 up, not -1/);
});
