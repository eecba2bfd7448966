// Builds dist/: the WebAssembly modules, their glue, the types from spec/, and the TypeScript in js/.
// With --quick, the modules are not made smaller, and keep their functions' names.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

import { placesBySimilarity } from "./build/order.js";
import { nameSection, readModule } from "./build/sections.js";

const TARGET = "wasm32-unknown-unknown";
/** The crate of each module. */
const CRATES = { core: "countersign-wasm", protobuf: "countersign-wasm-protobuf" };
/** The build fails if the main entry, gzipped, has more bytes than this. */
const HEAVIEST = 680_000;

const isQuick = process.argv.includes("--quick");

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

/** Compiles the modules, and gives their paths, wherever cargo is set to put them. */
function compile() {
  const packages = Object.values(CRATES).map((crate) => `--package=${crate}`);
  const options = ["--locked", "--profile=wasm", `--target=${TARGET}`, ...packages];
  const report = run(["cargo", "build", ...options, "--message-format=json-render-diagnostics"]);
  return report.split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
}

/** @param {string} file */
function shrink(file) {
  const wasmOpt = [process.execPath, "node_modules/binaryen/bin/wasm-opt", file, "--output", file];
  // Inlining would hide that functions are alike.
  run([...wasmOpt, "-Oz", "--one-caller-inline-max-function-size=0"]);

  // wasm-opt can sort functions only by their names.
  const bytes = readFileSync(file);
  const { bodies, first } = readModule(bytes);
  const names = placesBySimilarity(bodies).map((place) => String(place).padStart(6, "0"));
  writeFileSync(file, Buffer.concat([bytes, nameSection(first, names)]));
  run([...wasmOpt, "--reorder-functions-by-name", "--strip-target-features"]);
}

process.chdir(import.meta.dirname);
ensureTarget();
if (!existsSync("node_modules/binaryen")) run(["npm", "ci", "--ignore-scripts"]);
const compiled = compile();
for (const folder of ["dist", "js/core"]) rmSync(folder, { recursive: true, force: true });
/** @type {Record<string, string>} */
const embedded = {};
for (const [name, crate] of Object.entries(CRATES)) {
  const module = compiled.find((file) => file.endsWith(`${crate.replaceAll("-", "_")}.wasm`));
  const bindgen = ["cargo", "run", "--locked", "--manifest-path=bindgen/Cargo.toml", "--"];
  run([...bindgen, module, "js/core", name]);
  if (!isQuick) shrink(`js/core/${name}_bg.wasm`);
  embedded[name] = readFileSync(`js/core/${name}_bg.wasm`, "base64");
}
// For servers and development servers whose bundler loses the files; see js/load.ts.
writeFileSync("js/core/embedded.js", `export const embedded = ${JSON.stringify(embedded)};\n`);

// What these import may only just have been installed.
const { bundleValidator } = await import("./build/validator.js");
const { weighMainEntry } = await import("./build/weigh.js");
const { generateTypes } = await import("./types.js");
bundleValidator("js/core");
writeFileSync("js/generated.ts", await generateTypes());
run([process.execPath, "node_modules/typescript/bin/tsc", "--project", "js"]);
cpSync("js/core", "dist/core", { recursive: true });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"])
  cpSync(`../../${licence}`, `dist/${licence}`);

const { module, script } = weighMainEntry();
const kilobytes = (/** @type {number} */ bytes) => `${Math.round(bytes / 1000)} KB`;
const parts = `${kilobytes(module)} of WebAssembly and ${kilobytes(script)} of JavaScript`;
console.log(`The main entry, gzipped, is ${kilobytes(module + script)}: ${parts}.`);
if (!isQuick && module + script > HEAVIEST) {
  console.error(`That is over ${kilobytes(HEAVIEST)}. bench/weight.js shows what each crate adds.`);
  process.exit(1);
}
