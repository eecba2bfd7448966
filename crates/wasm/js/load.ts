// Loading the WebAssembly module, once.

import instantiate from "./core/core.js";
import { CountersignError, describe } from "./errors.js";

/** Where the module is, or the module itself. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;
let isLoaded = false;

/**
 * Loads the WebAssembly module. `createChatClient` does that too, so call this only to load it
 * early, or from a place of your own.
 */
export function loadWasm(source?: WasmSource): Promise<void> {
  loading ??= load(source).catch((cause: unknown) => {
    loading = undefined;
    const advice = "serve countersign/core.wasm, and give its URL to loadWasm()";
    const message = `the WebAssembly module did not load: ${describe(cause)}; ${advice}`;
    throw new CountersignError("load", message, { cause });
  });
  return loading;
}

async function load(given?: WasmSource) {
  const source = given ?? new URL("./core/core_bg.wasm", import.meta.url);
  // Node.js cannot fetch a file, and a bundler would trip over an import of its modules.
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  const files = process?.getBuiltinModule?.("node:fs/promises") as Files | undefined;
  let bytes;
  if (files && given === undefined) {
    // A server's bundler leaves the file behind, or turns its URL into one for the browser.
    bytes = await files.readFile(source as URL).catch(embeddedModule);
  } else if (files && given instanceof URL && given.protocol === "file:") {
    bytes = await files.readFile(given);
  }
  await instantiate({ module_or_path: bytes ?? source });
  isLoaded = true;
}

async function embeddedModule() {
  const { embedded } = await import("#embedded-core");
  const { Buffer } = globalThis as { Buffer?: { from(text: string, as: "base64"): BufferSource } };
  return embedded === undefined ? undefined : Buffer?.from(embedded, "base64");
}

/** For a function that cannot wait for the module. */
export function requireWasm(): void {
  if (isLoaded) return;
  throw new CountersignError(
    "load",
    "the WebAssembly module is not loaded; await loadWasm() first",
  );
}

interface Files {
  readFile(file: URL): Promise<BufferSource>;
}
