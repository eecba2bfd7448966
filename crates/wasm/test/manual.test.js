// The program without React in docs/browser.md, word for word.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the browser guide's program runs its tool once that is approved", () => {
  const guide = readFileSync(new URL("../../../docs/browser.md", import.meta.url), "utf8");
  const [, program = ""] = /^```js deck\.mjs\n(.*?)^```$/ms.exec(guide) ?? [];
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: new URL("..", import.meta.url),
    encoding: "utf8",
  });
  assert.equal(printed, "Added Sol Ring\n");
});
