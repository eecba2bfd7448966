// Loading the WebAssembly modules, once.

import instantiate from "./core/core.js";
import { CountersignError, describe } from "./errors.js";

/** Where the module is, or the module itself. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

type Name = "core" | "protobuf";

const loads = new Map<Name, Promise<void>>();
let isLoaded = false;

/**
 * Loads the WebAssembly module. `createChatClient` does that too, so call this only to load it
 * early, or from a place of your own.
 */
export function loadWasm(source?: WasmSource): Promise<void> {
  return loadOnce("core", "loadWasm", async () => {
    const own = () => new URL("./core/core_bg.wasm", import.meta.url);
    await instantiate({ module_or_path: await readModule("core", source, own) });
    isLoaded = true;
  });
}

/** A load that fails is tried again by the next call. */
export function loadOnce(name: Name, loader: string, load: () => Promise<void>): Promise<void> {
  const loading =
    loads.get(name) ??
    load().catch((cause: unknown) => {
      loads.delete(name);
      const advice = `serve countersign/${name}.wasm, and give its URL to ${loader}()`;
      const message = `the WebAssembly module did not load: ${describe(cause)}; ${advice}`;
      throw new CountersignError("load", message, { cause });
    });
  loads.set(name, loading);
  return loading;
}

/** What to instantiate: the module that is `given`, or else the package's `own`. */
export async function readModule(name: Name, given: WasmSource | undefined, own: () => URL) {
  // Node.js cannot fetch a file, and a bundler would trip over an import of its modules.
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  const files = process?.getBuiltinModule?.("node:fs/promises") as Files | undefined;
  if (given !== undefined) {
    const isFile = files && given instanceof URL && given.protocol === "file:";
    return isFile ? files.readFile(given) : given;
  }
  // A server's bundler leaves the file behind, or turns its URL into one for the browser.
  const read = await files?.readFile(own()).catch(() => embeddedModule(name));
  return read ?? download(name, own());
}

/** Vite 6 and 7 move this code away from the file in development, and serve a page in its place. */
async function download(name: Name, url: URL) {
  const response = await fetch(url);
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (response.ok && !isPage) return response;
  const embedded = await embeddedModule(name).catch(() => undefined);
  if (embedded) return embedded;
  throw new Error(`${url} gave ${response.ok ? "a web page" : `the status ${response.status}`}`);
}

async function embeddedModule(name: Name) {
  // Not a private `#` import, since Vite's pre-bundler applies no `development` condition to those.
  const { embedded } = await import("countersign/internal/embedded-core");
  if (!embedded) return undefined;
  const text = atob(embedded[name]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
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
