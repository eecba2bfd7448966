// `useChat` under the real React, in strict mode. Its component draws nothing, so it needs no page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { memoryJournal } from "countersign";
import { useChat, useThreads } from "countersign/react";
import { StrictMode, createElement, useLayoutEffect } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { renderToString } from "react-dom/server";

import { DENY, SOL_RING, addCards, agent, call, gate, say } from "./harness.js";

/** @import { ChatOptions } from "countersign" */
/** @import { Chat } from "countersign/react" */
/** @import { TestContext } from "node:test" */

Object.assign(globalThis, { window: { HTMLIFrameElement: Element } });
function Element() {}

/** @param {{ effect?: () => void }} props */
function Child({ effect }) {
  useLayoutEffect(() => effect?.(), [effect]);
  return null;
}

/**
 * `options` is called at every render, as a component's body is.
 * @param {TestContext} t
 * @param {() => ChatOptions} options
 */
function mount(t, options, useMore = () => {}) {
  const node = { nodeType: 1, tagName: "DIV", addEventListener() {}, ownerDocument: null };
  const root = createRoot(/** @type {any} */ (node));
  t.after(() => root.unmount());
  /** @type {Chat[]} */
  const drawn = [];
  let next = gate();
  /** @param {{ changes?: Partial<ChatOptions>, effect?: () => void }} props */
  function Component({ changes, effect }) {
    const chat = useChat({ ...options(), ...changes });
    useMore();
    useLayoutEffect(() => {
      drawn.push(chat);
      next.open();
    });
    return createElement(Child, { effect });
  }
  /** @type {(changes?: Partial<ChatOptions>, effect?: () => void) => void} */
  const render = (changes, effect) =>
    flushSync(() =>
      root.render(createElement(StrictMode, null, createElement(Component, { changes, effect }))),
    );
  render();
  const latest = () => drawn[drawn.length - 1];
  /** @param {(chat: Chat) => unknown} holds */
  async function until(holds) {
    // The client's own timers let the process end.
    const alive = setInterval(() => {}, 1000);
    while (!holds(latest())) await (next = gate()).opened;
    clearInterval(alive);
    return latest();
  }
  return { render, until, latest, drawn, unmount: () => root.unmount() };
}

/** @param {TestContext} t */
async function withCard(t, extra = () => ({})) {
  const [connection, tool] = [agent(call("c1", SOL_RING)), addCards()];
  const hook = mount(t, () => ({ connection, tools: [{ ...tool }], ...extra() }));
  await hook.latest().sendMessage("go");
  const [card] = (await hook.until(({ status }) => status === "waiting")).interrupts;
  assert.ok(card.kind === "tool-approval");
  return { ...hook, card, ran: tool.ran, inputs: connection.inputs };
}

test("a new policy holds for a card that is shown, even in a child's effect", async (t) => {
  const { render, until, card, ran } = await withCard(t);
  render({ policy: DENY }, () => void card.resolveInterrupt(true));
  const { calls } = await until(({ status }) => status === "idle");
  assert.deepEqual([calls[0].outcome, ran], ["denied", []]);
});

test("a broken policy is shown and runs nothing, until a render mends it", async (t) => {
  const { render, until, card, ran } = await withCard(t);
  render({ policy: /** @type {any} */ ([{ tool: "*", decision: "no" }]) });
  assert.equal((await until(({ error }) => error)).error?.code, "invalid-policy");
  await card.resolveInterrupt(true);
  assert.deepEqual(ran, []);
  render();
  await (await until(({ error }) => !(error instanceof Error))).retry();
  assert.deepEqual(ran, [SOL_RING]);
});

test("options that were broken from the start can be mended too", async (t) => {
  const { render, until } = mount(t, () => ({ connection: agent(), expiry: -1 }));
  assert.equal((await until(({ error }) => error)).status, "failed");
  render({ expiry: 1 });
  assert.equal((await until(({ client }) => client)).error, undefined);
});

test("a consent for one target does not run the next render's tool on another", async (t) => {
  const [{ render, card, ran }, live] = [await withCard(t), addCards({ target: "live" })];
  render({ tools: [live] });
  const { interrupts } = await card.resolveInterrupt(true);
  assert.deepEqual([interrupts.length, ran, live.ran], [1, [], []]);
});

test("a later render's tools, connection and settings are all used", async (t) => {
  const { render, latest } = mount(t, () => ({ connection: agent() }));
  const [connection, tool, types] = [agent(call("c1", SOL_RING)), addCards(), new Set()];
  const onEvent = (/** @type {{ type: string }} */ { type }) => types.add(type);
  render({ connection, tools: [tool], expiry: 1e9, forwardedProps: 1, onEvent });
  const { interrupts } = await latest().sendMessage("go");
  assert.ok(interrupts[0].expiresAt && types.has("RUN_STARTED"));
  assert.equal(connection.inputs[0].forwardedProps, 1);
});

test("another thread or journal shows nothing of the one before, and closes its cards", async (t) => {
  for (const changes of [{ threadId: "other" }, { journal: memoryJournal() }]) {
    const journal = memoryJournal();
    const { render, until, latest, card, ran } = await withCard(t, () => ({ journal }));
    const before = latest().client;
    render(changes);
    assert.deepEqual(latest().messages, []);
    const opened = await until(({ client }) => client && client !== before);
    assert.deepEqual(opened.messages, []);
    await assert.rejects(card.resolveInterrupt(true), { code: "closed" });
    assert.deepEqual(ran, []);
  }
});

