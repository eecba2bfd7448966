// Many threads on one journal, and the grants that they share.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

import { Threads, createChatClient, memoryJournal } from "countersign";

import {
  SOL_RING,
  addCards,
  agent,
  approval,
  call,
  gate,
  proposed,
  say,
  until,
} from "./harness.js";

/** @import { ThreadsSnapshot } from "countersign" */

/** @type {(threads: Threads, holds: (snapshot: ThreadsSnapshot) => unknown) => Promise<ThreadsSnapshot>} */
const listed = (threads, holds) =>
  new Promise((resolve) => {
    const alive = setInterval(() => {}, 1000);
    const stop = threads.subscribe((snapshot) => {
      if (!holds(snapshot)) return;
      stop();
      clearInterval(alive);
      resolve(snapshot);
    });
  });

/** A thread `busy`, whose tool is running until `finish` is called. */
async function withRunningTool(journal = memoryJournal()) {
  const [threads, began, finished] = [new Threads(journal), gate(), gate()];
  const execute = () => (began.open(), finished.opened.then(() => "added"));
  const tools = [addCards({ needsApproval: false, execute })];
  const options = { connection: agent(call("c1", SOL_RING), say("Done")), tools, threadId: "busy" };
  const chat = threads.open(options);
  const turn = chat.sendMessage("Keep busy");
  await began.opened;
  return { threads, chat, options, turn, finish: finished.open };
}

test("the list has titles and what a badge needs, the last used first", async (t) => {
  const journal = memoryJournal();
  await proposed({}, { journal, threadId: "asks" });
  const later = Date.now() + 60_000;
  t.mock.method(Date, "now", () => later);
  const { threads, finish } = await withRunningTool(journal);
  await threads.open({ connection: agent() }).ready;
  assert.deepEqual(
    (await threads.list()).map(({ id, title, status, cards }) => [id, title, status, cards.length]),
    [
      ["busy", "Keep busy", "running", 0],
      ["asks", "add it", "waiting", 1],
    ],
  );
  finish();
});

test("a thread that is left goes on, is given back meanwhile, and is closed after", async () => {
  const { threads, chat, options, turn, finish } = await withRunningTool();
  threads.leave(chat);
  assert.equal(threads.open(options), chat);
  threads.leave(chat);
  const done = listed(threads, (list) => list.threads[0]?.status === "idle");
  finish();
  await Promise.all([turn, done]);
  await assert.rejects(chat.audit(), { code: "closed" });
  const again = threads.open(options);
  await again.ready;
  assert.equal(again.getSnapshot().calls[0].result, "added");
});

test("a thread that is left stays open until its question expires, and ends its turn", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"] });
  t.mock.method(performance, "now", () => Date.now());
  const journal = memoryJournal();
  const { chat, ran, inputs } = await proposed({}, { journal, threadId: "left", expiry: 60_000 });
  const threads = new Threads(journal);
  threads.leave(chat);
  await setImmediate();
  assert.ok(chat.isOpen);
  while (chat.isOpen) {
    t.mock.timers.tick(60_000);
    await setImmediate();
  }
  const [{ status }] = await threads.list();
  assert.deepEqual([status, chat.getSnapshot().calls[0].outcome, ran], ["idle", "denied", []]);
  assert.equal(inputs[1].messages.at(-1)?.role, "tool");
});

test("a thread can be renamed whether it runs, waits or is closed", async () => {
  const journal = memoryJournal();
  const { threads, finish, turn } = await withRunningTool(journal);
  const waiting = await proposed({}, { journal, threadId: "waiting" });
  await (await proposed({}, { journal, threadId: "closed" })).chat.close();
  for (const id of ["busy", "waiting", "closed"]) await threads.rename(id, id.toUpperCase());
  assert.deepEqual(
    (await threads.list()).map(({ title, status }) => `${title} ${status}`).toSorted(),
    ["BUSY running", "CLOSED waiting", "WAITING waiting"],
  );
  await until(waiting.chat, ({ title }) => title === "WAITING");
  await assert.rejects(threads.rename("none", "x"), { code: "unknown-thread" });
  finish();
  assert.equal((await turn).calls[0].outcome, "done");
});

test("deleting a thread stops it, and what its tool gives later does not bring it back", async () => {
  const { threads, chat, finish } = await withRunningTool();
  await threads.delete("busy");
  finish();
  await until(chat, ({ messages }) => messages.length === 0);
  assert.deepEqual(await threads.list(), []);
});

test("a thread that another tab runs is not deleted", async () => {
  const journal = memoryJournal();
  const { turn, finish } = await withRunningTool(journal);
  await assert.rejects(new Threads({ ...journal }).delete("busy"), {
    code: "in-use",
    message: /another tab/,
  });
  finish();
  assert.equal((await turn).status, "idle");
});

test("a question that expires with nobody on its thread loses its badge", async () => {
  const journal = memoryJournal();
  await (await proposed({}, { journal, expiry: 1500 })).chat.close();
  const { threads } = await listed(new Threads(journal), (list) => !list.threads[0].cards.length);
  assert.notEqual(threads[0].status, "waiting");
});

test("a damaged thread is listed as failed, and a broken journal fails the list", async () => {
  const journal = memoryJournal();
  await journal.append("damaged", 0, ["{"], true);
  assert.equal((await new Threads(journal).list())[0].status, "failed");
  const broken = new Threads({ ...journal, threads: () => Promise.reject(new Error("no disk")) });
  await assert.rejects(broken.list(), { code: "journal", message: /no disk/ });
  assert.equal(broken.getSnapshot().status, "failed");
  assert.throws(() => new Threads(/** @type {any} */ ({ ...journal, delete: 0 })), /`delete`/);
});

test("a grant is in the snapshot as soon as it is given, until it is revoked", async () => {
  const connection = agent(call("c1", SOL_RING), [], call("c2", { n: 2 }));
  const chat = await createChatClient({ connection, tools: [addCards()] });
  await chat.sendMessage("go");
  const { grants } = await approval(chat).resolveInterrupt(true, { always: true });
  assert.deepEqual(
    grants.map(({ tool }) => tool),
    ["add_cards"],
  );
  await chat.revoke(grants[0].id);
  assert.deepEqual(chat.getSnapshot().grants, []);
  assert.equal((await chat.sendMessage("more")).status, "waiting");
});

test("a thread shows the grants that cover it, and loses those of one that is deleted", async () => {
  const journal = memoryJournal();
  const other = await createChatClient({ connection: agent(), journal, threadId: "other" });
  for (const [threadId, always] of /** @type {const} */ ([
    ["a", "thread"],
    ["b", "everywhere"],
  ])) {
    const { chat } = await proposed({}, { journal, threadId });
    await approval(chat).resolveInterrupt(true, { always, exactArgs: true });
  }
  const { grants } = await until(other, (snapshot) => snapshot.grants.length);
  assert.deepEqual(
    [grants.map(({ threadId }) => threadId), (await other.grants()).length],
    [[undefined], 2],
  );
  await new Threads(journal).delete("b");
  await until(other, (snapshot) => snapshot.grants.length === 0);
});
