// What a visitor does on the example page.

import { fill, find, press, texts } from "./harness.js";

/** @import { Page } from "puppeteer-core" */

/** @type {(page: Page, name: string) => Promise<unknown>} */
export const status = (page, name) => find(page, `.chat[data-status=${name}]`);

/** @param {Page} page */
export async function quickLook(page) {
  await press(page, /quick look/);
  await status(page, "idle");
  return page;
}

/** @type {(page: Page, text: string) => Promise<void>} */
export async function send(page, text) {
  await find(page, "button", "Send");
  await fill(page, "[aria-label=Message]", text);
  await page.keyboard.press("Enter");
}

/**
 * The deck, once the chat has had this many results and is idle.
 * @param {Page} page
 */
export async function deckAfter(page, results = 1) {
  await find(page, `[data-status=idle] :nth-child(${results} of .result)`);
  return texts(page, ".deck li");
}

/**
 * The names on the card, once there is one.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export async function proposal(page) {
  return JSON.parse(await (await find(page, "[part=value]")).evaluate((it) => it.textContent));
}
