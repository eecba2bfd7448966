// Answers for the reference implementation: `node reference.js TASK` reads a JSON array from
// standard input, and prints an array with the task's result for each element.

import { json } from "node:stream/consumers";

import { HttpAgent } from "@ag-ui/client";
import { EventEncoder } from "@ag-ui/encoder";
import { decode, encode } from "@ag-ui/proto";

/** @typedef {import("@ag-ui/core").BaseEvent} BaseEvent */

/**
 * Serves a stream to a fresh client as SSE, with no socket between.
 * @param {BaseEvent[]} events
 */
async function reduce(events) {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const headers = { "content-type": "text/event-stream" };
  const agent = new HttpAgent({
    url: "http://127.0.0.1/",
    fetch: async () => new Response(body, { headers }),
  });
  try {
    await agent.runAgent();
  } catch (error) {
    return { rejected: String(error) };
  }
  return { messages: agent.messages, state: agent.state };
}

let failedPatches = 0;

/**
 * Like `reduce`, and also counts the patches that were skipped.
 * @param {BaseEvent[]} events
 */
async function observe(events) {
  failedPatches = 0;
  return { ...(await reduce(events)), failedPatches };
}

/**
 * The body that the official encoder writes for a client that accepts this.
 * @param {string} accept
 * @param {BaseEvent[]} events
 */
function written(accept, events) {
  const encoder = new EventEncoder({ accept });
  return events.flatMap((event) => Array.from(encoder.encodeBinary(event)));
}

/** @type {Record<string, (input: any) => unknown>} */
const tasks = {
  reduce,
  observe,
  sse: (events) => written("text/event-stream", events),
  protobuf: (events) => written("application/vnd.ag-ui.event+proto", events),
  encode: (/** @type {BaseEvent} */ event) => Array.from(encode(event)),
  decode: (/** @type {number[]} */ bytes) => decode(Uint8Array.from(bytes)),
};

const task = tasks[process.argv[2]];
if (!task) throw new Error(`name a task: ${Object.keys(tasks).join(", ")}`);

// Many of the patches fail on purpose, and the client prints the whole state for each.
console.warn = console.error = (message) => {
  if (String(message).startsWith("Failed to apply")) failedPatches++;
};

const results = [];
for (const input of /** @type {unknown[]} */ (await json(process.stdin))) {
  results.push(await task(input));
}
process.stdout.write(JSON.stringify(results));
