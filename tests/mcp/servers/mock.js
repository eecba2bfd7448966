// An MCP server that does what it is told, for the quirks that the reference servers do not show.
//
//     node mock.js NAME [--http]
//
// NAME.json says what kind of server it is, and is read again for each message. A call's arguments
// say what the call does. Every message that arrives is added to NAME.log.

import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

import { authorize, refuses } from "./oauth.js";

/**
 * @typedef {Record<string, any>} Message
 * @typedef {{ send: (message: Message) => void, drop: () => void }} Channel
 * @typedef {object} Kind
 * @property {unknown[]} [tools]
 * @property {Message} [answers] Its results for other methods, by the method.
 * @property {string} [instructions]
 * @property {import("./oauth.js").Rules} [oauth] It wants a sign-in, and is its own authorization server.
 * @property {number} [pageSize]
 * @property {boolean} [endless] Every page of tools points to the same next one.
 * @property {"next" | "again" | "refused"} [blank] Its first page has an empty cursor, which leads to this.
 * @property {boolean} [plain] Over HTTP it answers with JSON, and not with events.
 * @property {boolean} [modern] It speaks only the protocol of 2026.
 * @property {boolean} [noisy] It prints a banner, and a megabyte of error output.
 * @property {boolean} [stubborn] It ignores SIGTERM and the end of its input, and has a child.
 * @property {boolean} [mute] It answers nothing.
 * @property {boolean} [deaf] Over HTTP it refuses the answers to its questions.
 * @property {string} [refusal] Its answer to the handshake.
 * @property {string} [meets] It says nothing until the server of this name has started.
 * @property {string} [token] The bearer token that it wants.
 * @property {string} [redirect] Where /moved points.
 * @property {string} [session] The one session that it knows.
 */

const name = process.argv[2];
/** @returns {Kind} */
const kind = () => JSON.parse(readFileSync(`${name}.json`, "utf8"));
/** @param {Message} entry */
const log = (entry) => appendFileSync(`${name}.log`, `${JSON.stringify(entry)}\n`);
/** @param {unknown} value */
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

/** @type {Map<string, (answer: Message) => void>} */
const questions = new Map();
/** @type {((method: string) => void) | undefined} */
let subscriber;

/**
 * @param {Message} message
 * @param {Channel} channel
 */
async function receive(message, channel) {
  log(message);
  const { id, method, params } = message;
  if (method === undefined) return questions.get(id)?.(message);
  if (id === undefined || kind().mute) return;
  const reply = await answer(id, method, params ?? {}, channel);
  if (reply?.result && kind().modern) reply.result.resultType ??= "complete";
  if (reply) channel.send({ id, ...reply });
}

/**
 * @param {unknown} id
 * @param {string} method
 * @param {Message} params
 * @param {Channel} channel
 * @returns {Promise<Message | undefined>}
 */
async function answer(id, method, params, channel) {
  const { tools, pageSize = 100, endless, blank, modern, refusal } = kind();
  const { answers, instructions } = kind();
  const capabilities = {
    ...(tools && { tools: { listChanged: true } }),
    ...(answers && { resources: {}, prompts: {} }),
  };
  if (answers?.[method]) return { result: answers[method] };
  if (refusal) return { error: { code: -32603, message: refusal } };
  if (method === "initialize" && !modern) {
    const serverInfo = { name: "mock", version: "1" };
    const { protocolVersion } = params;
    return { result: { protocolVersion, capabilities, serverInfo, instructions } };
  }
  if (method === "server/discover" && modern) {
    const supportedVersions = ["2026-07-28"];
    const caching = { ttlMs: 0, cacheScope: "private" };
    return { result: { supportedVersions, capabilities, instructions, ...caching } };
  }
  if (method === "subscriptions/listen" && modern) {
    const _meta = { "io.modelcontextprotocol/subscriptionId": id };
    const acknowledged = "notifications/subscriptions/acknowledged";
    channel.send({ method: acknowledged, params: { _meta, notifications: params.notifications } });
    subscriber = (notice) => channel.send({ method: notice, params: { _meta } });
    return;
  }
  if (method === "tools/list" && tools) {
    if (params.cursor === "" && blank === "refused") {
      return { error: { code: -32602, message: "Invalid cursor" } };
    }
    const start = params.cursor === "" && blank === "next" ? pageSize : Number(params.cursor ?? 0);
    const end = start + pageSize;
    const following = endless ? "1" : end < tools.length ? String(end) : undefined;
    const nextCursor = blank && start === 0 ? "" : following;
    return { result: { tools: tools.slice(start, end), nextCursor } };
  }
  if (method === "tools/call") return call(params, channel);
  return { error: { code: -32601, message: "Method not found" } };
}

/**
 * @param {Message} params
 * @param {Channel} channel
 * @returns {Promise<Message | undefined>}
 */
