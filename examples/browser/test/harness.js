// Chromium, and the built page on loopback.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

export const ROOT = join(import.meta.dirname, "..");

const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);

/** @type {(isThere: unknown, why: string) => { skip: string | false }} */
export const needs = (isThere, why) => ({ skip: !isThere && !process.env.CI && why });
export const BROWSER = needs(executablePath, "no chromium is on PATH, and CHROMIUM is not set");
export const LAUNCH = { executablePath, args: ["--disable-gpu", "--disable-quic"] };

/** @type {ReturnType<typeof chromium.launch> | undefined} */
let browser;
after(async () => (await browser)?.close());

/**
 * A profile of its own. An exception that any of its pages leaves uncaught fails the test.
 * @param {TestContext} t
 * @param {BrowserContextOptions} [options]
 */
export async function profile(t, options) {
  const context = await (await (browser ??= chromium.launch(LAUNCH))).newContext(options);
  /** @type {Error[]} */
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  context.setDefaultTimeout(60_000);
  t.after(async () => {
    await context.close();
    if (errors.length > 0) throw errors[0];
  });
  return context;
}

/** @type {(server: { resolvedUrls: { local: string[] } | null }) => string} */
export const urlOf = (server) => String(server.resolvedUrls?.local[0]);

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, status: string) => Promise<void>} */
export const status = (page, name) => page.locator(`.chat[data-status=${name}]`).waitFor();

/** @type {(page: Page, text: string) => Promise<void>} */
export async function send(page, text) {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
}

/**
 * The deck, once the chat has had this many results and is idle.
 * @param {Page} page
 */
export async function deckAfter(page, results = 1) {
  await page
    .locator(".result")
    .nth(results - 1)
    .waitFor();
  await status(page, "idle");
  return page.locator(".deck li").allTextContents();
}

/** @type {(page: Page, name: string) => Promise<unknown>} */
export const photograph = (page, name) =>
  page.screenshot({ path: join(ROOT, "screenshots", `${name}.png`), animations: "disabled" });

/**
 * Makes a database through IndexedDB's own API.
 * @param {{ name: string, version: number, stores: Record<string, [[string, number], string][]> }} stored
 */
export function plant({ name, version, stores }) {
  const request = indexedDB.open(name, version);
  request.addEventListener("upgradeneeded", () => {
    for (const [storeName, rows] of Object.entries(stores)) {
      const store = request.result.createObjectStore(storeName);
      for (const [key, value] of rows) store.add(value, key);
    }
  });
  return new Promise((resolve) => {
    request.addEventListener("success", () => resolve(request.result.close()));
  });
}
