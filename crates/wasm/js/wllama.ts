// `countersign/wllama`: a GGUF model on llama.cpp, which wllama runs in a Web Worker.

import type { ChatCompletionParams, Wllama } from "@wllama/wllama";

import type { Model, ModelRequest, Piece } from "./model.js";
import { chunksOf } from "./models/chunks.js";
import { completionRequest } from "./models/completion-request.js";
import { type Chunk, completionPieces } from "./models/completion-stream.js";
import { asText } from "./models/control-tokens.js";
import { type Example, messagesOf } from "./models/examples.js";
import { tokensInMessages } from "./models/fit.js";
import { type Media, bytesOf } from "./models/prompt.js";
import { promptLimitOf, reply } from "./models/reply.js";
import { type LoadOptions, loadEngine } from "./models/wllama-load.js";
import { callsInText, withWrittenCalls } from "./models/written-calls.js";
import type { JsonObject } from "./protocol.js";

export type { Example } from "./models/examples.js";
export { ModelLoadError } from "./models/wllama-load.js";

export interface WllamaOptions extends LoadOptions {
  /** The name that is recorded with each answer. The default is the file's. */
  name?: string;
  /** Fields of each request, such as `{ temperature: 0, max_tokens: 256 }`. */
  sampling?: JsonObject;
  /** Exchanges that the model reads first. A small model follows these better than instructions. */
  examples?: readonly Example[];
  /** Whether the model's own template offers the tools. The default is whether it mentions any. */
  nativeTools?: boolean;
}

export interface WllamaModel extends Model {
  /** Downloads the model, unless the browser has kept it, and starts it. A turn does that too. */
  load(): Promise<void>;
  /** Ends the download, or frees the memory. A `load` that waits rejects with an `AbortError`. */
  unload(): Promise<void>;
}

/** Any chat model in a GGUF file. Nothing is downloaded until `load` or the first turn. */
export function wllama(url: string | URL, options: WllamaOptions = {}): WllamaModel {
  const name = options.name ?? String(url).replaceAll(/[?#].*|[^?#]*\/|\.gguf/g, "");
  let current: Loading | undefined;
  /** An earlier download must have cleared up before the next begins. */
  let unloaded: Promise<unknown> = Promise.resolve();

  function start(): Loading {
    const stop = new AbortController();
    const engine = unloaded.then(() => loadEngine(String(url), options, stop.signal));
    const loading = { engine, stop, wanted: 0 };
    engine.catch(() => current === loading && (current = undefined));
    return loading;
  }

  async function unload(loading = current) {
    if (loading && loading === current) {
      current = undefined;
      loading.stop.abort();
      unloaded = loading.engine.then((engine) => engine.exit()).catch(() => {});
    }
    await unloaded;
  }

  /** A download ends when all that wanted it have been stopped. */
  async function engineFor(signal?: AbortSignal): Promise<Wllama> {
    signal?.throwIfAborted();
    const loading = (current ??= start());
    loading.wanted++;
    const ended = AbortSignal.any([loading.stop.signal, ...(signal ? [signal] : [])]);
    return new Promise((resolve, reject) => {
      const leave = () => {
        if (--loading.wanted === 0) void unload(loading);
        reject(ended.reason);
      };
      ended.addEventListener("abort", leave);
      loading.engine.finally(() => ended.removeEventListener("abort", leave)).then(resolve, reject);
    });
  }

  return {
    name,
    identity: `wllama ${name}`,
    load: async () => void (await engineFor()),
    unload: () => unload(),
    async *generate(request, signal) {
      const engine = await engineFor(signal);
      const loading = current;
      try {
        yield* generate(engine, request, signal, { ...options, name });
      } catch (thrown) {
        // An engine that has crashed answers no more, so the next turn starts another.
        if (Object(thrown).name === "RuntimeError") await unload(loading);
        throw thrown;
      }
    },
  };
}

interface Loading {
  readonly engine: Promise<Wllama>;
  readonly stop: AbortController;
  wanted: number;
}

function generate(
  engine: Wllama,
  request: ModelRequest,
  signal: AbortSignal,
  { name, sampling = {}, examples = [], nativeTools }: WllamaOptions & { name: string },
): AsyncIterable<Piece> {
  const template = engine.getChatTemplate() ?? "";
  const isNative = nativeTools ?? /\btools\b/.test(template);
  const shown = messagesOf(examples);
  const room = promptLimitOf(engine.getLoadedContextInfo().n_ctx, sampling.max_tokens)!;
  // A greedy or seeded model would answer a regenerated turn in the same words.
  const varied = request.attempt > 0 && {
    temperature: Math.max(0.7, Number(sampling.temperature ?? 0)),
    seed: Number(sampling.seed ?? 0) + request.attempt,
  };
  return reply(request, {
    promptLimit: room - tokensInMessages(shown),
    takes: ({ type, base64 }) =>
      (type === "image" || type === "audio") && !!base64 && engine.supportInputModality(type),
    stream({ system, messages }, schema) {
      const whole = { system, messages: [...shown, ...messages] };
      const written = isNative ? undefined : withWrittenCalls(whole, request.tools);
      const tools = isNative ? request.tools : [];
      const own = completionRequest(written?.prompt ?? whole, tools, schema, partOf);
      const grammar = schema ? undefined : written?.grammar;
      const body = {
        ...sampling,
        ...varied,
        ...(grammar && { grammar }),
        ...asText(own, template),
      };
      const pieces = completionPieces(complete(engine, body, signal), tools, name);
      return grammar ? callsInText(pieces) : pieces;
    },
  });
}

function partOf({ type, base64 }: Media): object {
  return { type, data: bytesOf(base64!).buffer };
}

/** wllama's own iterator leaves a rejection unhandled when its reader stops early. */
function complete(engine: Wllama, body: object, signal: AbortSignal): AsyncIterable<Chunk> {
  const left = new AbortController();
  const abortSignal = AbortSignal.any([signal, left.signal]);
  const chunks = new ReadableStream<Chunk>({
    start(stream) {
      const onData = (chunk: object) => void (left.signal.aborted || stream.enqueue(chunk));
      engine
        .createChatCompletion({
          ...(body as ChatCompletionParams),
          stream: true,
          abortSignal,
          onData,
        })
        .then(() => stream.close())
        .catch((thrown) => stream.error(thrown));
    },
    cancel: () => left.abort(),
  });
  return chunksOf(chunks);
}
