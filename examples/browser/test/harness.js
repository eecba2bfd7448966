// A browser for each test file, and what a person does in it.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { launch, missing } from "./launch.js";
import { ROOT } from "./site.js";

/** @import { Browser, ElementHandle, Page, Viewport } from "puppeteer-core" */
/** @import { TestContext } from "node:test" */

/** @type {(why: string | false) => { skip: string | false }} */
export const skipIf = (why) => ({ skip: !process.env.CI && why });
export const BROWSER = skipIf(missing);

/** @type {Promise<Browser> | undefined} */
let launched;
export const browser = () => (launched ??= launch());
after(async () => (await launched)?.close());

/**
 * A profile of its own, as a function that opens a tab in it. An exception that one of its pages
 * leaves uncaught fails the test.
 * @param {TestContext} t
 * @param {{ viewport?: Viewport, first?: () => void }} [options] `first` runs before each page.
 */
export async function profile(t, { viewport = { width: 1120, height: 700 }, first } = {}) {
  const context = await (await browser()).createBrowserContext();
  /** @type {unknown[]} */
  const errors = [];
  t.after(async () => {
    await context.close();
    if (errors.length > 0) throw errors[0];
  });
  return async (/** @type {string} */ url) => {
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(60_000);
    await page.setViewport(viewport);
    if (first) await page.evaluateOnNewDocument(first);
    await page.goto(url);
    return page;
  };
}

/**
 * Waits for an element that is drawn, and whose text or label matches.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} [text] A string must be all of it.
 * @returns {Promise<ElementHandle<HTMLElement>>}
 */
export async function find(page, selector, text = /^/) {
  const wanted = typeof text === "string" ? { text } : { pattern: text.source };
  const found = page.waitForFunction(
    (selector, { text, pattern }) => {
      const cards = Array.from(document.querySelectorAll("countersign-card"));
      return [document, ...cards.flatMap((card) => card.shadowRoot ?? [])]
        .flatMap((root) => Array.from(root.querySelectorAll(selector)))
        .find((it) => {
          const words = (it.getAttribute("aria-label") ?? it.textContent).trim();
          return (
            it.checkVisibility() && (pattern ? new RegExp(pattern).test(words) : words === text)
          );
        });
    },
    { polling: 25 },
    selector,
    /** @type {{ text?: string, pattern?: string }} */ (wanted),
  );
  return /** @type {any} */ (
    await found.catch((cause) => {
      throw new Error(`the page has no ${selector} with ${text}`, { cause });
    })
  );
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((it) => it.textContent));

/** @type {(handle: ElementHandle<HTMLElement>) => Promise<[number, number]>} */
export const middleOf = (handle) =>
  handle.evaluate((it) => {
    it.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = it.getBoundingClientRect();
    return /** @type {[number, number]} */ ([x + width / 2, y + height / 2].map(Math.round));
  });

/**
 * Clicks a button. On a card it first waits, as a person who reads does, until a press counts.
 * @param {Page} page
 * @param {string | RegExp} name
 * @returns {Promise<void>}
 */
export async function press(page, name) {
  await page.bringToFront();
  const button = await find(page, "button", name);
  const point = await button.evaluate(async (it) => {
    const root = /** @type {ShadowRoot} */ (it.getRootNode());
    const pause = (/** @type {number} */ time) => new Promise((done) => setTimeout(done, time));
    it.scrollIntoView({ block: "nearest" });
    if (root.host) {
      // By then the card has seen the scroll, and the last press is no longer half a double click.
      await pause(500);
      while (it.isConnected && !root.querySelector("[data-ready]")) await pause(25);
    }
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.isConnected && { x: x + width / 2, y: y + height / 2 };
  });
  return point ? page.mouse.click(point.x, point.y) : press(page, name);
}

/**
 * Types over what a field holds.
 * @param {Page} page
 * @param {string} selector
 * @param {string} text
 */
export async function fill(page, selector, text) {
  await page.bringToFront();
  await (
    await find(page, selector)
  ).evaluate((field, text) => {
    field.focus();
    /** @type {HTMLInputElement} */ (field).select();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }, text);
}

/** @type {(page: Page, name: string) => Promise<unknown>} */
export async function photograph(page, name) {
  mkdirSync(join(ROOT, "screenshots"), { recursive: true });
  await page.evaluate(() => document.getAnimations().forEach((it) => it.cancel()));
  return page.screenshot({ path: join(ROOT, "screenshots", `${name}.png`) });
}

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
