// What each crate adds to the module: `node bench/weight.js FILE`, for the file that cargo wrote.
// Generic code counts for the crate that defines it. Data has no names, so it is one line.

import { readFileSync } from "node:fs";

import { readModule } from "../build/sections.js";
import { gzipped } from "../build/weigh.js";

const { bodies, data, names, first } = readModule(readFileSync(process.argv[2]));

/** @type {Map<string, Buffer[]>} */
const parts = new Map([["(data)", [data]]]);
bodies.forEach((body, index) => {
  const name = names.get(first + index) ?? "";
  const crate = name.match(/^_ZN\d+(?:_\$LT\$)?(?:\$RF\$)?([a-z_0-9]+?)(?:\d+[a-zA-Z_]|\.\.)/)?.[1];
  const part = !crate || ["core", "alloc", "std"].includes(crate) ? "(standard library)" : crate;
  parts.set(part, (parts.get(part) ?? []).concat(body));
});

const rows = Array.from(parts, ([name, pieces]) => {
  const whole = Buffer.concat(pieces);
  return { name, KB: Math.round(whole.length / 1000), gzipped: Math.round(gzipped(whole) / 1000) };
});
console.table(rows.filter((row) => row.gzipped >= 3).toSorted((a, b) => b.gzipped - a.gzipped));
