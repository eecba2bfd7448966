// A history in the shape that providers and chat templates accept.

import { isPlain } from "../json.js";
import type { Content, ContentPart, Message } from "../protocol.js";

export type PromptMessage = UserMessage | AssistantMessage | ToolMessage;

export interface UserMessage {
  readonly role: "user";
  readonly text: string;
  readonly media: readonly Media[];
  /** It carries the media of a result, and so begins no turn. */
  readonly isFromTools?: boolean;
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly text: string;
  readonly calls: readonly Call[];
  /** What the model wanted back with this reply. */
  readonly encryptedValue?: string;
}

export interface ToolMessage {
  readonly role: "tool";
  readonly text: string;
  readonly call: Call;
  readonly source: Extract<Message, { role: "tool" }>;
}

export interface Call {
  /** Nine letters and digits, the one form that every template takes. */
  readonly id: string;
  readonly tool: string;
  /** Always a JSON object, since a server refuses a whole history over one that is not. */
  readonly arguments: string;
}

export interface Media {
  readonly type: "image" | "audio" | "video" | "document";
  readonly mediaType: string;
  readonly filename?: string;
  /** Its bytes. With neither these nor a URL, it cannot be sent. */
  readonly base64?: string;
  readonly url?: string;
}

export interface Prompt {
  /** Many templates take one system message, and only in front. */
  readonly system: string;
  readonly messages: readonly PromptMessage[];
}

/** `shows` says whether the model gets an attachment of the message at this position. */
export function promptOf(
  history: readonly Message[],
  shows: (media: Media, at: number) => boolean,
): Prompt {
  const system = [];
  const messages: PromptMessage[] = [];
  const calls = new Map<string, Call>();
  let callsMade = 0;
  let resultMedia: Media[] = [];
  for (const [at, message] of history.entries()) {
    if (message.role === "system" || message.role === "developer") system.push(message.content);
    if (message.role === "user") {
      messages.push({ role: "user", ...read(message.content, (media) => shows(media, at)) });
    }
    if (message.role === "assistant" && (message.content || message.toolCalls?.length)) {
      const made = (message.toolCalls ?? []).map(({ id, function: { name, arguments: text } }) => {
        const own = `call${String(++callsMade).padStart(5, "0")}`;
        const call = { id: own, tool: name, arguments: isPlain(parse(text)) ? text : "{}" };
        calls.set(id, call);
        return call;
      });
      const { content: text = "", encryptedValue } = message;
      messages.push({ role: "assistant", text, calls: made, encryptedValue });
    }
    if (message.role !== "tool") continue;
    const call = calls.get(message.toolCallId);
    if (call) {
      const { text, media } = read(message.content, (part) => shows(part, at));
      const otherwise = media.length > 0 ? "[It follows below.]" : (message.error ?? "");
      messages.push({ role: "tool", text: text || otherwise, call, source: message });
      resultMedia.push(...media);
    }
    if (resultMedia.length > 0 && history[at + 1]?.role !== "tool") {
      // Most APIs take only text from a tool.
      const text = "These came from the tools that you called, not from me. Go on.";
      messages.push(words("I need to see what was returned."));
      messages.push({ role: "user", text, media: resultMedia, isFromTools: true });
      resultMedia = [];
    }
  }
  return { system: system.join("\n\n"), messages };
}

/** Strict templates, such as Mistral's and Gemma's, want the two sides to take turns. */
export function alternating(messages: readonly PromptMessage[]): PromptMessage[] {
  const ordered: PromptMessage[] = [];
  for (let next of messages) {
    const last = ordered.at(-1);
    if (!last && next.role === "assistant")
      ordered.push({ role: "user", text: "Hello.", media: [] });
    if (last?.role === "tool" && next.role === "user") ordered.push(words("I stopped there."));
    if (last?.role === next.role && next.role !== "tool") {
      ordered.pop();
      next = { ...next, text: [last.text, next.text].filter(Boolean).join("\n\n") };
      if (last.role === "user" && next.role === "user") {
        next = { ...next, media: [...last.media, ...next.media] };
      }
    }
    ordered.push(next);
  }
  return ordered;
}

export function words(text: string): AssistantMessage {
  return { role: "assistant", text, calls: [] };
}

/** Gives `undefined` for what is not JSON. */
export function parse(text: string | undefined): any {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}

/** What it is. This never holds its address, which may have a credential. */
export function descriptionOf({ type, filename, mediaType }: Media): string {
  return [filename ?? type, mediaType].join(", ");
}

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)(;|$)/;

function read(content: Content, shows: (media: Media) => boolean) {
  const shown: Media[] = [];
  const textOf = (part: ContentPart) => {
    const { filename } = Object(part.metadata);
    if (part.type === "text") return filename ? `\n${part.text}\n` : part.text;
    const media = mediaOf(part, filename);
    if (media.base64 !== undefined && TEXT_TYPE.test(media.mediaType)) {
      const text = new TextDecoder().decode(bytesOf(media.base64));
      return `\n[File: ${descriptionOf(media)}]\n${text}\n`;
    }
    if (shows(media)) return void shown.push(media);
    // Otherwise the model would make up what it cannot see.
    return `\n[An attachment was left out, because you cannot be shown it: ${descriptionOf(media)}]\n`;
  };
  const text = typeof content === "string" ? content : content.map(textOf).join("").trim();
  return { text, media: shown };
}

function mediaOf(
  { type, source }: Exclude<ContentPart, { type: "text" }>,
  filename?: string,
): Media {
  const mediaType = source.mimeType ?? (type === "document" ? "application/*" : `${type}/*`);
  const media = { type, mediaType, filename };
  if (source.type === "data") return { ...media, base64: source.value };
  if (source.type === "file") return media;
  const [header, stated] = /^data:([^;,]*)[^,]*;base64,/.exec(source.value) ?? [];
  if (!header) return { ...media, url: source.value };
  return { ...media, mediaType: stated || mediaType, base64: source.value.slice(header.length) };
}
