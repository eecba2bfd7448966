// What each crate adds to the module: `node bench/weight.js FILE`, for the file that cargo wrote.
// Generic code counts for the crate that defines it. Data has no names, so it is one line.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const bytes = readFileSync(process.argv[2]);
let at = 8;

function number() {
  let [value, scale] = [0, 1];
  for (; bytes[at] & 128; scale *= 128) value += (bytes[at++] & 127) * scale;
  return value + bytes[at++] * scale;
}

function sized() {
  const length = number();
  return bytes.subarray(at, (at += length));
}

/** @type {Map<string, Buffer[]>} */
const parts = new Map();
/** @type {(name: string, part: Buffer) => void} */
const add = (name, part) => void parts.set(name, (parts.get(name) ?? []).concat(part));

/** @type {Buffer[]} */
let bodies = [];
/** @type {Map<number, string>} */
const names = new Map();
while (at < bytes.length) {
  const [id, length] = [bytes[at++], number()];
  const end = at + length;
  if (id === 10) bodies = Array.from({ length: number() }, sized);
  if (id === 11) add("(data)", bytes.subarray(at, end));
  if (id === 0 && String(sized()) === "name") {
    while (bytes[at++] !== 1) sized();
    number();
    for (let left = number(); left > 0; left--) names.set(number(), String(sized()));
  }
  at = end;
}

const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
const first = imports.filter(({ kind }) => kind === "function").length;
bodies.forEach((body, index) => {
  const name = names.get(first + index) ?? "";
  const crate = name.match(/^_ZN\d+(?:_\$LT\$)?(?:\$RF\$)?([a-z_0-9]+?)(?:\d+[a-zA-Z_]|\.\.)/)?.[1];
  add(!crate || ["core", "alloc", "std"].includes(crate) ? "(standard library)" : crate, body);
});

const rows = Array.from(parts, ([name, pieces]) => {
  const whole = Buffer.concat(pieces);
  return {
    name,
    KB: Math.round(whole.length / 1000),
    gzipped: Math.round(gzipSync(whole).length / 1000),
  };
});
console.table(rows.filter((row) => row.gzipped >= 3).toSorted((a, b) => b.gzipped - a.gzipped));
