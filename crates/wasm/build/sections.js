// As much of WebAssembly's binary format as it takes to find functions and to name them.

const [CUSTOM, CODE, DATA] = [0, 10, 11];
const FUNCTION_NAMES = 1;

/**
 * A module's function bodies, its data, and its functions' names if it has them.
 * @param {Buffer<ArrayBuffer>} bytes
 */
export function readModule(bytes) {
  let at = 8;
  const number = () => {
    let [value, scale] = [0, 1];
    for (; bytes[at] & 128; scale *= 128) value += (bytes[at++] & 127) * scale;
    return value + bytes[at++] * scale;
  };
  const sized = () => {
    const length = number();
    return bytes.subarray(at, (at += length));
  };

  /** @type {Buffer[]} */
  let bodies = [];
  let data = bytes.subarray(0, 0);
  /** @type {Map<number, string>} */
  const names = new Map();
  while (at < bytes.length) {
    const [id, length] = [bytes[at++], number()];
    const end = at + length;
    if (id === CODE) bodies = Array.from({ length: number() }, sized);
    if (id === DATA) data = bytes.subarray(at, end);
    if (id === CUSTOM && String(sized()) === "name") {
      while (bytes[at++] !== FUNCTION_NAMES) sized();
      number();
      for (let left = number(); left > 0; left--) names.set(number(), String(sized()));
    }
    at = end;
  }

  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  /** The index of the first body's function. */
  const first = imports.filter(({ kind }) => kind === "function").length;
  return { bodies, data, names, first };
}

/**
 * The section that names functions, given in the order of their indices from `first`.
 * @type {(first: number, names: string[]) => Buffer}
 */
export function nameSection(first, names) {
  /** @type {(value: number) => number[]} */
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  /** @type {(bytes: number[]) => number[]} */
  const sized = (bytes) => number(bytes.length).concat(bytes);
  /** @param {string} name */
  const text = (name) => sized([...Buffer.from(name)]);
  const entries = names.flatMap((name, at) => [...number(first + at), ...text(name)]);
  const list = sized(number(names.length).concat(entries));
  return Buffer.from([CUSTOM].concat(sized([...text("name"), FUNCTION_NAMES].concat(list))));
}
