// Downloading a GGUF file into the browser's storage, and starting wllama on it.

import type { Wllama } from "@wllama/wllama";

import { describe } from "../errors.js";
import type { JsonObject } from "../protocol.js";

export interface LoadOptions {
  /** The URL of wllama's `wllama.wasm`. Vite and webpack find it by themselves. */
  wasm?: string;
  /** The URLs of the two files of `@wllama/wllama-compat`, which Safari needs. */
  compat?: { wasm: string; worker: string };
  /** The URL of the model's `mmproj` file, with which it takes images or sound. */
  projector?: string;
  /** In tokens. The default is 4096. */
  contextSize?: number;
  /** More of wllama's `LoadModelParams`, such as `{ n_gpu_layers: 0 }`. */
  engine?: JsonObject;
  /** In bytes. `total` is 0 while it is not known. */
  onProgress?(progress: { loaded: number; total: number }): void;
}

/** A model that could not be made ready. Loading may be tried again. */
export class ModelLoadError extends Error {
  override readonly name = "ModelLoadError";
  readonly code: "download" | "not-a-model" | "storage" | "engine";

  constructor(code: ModelLoadError["code"], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export async function loadEngine(
  address: string,
  options: LoadOptions,
  signal: AbortSignal,
): Promise<Wllama> {
  const { Wllama, ModelManager, LogLevel } = await import("@wllama/wllama").catch((cause) => {
    throw new ModelLoadError("engine", `wllama did not load: ${describe(cause)}`, { cause });
  });
  // llama.cpp says only in its log why it could not load a model.
  let complaints = "";
  const note = (...said: unknown[]) => void (complaints = `${complaints}\n${said}`.slice(-4000));
  const logger = { debug() {}, log: note, warn: note, error: note };
  const wasm = options.wasm ?? ownWasm();
  let engine: Wllama;
  try {
    engine = new Wllama({ default: wasm }, { logger });
  } catch (cause) {
    const problem = `a model cannot be kept here: ${describe(cause)}`;
    const advice = "it needs a browser, and a page on HTTPS or localhost";
    throw new ModelLoadError("storage", `${problem}; ${advice}`, { cause });
  }
  // By default, Safari would run a CDN's code in this page.
  engine.setCompat(options.compat ?? null);
  await checkWasm(engine.getWorkerResources().wasmPath, signal);

  const absolute = (it: string) => new URL(it, location.href).href;
  const url = absolute(address);
  const mmprojUrl = options.projector && absolute(options.projector);
  const files = [...ModelManager.parseModelUrl(url), ...(mmprojUrl ? [mmprojUrl] : [])];
  const forget = async () => {
    for (const file of files) await engine.cacheManager.delete(file).catch(() => {});
  };
  // Two tabs would write to the same file.
  const blobs = await navigator.locks.request(`countersign model ${url}`, { signal }, async () => {
    const failed = new AbortController();
    try {
      const ended = AbortSignal.any([signal, failed.signal]);
      return await download(engine, { url, mmprojUrl }, options, ended);
    } catch (cause) {
      // The model's other files may still be coming.
      failed.abort();
      await forget();
      signal.throwIfAborted();
      throw downloadError(cause, url);
    }
  });

  const exit = () => void engine.exit();
  signal.addEventListener("abort", exit);
  try {
    signal.throwIfAborted();
    const { contextSize: n_ctx = 4096 } = options;
    await engine.loadModel(blobs, {
      n_ctx,
      n_parallel: 1,
      log_level: LogLevel.WARN,
      ...options.engine,
    });
    signal.throwIfAborted();
    // It does not always throw.
    if (!engine.getLoadedContextInfo().n_vocab) throw new Error("llama.cpp refused the model");
    return engine;
  } catch (cause) {
    exit();
    signal.throwIfAborted();
    const [, fault] = /(?:error loading model|gguf_init\w*): (.*)/.exec(complaints) ?? [];
    if (fault && !/alloc|memory/i.test(fault)) {
      await forget();
      throw notAModel(url, `llama.cpp says: ${fault}`);
    }
    const advice = "try a smaller model or `contextSize`; Safari also needs `compat`";
    const problem = `the model did not start: ${fault ?? describe(cause).replace("(ABORT)", "it crashed")}`;
    throw new ModelLoadError("engine", `${problem}; ${advice}`, { cause });
  } finally {
    signal.removeEventListener("abort", exit);
  }
}

function ownWasm(): string {
  const { href } = new URL("@wllama/wllama/esm/wasm/wllama.wasm", import.meta.url);
  // Vite 8 takes that for a relative path in development. A peer is installed beside this package.
  return href.replace("/countersign/dist/models/@wllama/", "/@wllama/");
}

/** Without its WebAssembly, wllama waits for ever. */
async function checkWasm(url: string, signal: AbortSignal): Promise<void> {
  const file = await fetch(url, { signal })
    .then((response) => response.blob())
    .catch(() => {});
  signal.throwIfAborted();
  if ((await file?.slice(0, 4).text()) === "\0asm") return;
  const advice = "serve @wllama/wllama/esm/wasm/wllama.wasm, and give its URL as `wasm`";
  throw new ModelLoadError("engine", `wllama's WebAssembly did not load from ${url}; ${advice}`);
}

async function download(
  { modelManager }: Wllama,
  source: { url: string; mmprojUrl?: string },
  { onProgress }: LoadOptions,
  signal: AbortSignal,
): Promise<Blob[]> {
  const model = await modelManager.getModelOrDownload(source, {
    signal,
    progressCallback: onProgress,
  });
  const blobs = await model.open();
  for (const blob of blobs) {
    const start = await blob.slice(0, 64).text();
    if (start.startsWith("GGUF")) continue;
    const found = /^\s*</.test(start)
      ? "it is a web page"
      : start.startsWith("version https://git-lfs")
        ? "it is a Git LFS pointer"
        : "it does not begin with GGUF";
    throw notAModel(source.url, found);
  }
  return blobs;
}

function notAModel(url: string, why: string): ModelLoadError {
  return new ModelLoadError(
    "not-a-model",
    `${shown(url)} is not a usable model: ${why}; check its URL`,
  );
}

function downloadError(cause: unknown, url: string): ModelLoadError {
  if (cause instanceof ModelLoadError) return cause;
  const said = describe(cause).replaceAll(/(https?:[^\s?]*)\?\S*/g, "$1");
  if (
    /quota|space|storage|denied|security/i.test(
      `${Object(cause).name} ${said.replaceAll(/https?:\S*/g, "")}`,
    )
  ) {
    const advice = "free some space, or leave the private window";
    return new ModelLoadError(
      "storage",
      `the browser would not keep the model: ${said}; ${advice}`,
    );
  }
  const advice = "check the connection and the URL, and try again";
  return new ModelLoadError("download", `${shown(url)} did not download: ${said}; ${advice}`);
}

/** A failure is stored, and a query may hold a credential. */
function shown(url: string): string {
  return new URL(url).pathname.split("/").at(-1)!;
}
