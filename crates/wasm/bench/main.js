// The client beside two others, on the same recordings: `npm run bench -- [SCALE]`.

import { fork } from "node:child_process";

/** @typedef {{ ms: number, cpuMs: number, text: string, state?: string }} Timing */

const WORKLOADS = ["text", "tool-args", "state", "history"];
const OTHERS = ["@ag-ui/client", "@tanstack/ai-client"];
/** Milliseconds after which another client's round is given up. */
const LIMIT = 30_000;
const scale = Number(process.argv[2] ?? 1);

if (!process.env.COUNTERSIGN_TEST_DATA) {
  console.error("Set COUNTERSIGN_TEST_DATA to the folder that has workloads.py.");
  process.exit(2);
}

/**
 * Gives nothing if it ran out of time.
 * @type {(client: string, workload: string, size: number) => Promise<Timing | undefined>}
 */
function time(client, workload, size) {
  const child = fork(`${import.meta.dirname}/one.js`, [client, workload, String(size)]);
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return new Promise((resolve, reject) => {
    child.on("message", (/** @type {Timing | "round"} */ message) => {
      clearTimeout(timer);
      if (message !== "round") resolve(message);
      else if (OTHERS.includes(client)) timer = setTimeout(resolve, LIMIT);
    });
    child.on("exit", () => reject(new Error(`${client} failed on ${workload}`)));
  }).finally(() => child.kill("SIGKILL"));
}

/** @type {(more: Timing, less: Timing) => string} */
const ratio = (more, less) =>
  `${(more.ms / less.ms).toFixed(1)} times as long (${(more.cpuMs / less.cpuMs).toFixed(1)} in CPU time)`;

for (const workload of WORKLOADS) {
  const ours = /** @type {Timing} */ (await time("countersign", workload, scale));
  console.log(
    `${workload}: countersign ${ours.ms.toFixed(0)} ms (${ours.cpuMs.toFixed(0)} of CPU)`,
  );
  for (const client of OTHERS) {
    const theirs = await time(client, workload, scale);
    if (!theirs) {
      console.log(`  ${client}: over ${Math.floor(LIMIT / ours.ms)} times as long`);
      continue;
    }
    if (theirs.text !== ours.text || (theirs.state ?? ours.state) !== ours.state) {
      throw new Error(`${client} and countersign disagree on ${workload}`);
    }
    const note = workload === "state" && !theirs.state ? ", and keeps no state" : "";
    console.log(`  ${client}: ${ratio(theirs, ours)}${note}`);
  }
  const larger = /** @type {Timing} */ (await time("countersign", workload, scale * 10));
  console.log(`  countersign at 10 times the scale: ${ratio(larger, ours)}`);
}
