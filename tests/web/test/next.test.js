// The manual's route handler and a page, built by each of Next's bundlers.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";

import { ROOT, approveSolRing, copyOf, recipe, visit } from "./harness.js";

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };

/** Gives the server's folder. It is far from `node_modules`, as it would be on a host. */
async function deploy(t, flag) {
  const app = copyOf("next");
  cpSync(join(ROOT, "pages/deck.js"), join(app, "app/chat/deck.js"));
  writeFileSync(join(app, "app/chat/route.js"), recipe("browser-frameworks.md", "route.js"));
  const next = join(ROOT, "node_modules/next/dist/bin/next");
  await promisify(execFile)(process.execPath, [next, "build", flag], { cwd: app, env });
  const host = mkdtempSync(join(tmpdir(), "countersign-next-"));
  t.after(() => rmSync(host, { recursive: true }));
  cpSync(join(app, ".next/standalone"), host, { recursive: true });
  cpSync(join(app, ".next/static"), join(host, "built/next/.next/static"), { recursive: true });
  return join(host, "built/next");
}

async function serve(t, folder) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = spawn(process.execPath, [join(folder, "server.js")], {
    env: { ...env, HOSTNAME: "127.0.0.1", PORT: port },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  const kill = () => (server.kill("SIGKILL"), closed);
  t.after(kill);
  for await (const line of createInterface(server.stdout)) if (line.includes("Ready")) break;
  server.stdout.resume();
  return { url: `http://127.0.0.1:${port}`, kill };
}

async function post({ url }, request) {
  const body = JSON.stringify({ threadId: "deck", ...request });
  const response = await fetch(`${url}/chat`, { method: "POST", body });
  assert.equal(response.status, 200);
  return response.json();
}

for (const flag of ["--webpack", "--turbopack"]) {
  test(`next build ${flag}`, async (build) => {
    const folder = await deploy(build, flag);

    await build.test("the route handler's question outlives its process", async (t) => {
      const first = await serve(t, folder);
      const { cards } = await post(first, { text: "Sol Ring" });
      await first.kill();
      const { parts } = await post(await serve(t, folder), { id: cards[0].id, approved: true });
      assert.equal(parts.at(-1).text, "Told: Added Sol Ring.");
    });

    await build.test("the page renders on the server, and finds both modules", async (t) => {
      const { url } = await serve(t, folder);
      assert.match(await (await fetch(url)).text(), /<p>Hello from the server<\/p>/);
      const page = await visit(t, url);
      await approveSolRing(page);
      // wllama's own module is checked before the model is asked for.
      const code = await page.evaluate(() => globalThis.missingModel.load().catch((it) => it.code));
      assert.equal(code, "download");
    });
  });
}
