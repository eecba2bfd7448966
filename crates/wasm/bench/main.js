// The client beside two others, on the same recordings: `npm run bench -- [SCALE]`.

import { spawnSync } from "node:child_process";

const WORKLOADS = ["text", "tool-args", "state", "history"];
const OTHERS = ["@ag-ui/client", "@tanstack/ai-client"];
/** Seconds after which a client's process is ended. */
const LIMIT = Number(process.env.LIMIT ?? 120);
const scale = Number(process.argv[2] ?? 0.2);

if (!process.env.COUNTERSIGN_TEST_DATA) {
  console.error("Set COUNTERSIGN_TEST_DATA to the folder that has workloads.py.");
  process.exit(2);
}

/**
 * Gives nothing if it ran out of time.
 * @type {(...what: [string, string, number]) => { ms: number, text: string, state?: string } | undefined}
 */
function time(...what) {
  const { stdout, status, error } = spawnSync(
    process.execPath,
    [`${import.meta.dirname}/one.js`, ...what.map(String)],
    {
      stdio: ["ignore", "pipe", "inherit"],
      timeout: LIMIT * 1000,
    },
  );
  if (error && "code" in error && error.code === "ETIMEDOUT") return undefined;
  if (status !== 0) throw new Error(`${what.join(" ")} failed`);
  return JSON.parse(String(stdout));
}

for (const workload of WORKLOADS) {
  const [ours, larger] = [scale, scale * 10].map((size) => time("countersign", workload, size));
  if (!ours || !larger) throw new Error(`countersign ran out of time on ${workload}`);
  const growth = (larger.ms / ours.ms).toFixed(1);
  console.log(
    `${workload}: countersign ${ours.ms.toFixed(0)} ms, and ${growth} times that at 10 times the scale`,
  );
  for (const client of OTHERS) {
    const theirs = time(client, workload, scale);
    if (!theirs) {
      console.log(`  ${client} did not finish in ${LIMIT} s`);
      continue;
    }
    if (theirs.text !== ours.text || (theirs.state ?? ours.state) !== ours.state) {
      throw new Error(`${client} and countersign disagree on ${workload}`);
    }
    const note = workload === "state" && !theirs.state ? "; it keeps no state" : "";
    console.log(
      `  ${client} ${theirs.ms.toFixed(0)} ms, ${(theirs.ms / ours.ms).toFixed(1)} times as long${note}`,
    );
  }
}
