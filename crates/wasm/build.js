// Builds dist/: the WebAssembly module, its glue, the types from spec/, and the TypeScript in js/.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";

/**
 * Gives what a command prints, or ends the build if it fails.
 * @param {string[]} command
 */
function run([program, ...words], advice = "") {
  const { status, stdout, error } = spawnSync(program, words, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout.trim();
  const complaints = stdout?.split("\n").filter((line) => !line.startsWith("{")) ?? [error];
  console.error(`${complaints.join("\n")}\n${program} ${words[0]} failed. ${advice}`);
  process.exit(1);
}

function ensureTarget() {
  if (existsSync(run(["rustc", "--print", "target-libdir", "--target", TARGET]))) return;
  const advice = `Get the target another way, such as conda-forge's rust and rust-std-${TARGET}.`;
  run(["rustup", "target", "add", TARGET], advice);
}

/** Compiles the module, and gives its path, wherever cargo is set to put it. */
function compile() {
  const options = ["--locked", "--profile=wasm", `--target=${TARGET}`];
  const report = run(["cargo", "build", ...options, "--message-format=json-render-diagnostics"]);
  const files = report.split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith("countersign_wasm.wasm"));
}

process.chdir(import.meta.dirname);
ensureTarget();
if (!existsSync("node_modules/json-schema-to-typescript")) run(["npm", "ci", "--ignore-scripts"]);
const module = compile();
for (const folder of ["dist", "js/core"]) rmSync(folder, { recursive: true, force: true });
run(["cargo", "run", "--locked", "--manifest-path=bindgen/Cargo.toml", "--", module, "js/core"]);

// Its generator may only just have been installed.
const { generateTypes } = await import("./types.js");
writeFileSync("js/generated.ts", await generateTypes());
run([process.execPath, "node_modules/typescript/bin/tsc", "--project", "js"]);
cpSync("js/core", "dist/core", { recursive: true });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"])
  cpSync(`../../${licence}`, `dist/${licence}`);

const bytes = readFileSync("dist/core/core_bg.wasm");
// For servers whose bundler cannot carry the file; see js/load.ts.
writeFileSync("dist/core/embedded.js", `export const embedded = "${bytes.toString("base64")}";\n`);
const kilobytes = (/** @type {Uint8Array} */ { length }) => `${Math.round(length / 1000)} KB`;
console.log(
  `core_bg.wasm: ${kilobytes(bytes)}, gzipped ${kilobytes(gzipSync(bytes, { level: 9 }))}`,
);
