// A thread's parts as assistant-ui's.

import { base64 } from "../content.js";
import { isPlain } from "../json.js";
import type { ContentPart, Json, JsonObject } from "../protocol.js";
import { safeJson, safeProse } from "../safe-text.js";
import type { CallPart, Card, Interrupt, Part } from "../snapshot.js";

export type UserPart =
  | { type: "text"; text: string }
  | { type: "image"; image: string; filename?: string }
  | { type: "file"; data: string; mimeType: string; filename?: string };

export type AssistantPart =
  | UserPart
  | { type: "reasoning"; text: string }
  | { type: "data"; name: string; data: Json }
  | ToolCallPart;

interface ToolCallPart {
  type: "tool-call";
  toolCallId: string;
  toolName: string;
  args: JsonObject;
  argsText: string;
  result?: unknown;
  isError?: boolean;
  approval?: { id: string; prompt: string };
  interrupt?: { type: "human"; payload: Card };
}

/** The text is as it was written, since an edit starts from it. */
export function userPartOf(part: Part): UserPart[] {
  if (part.type === "media") return mediaOf(part.media);
  return part.type === "text" ? [{ type: "text", text: part.text }] : [];
}

export function assistantPartOf(part: Part, interrupts: readonly Interrupt[]): AssistantPart[] {
  switch (part.type) {
    case "text":
    case "reasoning":
      return [{ type: part.type, text: safeProse(part.text) }];
    case "correction":
      return [{ type: "text", text: part.correction.message }];
    case "activity":
      return [{ type: "data", name: part.activityType, data: part.content }];
    case "media":
      return mediaOf(part.media);
    case "call": {
      const open = interrupts.find(({ id }) => id === part.question);
      return [{ ...callOf(part), ...(open && asking(open)) }];
    }
  }
}

export function questionPartOf(open: Interrupt): ToolCallPart {
  const call = { toolCallId: open.id, toolName: open.tool ?? "question", args: {}, argsText: "{}" };
  return { type: "tool-call", ...call, ...asking(open) };
}

function callOf({ id, tool, arguments: given = {}, result }: CallPart): ToolCallPart {
  return {
    type: "tool-call",
    toolCallId: id,
    toolName: safeProse(tool),
    args: isPlain(given) ? (given as JsonObject) : {},
    argsText: safeProse(JSON.stringify(given)),
    ...(result?.outcome === "done"
      ? { result: result.content }
      : result && { result, isError: true }),
  };
}

/** The arguments of an open question are exactly those that would run, with nothing hidden. */
function asking(open: Interrupt): Partial<ToolCallPart> {
  const { id, card, arguments: given = {} } = open;
  const shown = {
    args: isPlain(given) ? (given as JsonObject) : {},
    argsText: safeJson(JSON.stringify(given)),
  };
  if (open.kind === "tool-result") return shown;
  if (open.kind !== "tool-approval" && !open.yesOrNo) {
    return { ...shown, interrupt: { type: "human", payload: card } };
  }
  return { ...shown, approval: { id, prompt: card.question.map(({ text }) => text).join("") } };
}

/** An image at a URL is given as a file, so that drawing it tells nobody that it was seen. */
function mediaOf(media: ContentPart): UserPart[] {
  const { filename } = Object(media.metadata);
  if (media.type === "text") {
    const data = `data:text/plain;base64,${base64(new TextEncoder().encode(media.text))}`;
    return [{ type: "file", data, mimeType: "text/plain", filename }];
  }
  const { type, value, mimeType = "application/octet-stream" } = media.source;
  const data = type === "data" ? `data:${mimeType};base64,${value}` : value;
  const isImage = media.type === "image" && type === "data";
  return [
    isImage ? { type: "image", image: data, filename } : { type: "file", data, mimeType, filename },
  ];
}
