// `countersign/ai-sdk`: any language model of the AI SDK, versions 5 to 7. It imports none of it.

import { CountersignError } from "./errors.js";
import type { Model } from "./model.js";
import { aiSdkPrompt } from "./models/ai-sdk-prompt.js";
import { type StreamPart, aiSdkPieces } from "./models/ai-sdk-stream.js";
import { promptLimitOf, reply } from "./models/reply.js";
import type { JsonObject } from "./protocol.js";

/** What is used of a `LanguageModel`. */
export interface AiSdkLanguageModel {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: PromiseLike<Record<string, RegExp[]>> | Record<string, RegExp[]>;
  doStream(options: never): PromiseLike<{ stream: ReadableStream<unknown> }>;
}

/** All but `contextSize` are the settings of the AI SDK's `streamText`. */
export interface AiSdkOptions {
  /** With this many tokens as the model's context, old turns are left out to fit it. */
  contextSize?: number;
  maxOutputTokens?: number;
  temperature?: number;
  topP?: number;
  topK?: number;
  presencePenalty?: number;
  frequencyPenalty?: number;
  stopSequences?: string[];
  seed?: number;
  reasoning?: string;
  headers?: Record<string, string | undefined>;
  providerOptions?: Record<string, JsonObject>;
}

/**
 * A model from an AI SDK provider, such as `aiSdk(webLLM("Qwen3-1.7B-q4f16_1-MLC"))`. The type
 * admits a string, as `LanguageModel` does, but only `ai` can resolve one: use `gateway("…")`.
 */
export function aiSdk(model: AiSdkLanguageModel | string, options: AiSdkOptions = {}): Model {
  if (typeof model === "string" || !["v2", "v3", "v4"].includes(model?.specificationVersion)) {
    const problem =
      typeof model === "string"
        ? `aiSdk needs a model and not its name; give it gateway(${JSON.stringify(model)}), from "ai"`
        : "aiSdk needs a language model of AI SDK 5, 6 or 7, such as openai(name)";
    throw new CountersignError("invalid-input", problem);
  }
  const { contextSize, ...settings } = options;
  return {
    name: model.modelId,
    identity: `ai-sdk ${model.provider} ${model.modelId}`,
    async *generate(request, abortSignal) {
      const urls = Object.entries((await model.supportedUrls) ?? {});
      const tools = request.tools.map(({ name, description, parameters }) => {
        const inputSchema = parameters ?? { type: "object", properties: {} };
        return { type: "function", name, description, inputSchema };
      });
      yield* reply(request, {
        promptLimit: promptLimitOf(contextSize, settings.maxOutputTokens),
        // The AI SDK would download a URL that the provider does not take. Nobody asked for that.
        takes: ({ base64, url = "", mediaType }) =>
          base64 !== undefined ||
          urls.some(
            ([type, patterns]) =>
              mediaType.startsWith(type.replace(/\*.*/, "")) &&
              patterns.some((pattern) => pattern.test(url.toLowerCase())),
          ),
        async *stream(prompt, schema) {
          const { stream } = await model.doStream({
            ...settings,
            seed: settings.seed === undefined ? undefined : settings.seed + request.attempt,
            prompt: aiSdkPrompt(prompt, model.specificationVersion),
            ...(tools.length > 0 && !schema && { tools, toolChoice: { type: "auto" } }),
            ...(schema && { responseFormat: { type: "json", schema } }),
            abortSignal,
          } as never);
          yield* aiSdkPieces(stream as ReadableStream<StreamPart>, model.modelId);
        },
      });
    },
  };
}
