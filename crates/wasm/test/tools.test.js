import assert from "node:assert/strict";
import { test } from "node:test";

import { toolDefinition } from "@tanstack/ai";
import { OutcomeUnknown, createChatClient, memoryJournal } from "countersign";
import { z } from "zod";

import { agent, approval, call, gate, never, proposed } from "./harness.js";

test("a Zod schema types the arguments, and its defaults are shown before they run", async () => {
  const connection = agent(call("c1", { name: "Island" }));
  const chat = await createChatClient({
    connection,
    tools: [
      {
        name: "add_cards",
        description: "Add cards",
        inputSchema: z.object({ name: z.string(), copies: z.int().default(4) }),
        needsApproval: ({ copies }) => copies > 1,
        question: ({ name, copies }) => `Add ${copies} ${name}?`,
        execute(args) {
          // @ts-expect-error: the schema has no such field.
          assert.equal(args.names, undefined);
          return args.name.repeat(args.copies);
        },
      },
    ],
  });
  await chat.sendMessage("go");
  const asked = approval(chat);
  assert.deepEqual(
    [asked.message, asked.arguments],
    ["Add 4 Island?", { name: "Island", copies: 4 }],
  );
  assert.deepEqual(connection.inputs[0].tools[0].parameters?.required, ["name"]);
  assert.equal((await asked.resolveInterrupt(true)).calls[0].result, "Island".repeat(4));
});

test("what only Zod can check is refused before anyone is asked", async () => {
  /** @type {[z.ZodType, RegExp][]} */
  const cases = [
    [z.number().refine((n) => n % 2 === 0, "must be even"), /at \/n, must be even/],
    [z.number().overwrite((n) => n * 2), /changes its own output/],
  ];
  for (const [n, problem] of cases) {
    const { chat } = await proposed({ inputSchema: z.object({ n }) }, { args: { n: 3 } });
    assert.match(String(chat.getSnapshot().calls[0].result), problem);
  }
});

test("a number that JavaScript cannot hold is refused, from a model or a person", async () => {
  for (const n of ["9007199254740993", "-9007199254740992", "1e999", "0.1234567890123456789"]) {
    const { chat, ran } = await proposed({ needsApproval: false }, { args: `{"n": ${n}}` });
    assert.deepEqual([chat.getSnapshot().calls[0].outcome, ran], ["failed", []], n);
  }
  const { chat, ran } = await proposed({}, { args: '{"n": 9007199254740991}' });
  /** @type {any[]} */
  const edits = ['{"n": 9007199254740993}', { n: 2 ** 53 }, { n: NaN }, { n: 1n }];
  for (const editedArgs of edits) {
    await assert.rejects(approval(chat).resolveInterrupt(true, { editedArgs }), {
      code: "invalid-decision",
    });
  }
  await assert.rejects(chat.setState({ n: Infinity }), { code: "invalid-input" });
  await approval(chat).resolveInterrupt(true);
  assert.deepEqual(ran, [{ n: Number.MAX_SAFE_INTEGER }]);
});

test("arguments keep their order, and `__proto__` is only a key", async () => {
  const args = '{"z":0.30000000000000004,"__proto__":{"admin":true},"a":"😀"}';
  const { ran } = await proposed({ needsApproval: false }, { args });
  assert.equal(JSON.stringify(ran[0]), args);
});

test("a predicate spares the question only by returning false", async () => {
  /** @type {any[]} */
  const doubtful = [() => undefined, async () => 0, () => assert.fail("broken")];
  for (const needsApproval of doubtful) {
    const { chat } = await proposed({ needsApproval }, { onError() {} });
    assert.equal(chat.getSnapshot().status, "waiting");
  }
  assert.equal((await proposed({ needsApproval: () => false })).ran.length, 1);
});

test("a tool that cannot tell, or takes too long, has an unknown outcome", async () => {
  const lost = new Error("paying", { cause: new OutcomeUnknown("the bank hung up") });
  const thrown = await proposed({ needsApproval: false, execute: () => Promise.reject(lost) });
  assert.equal(thrown.chat.getSnapshot().calls[0].outcome, "unknown");

  /** @type {AbortSignal[]} */
  const signals = [];
  const slow = await proposed({
    needsApproval: false,
    timeout: 1,
    execute: (_, { signal }) => (signals.push(signal), never()),
  });
  assert.deepEqual(
    [slow.chat.getSnapshot().calls[0].outcome, signals[0].aborted],
    ["unknown", true],
  );
});

test("a tool with no `execute` asks the application for its result", async () => {
  const { chat } = await proposed({ needsApproval: false, execute: undefined });
  const [asked] = chat.getSnapshot().interrupts;
  assert.ok(asked.kind === "tool-result");
  assert.equal((await asked.resolveInterrupt({ added: 1 })).calls[0].result, '{"added":1}');
});

test("a running tool reports progress, and asks the person", async () => {
  /** @type {unknown[]} */
  const notices = [];
  const { chat } = await proposed(
    {
      needsApproval: false,
      execute(_, { progress, ask }) {
        progress("half way");
        return ask({ message: "Foil?", schema: { type: "boolean" } });
      },
    },
    { onNotice: (notice) => notices.push(notice) },
  );
  const [asked] = chat.getSnapshot().interrupts;
  assert.ok(asked.kind === "elicitation");
  assert.equal(
    (await asked.resolveInterrupt(true)).calls[0].result,
    '{"action":"accepted","value":true}',
  );
  assert.deepEqual(notices[0], { kind: "progress", call: 0, message: "half way" });
  assert.match(
    JSON.stringify(notices.slice(1)),
    /^\[{"kind":"notice","message":"[^"]*no text[^"]*"}\]$/,
  );
});

test("an agent's own call with such a number is shown as text", async () => {
  const delta = '{"n":9007199254740993}';
  const journal = memoryJournal();
  const chat = await createChatClient({
    journal,
    onNotice() {},
    connection: {
      *connect(_messages, _data, _signal, { threadId, runId }) {
        const interrupts = [{ id: "q", reason: "tool_call", toolCallId: "c1" }];
        yield { type: "RUN_STARTED", threadId, runId };
        yield* call("c1", delta, "pay");
        yield { type: "RUN_FINISHED", threadId, runId, outcome: { type: "interrupt", interrupts } };
      },
    },
  });
  await chat.sendMessage("go");
  for (const client of [
    chat,
    await createChatClient({ connection: agent(), journal, onNotice() {} }),
  ]) {
    const { remote, arguments: shown, card } = approval(client);
    assert.deepEqual([remote, shown], [true, delta]);
    assert.deepEqual(card.arguments?.[0].value, { type: "json", json: "9007199254740993" });
  }
});

test("a TanStack AI tool is asked about, runs and gets its abort signal", async () => {
  const began = gate();
  /** @type {AbortSignal | undefined} */
  let signal;
  const pay = toolDefinition({
    name: "pay",
    description: "Pay",
    inputSchema: z.object({ cents: z.int() }),
    needsApproval: true,
    replay: "never",
  }).client((_, context) => {
    context?.emitCustomEvent("paying", {});
    signal = context?.abortSignal;
    began.open();
    return never();
  });
  const connection = agent(call("c1", { cents: 5 }, "pay"));
  const chat = await createChatClient({ connection, tools: [pay] });
  await chat.sendMessage("go");
  void approval(chat).resolveInterrupt(true);
  await began.opened;
  assert.equal(signal?.aborted, false);
  await chat.stop();
  assert.equal(signal?.aborted, true);
});
