import { CountersignError, type ErrorCode, describe } from "./errors.js";

/** Like `JSON.stringify`, but it refuses what that would quietly turn into `null` or `{}`. */
export function toJson(value: unknown): string {
  const text: string | undefined = JSON.stringify(value, (key, item: unknown) => {
    const where = key ? ` (at ${JSON.stringify(key)})` : "";
    if (typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item))) {
      throw new TypeError(`JSON cannot carry the ${typeof item} ${item}${where}; use a string`);
    }
    if (item instanceof Map || item instanceof Set || item instanceof Promise) {
      throw new TypeError(`JSON cannot carry a ${item[Symbol.toStringTag]}${where}`);
    }
    return item;
  });
  if (text === undefined) throw new TypeError(`JSON cannot carry a value of type ${typeof value}`);
  return text;
}

/** The same, for a value that a command is given. */
export function inputJson(value: unknown, code: ErrorCode): string {
  try {
    return toJson(value);
  } catch (cause) {
    throw new CountersignError(code, describe(cause), { cause });
  }
}
