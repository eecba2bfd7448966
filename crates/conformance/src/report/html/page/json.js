// JSON, indented from its text, so that a number or a repeated key shows as it was sent.

import { element, more } from "./dom.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;
const MOST_LINES = 400;

/** @typedef {{ depth: number, pointer: string, tokens: [string, string][] }} Line */

/**
 * @param {string} text
 * @param {(string | null)[]} marked JSON Pointers to the members that stand out
 */
export function jsonView(text, marked = []) {
  if (parsed(text) === undefined) return element("div", "code", text);
  const lines = indented(text);
  /** @param {number} from @returns {HTMLElement} */
  const page = (from) => {
    const rest = lines.length - from - MOST_LINES;
    const shown = lines.slice(from, from + MOST_LINES).map(({ depth, pointer, tokens }) => {
      const spans = tokens.map(([kind, token]) => element("span", kind, token));
      const line = element("div", pointer && marked.includes(pointer) ? "marked" : "", ...spans);
      line.style.paddingLeft = `${Math.min(depth, 20) * 2}ch`;
      return line;
    });
    const later = rest > 0 && more(`${rest} more lines`, () => page(from + MOST_LINES));
    return element("div", "", ...shown, later);
  };
  return element("div", "code", page(0));
}

/** The value, or `undefined` if the text is not JSON. @param {string} text */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function indented(text) {
  /** @type {Line[]} */
  const lines = [];
  /** The key or index at each depth. @type {(string | number)[]} */
  const path = [];
  const pointer = () =>
    path.map((it) => `/${String(it).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  const newLine = () => {
    /** @type {Line} */
    const made = { depth: path.length, pointer: pointer(), tokens: [] };
    lines.push(made);
    return made;
  };
  let line = newLine();
  const tokens = text.match(TOKEN) ?? [];
  for (const [at, token] of tokens.entries()) {
    if (token === "}" || token === "]") {
      path.pop();
      line = newLine();
    }
    const isKey = tokens[at + 1] === ":";
    const kind = isKey ? "key" : token[0] === '"' ? "string" : /\w/.test(token) ? "literal" : "";
    line.tokens.push([kind, token === ":" ? ": " : token]);
    if (isKey) {
      path[path.length - 1] = JSON.parse(token);
      line.pointer = pointer();
    } else if (token === "{" || token === "[") {
      path.push(token === "[" ? 0 : "");
      line = newLine();
    } else if (token === ",") {
      const last = path.pop() ?? "";
      path.push(typeof last === "number" ? last + 1 : last);
      line = newLine();
    }
  }
  return lines;
}
