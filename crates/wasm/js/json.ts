import { CountersignError, type ErrorCode, describe } from "./errors.js";

/** Like `JSON.stringify`, but it refuses what that would quietly turn into `null` or `{}`. */
export function toJson(value: unknown): string {
  const text: string | undefined = JSON.stringify(value, (key, item: unknown) => {
    const where = key ? ` (at ${JSON.stringify(key)})` : "";
    if (typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item))) {
      throw new TypeError(`JSON cannot carry the ${typeof item} ${item}${where}; use a string`);
    }
    if (
      item instanceof Map ||
      item instanceof Set ||
      item instanceof Promise ||
      item instanceof Blob
    ) {
      throw new TypeError(`JSON cannot carry a ${Object(item)[Symbol.toStringTag]}${where}`);
    }
    return item;
  });
  if (text === undefined) throw new TypeError(`JSON cannot carry a value of type ${typeof value}`);
  return text;
}

export function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  // Another window's objects have another `Object.prototype`.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * Refuses all that would not come back from JSON as it is, such as a function or a `Date`. A member
 * that is `undefined` counts as absent only if `mayBeAbsent` says so of its path.
 */
export function exactJson(value: unknown, mayBeAbsent = (_path: string) => true): string {
  const text = toJson(value);
  const check = (item: unknown, path: string): void => {
    if (item === null || ["string", "number", "boolean"].includes(typeof item)) return;
    if (Array.isArray(item)) {
      for (const [at, part] of item.entries()) check(part, `${path}/${at}`);
    } else if (isPlain(item)) {
      for (const [key, part] of Object.entries(item)) {
        if (part !== undefined || !mayBeAbsent(`${path}/${key}`)) check(part, `${path}/${key}`);
      }
    } else {
      const kind = typeof item === "object" ? item.constructor?.name : typeof item;
      throw new TypeError(`JSON cannot carry a value of type ${kind}${path && ` (at ${path})`}`);
    }
  };
  check(value, "");
  return text;
}

/** Gives what `write` gives, and turns what it throws into a refusal. */
export function refusing(code: ErrorCode, write: () => string): string {
  try {
    return write();
  } catch (cause) {
    throw new CountersignError(code, describe(cause), { cause });
  }
}

/** The JSON of a value that a command is given. */
export function inputJson(value: unknown, code: ErrorCode): string {
  return refusing(code, () => exactJson(value));
}
