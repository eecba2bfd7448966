// The built page, with the real model. COUNTERSIGN_GGUF names SmolLM2-360M-Instruct as a GGUF file.

import assert from "node:assert/strict";
import { createReadStream, statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";
import { preview } from "vite";

import {
  BROWSER,
  LAUNCH,
  ROOT,
  deckAfter,
  needs,
  photograph,
  press,
  send,
  status,
  urlOf,
} from "./harness.js";

const weights = process.env.COUNTERSIGN_GGUF ?? "";
const skip = BROWSER.skip || needs(weights, "COUNTERSIGN_GGUF is not set").skip;

test("the model proposes cards, and they are added once they are allowed", { skip }, async (t) => {
  // The download stands still part of the way, until the page has shown its progress.
  const PART = 150e6;
  let finishDownload = () => {};
  /** @type {import("vite").Connect.SimpleHandleFunction} */
  const serveWeights = ({ method }, response) => {
    response.writeHead(200, { "content-length": statSync(weights).size, etag: '"weights"' });
    if (method === "HEAD") return void response.end();
    const start = createReadStream(weights, { end: PART - 1 });
    start.pipe(response, { end: false });
    const rest = () => createReadStream(weights, { start: PART }).pipe(response);
    finishDownload = () => void (start.readableEnded ? rest() : start.on("end", rest));
  };
  const server = await preview({
    root: ROOT,
    preview: { host: "127.0.0.1", port: 0 },
    plugins: [
      {
        name: "weights",
        configurePreviewServer: ({ middlewares }) =>
          void middlewares.use("/model.gguf", serveWeights),
      },
    ],
  });
  // A private window may not store so much.
  const folder = await mkdtemp(join(tmpdir(), "countersign-"));
  const look = { viewport: { width: 1120, height: 700 }, deviceScaleFactor: 1.5 };
  const context = await chromium.launchPersistentContext(folder, { ...LAUNCH, ...look });
  t.after(async () => {
    await context.close();
    await Promise.all([server.close(), rm(folder, { recursive: true })]);
  });
  context.setDefaultTimeout(600_000);

  const page = await context.newPage();
  await page.goto(`${urlOf(server)}?weights=model.gguf`);
  await page.getByRole("button", { name: /Load the model/ }).click();
  await page.getByText(/^[1-9]\d* of 386 MB$/).waitFor();
  await photograph(page, "download");
  finishDownload();
  await page.locator(".source:is([data-stage=ready], [data-stage=failed])").waitFor();
  assert.match(await page.getByRole("status").innerText(), /running in this tab/);
  assert.ok(page.workers().length > 0);

  await send(page, "Add Sol Ring, Counterspell, an Island and a Forest");
  await status(page, "waiting");
  const names = JSON.parse(await page.locator("dd").innerText());
  assert.ok(names.includes("Sol Ring"), `it proposed ${names}`);
  assert.equal(await page.locator(".deck li").count(), 0);
  await press(page, "Allow");
  await deckAfter(page);
  assert.deepEqual(await page.locator(".deck .name").allTextContents(), [...new Set(names)]);
  assert.equal(await page.locator(".said.assistant").count(), 2);

  // The README's picture has a second request, which the test does not need.
  if (!process.env.PICTURE) return;
  await send(page, "Now add Lightning Bolt and a Mountain");
  await status(page, "waiting");
  await photograph(page, "model");
});