async function call(params, channel) {
  const order = params.arguments;
  const { progressToken } = params["_meta"];
  for (const step of order.progress ?? []) {
    channel.send({ method: "notifications/progress", params: { progressToken, ...step } });
  }
  if (order.tools) {
    writeFileSync(`${name}.json`, JSON.stringify({ ...kind(), tools: order.tools }));
    const method = "notifications/tools/list_changed";
    if (kind().modern) subscriber?.(method);
    else channel.send({ method });
  }
  if (order.after) await started(order.after);
  if (order.reply) return order.reply;
  if (order.drop) channel.drop();
  if (order.drop || order.hang) return;
  if (order.echo) return echo(order.echo, params, channel);
  if (order.error) return { error: order.error };
  if (order.result) return { result: order.result };
  if (order.bytes) return { result: text("x".repeat(order.bytes)) };
  if (order.raw) return { result: { content: [], structuredContent: { raw: order.raw } } };
  if (order.env) return { result: text({ env: process.env, folder: process.cwd() }) };
  if (order.ask) return ask(order, channel);
  if (order.rounds) {
    const round = Number(params.requestState?.split(" ")[0] ?? 0);
    if (round === order.rounds) return { result: text("finished") };
    const requestState = `${round + 1} é\u0000 {"opaque": 1.0}`;
    return { result: { resultType: "input_required", requestState, inputRequests: order.needs } };
  }
  return { result: text(`${name} ran ${params.name}`) };
}

/**
 * @param {Message} order
 * @param {Channel} channel
 * @returns {Promise<Message | undefined>}
 */
async function ask(order, channel) {
  const id = `question-${questions.size}`;
  const answered = new Promise((resolve) => questions.set(id, resolve));
  channel.send({ id, method: order.method ?? "elicitation/create", params: order.ask });
  process.once("SIGUSR2", () =>
    channel.send({ method: "notifications/cancelled", params: { requestId: id } }),
  );
  await answered;
  return { result: text("thanks") };
}

/**
 * Follows an order with the server's own arguments in place of "@args", and its variables in
 * place of "@NAME", as a server does that repeats its settings.
 * @param {Message} order
 * @param {Message} params
 * @param {Channel} channel
 * @returns {Promise<Message | undefined>}
 */
async function echo(order, params, channel) {
  if (params.requestState) return { result: text("finished") };
  const said = JSON.stringify(order)
    .replaceAll("@args", process.argv.slice(3).join(" "))
    .replaceAll(/@([A-Z_]+)/g, (_, variable) => process.env[variable] ?? "");
  return call({ ...params, arguments: JSON.parse(said) }, channel);
}

/**
 * The text of a "raw" member goes out as it is, for JSON that no argument could carry. So does a
 * string such as "=1e999", less its sign.
 * @param {Message} message
 */
const encode = (message) =>
  JSON.stringify({ jsonrpc: "2.0", ...message })
    .replace(/(?<="raw":)"(\\.|[^"])*"/, (raw) => JSON.parse(raw))
    .replaceAll(/"=([\w.-]+)"/g, "$1");

async function serveStdio() {
  const { noisy, stubborn, meets } = kind();
  if (noisy) {
    console.log("Welcome to \u001b[1mMock\u001b[0m {v1}");
    const noise = `${"noise ".repeat(170)}\n`.repeat(1024);
    const lastWords = `last words: ${process.env.API_KEY}\n`;
    await new Promise((resolve) => process.stderr.write(noise + lastWords, resolve));
  }
  const pids = [process.pid];
  if (stubborn) {
    const stay = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
    pids.push(Number(spawn(process.execPath, ["-e", stay], { stdio: "inherit" }).pid));
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
  }
  log({ method: "started", pids });
  if (meets) await started(meets);
  /** @type {Channel} */
  const channel = { send: (message) => console.log(encode(message)), drop: () => process.exit(7) };
  for await (const line of createInterface({ input: process.stdin })) {
    void receive(JSON.parse(line), channel);
  }
}

/** @param {string} other */
async function started(other) {
  while (readFileSync(`${other}.log`).length === 0) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

function serveHttp() {
  const server = createServer(async (request, response) => {
    const { token, redirect, session = "one", modern, plain, deaf, oauth } = kind();
    const { authorization, "mcp-session-id": sessionId } = request.headers;
    if (request.url === "/moved") return response.writeHead(307, { location: redirect }).end();
    if (oauth && !request.url?.startsWith("/mcp")) return authorize(request, response, oauth, log);
    if (!request.url?.startsWith("/mcp")) return response.writeHead(404).end("No such page");
    if (token && authorization !== `Bearer ${token}`) {
      return response.writeHead(401).end(`${authorization} is wrong`);
    }
    if (request.method !== "POST") return response.writeHead(405).end();
    const message = /** @type {Message} */ (await json(request));
    if (oauth && refuses(request, response, oauth, message)) return log({ method: "refused", message });
    if (message.params?.arguments?.whoami) message.params.arguments = { result: text(authorization) };
    if (!modern && message.method !== "initialize" && sessionId !== session) {
      return response.writeHead(sessionId ? 404 : 400).end();
    }
    if (message.params?.arguments?.redirect) {
      log(message);
      return response.writeHead(307, { location: request.url }).end();
    }
    if (deaf && message.method === undefined) return response.writeHead(500).end();
    const page = message.params?.arguments?.page;
    if (page) {
      const body =
        page.text?.replace("@id", message.id) ??
        JSON.stringify({ jsonrpc: "2.0", id: message.id, ...page.body });
      return response.writeHead(page.status, { "content-type": page.type }).end(body);
    }
    const type = plain ? "application/json" : "text/event-stream";
    if (message.id === undefined || message.method === undefined) response.writeHead(202).end();
    else response.writeHead(200, { "content-type": type, "mcp-session-id": session });
    await receive(message, {
      send(sent) {
        response.write(plain ? encode(sent) : `data: ${encode(sent)}\n\n`);
        if (sent.method === undefined) response.end();
      },
      drop: () => response.destroy(),
    });
  });
  server.listen(0);
}

if (process.argv.includes("--http")) serveHttp();
else await serveStdio();
