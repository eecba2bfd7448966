// The messages and state at a row, from the changes that fold.rs has worked out.

/** @import { Change, Json, Message, Operation, Row } from "./data.d.ts" */

export class Fold {
  /** @type {Message[]} */
  messages = [];
  /** @type {Json} */
  state = {};
  /** @type {Map<string, Message>} */
  #byId = new Map();
  #rows;
  #applied = 0;

  /** @param {Row[]} rows */
  constructor(rows) {
    this.#rows = rows;
  }

  /** Going back starts again from the beginning. @param {number} row */
  seek(row) {
    if (row + 1 < this.#applied) this.#applied = 0;
    for (; this.#applied <= row; this.#applied++) {
      for (const change of this.#rows[this.#applied].changes) this.#apply(change);
    }
  }

  /** @param {Change} change */
  #apply(change) {
    switch (change.op) {
      case "reset":
        this.messages = [];
        this.#byId.clear();
        this.state = structuredClone(change.state);
        break;
      case "state":
        this.state = structuredClone(change.state);
        break;
      case "put": {
        const message = structuredClone(change.message);
        this.messages.splice(change.at, this.#byId.has(message.id) ? 1 : 0, message);
        this.#byId.set(message.id, message);
        break;
      }
      case "remove":
        this.messages.splice(this.messages.indexOf(this.#message(change.id)), 1);
        this.#byId.delete(change.id);
        break;
      case "text":
        this.#message(change.id).text += change.delta;
        break;
      case "call":
        this.#message(change.id).calls.push({ ...change.call });
        break;
      case "arguments":
        this.#message(change.id).calls[change.call].arguments += change.delta;
        break;
      case "patch":
        if (change.id === null) {
          this.state = patched(this.state, change.patch);
        } else {
          const message = this.#message(change.id);
          message.activity = patched(message.activity, change.patch);
        }
    }
  }

  /** A change names only messages that are there. @param {string} id */
  #message(id) {
    return /** @type {Message} */ (this.#byId.get(id));
  }
}

/**
 * Applies a patch that is known to apply.
 * @param {Json} value
 * @param {Operation[]} patch
 */
function patched(value, patch) {
  const root = { value };
  /** @param {string} path @returns {[any, string]} */
  const locate = (path) => {
    const keys = `value${path}`
      .split("/")
      .map((it) => it.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop() ?? "";
    return [keys.reduce((/** @type {any} */ parent, key) => parent[key], root), last];
  };
  /** @param {string} path */
  const remove = (path) => {
    const [parent, key] = locate(path);
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  };
  /** @param {string} path @param {Json} added @param {boolean} replaces */
  const add = (path, added, replaces) => {
    const [parent, key] = locate(path);
    if (Array.isArray(parent)) {
      parent.splice(key === "-" ? parent.length : Number(key), replaces ? 1 : 0, added);
    } else {
      // Assigning to a key such as `__proto__` would not make a member.
      const member = { value: added, configurable: true, enumerable: true, writable: true };
      Object.defineProperty(parent, key, member);
    }
  };
  for (const operation of patch) {
    if (operation.op === "remove") {
      remove(operation.path);
    } else if ("from" in operation) {
      const [parent, key] = locate(operation.from);
      const taken = structuredClone(parent[key]);
      if (operation.op === "move") remove(operation.from);
      add(operation.path, taken, false);
    } else if (operation.op !== "test") {
      add(operation.path, structuredClone(operation.value), operation.op === "replace");
    }
  }
  return root.value ?? null;
}
