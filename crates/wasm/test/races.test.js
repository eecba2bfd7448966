// Commands that meet a tool or a journal at an awkward moment.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, memoryJournal } from "countersign";

import { SOL_RING, addCards, agent, call, gate, never, proposed, say } from "./harness.js";

/** @import { Journal } from "countersign" */

const nextTask = () => new Promise((resolve) => setImmediate(resolve));

/** @param {number} count */
async function microtasks(count) {
  for (let left = count; left > 0; left--) await Promise.resolve();
}

test("a message does not settle as running when its tool does not wait for an answer", async () => {
  for (const journal of [undefined, memoryJournal()]) {
    for (let delay = 0; delay < 12; delay++) {
      const slowly = (async function* () {
        await nextTask();
        yield* say("Done");
      })();
      const tool = addCards({
        needsApproval: false,
        async execute(_, { ask }) {
          void ask({ message: "Foil?", schema: { type: "boolean" } });
          await microtasks(delay);
        },
      });
      const connection = agent(call("c1", SOL_RING), slowly);
      const chat = await createChatClient({
        connection,
        tools: [tool],
        journal,
        threadId: `${delay}`,
      });
      assert.notEqual((await chat.sendMessage("go")).status, "running", `after ${delay}`);
      await chat.close();
    }
  }
});

test("a stop does not wait for the turn that the next message begins", async () => {
  const stalled = { [Symbol.asyncIterator]: () => ({ next: never }) };
  const chat = await createChatClient({ connection: agent(stalled) });
  const [stopped, sent] = [chat.stop(), chat.sendMessage("go")];
  await stopped;
  await chat.close();
  await assert.rejects(sent, { code: "closed" });
});

for (const command of /** @type {const} */ (["stop", "close"])) {
  test(`no tool starts after ${command}(), at whichever microtask that comes`, async () => {
    for (const hasJournal of [false, true]) {
      const starts = new Set();
      // Until the command comes too late to matter.
      for (let delay = 0; !starts.has("before"); delay++) {
        assert.ok(delay < 500);
        let moment = "before";
        const { chat } = await proposed(
          { execute: () => starts.add(moment) },
          { journal: hasJournal ? memoryJournal() : undefined },
        );
        const approved = chat.resolveInterrupt(chat.getSnapshot().interrupts[0].id, true);
        await microtasks(delay);
        moment = `after, at ${delay}`;
        await Promise.allSettled([approved, chat[command]()]);
        await chat.close();
      }
      assert.deepEqual([...starts], ["before"]);
    }
  });
}

test("a tool that a stop held back for the next turn still runs", async () => {
  const tool = addCards({ needsApproval: false });
  const chat = await createChatClient({ connection: agent(call("c1", SOL_RING)), tools: [tool] });
  const [, { calls }] = await Promise.all([chat.stop(), chat.sendMessage("go")]);
  assert.deepEqual([calls[0].outcome, tool.ran], ["done", [SOL_RING]]);
});

for (const method of /** @type {const} */ (["read", "append", "lease"])) {
  test(`close() gives up on a journal whose ${method} hangs, and frees the lease`, async (t) => {
    const [memory, reached, freed] = [memoryJournal(), gate(), gate()];
    /** @type {Journal} */
    const journal = { ...memory };
    /** @type {string[]} */
    const errors = [];
    const onError = (/** @type {{ code: string }} */ { code }) => errors.push(code);
    const chat = await createChatClient({ connection: agent(), journal, onError });
    /** @type {(...given: any[]) => Promise<any>} */
    const answer = memory[method];
    journal[method] = async (/** @type {unknown[]} */ ...given) => {
      reached.open();
      await freed.opened;
      return answer(...given);
    };
    const refused = assert.rejects(chat.sendMessage("go"), { code: "closed" });
    await reached.opened;

    t.mock.timers.enable({ apis: ["setTimeout"] });
    const closed = chat.close();
    t.mock.timers.tick(5000);
    await Promise.all([closed, refused]);
    assert.deepEqual(errors, ["journal"]);
    freed.open();
    await nextTask();
    assert.ok(await memory.lease("default"));
  });
}
