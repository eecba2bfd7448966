// A thread's file. Each append is one line, `{"v":1,"at":POSITION,"records":[TEXT]}`, so it is there
// whole or not at all. Each is synced before the next, so only the last line can be torn.

import { type FileHandle, constants, open } from "node:fs/promises";
import { dirname } from "node:path";

import { PRIVATE, replace, syncFolder, unlessMissing } from "./files.js";

/** Users keep this layout, so it can only be added to. */
interface Line {
  readonly v: number;
  readonly at: number;
  readonly records: readonly string[];
}

const VERSION = 1;
const NEWLINE = 10;
const FIRST_WINDOW = 1 << 14;

export async function readRecords(
  path: string,
  from: number,
  { skipsDamage = false } = {},
): Promise<string[]> {
  const file = await unlessMissing(open(path));
  if (!file) return [];
  try {
    const { lines } = await linesFrom(file, path, from, skipsDamage);
    return lines.flatMap(({ at, records }) => records.slice(Math.max(0, from - at)));
  } finally {
    await file.close();
  }
}

/** The caller must hold the file's lock. */
export async function appendRecords(path: string, at: number, records: string[]): Promise<boolean> {
  // Only a thread's first records may make its file, or a deleted thread would be listed again.
  const mayCreate = at === 0 && records.length > 0 ? constants.O_CREAT : 0;
  const file = await unlessMissing(open(path, constants.O_RDWR | mayCreate, PRIVATE));
  if (!file && mayCreate) throw new Error(`the folder of ${path} is gone`);
  if (!file) return at === 0;
  try {
    const { lines, end, size } = await linesFrom(file, path, Infinity, false);
    const last = lines.at(-1);
    if ((last ? last.at + last.records.length : 0) !== at) return false;
    if (records.length === 0) return true;
    if (end < size) await file.truncate(end);
    if (at === 0) await syncFolder(dirname(path));
    const bytes = Buffer.from(lineOf(at, records));
    try {
      for (let done = 0; done < bytes.length;) {
        done += (await file.write(bytes, done, undefined, end + done)).bytesWritten;
      }
      await file.datasync();
    } catch (thrown) {
      await file.truncate(end).catch(() => {});
      throw thrown;
    }
    return true;
  } finally {
    await file.close();
  }
}

export function replaceRecords(path: string, records: string[]): Promise<void> {
  return replace(path, lineOf(0, records));
}

function lineOf(at: number, records: string[]): string {
  return `${JSON.stringify({ v: VERSION, at, records })}\n`;
}

/**
 * Reads back from the end until it has the line with position `from`, so that a long thread costs
 * no more than a short one. `end` is where the last whole line ends.
 */
async function linesFrom(file: FileHandle, path: string, from: number, skipsDamage: boolean) {
  const { size } = await file.stat();
  for (let window = from === 0 ? size : FIRST_WINDOW; ; window *= 4) {
    const start = Math.max(0, size - window);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(size - start), { position: start });
    const bytes = buffer.subarray(0, bytesRead);
    const lines: Line[] = [];
    // The window may begin within a line.
    let offset = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
    for (let stop; (stop = bytes.indexOf(NEWLINE, offset)) >= 0; offset = stop + 1) {
      const text = bytes.toString("utf8", offset, stop);
      // A power cut may keep the end of a write, and leave zeros for its middle.
      if (stop + 1 === bytes.length && text.includes("\0")) break;
      const [line, last] = [parse(text), lines.at(-1)];
      const next = last ? last.at + last.records.length : start === 0 ? 0 : line?.at;
      if (line && (skipsDamage || (line.v === VERSION && line.at === next))) lines.push(line);
      else if (!skipsDamage) throw unreadable(path, start + offset, text);
    }
    if (start === 0 || (lines[0] && lines[0].at <= from))
      return { lines, end: start + offset, size };
  }
}

function parse(text: string): Line | undefined {
  try {
    const line = JSON.parse(text);
    return Number.isInteger(line.at) && Array.isArray(line.records) ? line : undefined;
  } catch {
    return undefined;
  }
}

function unreadable(path: string, offset: number, text: string): Error {
  return Number(/^\{"v":(\d+)/.exec(text)?.[1]) > VERSION
    ? new Error(`${path} was written by a newer version of countersign; upgrade`)
    : new Error(`${path} is damaged at byte ${offset}; restore it, or delete the thread`);
}
