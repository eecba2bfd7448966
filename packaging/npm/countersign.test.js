// The launcher, with a script in place of the program. It needs Linux, and `script` for a terminal.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { machine, tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const scratch = mkdtempSync(join(tmpdir(), "countersign launcher "));
after(() => rmSync(scratch, { recursive: true }));

/**
 * Lays out a package whose program is this script.
 * @param {string} script
 */
function install(script, target = `${machine()}-unknown-linux-gnu`) {
  const folder = mkdtempSync(join(scratch, "package"));
  for (const name of ["countersign.js", "package.json"]) {
    cpSync(join(import.meta.dirname, name), join(folder, name));
  }
  const program = join(folder, "builds", target, "countersign");
  mkdirSync(join(program, ".."), { recursive: true });
  writeFileSync(program, `#!/bin/sh\n${script}`, { mode: 0o755 });
  return { launcher: join(folder, "countersign.js"), program };
}

/**
 * @param {{ launcher: string }} installed
 * @param {string[]} args
 */
function run({ launcher }, args = [], input = "") {
  const { status, signal, stdout, stderr } = spawnSync(launcher, args, { input, encoding: "utf8" });
  return { status, signal, stdout, stderr };
}

test("arguments, the three streams and the exit status pass unchanged", () => {
  const installed = install(`printf '[%s]' "$@"; cat >&2; exit 3`);
  assert.deepEqual(run(installed, ["--version", "a b", "", "$x'é"], "typed"), {
    status: 3,
    signal: null,
    stdout: "[--version][a b][][$x'é]",
    stderr: "typed",
  });
});

test("a program that a signal ends is seen to end by that signal", () => {
  for (const name of ["INT", "TERM", "KILL"]) {
    assert.equal(run(install(`kill -${name} $$`)).signal, `SIG${name}`);
  }
});

for (const name of /** @type {const} */ (["HUP", "INT", "QUIT", "TERM"])) {
  test(`SIG${name} reaches the program, which chooses how to end`, async () => {
    const { launcher } = install(`trap 'exit 7' ${name}; echo ready; read line`);
    const child = spawn(launcher);
    await once(child.stdout, "data");
    child.kill(`SIG${name}`);
    assert.deepEqual(await once(child, "exit"), [7, null]);
  });
}

/** @param {{ launcher: string }} installed */
function inTerminal({ launcher }) {
  return spawn("script", ["-qec", `exec "${launcher}"`, "/dev/null"]);
}

test("the program has the terminal, and chooses how to end at Ctrl-C", async () => {
  const terminal = inTerminal(
    install(`trap 'exit 7' INT; test -t 0 && test -t 1 && test -t 2 && echo ready && read line`),
  );
  await once(terminal.stdout, "data");
  terminal.stdin.write("\x03");
  assert.deepEqual(await once(terminal, "exit"), [7, null]);
});

const skip = process.execve && "this Node.js becomes the program";
test("a parent does not repeat the Ctrl-C of a terminal", { skip }, async () => {
  // A SIGINT that was passed on would come before the SIGTERM.
  const terminal = inTerminal(
    install(`trap 'exit 1' INT; trap 'exit 7' TERM; kill -INT $PPID; kill -TERM $PPID; read line`),
  );
  assert.deepEqual(await once(terminal, "exit"), [7, null]);
});

test("a package for another system names both systems", () => {
  const { status, stderr } = run(install("", "aarch64-apple-darwin"));
  assert.equal(status, 1);
  assert.match(stderr, /^error: .* for \w+-unknown-linux-gnu, only for aarch64-apple-darwin; /);
});

test("a program that may not be executed is named", () => {
  const installed = install("");
  chmodSync(installed.program, 0o644);
  const { status, stderr } = run(installed);
  assert.equal(status, 1);
  assert.ok(stderr.startsWith(`error: ${installed.program} is missing or not executable`), stderr);
});
