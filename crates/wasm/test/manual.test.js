// The manual's programs that need no browser, word for word.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { proposed } from "./harness.js";

test("the browser guide's program runs its tool once that is approved", () => {
  const guide = readFileSync(new URL("../../../docs/browser.md", import.meta.url), "utf8");
  const [, program = ""] = /^```js deck\.mjs\n(.*?)^```$/ms.exec(guide) ?? [];
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: new URL("..", import.meta.url),
    encoding: "utf8",
  });
  assert.equal(printed, "Added Sol Ring\n");
});

test("the example of branches ends on the first version", async () => {
  const page = readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
  const [, lines] = /^### Regenerate.*?^```js\n(.*?)^```$/ms.exec(page) ?? [];
  const { chat } = await proposed({ needsApproval: false });
  const { messages } = chat.getSnapshot();
  const program = `export default async (chat, messageId) => {${lines}}`;
  const { default: follow } = await import(`data:text/javascript,${encodeURIComponent(program)}`);
  await follow(chat, messages[0].id);
  const after = chat.getSnapshot();
  assert.deepEqual([after.messages, after.branches.length], [messages, 3]);
});
