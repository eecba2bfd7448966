// A request of the chat completions API, which OpenAI, its imitators and wllama speak.

import type { JsonObject, ToolDefinition } from "../protocol.js";
import type { Echo } from "./completion-echo.js";
import { type AssistantMessage, type Media, type Prompt, alternating, parse } from "./prompt.js";
import { isStrict, simplified } from "./schema.js";

export interface CompletionRequest {
  messages: Record<string, any>[];
  [field: string]: unknown;
}

export function completionRequest(
  { system, messages }: Prompt,
  offered: readonly ToolDefinition[],
  outputSchema: JsonObject | undefined,
  partOf: (media: Media) => object,
): CompletionRequest {
  const request: CompletionRequest = {
    messages: system ? [{ role: "system", content: system }] : [],
    stream: true,
    stream_options: { include_usage: true },
  };
  const ordered = alternating(messages);
  const turnStart = ordered.findLastIndex((it) => it.role === "user" && !it.isFromTools);
  for (const [at, message] of ordered.entries()) {
    const { role, text } = message;
    if (role === "assistant") {
      request.messages.push(replyOf(message, at > turnStart));
    } else if (role === "tool") {
      request.messages.push({ role, content: text, tool_call_id: message.call.id });
    } else {
      const parts = [...(text ? [{ type: "text", text }] : []), ...message.media.map(partOf)];
      request.messages.push({ role, content: message.media.length > 0 ? parts : text });
    }
  }
  if (offered.length > 0) {
    request.tools = offered.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters: simplified(parameters) },
    }));
  }
  if (outputSchema) {
    const schema = simplified(outputSchema);
    const json_schema = { name: "answer", schema, ...(isStrict(schema) && { strict: true }) };
    request.response_format = { type: "json_schema", json_schema };
    if (offered.length > 0) request.tool_choice = "none";
  }
  return request;
}

function replyOf({ text, calls, encryptedValue }: AssistantMessage, isOfThisTurn: boolean): object {
  const echo: Partial<Echo> = parse(encryptedValue) ?? {};
  const { reasoning, reasoning_details: blocks, ...lasting } = echo.fields ?? {};
  const newIds = new Map(echo.calls?.map(({ id }, at) => [id, calls[at]?.id]));
  const tool_calls = calls.map(({ id, tool: name, arguments: json }, at) => ({
    id,
    type: "function",
    function: { name, arguments: json },
    extra_content: echo.calls?.[at]?.extra_content,
  }));
  return {
    role: "assistant",
    content: text,
    ...(calls.length > 0 && { tool_calls }),
    ...lasting,
    reasoning: isOfThisTurn && !blocks ? reasoning : undefined,
    // A block may refer to its call, which has another id now.
    reasoning_details: blocks?.map((it) => ({ ...it, id: (it.id && newIds.get(it.id)) ?? it.id })),
  };
}
