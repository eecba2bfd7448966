// `node replay.js FILE` prints the messages and state that a recording leaves in the reference
// client. The streams benchmark times it.

import { createReadStream } from "node:fs";
import { Readable } from "node:stream";

import { HttpAgent } from "@ag-ui/client";

const body = /** @type {ReadableStream} */ (Readable.toWeb(createReadStream(process.argv[2])));
const agent = new HttpAgent({
  url: "http://127.0.0.1/",
  threadId: "thread-1",
  fetch: async () => new Response(body, { headers: { "content-type": "text/event-stream" } }),
});
await agent.runAgent({ runId: "run-1" });
process.stdout.write(JSON.stringify([agent.messages, agent.state]));
