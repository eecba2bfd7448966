// The package under each version of Vite, at its default settings.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { copyOf, visit } from "./harness.js";

const VERSIONS = await Promise.all([import("vite-6"), import("vite-7"), import("vite")]);
/** A long text in base64 that starts as a WebAssembly module does. */
const EMBEDDED = /AGFzbQEAAAAB[\w+/]{1000}/;

for (const { version, createServer } of VERSIONS) {
  test(`the development server of Vite ${version} loads every module`, async (t) => {
    process.env.NODE_ENV = "development";
    const root = copyOf("vite");
    const server = await createServer({
      root,
      cacheDir: join(root, "node_modules/.vite"),
      server: { host: "127.0.0.1", port: 0 },
      logLevel: "error",
    });
    t.after(() => server.close());
    await server.listen();
    const page = await visit(t, server.resolvedUrls.local[0]);
    const shown = JSON.parse(await page.locator("main:not(:empty)").textContent());
    // wllama's own module is checked before the model is asked for.
    assert.deepEqual(shown, { core: "loaded", protobuf: "loaded", model: "not-a-model" });
  });
}

for (const { version, build } of VERSIONS) {
  test(`a site that Vite ${version} builds has no embedded copy`, async () => {
    process.env.NODE_ENV = "production";
    const root = copyOf("vite");
    await build({ root, build: { target: "es2022" }, logLevel: "error" });
    const assets = join(root, "dist/assets");
    const files = readdirSync(assets);
    assert.ok(files.some((name) => /^core_bg.*\.wasm$/.test(name)));
    const hasCopy = (name) => EMBEDDED.test(readFileSync(join(assets, name), "latin1"));
    assert.deepEqual(files.filter(hasCopy), []);
  });
}
