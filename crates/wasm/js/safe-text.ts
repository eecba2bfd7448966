// Text from outside a card, by the same rules as a card's.

import * as core from "./core/core.js";
import { requireWasm } from "./load.js";
import type { SafeText } from "./snapshot.js";

/** One line as spans, with every hidden character named, such as `⟨U+202E⟩`. */
export function safeText(text: string): SafeText {
  requireWasm();
  return JSON.parse(core.safeText(String(text)));
}

// `safe_prose` again, since messages are drawn before the module has loaded. A test compares them.
const UNSAFE_IN_PROSE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const NAMES: Record<string, string> = { "\r": "CR", "\u001b": "ESC" };

/** Text for reading. It keeps its lines and emoji, and names what would reorder a line. */
export function safeProse(text: string): string {
  return String(text)
    .toWellFormed()
    .replace(UNSAFE_IN_PROSE, (unsafe) => {
      const number = unsafe.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
      return `⟨${NAMES[unsafe] ?? `U+${number}`}⟩`;
    });
}

/** JSON on one line with its hidden characters as `\u` escapes, so it parses to the same value. */
export function safeJson(json: string): string {
  requireWasm();
  return core.safeJson(String(json));
}
