// Making AG-UI content of text and files.

import { CountersignError, describe } from "./errors.js";
import type { Content, ContentPart } from "./protocol.js";

/** What a person says: text, or a list of text, files and AG-UI's own parts. */
export type Input = string | readonly (string | Blob | ContentPart)[];

/** It is a promise only if there is a file to read. What is no `Input` is left for the core to refuse. */
export function contentOf(input: Input): Content | Promise<Content> {
  if (!Array.isArray(input) || !input.some(isBlob)) return withoutFiles(input);
  return Promise.all(
    input.flatMap<ContentPart | Promise<ContentPart>>((item) =>
      isBlob(item) ? read(item) : partsOf(item),
    ),
  );
}

export function withoutFiles(input: Input): Content {
  if (typeof input === "string") return input.toWellFormed();
  return Array.isArray(input)
    ? input.filter((item) => !isBlob(item)).flatMap(partsOf)
    : (input as Content);
}

/** Media is known by its class, so data that a tool passes on cannot pose as an image at some URL. */
export function isMedia(result: unknown): result is Blob | (string | Blob)[] {
  const items = [result].flat();
  return items.some(isBlob) && items.every((item) => isBlob(item) || typeof item === "string");
}

function isBlob(value: unknown): value is Blob {
  // One from another window is no instance of this one's class.
  return ["Blob", "File"].includes(Object(value)[Symbol.toStringTag]);
}

function partsOf(item: string | ContentPart): ContentPart[] {
  if (typeof item !== "string") return [item];
  return item ? [{ type: "text", text: item.toWellFormed() }] : [];
}

async function read(blob: Blob): Promise<ContentPart> {
  const filename = (blob as Partial<File>).name?.toWellFormed();
  const buffer = await blob.arrayBuffer().catch((cause: unknown) => {
    const problem = `${filename ?? "a file"} cannot be read: ${describe(cause)}`;
    throw new CountersignError("invalid-input", problem, { cause });
  });
  const bytes = new Uint8Array(buffer);
  const named = filename ? { metadata: { filename } } : {};
  const mimeType = blob.type.split(";")[0] || "application/octet-stream";
  const kind = (["image", "audio", "video"] as const).find((it) => mimeType.startsWith(`${it}/`));
  // Browsers go by a file's extension, and so call TypeScript a video.
  const mayBeText = kind ? mimeType === "video/mp2t" : mimeType !== "application/pdf";
  const text = mayBeText ? textOf(bytes) : undefined;
  if (text !== undefined) return { type: "text", text, ...named };
  const source = { type: "data", value: base64(bytes), mimeType } as const;
  return { type: kind ?? "document", source, ...named };
}

/** Gives nothing unless the bytes are UTF-8, or UTF-16 with a byte order mark. */
function textOf(bytes: Uint8Array): string | undefined {
  const marks: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  try {
    const encoding = marks[bytes.subarray(0, 2).join()] ?? "utf-8";
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

export function base64(bytes: Uint8Array): string {
  const MOST_ARGUMENTS = 1 << 14;
  let binary = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    binary += String.fromCharCode(...bytes.subarray(at, at + MOST_ARGUMENTS));
  }
  return btoa(binary);
}
