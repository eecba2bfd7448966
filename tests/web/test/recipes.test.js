// The manual's recipes, built with Vite and used in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { svelte } from "@sveltejs/vite-plugin-svelte";
import vue from "@vitejs/plugin-vue";
import { build, preview } from "vite";

import {
  ROOT,
  added,
  allowButton,
  approveSolRing,
  copyOf,
  recipe,
  send,
  visit,
} from "./harness.js";

const root = copyOf("pages");
writeFileSync(join(root, "First.tsx"), recipe("browser.md", "tsx"));
for (const file of ["Assistant.tsx", "Chat.vue", "Chat.svelte"]) {
  writeFileSync(join(root, file), recipe("browser-frameworks.md", file));
}
await build({ root, plugins: [vue(), svelte({ configFile: false })], logLevel: "error" });
const server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });
after(() => server.close());

const open = (t, name, prepare) => visit(t, `${server.resolvedUrls.local[0]}?${name}`, prepare);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const see = (page, text) => page.getByText(text).waitFor();

test("the recipes and the AI SDK's models fit the real types", () => {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "--project", root]);
  assert.deepEqual([String(stdout), status], ["", 0]);
});

for (const name of ["vue", "svelte", "assistant"]) {
  test(`the ${name} recipe runs a tool once it is allowed, and shows a failure`, async (t) => {
    const page = await open(t, name);
    await approveSolRing(page);
    await send(page, "fail");
    await see(page, "out of memory");
  });
}

/** Chrome's Prompt API, whose model writes a call three characters at a time. */
function promptApi() {
  const call = '{"name": "add_cards", "arguments": {"names": ["Sol Ring"]}}';
  const replies = [`Adding.\n\`\`\`tool_call\n${call}\n\`\`\``, "All done."];
  const session = Object.assign(new EventTarget(), {
    promptStreaming: () =>
      new ReadableStream({
        start(stream) {
          for (const piece of replies.shift().match(/.{1,3}/gs)) stream.enqueue(piece);
          stream.close();
        },
      }),
    destroy() {},
  });
  globalThis.LanguageModel = { availability: async () => "available", create: async () => session };
}

test("the manual's first program works with the real provider for Chrome's model", async (t) => {
  const page = await open(t, "first", promptApi);
  await send(page, "Add a Sol Ring");
  await allowButton(page).click();
  await see(page, "All done.");
  await see(page, "Deck: Sol Ring");
});

test("an assistant-ui tool UI sees what is hidden, and can deny and approve", async (t) => {
  const page = await open(t, "assistant");
  await send(page, "Lotus\u202e");
  await page.getByRole("button", { name: "No", exact: true }).waitFor();
  assert.equal(await page.locator("code").first().innerText(), '{"names":["Lotus\\u202e"]}');
  await press(page, "No");
  await see(page, /Told: .*Their reason: too dear/);
  await send(page, "Island");
  await press(page, "Yes");
  await see(page, "Told: Added Island.");
  assert.deepEqual(await added(page), ["Island"]);
});

test("assistant-ui's reload, edit and branch picker move between the thread's branches", async (t) => {
  const page = await open(t, "assistant");
  await send(page, "Island");
  await press(page, "Reload");
  await see(page, "Attempt 1 at Island.");
  await press(page, "Reword");
  await page.getByLabel("Rewording").fill("Swamp");
  await page.keyboard.press("Enter");
  await see(page, /Attempt . at Swamp/);
  await see(page, "3 of 3");
  for (const [button, reply, place] of [
    ["Previous", "Attempt 1 at Island.", "2 of 3"],
    ["Previous", "Attempt 0 at Island.", "1 of 3"],
    ["Next", "Attempt 1 at Island.", "2 of 3"],
  ]) {
    await press(page, button);
    await see(page, reply);
    await see(page, place);
  }
  assert.deepEqual(await added(page), []);
});

test("assistant-ui's stop keeps the words so far, and its picture reaches the model", async (t) => {
  const page = await open(t, "assistant");
  await send(page, "hang");
  await see(page, "Attempt 0 at hang.");
  await press(page, "Stop");
  await page.getByRole("button", { name: "Stop", disabled: true }).waitFor();
  await press(page, "Send a picture");
  await see(page, "Got image");
  await see(page, "Attempt 0 at hang.");
  assert.equal(await page.locator("img").getAttribute("src"), "data:image/png;base64,AAAA");
});
