// What a page downloads for the package's main entry.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

/** @param {Uint8Array} bytes */
export const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** Gzipped bytes. The JavaScript is every export, bundled and minified, without lazy chunks. */
export function weighMainEntry() {
  const root = `${import.meta.dirname}/..`;
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: ["dist/index.js"],
    outdir: "bundle",
    write: false,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    metafile: true,
  });
  // A set visits what is added to it.
  const eager = new Set(["bundle/index.js"]);
  for (const chunk of eager) {
    for (const { path, kind } of metafile.outputs[chunk].imports) {
      if (kind === "import-statement") eager.add(path);
    }
  }
  const isEager = (/** @type {{ path: string }} */ { path }) =>
    Array.from(eager).some((chunk) => path.replaceAll("\\", "/").endsWith(chunk));
  return {
    module: gzipped(readFileSync(`${root}/dist/core/core_bg.wasm`)),
    script: outputFiles.filter(isEager).reduce((sum, file) => sum + gzipped(file.contents), 0),
  };
}
