// `countersign/openai`: a model behind a URL that speaks OpenAI's chat completions.

import { quote } from "./address.js";
import type { RunContext } from "./connection.js";
import { CountersignError, describe } from "./errors.js";
import { fetchConnection } from "./fetch.js";
import type { Model } from "./model.js";
import { type CompletionRequest, completionRequest } from "./models/completion-request.js";
import { completionPieces } from "./models/completion-stream.js";
import { framesOf } from "./models/frames.js";
import type { Media } from "./models/prompt.js";
import { QUIRKS } from "./models/quirks.js";
import { promptLimitOf, reply } from "./models/reply.js";
import type { JsonObject } from "./protocol.js";

export interface OpenAiOptions {
  /** The model's name on that server. */
  model: string;
  /** Whoever can load a page can read a key in it. There, use the visitor's own. */
  apiKey?: string;
  headers?: Record<string, string>;
  /** More fields of the request, such as `{ temperature: 0 }`. */
  body?: JsonObject;
  /** With this many tokens as the model's context, old turns are left out to fit it. */
  contextSize?: number;
  /** Milliseconds for which the server may be silent. The default is five minutes. */
  timeout?: number;
  fetch?: typeof fetch;
}

const OPTIONS = ["model", "apiKey", "headers", "body", "contextSize", "timeout", "fetch"];

/** A model at a base URL such as `http://localhost:11434/v1`. */
export function openAi(baseUrl: string | URL, options: OpenAiOptions): Model {
  check(options);
  const { model, apiKey, body = {}, contextSize, timeout, fetch } = options;
  const url = String(baseUrl).replace(/(\/chat\/completions)?\/*(?=[?#]|$)/, "/chat/completions");
  const headers = { ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...options.headers };
  // It follows no redirect, notices silence, and keeps credentials out of its errors.
  const server = fetchConnection(url, { headers, timeout, fetch });
  const hidden = (text: string) =>
    quote(text, new URL(url, globalThis.location?.href), new Headers(headers));
  const learned = new Set<(typeof QUIRKS)[number]>();

  async function post(request: CompletionRequest, signal: AbortSignal): Promise<Response> {
    for (const quirk of learned) quirk.adapt(request);
    try {
      const run = { body: JSON.stringify(request) } as RunContext;
      return (await server.connect([], undefined as never, signal, run)) as Response;
    } catch (thrown) {
      const quirk = QUIRKS.find((it) => !learned.has(it) && it.refusal.test(describe(thrown)));
      if (!quirk) throw thrown;
      learned.add(quirk);
      return post(request, signal);
    }
  }

  return {
    name: model,
    get identity() {
      return `${server.identity} ${model}`;
    },
    generate: (request, signal) =>
      reply(request, {
        promptLimit: promptLimitOf(contextSize, body.max_tokens ?? body.max_completion_tokens),
        takes: (media) => partOf(media) !== undefined,
        async *stream(prompt, schema) {
          const own = completionRequest(prompt, request.tools, schema, (it) => partOf(it)!);
          const seed = typeof body.seed === "number" ? body.seed + request.attempt : undefined;
          const response = await post({ ...body, model, seed, ...own }, signal);
          yield* completionPieces(framesOf(response.body!, hidden), request.tools, model);
        },
      }),
  };
}

function partOf({ type, mediaType, filename, base64, url }: Media): object | undefined {
  const address = base64 === undefined ? url : `data:${mediaType};base64,${base64}`;
  if (type === "image" && address) return { type: "image_url", image_url: { url: address } };
  if (base64 === undefined) return undefined;
  if (/^audio\/(x-wav|wave?|mpeg|mp3)$/.test(mediaType)) {
    const format = mediaType.includes("wav") ? "wav" : "mp3";
    return { type: "input_audio", input_audio: { data: base64, format } };
  }
  if (mediaType !== "application/pdf") return undefined;
  return { type: "file", file: { filename: filename ?? "document.pdf", file_data: address } };
}

/** An option that is ignored may be the one that carries a credential. */
function check(options: OpenAiOptions): void {
  const stray = Object.keys(options ?? {}).find((name) => !OPTIONS.includes(name));
  const problem =
    (stray !== undefined && `has no option \`${stray}\`; the options are ${OPTIONS.join(", ")}`) ||
    (typeof options?.model !== "string" && "needs the name of a `model`");
  if (problem) throw new CountersignError("invalid-input", `openAi ${problem}`);
}
