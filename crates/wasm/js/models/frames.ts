// Cuts a server's reply into JSON values. Servers mix their framings: events, lines, one value over
// many lines, or a bare error in the middle of events. So this goes by each line's start.

import { chunksOf } from "./chunks.js";
import type { Chunk } from "./completion-stream.js";
import { parse } from "./prompt.js";

const LONGEST_FRAME = 16 << 20;

/** `hidden` takes the credentials out of what a server says. */
export async function* framesOf(
  body: ReadableStream<Uint8Array>,
  hidden: (text: string) => string,
): AsyncGenerator<Chunk | "[DONE]"> {
  let partial = "";
  let isErrorEvent = false;
  for await (const line of linesOf(body)) {
    const [start = "", field] = /^(data|event|error|id|retry|):/.exec(line) ?? [];
    const text = line.slice(start.length).trim();
    if (field === "event") isErrorEvent = text === "error";
    if (!text || ["event", "id", "retry", ""].includes(field!)) continue;
    if (text === "[DONE]" && !partial) return yield text;

    const failure = (said: string) => new Error(`the server failed: ${hidden(said)}`);
    if (isErrorEvent || field === "error") throw failure(complaint(parse(text)) ?? text);
    if (!(partial += text).startsWith("{") || partial.length > LONGEST_FRAME) {
      const problem = "the server did not send a chat completion; check its URL";
      throw new Error(`${problem}. It began: ${hidden(partial.slice(0, 200))}`);
    }
    const frame = text.endsWith("}") ? parse(partial) : undefined;
    if (!frame) continue;
    const error = frame.error || frame.choices?.[0]?.error || (frame.object === "error" && frame);
    if (error && JSON.stringify(error) !== "{}") throw failure(complaint(error) ?? partial);
    partial = "";
    yield frame;
  }
  if (partial) throw new Error("the reply broke off before its end; retry");
}

function complaint(error: any): string | undefined {
  if (typeof error === "string" || !error) return error;
  return complaint(error.message ?? error.error ?? error.detail);
}

async function* linesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const bytes of chunksOf(body)) {
    const lines = decoder.decode(bytes, { stream: true }).split(/[\r\n]/);
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
    if (rest.length > LONGEST_FRAME) break;
  }
  yield rest;
}
