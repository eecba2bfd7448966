// The messages as they stand.

import { element, listOf, more } from "./dom.js";
import { jsonView } from "./json.js";

/** @import { Message } from "./data.d.ts" */

const MOST_MESSAGES = 100;
const LONGEST_TEXT = 20_000;

/**
 * @param {Message[]} messages
 * @param {Set<string | null>} changed The ids of those that the selected event changed
 * @returns {HTMLElement}
 */
export function messagesView(messages, changed) {
  if (messages.length === 0) return element("p", "quiet", "None yet.");
  const earlier = messages.length - MOST_MESSAGES;
  const views = messages.slice(-MOST_MESSAGES).map((it) => messageView(it, changed.has(it.id)));
  const rest = () => messagesView(messages.slice(0, earlier), changed);
  return listOf("div", "stack", earlier > 0 ? [more(`${earlier} earlier`, rest), ...views] : views);
}

/**
 * @param {Message} message
 * @param {boolean} isChanged
 */
function messageView({ id, role, text, media, calls, answers, error, activity }, isChanged) {
  const callViews = calls.map((call) =>
    element("div", "code", element("b", "", `${call.name} `), latest(call.arguments)),
  );
  return element(
    "article",
    `message from-${role}${isChanged ? " changed" : ""}`,
    element("h3", "", role, element("span", "quiet", answers === null ? id : `answers ${answers}`)),
    text && element("p", "", latest(text)),
    media.length > 0 && element("p", "quiet", `With ${media.join(", ")}`),
    error !== null && element("p", "", element("span", "chip error", "error"), ` ${error}`),
    activity !== null && jsonView(JSON.stringify(activity)),
    calls.length > 0 && listOf("div", "stack", callViews),
  );
}

/** The end of a long text, which is where it changes. @param {string} text */
function latest(text) {
  const cut = text.length - LONGEST_TEXT;
  if (cut <= 0) return text;
  const start = more(`${cut} earlier characters`, () => element("span", "", text.slice(0, cut)));
  return element("span", "", start, text.slice(cut));
}
