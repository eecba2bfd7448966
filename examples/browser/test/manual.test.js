// The first example of docs/browser.md, word for word, on the installed package.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { BROWSER, fill, find, press, profile } from "./harness.js";
import { ROOT, bundle, serve } from "./site.js";

const FOLDER = join(import.meta.dirname, "manual");

const manual = await readFile(join(ROOT, "../../docs/browser.md"), "utf8");
const [, language, example] = /^```(\w*)\n(.*?)\n```$/ms.exec(manual) ?? [];

test("the manual begins with a component of under 25 lines", () => {
  assert.equal(language, "tsx");
  assert.ok(example.split("\n").length < 25, example);
});

/** React 18 has no form actions. */
const withOnSubmit = example.replace(
  /<form action=\{(.*?)\}>/,
  "<form onSubmit={(event) => (event.preventDefault(), ($1)(new FormData(event.target)))}>",
);

for (const [react, source, packages] of /** @type {const} */ ([
  [19, example, {}],
  [18, withOnSubmit, { react: "react-18", "react-dom": "react-dom-18" }],
])) {
  test(`under React ${react}, it adds a card once that is allowed`, BROWSER, async (t) => {
    const file = join(FOLDER, "example.tsx");
    const files = await bundle(FOLDER, {
      resolve: { alias: { ...packages, "@browser-ai/core": join(FOLDER, "provider.js") } },
      plugins: [
        {
          name: "example",
          resolveId: (id) => (id === "./example.tsx" ? file : undefined),
          load: (id) => (id === file ? source : undefined),
        },
      ],
    });
    const site = await serve(files);
    t.after(site.close);
    const page = await (await profile(t))(site.url);
    assert.equal(Number.parseInt(await page.title()), react);

    await fill(page, "input", "Add a ring");
    await page.keyboard.press("Enter");
    await find(page, "[part=value]", '["Sol Ring"]');
    assert.doesNotMatch(await page.$eval("#root", (root) => root.textContent), /Sol Ring/);
    await press(page, "Allow");
    await find(page, "#root", /It is added/);
    await find(page, "#root", /Sol Ring/);
  });
}
