// What a server's refusal can show about the requests that it takes. Its address would not tell,
// since the same model is reached through many gateways.

import type { CompletionRequest } from "./completion-request.js";

interface Quirk {
  readonly refusal: RegExp;
  adapt(request: CompletionRequest): void;
}

const replies = ({ messages }: CompletionRequest) =>
  messages.filter(({ role }) => role === "assistant");

export const QUIRKS: readonly Quirk[] = [
  { refusal: /stream_options/, adapt: (request) => delete request.stream_options },
  {
    refusal: /max_completion_tokens/,
    adapt(request) {
      request.max_completion_tokens ??= request.max_tokens;
      delete request.max_tokens;
    },
  },
  {
    // DeepSeek wants it in every reply, even another model's.
    refusal: /^(?=.*reasoning_content)(?=.*(missing|passed back))/is,
    adapt: (request) => replies(request).forEach((reply) => (reply.reasoning_content ||= " ")),
  },
  {
    // This is what Google gives for a call that Gemini did not make.
    refusal: /^(?=.*thought_signature)(?=.*missing)/is,
    adapt(request) {
      const google = { thought_signature: "skip_thought_signature_validator" };
      for (const { tool_calls } of replies(request)) {
        if (tool_calls) tool_calls[0].extra_content ??= { google };
      }
    },
  },
];
