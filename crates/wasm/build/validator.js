// The validator's library, as a file of the package. A page or a worker that has no bundler cannot
// import another package by its name.

import { readFileSync, writeFileSync } from "node:fs";

import { buildSync } from "esbuild";

const LIBRARY = "@cfworker/json-schema";

/** @param {string} folder */
export function bundleValidator(folder) {
  const manifest = readFileSync(`node_modules/${LIBRARY}/package.json`, "utf8");
  const { version, author, license } = JSON.parse(manifest);
  buildSync({
    stdin: { contents: `export { dereference, validate } from "${LIBRARY}";`, resolveDir: "." },
    outfile: `${folder}/json-schema.js`,
    bundle: true,
    format: "esm",
    banner: { js: `/*! ${LIBRARY} ${version}, copyright ${author}, ${license} License */` },
  });
  writeFileSync(`${folder}/json-schema.d.ts`, `export * from "${LIBRARY}";\n`);
}
