// Each client reads a recording as the body of a response, with a subscriber that reads its view.

import { HttpAgent } from "@ag-ui/client";
import { ChatClient, fetchServerSentEvents } from "@tanstack/ai-client";
import { createChatClient, fetchConnection } from "countersign";

const NOWHERE = "http://127.0.0.1/";
const READ = 1 << 16;

/**
 * A `fetch` that opens no socket. The recording's ids are replaced with the request's.
 * @param {Buffer} recording
 * @returns {typeof fetch}
 */
function serving(recording) {
  const middle = recording.subarray(recording.indexOf("\n\n") + 2, recording.lastIndexOf("data: "));
  return async (_url, request) => {
    const { threadId, runId } = JSON.parse(String(request?.body));
    const edge = (/** @type {string} */ type) =>
      Buffer.from(`data: ${JSON.stringify({ type, threadId, runId })}\n\n`);
    const reads = [edge("RUN_STARTED")];
    for (let at = 0; at < middle.length; at += READ)
      reads.push(Buffer.from(middle.subarray(at, at + READ)));
    reads.push(edge("RUN_FINISHED"));
    const body = new ReadableStream({
      pull: (stream) => (reads.length > 0 ? stream.enqueue(reads.shift()) : stream.close()),
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  };
}

/**
 * What a client ends with, so that one that skips work is found out. It is made after the timing.
 * @typedef {() => { text: string, state?: unknown }} Outcome
 */

/** @param {readonly any[]} messages */
const textOf = (messages) =>
  messages
    .filter(({ role }) => role === "assistant")
    .map(({ content, toolCalls }) => (content ?? "") + (toolCalls?.[0].function.arguments ?? ""))
    .join("");

/** @type {Record<string, (recording: Buffer) => Promise<Outcome>>} */
export const CLIENTS = {
  async countersign(recording) {
    const chat = await createChatClient({
      connection: fetchConnection(NOWHERE, { fetch: serving(recording) }),
      // With no `execute`, the turn waits on the recording's call, and so has one run like the others.
      tools: [{ name: "write_rows", description: "Write rows", inputSchema: { type: "object" } }],
    });
    let seen = chat.getSnapshot();
    chat.subscribe(() => (seen = chat.getSnapshot()));
    const { error } = await chat.sendMessage("go");
    if (error) throw new Error(error.message);
    await chat.close();
    return () => ({ text: textOf(seen.messages), state: seen.state });
  },

  async "@ag-ui/client"(recording) {
    const agent = new HttpAgent({ url: NOWHERE, fetch: serving(recording) });
    let seen = { messages: agent.messages, state: agent.state };
    const look = () => void (seen = { messages: agent.messages, state: agent.state });
    agent.subscribe({ onMessagesChanged: look, onStateChanged: look });
    await agent.runAgent();
    return () => ({ text: textOf(seen.messages), state: seen.state });
  },

  async "@tanstack/ai-client"(recording) {
    const chat = new ChatClient({
      threadId: "thread",
      connection: fetchServerSentEvents(NOWHERE, { fetchClient: serving(recording) }),
    });
    let seen = chat.getSnapshot();
    chat.subscribeSnapshot(() => (seen = chat.getSnapshot()));
    await chat.sendMessage("go");
    if (seen.error) throw seen.error;
    return () => {
      const parts = seen.messages
        .filter(({ role }) => role === "assistant")
        .flatMap((message) => message.parts);
      return {
        text: parts.map((/** @type {any} */ part) => part.content ?? part.arguments).join(""),
      };
    };
  },
};
