// The installed package, in each place where it should load.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { createServer as createViteServer } from "vite";

import { deckAfter, quickLook } from "./deck-builder.js";
import { BROWSER, plant, press, profile } from "./harness.js";
import { approve } from "./plain/approve.js";
import { ROOT, filesIn, serve } from "./site.js";

const APPROVED = ["waiting", "pong"];
const PACKAGE = "/node_modules/countersign/dist/index.js";
const SAMPLE = "test/indexed-db-1.json";

const site = await serve(filesIn(ROOT));
after(site.close);

/** @param {import("node:test").TestContext} t */
const emptyPage = async (t) => (await profile(t))(`${site.url}blank`);

test("in Node.js", async () => assert.deepEqual(await approve(), APPROVED));

test("in a page and in a worker, with no bundler", BROWSER, async (t) => {
  const page = await emptyPage(t);
  const inPage = page.evaluate(
    async (file) => (await import(file)).approve(),
    "/test/plain/approve.js",
  );
  assert.deepEqual(await inPage, APPROVED);
  const inWorker = page.evaluate(() => {
    const worker = new Worker("/test/plain/worker.js", { type: "module" });
    return new Promise((resolve) =>
      worker.addEventListener("message", ({ data }) => resolve(data)),
    );
  });
  assert.deepEqual(await inWorker, APPROVED);
});