test("a journal that is made at every render is no change", async (t) => {
  const { render, card, ran, drawn } = await withCard(t, () => ({ journal: memoryJournal() }));
  render();
  await card.resolveInterrupt(true);
  assert.deepEqual(ran, [SOL_RING]);
  assert.equal(new Set(drawn.map(({ client }) => client).filter(Boolean)).size, 1);
});

/**
 * A component in thread `a`, whose tool is running until `finish` is called.
 * @param {TestContext} t
 * @param {Partial<ChatOptions>} extra
 */
async function withRunningTool(t, extra, later = say("Done")) {
  const [began, finished, ran] = [gate(), gate(), /** @type {unknown[]} */ ([])];
  const execute = (/** @type {unknown} */ args) => {
    ran.push(args);
    began.open();
    return finished.opened.then(() => "added");
  };
  const tools = [addCards({ needsApproval: false, execute })];
  const options = {
    connection: agent(call("c1", SOL_RING), later),
    tools,
    threadId: "a",
    ...extra,
  };
  const hook = mount(t, () => options);
  const turn = hook.latest().sendMessage("go");
  await began.opened;
  return { ...hook, options, turn, ran, finish: finished.open };
}

for (const [kind, extra] of Object.entries({
  "a journal": () => ({ journal: memoryJournal() }),
  "no journal": () => ({}),
})) {
  test(`with ${kind}, a thread that is left goes on, and coming back shows it`, async (t) => {
    const { render, until, turn, finish } = await withRunningTool(t, extra());
    render({ threadId: "b" });
    assert.deepEqual((await until(({ client }) => client)).messages, []);
    render();
    assert.equal((await until(({ calls }) => calls.length)).status, "running");
    render({ threadId: "b" });
    finish();
    assert.equal((await turn).status, "idle");
    render();
    const { calls, messages } = await until(({ client }) => client);
    assert.deepEqual([calls[0].result, messages.at(-1)?.content], ["added", "Done"]);
  });
}

test("a component that is mounted anew takes over the running thread, and can stop it", async (t) => {
  const { unmount, options } = await withRunningTool(t, { journal: memoryJournal() });
  unmount();
  const { until } = mount(t, () => options);
  const { stop } = await until(({ status }) => status === "running");
  assert.equal((await stop()).status, "cancelled");
});

test("a thread that is left keeps its own tools", async (t) => {
  const { render, turn, ran, finish } = await withRunningTool(t, {}, call("c2", { n: 2 }));
  const other = addCards({ needsApproval: false });
  render({ threadId: "b", tools: [other] });
  finish();
  await turn;
  assert.deepEqual([ran, other.ran], [[SOL_RING, { n: 2 }], []]);
});

test("a thread that is left takes a newer rule that denies", async (t) => {
  const { render, turn, ran, finish } = await withRunningTool(t, {}, call("c2", { n: 2 }));
  render({ threadId: "b", policy: DENY });
  finish();
  assert.deepEqual([(await turn).calls[1].outcome, ran], ["denied", [SOL_RING]]);
});

test("a thread that is left takes no newer rule that allows", async (t) => {
  const proposed = gate();
  const late = async function* () {
    await proposed.opened;
    yield* call("c1", SOL_RING);
  };
  const options = { connection: agent(late()), tools: [addCards()], threadId: "a" };
  const { render, latest } = mount(t, () => options);
  const turn = latest().sendMessage("go");
  render({ threadId: "b", policy: [{ tool: "*", decision: "allow" }] });
  proposed.open();
  const { threadId, status } = await turn;
  assert.deepEqual([threadId, status], ["a", "waiting"]);
});

test("a later render's instructions and context go out with the next turn", async (t) => {
  const { render, latest, card, inputs } = await withCard(t);
  const context = [{ description: "Deck", value: "Elves" }];
  render({ instructions: "Be brief", context });
  await card.deny();
  await latest().sendMessage("again");
  assert.deepEqual(
    [inputs.at(-1)?.messages[0].content, inputs.at(-1)?.context],
    ["Be brief", context],
  );
});

test("a message that is sent before the thread is open is drawn at once", async (t) => {
  const opened = gate();
  const journal = { ...memoryJournal(), open: () => opened.opened };
  const { latest, until } = mount(t, () => ({ connection: agent(say("Hello")), journal }));
  assert.deepEqual([latest().status, latest().isLoading], ["loading", false]);
  const turn = latest().sendMessage("Hi");
  const { status, isLoading } = await until(({ parts }) => parts.length);
  assert.deepEqual([status, isLoading], ["loading", true]);
  opened.open();
  assert.equal((await turn).parts.length, 2);
});

test("a server renders the initial messages", () => {
  function Page() {
    const { status, messages, parts } = useChat({
      connection: agent(),
      initialMessages: [{ id: "m", role: "assistant", content: "Welcome" }],
    });
    return [status, messages.length, parts.map((part) => part.type === "text" && part.text)].join();
  }
  assert.equal(renderToString(createElement(Page)), "loading,1,Welcome");
});

test("useThreads follows the journal, even one that is wrapped at every render", async (t) => {
  const journal = memoryJournal();
  /** @type {import("countersign/react").ThreadList | undefined} */
  let list;
  const options = { connection: agent(call("c1", SOL_RING)), tools: [addCards()], journal };
  const useList = () => void (list = useThreads({ ...journal }));
  const { latest, until } = mount(t, () => options, useList);
  await until(() => list?.status === "ready");
  await latest().sendMessage("Add it");
  await until(() => list?.threads[0]?.cards.length);
  await list?.rename("default", "Elves");
  await until(({ title }) => title === "Elves" && list?.threads[0].title === title);
  await list?.delete("default");
  assert.deepEqual((await until(({ messages }) => !messages.length)).interrupts, []);
  await until(() => list?.threads.length === 0);
});
