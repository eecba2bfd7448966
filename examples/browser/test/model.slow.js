// The built page, with the real model. COUNTERSIGN_GGUF names SmolLM2-360M-Instruct as a GGUF file.

import assert from "node:assert/strict";
import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { proposal, send, status } from "./deck-builder.js";
import { browser, find, photograph, press, skipIf, texts } from "./harness.js";
import { missing } from "./launch.js";
import { ROOT, filesIn, serve } from "./site.js";

const weights = process.env.COUNTERSIGN_GGUF ?? "";
const MODEL = skipIf(missing || (!weights && "COUNTERSIGN_GGUF is not set"));

test("the model is stopped, carries on, and adds cards once they are allowed", MODEL, async (t) => {
  const site = await serve(filesIn(join(ROOT, "dist")));
  t.after(site.close);
  // The download stands still part of the way, until the page has shown its progress.
  const PART = 150e6;
  let finishDownload = () => {};
  site.routes["/model.gguf"] = ({ method }, response) => {
    response.writeHead(200, { "content-length": statSync(weights).size, etag: '"weights"' });
    if (method === "HEAD") return void response.end();
    const start = createReadStream(weights, { end: PART - 1 });
    start.pipe(response, { end: false });
    const rest = () => createReadStream(weights, { start: PART }).pipe(response);
    finishDownload = () => void (start.readableEnded ? rest() : start.on("end", rest));
  };

  // A private window may not store so much.
  const page = await (await browser()).newPage();
  page.setDefaultTimeout(900_000);
  await page.setViewport({ width: 1120, height: 700 });
  await page.goto(`${site.url}?weights=model.gguf`);
  await press(page, /Load the model/);
  await find(page, ".source span", /^[1-9]\d* MB$/);
  await photograph(page, "download");
  finishDownload();
  await find(page, ".source:is([data-stage=ready], [data-stage=failed])");
  assert.deepEqual(await texts(page, ".source [role=status]"), ["SmolLM2 360M, in this tab"]);

  await send(page, "Add Sol Ring, Counterspell, an Island and a Forest");
  await find(page, ".said.assistant");
  await press(page, "Stop");
  await status(page, "cancelled");
  await press(page, "Carry on");
  await find(page, ".chat:is([data-status=waiting], [data-status=idle], [data-status=failed])");
  assert.ok(await page.$("countersign-card"), `it said ${await texts(page, ".log p")}`);
  const names = await proposal(page);
  assert.ok(names.includes("Sol Ring"), `it proposed ${names}`);
  assert.deepEqual(await texts(page, ".deck li"), []);

  await press(page, "Allow");
  await find(page, ".result strong", "Ran");
  await find(page, ".chat:not([data-status=running])");
  t.diagnostic(JSON.stringify(await texts(page, ".log p")));
  assert.equal(await page.$eval(".chat", (it) => it.getAttribute("data-status")), "idle");
  assert.deepEqual(await texts(page, ".deck .name"), [...new Set(names)]);
});
