// What the card does without a page. Its drawing and its presses are tested in examples/browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { loadWasm, safeText } from "countersign";
import { ApprovalCard } from "countersign/react/card";
import { createElement } from "react";
import { renderToString } from "react-dom/server";

import { jsonOfNamed, named, plain } from "../dist/card/text.js";
import { approval, proposed } from "./harness.js";

test("on a server the card is an empty element", async () => {
  const { chat } = await proposed();
  const card = createElement(ApprovalCard, { interrupt: approval(chat), className: "wide" });
  assert.equal(renderToString(card), '<countersign-card class="wide"></countersign-card>');
  await chat.close();
});

test("the card names the same characters as the core", async () => {
  await loadWasm();
  // Each Unicode version assigns more, and the two need not have the same one.
  const OLD_BLOCKS = [
    [0x21, 0x52f],
    [0x1100, 0x11ff],
    [0x1780, 0x18af],
    [0x2000, 0x206f],
    [0x27c0, 0x28ff],
    [0x3000, 0x318f],
    [0xe000, 0xe0ff],
    [0xfe00, 0xffff],
    [0x1d100, 0x1d1df],
    [0xe0000, 0xe01ff],
  ];
  const differing = OLD_BLOCKS.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)),
  ).filter((character) => named(character) !== plain(safeText(character)));
  assert.deepEqual(differing, []);
});

test("text that is edited with its names in it comes back exactly", async () => {
  await loadWasm();
  for (const text of ["a\tb\r\u001b\u202e\u{e0041}  ", "⟨TAB⟩ \\\t\\u0041", '"⟨U+0041⟩"']) {
    const json = jsonOfNamed(plain(safeText(text)));
    assert.equal(JSON.parse(json), text);
    assert.match(json, /^[ -~⟩]*$/);
  }
});