test("under Vite's development server, where React mounts twice", BROWSER, async (t) => {
  const server = await createViteServer({
    root: ROOT,
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  const open = await profile(t);
  t.after(() => server.close());
  const page = await quickLook(await open(String((await server.listen()).resolvedUrls?.local[0])));
  await press(page, "Add Sol Ring and an Island");
  await press(page, "Allow");
  assert.deepEqual(await deckAfter(page), ["Sol Ring", "Island"]);
});

test("a module that is missing is named, and can be loaded later", BROWSER, async (t) => {
  const codes = (await emptyPage(t)).evaluate(async (file) => {
    /** @type {typeof import("countersign")} */
    const { loadWasm } = await import(file);
    const first = await loadWasm("/missing.wasm").catch(({ code }) => code);
    return [first, await loadWasm().then(() => "loaded")];
  }, PACKAGE);
  assert.deepEqual(await codes, ["load", "loaded"]);
});

test("the IndexedDB journal keeps a journal's contract", BROWSER, async (t) => {
  const seen = (await emptyPage(t)).evaluate(async (file) => {
    /** @type {typeof import("countersign")} */
    const { indexedDbJournal } = await import(file);
    // A second copy of the module has a connection of its own, as another tab does.
    /** @type {typeof import("countersign")} */
    const copy = await import(file.replace("index.js", "indexed-db.js?copy"));
    const [one, other] = [indexedDbJournal(), copy.indexedDbJournal()];
    const race = await Promise.all(
      [one, other].map((journal) => journal.append("a", 0, ["0", "1"], true)),
    );
    await one.append("ab", 0, ["x"], false);
    const release = await one.lease("a");
    const held = {
      race: race.toSorted(),
      ahead: await one.append("a", 3, ["3"], true),
      read: await other.read("a", 1),
      threads: await other.threads(),
      leased: Boolean(await other.lease("a")),
      deleted: await other.delete("a").catch(({ code }) => code),
    };
    release?.();
    await one.delete("a");
    return { ...held, left: await other.threads() };
  }, PACKAGE);
  assert.deepEqual(await seen, {
    race: [false, true],
    ahead: false,
    read: ["1"],
    threads: ["a", "ab"],
    leased: false,
    deleted: "in-use",
    left: ["ab"],
  });
});

test("a deleted thread leaves no text and no grant, and stays deleted", BROWSER, async (t) => {
  const seen = (await emptyPage(t)).evaluate(async (file) => {
    /** @type {typeof import("countersign")} */
    const { createChatClient, indexedDbJournal } = await import(file);
    let persists = 0;
    navigator.storage.persist = async () => ++persists > 0;
    const journal = indexedDbJournal();
    /** @type {(threadId: string) => ReturnType<typeof createChatClient>} */
    const open = (threadId) =>
      createChatClient({
        connection: {
          *connect(messages, _data, _signal, { runId }) {
            const last = messages.at(-1);
            yield { type: "RUN_STARTED", threadId, runId };
            if (last?.role === "user") {
              const delta = JSON.stringify({ to: last.content });
              yield { type: "TOOL_CALL_CHUNK", toolCallId: runId, toolCallName: "pay", delta };
            }
            yield { type: "RUN_FINISHED", threadId, runId };
          },
        },
        tools: [{ name: "pay", description: "Pay", needsApproval: true, execute() {} }],
        initialMessages: [{ id: "m", role: "user", content: `${threadId} began` }],
        journal,
        threadId,
      });
    const [gone, kept] = [await open("private"), await open("kept")];
    for (const [chat, to, always] of /** @type {const} */ ([
      [gone, "private one", "thread"],
      [kept, "shop", "everywhere"],
      [gone, "private two", "everywhere"],
    ])) {
      const [{ id }] = (await chat.sendMessage(to)).interrupts;
      await chat.resolveInterrupt(id, true, { always, exactArgs: true });
    }
    const before = (await kept.sendMessage("private two")).status;

    await journal.delete("private");
    const grants = (await journal.read("countersign.grants", 0)).join();
    const threads = await journal.threads();
    gone.updateOptions({ person: "Ann" });
    return {
      threads,
      hasText: grants.includes("private"),
      grants: (await kept.grants()).map((grant) => grant.arguments),
      statuses: [before, (await kept.sendMessage("private two")).status],
      returned: (await gone.stop()).messages,
      refused: await journal.delete("countersign.grants").catch(({ code }) => code),
      persists,
    };
  }, PACKAGE);
  assert.deepEqual(await seen, {
    threads: ["kept"],
    hasText: false,
    grants: [{ to: "shop" }],
    statuses: ["idle", "waiting"],
    returned: [],
    refused: "invalid-input",
    persists: 1,
  });
});

test("a long thread opens from its checkpoint, which goes with the thread", BROWSER, async (t) => {
  const seen = (await emptyPage(t)).evaluate(async (file) => {
    /** @type {typeof import("countersign")} */
    const { createChatClient, indexedDbJournal } = await import(file);
    const journal = indexedDbJournal();
    /** @type {import("countersign").Connection} */
    const connection = {
      *connect(_messages, _data, _signal, { threadId, runId }) {
        yield { type: "RUN_STARTED", threadId, runId };
        yield { type: "RUN_FINISHED", threadId, runId };
      },
    };
    const writer = await createChatClient({ connection, journal });
    for (let turn = 0; turn < 25; turn++) await writer.sendMessage(`${turn}`.repeat(4000));
    await writer.close();

    /** @type {number[]} */
    const starts = [];
    /** @type {typeof journal.read} */
    const read = (id, from) => (id === "default" && starts.push(from), journal.read(id, from));
    const reader = await createChatClient({ connection, journal: { ...journal, read } });
    await reader.close();
    const [before, after] = [writer, reader].map((chat) =>
      JSON.stringify(chat.getSnapshot().parts),
    );
    const held = { threads: await journal.threads(), isSame: before === after };
    await journal.delete("default");

    // Such a wrapper may be encrypting the records.
    /** @type {typeof journal.append} */
    const append = (...given) => journal.append(...given);
    const wrapped = { connection, threadId: "wrapped", journal: { ...journal, append } };
    const secretive = await createChatClient(wrapped);
    for (let turn = 0; turn < 25; turn++) await secretive.sendMessage(`${turn}`.repeat(4000));
    await secretive.close();
    return {
      ...held,
      unwrapped: typeof (await journal.checkpoint?.("wrapped")),
      skips: Math.min(...starts) > 60,
      left: typeof (await journal.checkpoint?.("default")),
    };
  }, PACKAGE);
  assert.deepEqual(await seen, {
    threads: ["default"],
    isSame: true,
    skips: true,
    left: "undefined",
    unwrapped: "undefined",
  });
});

test(
  "a database of the first format opens, with its question, its grant and its audit",
  BROWSER,
  async (t) => {
    const page = await emptyPage(t);
    await page.evaluate(plant, JSON.parse(await readFile(join(ROOT, SAMPLE), "utf8")));
    const seen = page.evaluate(async (file) => {
      /** @type {typeof import("countersign")} */
      const { createChatClient, indexedDbJournal } = await import(file);
      const journal = indexedDbJournal();
      const chat = await createChatClient({
        connection: {
          *connect(_messages, _data, _signal, { threadId, runId }) {
            yield { type: "RUN_STARTED", threadId, runId };
            yield { type: "RUN_FINISHED", threadId, runId };
          },
        },
        tools: [
          {
            name: "pay",
            description: "Pay",
            inputSchema: { type: "object" },
            needsApproval: true,
            execute: (given) => given,
          },
        ],
        journal,
        threadId: "bills",
      });
      const [asked] = chat.getSnapshot().interrupts;
      const audit = (await chat.audit()).map(({ proposed, shown, decisions, outcome }) => [
        proposed,
        shown.length,
        decisions.map(({ by }) => by.kind).at(-1),
        outcome,
      ]);
      const { status, messages } = await asked.resolveInterrupt(true);
      return {
        threads: await journal.threads(),
        grants: (await chat.grants()).length,
        card: asked.card.arguments,
        audit,
        status,
        results: messages.filter(({ role }) => role === "tool").map(({ content }) => content),
      };
    }, PACKAGE);
    assert.deepEqual(await seen, {
      threads: ["bills"],
      grants: 1,
      card: [{ name: "n", value: { type: "json", json: "2" } }],
      audit: [
        ['{"n":1}', 1, "person", "done"],
        ['{"n":2}', 1, "default", null],
      ],
      status: "idle",
      results: ['{"n":1}', '{"n":2}'],
    });
  },
);

test(
  "a database that is not ours is named, and a lost connection is made again",
  BROWSER,
  async (t) => {
    const page = await emptyPage(t);
    await page.evaluate(plant, { name: "foreign", version: 1, stores: { notes: [] } });
    await page.evaluate(plant, { name: "newer", version: 2, stores: { records: [] } });
    const [foreign, newer, read] = await page.evaluate(async (file) => {
      /** @type {typeof import("countersign")} */
      const { indexedDbJournal } = await import(file);
      const refusal = (/** @type {string} */ name) =>
        indexedDbJournal(name)
          .open()
          .catch(({ code, message }) => `${code}: ${message}`);
      const journal = indexedDbJournal();
      await journal.append("a", 0, ["0"], true);
      // Closing it so fires no event.
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...given) {
        IDBDatabase.prototype.transaction = transaction;
        this.close();
        return transaction.apply(this, given);
      };
      await journal.append("a", 1, ["1"], true);
      return [await refusal("foreign"), await refusal("newer"), await journal.read("a", 0)];
    }, PACKAGE);
    assert.match(String(foreign), /^storage-unavailable: .*"foreign" is another program's/);
    assert.match(String(newer), /^storage-unavailable: .*"newer" is of a newer version/);
    assert.deepEqual(read, ["0", "1"]);
  },
);
