#!/usr/bin/env node
// Runs the build of the program for this system, as if it had been started directly.

import { spawn } from "node:child_process";
import { accessSync, constants, readdirSync } from "node:fs";
import { constants as os } from "node:os";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

const builds = new URL("builds/", import.meta.url);
const isWindows = process.platform === "win32";

/** Rust's name for this system, which is also the name of its build's folder. */
function target() {
  /** @type {Record<string, string>} */
  const names = {
    x64: "x86_64",
    arm64: "aarch64",
    darwin: "apple-darwin",
    win32: "pc-windows-msvc",
  };
  const system = process.platform === "linux" ? `unknown-linux-${libc()}` : names[process.platform];
  return `${names[process.arch] ?? process.arch}-${system ?? process.platform}`;
}

function libc() {
  // Otherwise the report looks up the host names of open sockets.
  Object.assign(process.report, { excludeNetwork: true });
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return "glibcVersionRuntime" in header ? "gnu" : "musl";
}

function findProgram() {
  const [wanted, found] = [target(), readdirSync(builds)];
  if (!found.includes(wanted)) {
    fail(
      `this package has no build of countersign for ${wanted}, only for ${found.join(", ")}; ` +
        "install a package that has one, or build the program from its source with cargo",
    );
  }
  return fileURLToPath(new URL(`${wanted}/countersign${isWindows ? ".exe" : ""}`, builds));
}

/**
 * Where Node.js cannot become the program, it stays as its parent.
 * @param {string} program
 * @param {string[]} args
 */
function runAsChild(program, args) {
  /** @type {NodeJS.Signals[]} */
  const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
  for (const signal of signals) {
    // A terminal sends these two to the program as well, and a Windows console sends it all.
    const arrivesAnyway = isWindows || (isatty(0) && ["SIGINT", "SIGQUIT"].includes(signal));
    process.on(signal, () => arrivesAnyway || child.kill(signal));
  }
  const child = spawn(program, args, { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot run the program: ${error.message}`));
  child.on("exit", (status, signal) => {
    if (!signal) process.exit(status);
    process.removeAllListeners(signal).kill(process.pid, signal);
    // Node.js ignores some signals, such as SIGPIPE.
    process.exit(128 + os.signals[signal]);
  });
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

const [program, args] = [findProgram(), process.argv.slice(2)];
try {
  // A failure in execve could not be caught.
  accessSync(program, constants.X_OK);
} catch {
  fail(`${program} is missing or not executable; install the package again`);
}
if (process.execve && !isWindows) process.execve(program, [program, ...args], process.env);
else runAsChild(program, args);
