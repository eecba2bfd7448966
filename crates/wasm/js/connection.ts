// Carrying a run from the application's adapter to the core.

import type { RunSink } from "./core/core.js";
import { describe } from "./errors.js";
import { toJson } from "./json.js";
import type { Notices } from "./notices.js";
import { loadProtobuf, namesProtobuf } from "./protobuf.js";
import type { AgUiEvent, Message, RunAgentInput } from "./protocol.js";
import type { Job } from "./host.js";

/** A source of runs. It needs to know nothing about approvals. */
export interface Connection {
  /**
   * Tells this agent from others that the thread may be sent to. An `encryptedValue` goes back only
   * to a connection with the identity of the one that gave it. It is stored, so put no secret in it.
   */
  readonly identity?: string;
  /** The name of the model that answers, for parts and branches. By default a run's usage gives it. */
  readonly model?: string;
  /**
   * Starts a run. It must echo `run.runId`, and end after its last event. Give the events, or an
   * HTTP response whose body has them. `signal` aborts if the run is no longer wanted.
   */
  connect(
    messages: Message[],
    data: Omit<RunAgentInput, "messages">,
    signal: AbortSignal,
    run: RunContext,
  ): RunSource | Promise<RunSource>;
}

export type RunSource = AsyncIterable<AgUiEvent> | Iterable<AgUiEvent> | Response;

export interface RunContext extends Pick<
  RunAgentInput,
  "threadId" | "runId" | "parentRunId" | "resume"
> {
  /** The whole input as JSON, in which no number is rounded. */
  body: string;
}

/** A source that is always ready must not keep a click or a timer from stopping it. */
const EVENTS_BETWEEN_PAUSES = 1024;
const BYTES_BETWEEN_PAUSES = 1 << 17;

export function connect(
  connection: Connection,
  body: string,
  sink: RunSink,
  notices: Notices,
  frameLimit?: number,
): Job {
  const stop = new AbortController();
  let isOpen = true;
  const end = (failure?: string) => {
    if (isOpen) sink.end(failure);
    isOpen = false;
  };
  return {
    done: carry(connection, body, sink, stop.signal, notices, frameLimit).then(end, (thrown) =>
      end(describe(thrown)),
    ),
    cancel() {
      if (!isOpen) return;
      end();
      stop.abort();
    },
  };
}

/** Once `signal` has aborted, the sink is gone. */
async function carry(
  connection: Connection,
  body: string,
  sink: RunSink,
  signal: AbortSignal,
  notices: Notices,
  frameLimit?: number,
) {
  const { messages, ...data } = notices.parse<RunAgentInput>(body);
  const { threadId, runId, parentRunId, resume } = data;
  const run = { threadId, runId, parentRunId, resume, body };
  const source = await connection.connect(messages, data, signal, run);

  if (Symbol.asyncIterator in Object(source) || Symbol.iterator in Object(source)) {
    let count = 0;
    for await (const event of source as AsyncIterable<AgUiEvent>) {
      const json = eventJson(event, notices);
      if (signal.aborted) break;
      sink.event(json);
      if (++count % EVENTS_BETWEEN_PAUSES === 0) await nextTask();
    }
  } else if ("headers" in Object(source)) {
    await carryBytes(source as Response, sink, signal, frameLimit);
  } else {
    throw new TypeError("`connect` must give events or a Response; write `async *connect`");
  }
  return undefined;
}

/** `JSON.stringify` writes `null` or `{}` for what it cannot carry, such as `NaN` or a `Map`. */
function eventJson(event: AgUiEvent, notices: Notices): string {
  const json = JSON.stringify(event) ?? "null";
  try {
    if (event && (json.includes("null") || json.includes("{}"))) toJson(event);
  } catch (thrown) {
    notices.warn("not-json", `a ${event.type} event lost a value: ${describe(thrown)}`);
  }
  return json;
}

const SSE_START = /^\s*(data|event|id|retry)?:/;

async function carryBytes(
  response: Response,
  sink: RunSink,
  signal: AbortSignal,
  frameLimit?: number,
) {
  const reader = response.body?.getReader();
  const release = () => void reader?.cancel().catch(() => {});
  signal.addEventListener("abort", release);
  try {
    signal.throwIfAborted();
    const type = response.headers.get("content-type");
    if (!response.ok) throw new Error(`the agent answered with status ${response.status}`);
    if (namesProtobuf(type)) await loadProtobuf();
    signal.throwIfAborted();
    const isKnown = sink.expect(type ?? "", frameLimit);
    let read = await reader?.read();
    // Servers often leave their framework's default type on a stream.
    const isSse = () => SSE_START.test(new TextDecoder().decode(read?.value?.subarray(0, 64)));
    if (
      !reader ||
      !read ||
      !(isKnown || (isSse() && sink.expect("text/event-stream", frameLimit)))
    ) {
      throw new Error(`the agent sent ${type ?? "no Content-Type"}, not events; check its URL`);
    }
    let sincePause = 0;
    for (; !read.done; read = await reader.read()) {
      for (let at = 0; at < read.value.length; at += BYTES_BETWEEN_PAUSES) {
        signal.throwIfAborted();
        const bytes = read.value.subarray(at, at + BYTES_BETWEEN_PAUSES);
        sink.bytes(bytes);
        if ((sincePause += bytes.length) < BYTES_BETWEEN_PAUSES) continue;
        sincePause = 0;
        await nextTask();
      }
    }
  } finally {
    release();
  }
}

/** Unlike a timer, this is not slowed in a hidden tab. */
function nextTask(): Promise<void> {
  const { setImmediate } = globalThis as { setImmediate?(callback: () => void): void };
  return new Promise((resolve) => {
    if (setImmediate) return setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(null);
  });
}
