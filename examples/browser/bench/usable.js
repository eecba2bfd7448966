// The time from opening a page to seeing the reply to its first message, on slow 4G with an empty
// cache. Each page is a production build, served gzipped, and talks to the same endpoint.

import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";

import { PredefinedNetworkConditions } from "puppeteer-core";

import { launch } from "../test/launch.js";
import { bundle, serve } from "../test/site.js";

const ROUNDS = 5;
const PRELOAD =
  '<link rel="preload" as="fetch" crossorigin href="../../node_modules/countersign/dist/core/core_bg.wasm">';
const PAGES = [
  { name: "@tanstack/ai-client", script: "tanstack.js", head: "" },
  { name: "countersign", script: "countersign.js", head: "" },
  { name: "countersign, with a preload link", script: "countersign.js", head: PRELOAD },
];

/** @type {import("node:http").RequestListener} */
async function agent(request, response) {
  const { threadId, runId } = Object(await json(request));
  const events = [
    { type: "RUN_STARTED", threadId, runId },
    { type: "TEXT_MESSAGE_START", messageId: "m", role: "assistant" },
    { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "Hello there" },
    { type: "TEXT_MESSAGE_END", messageId: "m" },
    { type: "RUN_FINISHED", threadId, runId },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
}

/** @param {(typeof PAGES)[number]} page */
async function publish({ name, script, head }) {
  const handler = (/** @type {string} */ html) =>
    html.replace("</head>", `${head}<script type="module" src="./${script}"></script></head>`);
  const files = await bundle(join(import.meta.dirname, "pages"), {
    plugins: [{ name: "entry", transformIndexHtml: { order: "pre", handler } }],
  });
  /** @type {Map<string, number>} */
  const sizes = new Map();
  /** @type {typeof files} */
  const weighed = async (path) => {
    const body = await files(path);
    if (body && !sizes.has(path)) sizes.set(path, gzipSync(body, { level: 9 }).length);
    return body;
  };
  const site = await serve(weighed, { routes: { "/agent": agent }, gzip: true });
  return { name, site, sizes, times: /** @type {number[]} */ ([]) };
}

/** @type {(url: string) => Promise<number>} */
async function visit(url) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  await page.emulateNetworkConditions(PredefinedNetworkConditions["Slow 4G"]);
  await page.goto(url, { waitUntil: "domcontentloaded" });
  const shown = await page.waitForSelector("[data-shown]", { timeout: 120_000 });
  const time = await shown?.evaluate((it) => Number(it.getAttribute("data-shown")));
  await context.close();
  return Number(time);
}

const browser = await launch();
const pages = await Promise.all(PAGES.map(publish));
try {
  // The first round only lets the server compress its files.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { site, times } of pages) {
      const time = await visit(site.url);
      if (round > 0) times.push(time);
    }
  }
} finally {
  await browser.close();
  for (const { site } of pages) site.close();
}

const median = (/** @type {number[]} */ times) => times.toSorted((a, b) => a - b)[ROUNDS >> 1];
console.table(
  pages.map(({ name, sizes, times }) => ({
    page: name,
    "gzipped KB": Math.round([...sizes.values()].reduce((sum, size) => sum + size) / 1000),
    "median ms": Math.round(median(times)),
    "range ms": `${Math.round(Math.min(...times))} to ${Math.round(Math.max(...times))}`,
    ratio: Number((median(times) / median(pages[0].times)).toFixed(2)),
  })),
);
