// The HTML report in Chromium. `./run` runs this.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);
const needs = {
  skip: !executablePath && !process.env.CI && "no chromium is on PATH, and CHROMIUM is not set",
};

const folder = mkdtempSync(join(tmpdir(), "countersign-page-"));
/** @type {ReturnType<typeof chromium.launch> | undefined} */
let browser;
after(async () => {
  await (await browser)?.close();
  rmSync(folder, { recursive: true });
});

const START = { type: "RUN_STARTED", threadId: "t", runId: "r", protocolVersion: "1.0" };
const FINISH = { type: "RUN_FINISHED", threadId: "t", runId: "r" };

/** @param {string[]} words */
function countersign(...words) {
  const program = process.env.COUNTERSIGN ?? "countersign";
  return spawnSync(program, words, { cwd: folder, encoding: "utf8" }).stdout;
}

/**
 * @param {string} name
 * @param {object[]} events
 */
function save(name, events) {
  writeFileSync(join(folder, name), events.map((it) => `${JSON.stringify(it)}\n`).join(""));
  return name;
}

/**
 * Opens the report on these files, and fails if the page throws or fetches anything.
 * @param {string[]} files
 * @param {(page: Page) => Promise<void>} look
 */
async function open(files, look) {
  countersign("check", ...files, "--format", "html", "--output", "report.html");
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await (await browser).newPage({ offline: true });
  /** @type {string[]} */
  const problems = [];
  const url = pathToFileURL(join(folder, "report.html")).href;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  await page.goto(url);
  await look(page);
  assert.deepEqual(problems, []);
  await page.close();
}

/** The messages and state that the page shows. @param {Page} page */
async function shown(page) {
  // The state comes as text, since Playwright would drop a member named `__proto__`.
  const { messages, state } = await page.evaluate(() => ({
    messages: [...document.querySelectorAll(".message")].map((message) =>
      [message.querySelector("h3")?.firstChild, ...message.querySelectorAll("p, .code")]
        .map((part) => part?.textContent)
        .join("|")
        .replaceAll('": ', '":'),
    ),
    state: document.querySelector(".state")?.textContent ?? "",
  }));
  return { messages, state: JSON.parse(state) };
}

/** The same, as `replay` has them after these events. @param {object[]} events */
function replayed(events) {
  const { messages, state } = JSON.parse(countersign("replay", save("part", events), "--json"));
  const inWords = (/** @type {any} */ { role, content, toolCalls = [] }) => {
    const text = content instanceof Object ? JSON.stringify(content) : content;
    const calls = toolCalls.map((/** @type {any} */ it) => it.function);
    const words = calls.map((/** @type {any} */ it) => `${it.name} ${it.arguments}`);
    return [role, text, ...words].filter(Boolean).join("|");
  };
  return { messages: messages.map(inWords), state };
}

test("the messages and state at each event are those that replay gives", needs, async () => {
  /** @type {(id: string, delta: string) => object} */
  const call = (id, delta) => {
    const named = { toolCallName: `tool-${id}`, parentMessageId: "a" };
    return { type: "TOOL_CALL_CHUNK", toolCallId: id, ...named, delta };
  };
  const patch = (/** @type {object[]} */ ...delta) => ({ type: "STATE_DELTA", delta });
  const activity = { messageId: "p", activityType: "plan" };
  const events = [
    START,
    { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "Hm" },
    { type: "TEXT_MESSAGE_CHUNK", messageId: "a", delta: "One, " },
    { type: "TEXT_MESSAGE_CHUNK", delta: "two" },
    call("c", '{"n":'),
    call("c", "1}"),
    call("d", "{}"),
    { type: "TEXT_MESSAGE_CHUNK", messageId: "b", delta: "Later" },
    { type: "TOOL_CALL_RESULT", messageId: "x", toolCallId: "c", content: "Done" },
    { type: "TOOL_CALL_RESULT", messageId: "x", toolCallId: "c", content: "Done again" },
    { type: "STATE_SNAPSHOT", snapshot: { list: [1, 2], "a/b": { deep: true } } },
    patch({ op: "add", path: "/list/-", value: 3 }, { op: "remove", path: "/list/0" }),
    patch({ op: "add", path: "/lost", value: 1 }, { op: "remove", path: "/absent" }),
    patch(
      { op: "copy", from: "/a~1b", path: "/list/1" },
      { op: "move", from: "/list/0", path: "/n" },
    ),
    patch(
      { op: "add", path: "/__proto__", value: {} },
      { op: "add", path: "/__proto__/x", value: 1 },
    ),
    patch({ op: "replace", path: "", value: { fresh: [0] } }),
    { type: "ACTIVITY_SNAPSHOT", ...activity, content: { steps: ["a"] } },
    {
      type: "ACTIVITY_DELTA",
      ...activity,
      patch: [{ op: "replace", path: "/steps/0", value: "b" }],
    },
    {
      type: "MESSAGES_SNAPSHOT",
      messages: [
        { id: "u", role: "user", content: "Hi" },
        { id: "b", role: "assistant", content: "Restated" },
      ],
    },
    FINISH,
  ];
  const expected = events.map((_, at) => replayed(events.slice(0, at + 1)));
  await open([save("run.ndjson", events)], async (page) => {
    await page.keyboard.press("Home");
    const rows = [...events.keys()];
    for (const [key, order] of /** @type {const} */ ([
      ["ArrowDown", rows],
      ["ArrowUp", rows.toReversed()],
    ])) {
      for (const at of order) {
        assert.deepEqual(await shown(page), expected[at], `event ${at + 1}`);
        await page.keyboard.press(key);
      }
    }
  });
});

test("text from a stream stays text, and its hidden characters are named", needs, async () => {
  const hostile = '</script><img src="x" onerror="throw 1"><b>bold</b>\u202e';
  const events = [
    { ...START, runId: hostile },
    { type: "TEXT_MESSAGE_CHUNK", messageId: hostile, delta: hostile, [hostile]: hostile },
    { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: hostile, delta: hostile },
    { type: "STATE_SNAPSHOT", snapshot: { [hostile]: hostile } },
  ];
  await open([save("<i>.ndjson", events)], async (page) => {
    await page.keyboard.press("End");
    const text = await page.locator(".message p").textContent();
    assert.equal(text, hostile.replace("\u202e", "U+202E"));
    for (const view of ["<i>.ndjson", "Overview"]) {
      await page.locator("nav").getByText(view).click();
      await page.locator("nav [aria-current]").getByText(view).waitFor();
      assert.equal(await page.locator("img, i").count(), 0);
      assert.ok(!(await page.locator("body").innerText()).includes("\u202e"));
    }
  });
});

test("a finding leads to its event, however long the stream is", needs, async () => {
  const delta = { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "word " };
  const long = [START, ...Array(5000).fill(delta), { ...delta, extra: 1 }, FINISH];
  await open([save("good.ndjson", [START, FINISH]), save("long.ndjson", long)], async (page) => {
    await page.getByRole("link", { name: "long.ndjson, event 5002" }).click();
    assert.match((await page.locator(".detail .note").textContent()) ?? "", /unknown-property/);
    assert.equal(await page.locator(".detail .marked").textContent(), '"extra": 1');
    assert.match(await page.getByRole("option", { selected: true }).innerText(), /^5002/);
    assert.ok((await page.getByRole("option").count()) < 100);
  });
});
