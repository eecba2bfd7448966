import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { Threads, createChatClient } from "countersign";
import { fileJournal } from "countersign/node";

import { SOL_RING, addCards, agent, approval, gate, proposed } from "./harness.js";

/** @import { TestContext } from "node:test" */

/** @param {TestContext} t */
function scratch(t, name = "journal") {
  const parent = fs.mkdtempSync(join(tmpdir(), "cs-"));
  t.after(() => fs.rmSync(parent, { recursive: true, maxRetries: 5 }));
  const folder = join(parent, name);
  return { folder, journal: fileJournal(folder), file: join(folder, "thread-t.jsonl") };
}

/** @type {(t: TestContext, folder: string, role: string) => { printed: string[], lines(count: number): Promise<void>, kill(): Promise<unknown> }} */
function another(t, folder, role) {
  const script = join(import.meta.dirname, "journal-process.js");
  const child = spawn(process.execPath, [script, folder, role], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  t.after(() => child.kill("SIGKILL"));
  /** @type {string[]} */
  const printed = [];
  const reader = createInterface(child.stdout).on("line", (line) => printed.push(line));
  return {
    printed,
    async lines(count) {
      while (printed.length < count) await once(reader, "line");
    },
    kill: () => (child.kill("SIGKILL"), closed),
  };
}

test("records come back from any position, and only the expected length is appended to", async (t) => {
  const { journal } = scratch(t);
  const records = ["a\nb", "é".repeat(40_000), "", "d", "e"];
  assert.equal(await journal.append("t", 1, ["x"], true), false);
  assert.deepEqual(await journal.threads(), []);
  for (const [from, to] of [
    [0, 2],
    [2, 3],
    [3, 5],
  ]) {
    assert.equal(await journal.append("t", from, records.slice(from, to), false), true);
  }
  assert.equal(await journal.append("t", 4, ["x"], true), false);
  for (let from = 0; from < 7; from++)
    assert.deepEqual(await journal.read("t", from), records.slice(from));
});

test("any id is a thread of its own inside the folder, and only its owner can read it", async (t) => {
  const { journal, folder, file } = scratch(t);
  const ids = ["t", "T", "../t", "%54", "日本 😀", ""];
  for (const id of ids) await journal.append(id, 0, [id], true);
  assert.deepEqual((await journal.threads()).toSorted(), ids.toSorted());
  for (const id of ids) assert.deepEqual(await journal.read(id, 0), [id]);
  assert.deepEqual(
    [folder, file].map((it) => fs.statSync(it).mode & 0o777),
    [0o700, 0o600],
  );
  await assert.rejects(journal.read("x".repeat(300), 0), /too long/);
});

test("an append is synced before it settles, and is taken back if that fails", async (t) => {
  const { journal, file } = scratch(t);
  await journal.append("t", 0, ["a"], true);
  const handle = await open(file);
  await handle.close();
  t.mock.method(Object.getPrototypeOf(handle), "datasync", () =>
    Promise.reject(new Error("no space")),
  );
  await assert.rejects(journal.append("t", 1, ["b"], false), /no space/);
  assert.deepEqual(await journal.read("t", 0), ["a"]);
});

test("a torn last write is absent as a whole, and the next append replaces it", async (t) => {
  const { journal, file } = scratch(t);
  await journal.append("t", 0, ["a"], true);
  const before = fs.statSync(file).size;
  await journal.append("t", 1, ["bb", "cc"], true);
  const whole = fs.readFileSync(file);
  const cuts = Array.from({ length: whole.length - before }, (_, kept) =>
    whole.subarray(0, before + kept),
  );
  for (const torn of [...cuts, Buffer.from(whole).fill(0, before, before + 9)]) {
    fs.writeFileSync(file, torn);
    assert.deepEqual(await journal.read("t", 0), ["a"]);
    assert.equal(await journal.append("t", 1, ["d"], true), true);
    assert.deepEqual(await journal.read("t", 0), ["a", "d"]);
  }
});

test("damage and a newer format are refused and left as they are, and can be deleted", async (t) => {
  const { journal, file } = scratch(t);
  await journal.open();
  const [first, third] = ['{"v":1,"at":0,"records":["a"]}\n', '{"v":1,"at":2,"records":["c"]}\n'];
  /** @type {[string, RegExp][]} */
  const cases = [
    [`${first}oops\n${third}`, /thread-t.jsonl is damaged at byte 31/],
    [first + third, /damaged at byte 31/],
    ['{"v":2}\n', /newer version/],
  ];
  for (const [text, problem] of cases) {
    fs.writeFileSync(file, text);
    await assert.rejects(journal.read("t", 0), problem);
    await assert.rejects(journal.append("t", 1, ["x"], true), problem);
    assert.equal(fs.readFileSync(file, "utf8"), text);
    await journal.delete("t");
    assert.deepEqual(await journal.threads(), []);
  }
});

test("a lease is refused while its holder lives and free after kill -9, however long the path", async (t) => {
  for (const name of ["journal", "long".repeat(40)]) {
    const { journal, folder } = scratch(t, name);
    const holder = another(t, folder, "holder");
    await holder.lines(1);
    assert.deepEqual([holder.printed, await journal.lease("t")], [["held"], undefined]);
    await assert.rejects(journal.delete("t"), { code: "in-use" });
    await holder.kill();
    const leases = (await Promise.all([journal.lease("t"), journal.lease("t")])).filter(Boolean);
    assert.equal(leases.length, 1);
    leases[0]?.();
    assert.deepEqual(fs.readdirSync(join(folder, "locks")), []);
  }
});

test("writers that race and are killed lose no append that settled, and split none", async (t) => {
  const { journal, folder } = scratch(t);
  const writers = [1, 2, 3].map(() => another(t, folder, "writer"));
  await Promise.all(writers.map((it) => it.lines(1)));
  for (const writer of writers) {
    await writer.lines(writer.printed.length + 5);
    await writer.kill();
  }
  const records = await journal.read("t", 0);
  for (const [at, record] of records.entries()) assert.equal(parseInt(record), at - (at % 2));
  for (const line of writers.flatMap((it) => it.printed)) {
    assert.ok(records[parseInt(line) + 1].startsWith(`${line} `), line);
  }
  assert.equal(await journal.append("t", records.length, ["next"], true), true);
});

test("a tool whose process is killed is seen from outside, and never runs again", async (t) => {
  const { journal, folder } = scratch(t);
  const heard = gate();
  t.after(journal.watchAll((thread) => thread === "t" && heard.open()));
  const runner = another(t, folder, "runner");
  await Promise.all([runner.lines(1), heard.opened]);
  assert.deepEqual(
    (await new Threads(journal).list()).map(({ status }) => status),
    ["running"],
  );
  await runner.kill();
  const tool = addCards();
  const chat = await createChatClient({
    connection: agent(),
    tools: [tool],
    journal,
    threadId: "t",
  });
  const { calls } = await chat.retry();
  await chat.close();
  assert.deepEqual([calls[0].outcome, tool.ran], ["unknown", []]);
});

test("deleting a thread leaves nothing of it on disk, in a checkpoint or a grant", async (t) => {
  const { journal, folder } = scratch(t);
  const { chat, ran } = await proposed({}, { journal, threadId: "t" });
  await approval(chat).resolveInterrupt(true, { always: "everywhere", exactArgs: true });
  await chat.close();
  await journal.saveCheckpoint?.("t", "Sol Ring");
  assert.deepEqual([ran, await journal.checkpoint?.("t")], [[SOL_RING], "Sol Ring"]);
  await new Threads(journal).delete("t");
  await journal.saveCheckpoint?.("t", "Sol Ring");
  const grants = "thread-countersign%2egrants.jsonl";
  assert.deepEqual(fs.readdirSync(folder).toSorted(), ["locks", grants]);
  assert.doesNotMatch(fs.readFileSync(join(folder, grants), "utf8"), /Sol Ring/);
});

test("a folder that cannot be made is refused by name", async (t) => {
  const { folder } = scratch(t);
  fs.writeFileSync(folder, "");
  const opening = createChatClient({ connection: agent(), journal: fileJournal(folder) });
  await assert.rejects(opening, {
    code: "storage-unavailable",
    message: /cannot be kept in .*journal/,
  });
});
