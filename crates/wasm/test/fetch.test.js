import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { createChatClient, fetchConnection, memoryJournal } from "countersign";

import { agent, gate, say, until } from "./harness.js";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { TestContext } from "node:test" */

const SSE = { "content-type": "text/event-stream" };
const TOKEN = "secret-token";

/** @type {(input: any, ...events: object[]) => string[]} */
const lines = ({ threadId, runId }, ...events) =>
  [
    { type: "RUN_STARTED", threadId, runId },
    ...events,
    { type: "RUN_FINISHED", threadId, runId },
  ].map((event) => JSON.stringify(event));

/**
 * A client of an endpoint on loopback.
 * @param {TestContext} t
 * @param {(response: ServerResponse, input: any, request: IncomingMessage) => unknown} answer
 * @param {number} [timeout]
 */
async function clientOf(t, answer, timeout) {
  const server = createServer(async (request, response) =>
    answer(response, await json(request), request),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = /** @type {{ port: number }} */ (server.address());
  const headers = async () => ({ authorization: `Bearer ${TOKEN}` });
  const url = `http://127.0.0.1:${port}/agent?key=secret-key`;
  return createChatClient({ connection: fetchConnection(url, { headers, timeout }) });
}

test("SSE that is split inside characters, and NDJSON, both arrive", async (t) => {
  const sse = await clientOf(t, async (response, input, { headers }) => {
    const events = lines(input, ...say(`${input.messages[0].content} ${headers.authorization}`));
    response.writeHead(200, SSE);
    for (const byte of Buffer.from(events.map((line) => `data: ${line}\r\n\r\n`).join(""))) {
      await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
    }
    response.end();
  });
  assert.equal((await sse.sendMessage("日本語")).messages[1].content, `日本語 Bearer ${TOKEN}`);

  const ndjson = await clientOf(t, (response, input) =>
    response
      .writeHead(200, { "content-type": "application/x-ndjson" })
      .end(lines(input, ...say("hi")).join("\n")),
  );
  const { status, messages } = await ndjson.sendMessage("go");
  assert.deepEqual([status, messages[1].content], ["idle", "hi"]);
});

test("a reply that is not a run fails the turn, and names no secret", async (t) => {
  /** @type {[Parameters<typeof clientOf>[1], RegExp, number?][]} */
  const cases = [
    [
      (response, _, { url }) => response.writeHead(401).end(`bad ${TOKEN} at ${url}`),
      /\/agent: status 401 bad/,
    ],
    [
      (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
      /text\/html/,
    ],
    [(response) => response.writeHead(307, { location: "/elsewhere" }).end(), /redirect/],
    [(response) => response.writeHead(200, SSE).end('data: {"type":'), /truncated/],
    [
      (response) => response.writeHead(200, SSE).write(":\n", () => response.destroy()),
      /\/agent: /,
    ],
    [(response) => response.writeHead(200, SSE).write(":\n"), /silent for 0.05 s/, 50],
  ];
  for (const [answer, message, timeout] of cases) {
    const { error } = await (await clientOf(t, answer, timeout)).sendMessage("go");
    assert.equal(error?.code, "connection");
    assert.match(error.message, message);
    assert.doesNotMatch(error.message, /secret/);
  }
});

test("stop closes the request", async (t) => {
  const closed = gate();
  const chat = await clientOf(t, (response, input) => {
    response.on("close", closed.open).writeHead(200, SSE);
    for (const line of lines(input, ...say("so far")).slice(0, 2))
      response.write(`data: ${line}\n\n`);
  });
  void chat.sendMessage("go");
  await until(chat, ({ messages }) => messages[1]?.content);
  assert.equal((await chat.stop()).status, "cancelled");
  await closed.opened;
});

test("no part of a URL or a header that may be a credential is stored", async () => {
  const journal = memoryJournal();
  const url = "https://agent.test/hooks/T0k3n/run?key=ab12&user=hunter2";
  const headers = { "x-pin": "9137", cookie: "id=c00kie", "x-key": "long-credential" };
  const refusal = `no route ${url}, pin 9137, c00kie, ab12, long-cred`;
  const fetch = async () => new Response(refusal, { status: 404 });
  const connection = fetchConnection(url, { headers, fetch });
  const { error } = await (await createChatClient({ connection, journal })).sendMessage("go");
  assert.match(String(error?.message), /agent.test\/hooks\/\[hidden]\/run: status 404 no route/);
  const stored = (await journal.read("default", 0)).join();
  assert.doesNotMatch(stored, /T0k3n|\bab12|hunter2|\b9137\b|c00kie|long-cred/);
});

test("a path token that is made of words is not stored either", async () => {
  for (const token of ["open-sesame", "open_sesame", "abcdefghijkl", "v20481"]) {
    const journal = memoryJournal();
    const fetch = async () => new Response(`no route ${token}`, { status: 404 });
    const connection = fetchConnection(`https://agent.test/v1/${token}/run`, { fetch });
    const { error } = await (await createChatClient({ connection, journal })).sendMessage("go");
    assert.match(String(error?.message), /agent.test\/v1\/\[hidden]\/run: status 404 no route/);
    const stored = [connection.identity, ...(await journal.read("default", 0))].join();
    assert.ok(!stored.includes(token), token);
  }
});

test("an option of fetchConnection that would be ignored is refused", () => {
  /** @type {any[]} */
  const wrong = [{ header: {} }, { timeout: NaN }, { timeout: "5" }, { identity: 1 }];
  for (const options of wrong) {
    const message = new RegExp(Object.keys(options)[0]);
    assert.throws(() => fetchConnection("/agent", options), { code: "invalid-input", message });
  }
});

/** @param {string} path */
const identityOf = (path) => fetchConnection(`https://agent.test${path}`).identity;

test("agents at different URLs have different identities, which outlast a new key", () => {
  const paths = ["/a", "/b", "/a/1", "/a/2", "/a?agent=x", "/a?agent=y", ":8443/a"];
  assert.equal(new Set(paths.map(identityOf)).size, paths.length);
  assert.equal(identityOf("/a?api_key=old"), identityOf("/a?api_key=new"));
  assert.equal(fetchConnection("https://agent.test", { identity: "mine" }).identity, "mine");
});

test("an encrypted value goes back only to the connection that gave it", async () => {
  const giver = agent([
    ...say("Hello", "m"),
    { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: "m", encryptedValue: "e1" },
  ]);
  const [a, b] = [
    { ...giver, identity: "a" },
    { ...agent(), identity: "b" },
  ];
  const chat = await createChatClient({ connection: a });
  for (const connection of [a, b, a]) {
    chat.updateOptions({ connection });
    await chat.sendMessage("go");
  }
  assert.doesNotMatch(JSON.stringify(b.inputs[0]), /"e1"/);
  assert.match(JSON.stringify(a.inputs[1]), /"e1"/);
});

test("SSE is read under a framework's default Content-Type", async (t) => {
  const chat = await clientOf(t, (response, input) => {
    const events = lines(input, ...say("hi")).map((line) => `data: ${line}\n\n`);
    response.writeHead(200, { "content-type": "text/plain" }).end(events.join(""));
  });
  assert.equal((await chat.sendMessage("go")).messages[1].content, "hi");
});
