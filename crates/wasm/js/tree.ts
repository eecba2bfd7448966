// Frozen JSON trees, in which a change copies only the path to it.

import type { PatchOperation } from "./protocol.js";

type Branch = Record<string | number, unknown>;
export type Path = readonly (string | number)[];

const isBranch = (value: unknown): value is Branch => typeof value === "object" && value !== null;

export function freeze<Value>(value: Value): Value {
  if (!isBranch(value) || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) value.forEach(freeze);
  else for (const key in value) freeze(value[key]);
  return Object.freeze(value);
}

/**
 * Freezes `next`, with each part that equals its counterpart in `last` replaced by that. A part
 * that is frozen already stays as it is.
 */
export function share<Value>(last: unknown, next: Value): Value {
  if (last === next || (isBranch(next) && Object.isFrozen(next))) return next;
  if (!isBranch(last) || !isBranch(next) || Array.isArray(last) !== Array.isArray(next)) {
    return freeze(next);
  }
  const keys = Array.isArray(next) ? next.keys() : Object.keys(next);
  let isSame = size(last) === size(next);
  // Items with ids keep their identity when one is put in or taken out before them.
  let byId: Map<unknown, unknown> | undefined;
  for (const key of keys) {
    const held = Object.hasOwn(last, key) ? last[key] : undefined;
    let like = held;
    if (Array.isArray(last) && idOf(held) !== idOf(next[key])) {
      like = (byId ??= new Map(last.map((item) => [idOf(item), item]))).get(idOf(next[key]));
    }
    isSame = ((next as Branch)[key] = share(like, next[key])) === held && isSame;
  }
  return (isSame ? last : Object.freeze(next)) as Value;
}

const size = (branch: Branch) => (Array.isArray(branch) ? branch : Object.keys(branch)).length;
const idOf = (item: unknown) => (isBranch(item) ? item.id : undefined);

/** The next version of a tree. A branch is copied once, however often it changes until `seal`. */
export class Draft<Root extends object> {
  #root: Root;
  readonly #copies = new Set<Branch>();

  constructor(root: Root) {
    this.#root = root;
  }

  /** Freezes the tree so far, and gives it. */
  seal(): Root {
    for (const copy of this.#copies) Object.freeze(copy);
    this.#copies.clear();
    return this.#root;
  }

  set(path: Path, value: unknown): void {
    put(this.#open(path.slice(0, -1)), path.at(-1) as string, freeze(value));
  }

  append(path: Path, text: string): void {
    const [parent, key] = [this.#open(path.slice(0, -1)), path.at(-1) as string];
    parent[key] += text;
  }

  /** Repeats a patch that the core has applied to the value at `base`, so it is known to fit. */
  patch(base: Path, operations: readonly PatchOperation[]): void {
    for (const operation of operations) {
      const path = follow(base, operation.path);
      if (operation.op === "replace") this.set(path, operation.value);
      else if (operation.op === "add") this.#add(path, freeze(operation.value));
      else if (operation.op === "remove") this.#remove(path);
      else if (
        operation.op === "copy" ||
        (operation.op === "move" && operation.from !== operation.path)
      ) {
        const from = follow(base, operation.from);
        // A branch that is in two places must not be changed in place.
        const tree: unknown = operation.op === "copy" ? this.seal() : this.#root;
        const value = from.reduce((branch, key) => (branch as Branch)[key], tree);
        if (operation.op === "move") this.#remove(from);
        this.#add(path, value);
      }
    }
  }

  #add(path: Path, value: unknown): void {
    const [parent, key] = [this.#open(path.slice(0, -1)), path.at(-1) as string];
    if (!Array.isArray(parent)) put(parent, key, value);
    else parent.splice(key === "-" ? parent.length : Number(key), 0, value);
  }

  #remove(path: Path): void {
    const [parent, key] = [this.#open(path.slice(0, -1)), path.at(-1) as string];
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  }

  /** The branch at `path`, as a copy that can be changed. */
  #open(path: Path): Branch {
    let branch = this.#copy(this.#root as Branch);
    this.#root = branch as Root;
    for (const key of path) branch = branch[key] = this.#copy(branch[key] as Branch);
    return branch;
  }

  #copy(branch: Branch): Branch {
    if (this.#copies.has(branch)) return branch;
    const copy = (Array.isArray(branch) ? [...branch] : { ...branch }) as Branch;
    this.#copies.add(copy);
    return copy;
  }
}

function follow(base: Path, pointer: string): Path {
  const keys = pointer.split("/").slice(1);
  if (!pointer.includes("~")) return base.concat(keys);
  return base.concat(keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")));
}

/** An agent chooses the keys, and assigning to `__proto__` would set the prototype. */
function put(branch: Branch, key: string, value: unknown): void {
  if (key !== "__proto__") branch[key] = value;
  else
    Object.defineProperty(branch, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}
