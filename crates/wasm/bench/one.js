// Times one client on one recording, in a process that main.js forks and ends.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";

import { CLIENTS } from "./clients.js";

const [client, workload, scale] = process.argv.slice(2);
const ROUNDS = 5;
/** No round starts after this many milliseconds. */
const ENOUGH = 3000;

/** @param {string} size */
const record = (size) =>
  execFileSync("python3", [`${process.env.COUNTERSIGN_TEST_DATA}/workloads.py`, workload, size], {
    maxBuffer: Infinity,
  });
/** @param {unknown} value */
const digest = (value) =>
  value === undefined
    ? undefined
    : createHash("sha256").update(JSON.stringify(value)).digest("hex");

const [small, recording] = [record("0.02"), record(scale)];
for (let round = 0; round < 3; round++) await CLIENTS[client](small);

const rounds = [];
for (
  const first = performance.now();
  rounds.length < ROUNDS && performance.now() - first < ENOUGH;
) {
  await new Promise((resolve) => process.send?.("round", undefined, undefined, resolve));
  const [began, used] = [performance.now(), process.cpuUsage()];
  const outcome = await CLIENTS[client](recording);
  const { user, system } = process.cpuUsage(used);
  rounds.push({ ms: performance.now() - began, cpuMs: (user + system) / 1000, outcome });
}
const { outcome, ...median } = rounds.toSorted((a, b) => a.ms - b.ms)[rounds.length >> 1];
const { text, state } = outcome();
process.send?.({ ...median, text: digest(text), state: digest(state) });
