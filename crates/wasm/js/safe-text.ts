// Text from outside a card, by the same rules as a card's.

import * as core from "./core/core.js";
import { requireWasm } from "./load.js";
import type { SafeText } from "./snapshot.js";

/** One line as spans, with every hidden character named, such as `⟨U+202E⟩`. */
export function safeText(text: string): SafeText {
  requireWasm();
  return JSON.parse(core.safeText(String(text)));
}

/** Text for reading. It keeps its lines and emoji, and names what would reorder a line. */
export function safeProse(text: string): string {
  requireWasm();
  return core.safeProse(String(text));
}

/** JSON on one line with its hidden characters as `\u` escapes, so it parses to the same value. */
export function safeJson(json: string): string {
  requireWasm();
  return core.safeJson(String(json));
}
