// A loopback server that plays one reply for each request, as a chat completions API does.

import { once } from "node:events";
import { createServer } from "node:http";

/** @import { AddressInfo } from "node:net" */
/** @typedef {(object | string)[] | ((response: import("node:http").ServerResponse) => unknown)} Reply */

/** @type {(delta: object) => object} */
export const delta = (delta) => ({ choices: [{ index: 0, delta }] });

/** @type {(finish_reason: string) => object} */
export const finish = (finish_reason) => ({
  choices: [{ index: 0, delta: {}, finish_reason }],
  usage: { prompt_tokens: 7, completion_tokens: 3 },
});

/** @type {(args: unknown, name?: string, hints?: object) => object} */
export const fragment = (args, name, hints = { index: 0, id: name && "a" }) =>
  delta({ tool_calls: [{ ...hints, type: "function", function: { name, arguments: args } }] });

/** @type {(content: string) => object[]} */
export const words = (content) => [delta({ content }), finish("stop")];

/** @type {(frames: (object | string)[]) => string} */
export const events = (frames) =>
  frames.map((it) => `data: ${typeof it === "string" ? it : JSON.stringify(it)}\n\n`).join("");

/** @type {(status: number, message: string) => Reply} */
export const refusal = (status, message) => (response) =>
  response.writeHead(status).end(JSON.stringify({ error: { message } }));

/**
 * @param {import("node:test").TestContext} t
 * @param {Reply[]} replies
 */
export async function modelServer(t, ...replies) {
  /** @type {any[]} */
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    requests.push({ ...body, path: request.url, headers: request.headers });
    response.setHeader("content-type", "text/event-stream");
    const reply = replies.shift() ?? words("Done");
    if (typeof reply === "function") reply(response);
    else response.end(events(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = /** @type {AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/v1`, requests };
}
