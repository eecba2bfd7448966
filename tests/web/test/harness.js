// The manual's recipes as files, and Chromium.

import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "..");

/** A fresh copy of a folder, from which the installed packages can be imported. */
export function copyOf(name) {
  const copy = join(ROOT, "built", name);
  rmSync(copy, { recursive: true, force: true });
  cpSync(join(ROOT, name), copy, { recursive: true });
  return copy;
}

/** The first block of code on a page of the manual whose opening line ends like this. */
export function recipe(page, label) {
  const text = readFileSync(join(ROOT, "../../docs", page), "utf8");
  const blocks = Array.from(text.matchAll(/^```(.+)\n([^]*?)^```$/gm));
  const block = blocks.find(([, opening]) => opening.endsWith(label));
  assert.ok(block, `${page} has no block for ${label}`);
  return block[2];
}

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
let browser;
after(async () => (await browser)?.close());

/** An exception that the page leaves uncaught fails the test. `prepare` runs in it first. */
export async function visit(t, url, prepare = () => {}) {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await (await browser).newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(60_000);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

export async function send(page, text) {
  await page.getByRole("textbox").fill(text);
  await page.keyboard.press("Enter");
}

export const added = (page) => page.evaluate(() => globalThis.added ?? []);

export const allowButton = (page) => page.locator("[part~=approve][data-ready]");

/** The tool runs once, and only after the card's button is pressed. */
export async function approveSolRing(page) {
  await send(page, "Sol Ring");
  await allowButton(page).waitFor();
  assert.deepEqual(await added(page), []);
  await allowButton(page).click();
  await page.getByText("Told: Added Sol Ring.").waitFor();
  assert.deepEqual(await added(page), ["Sol Ring"]);
}
