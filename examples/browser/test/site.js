// Building a page with Vite, and serving files on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "vite";

/** @import { RequestListener } from "node:http" */
/** @typedef {(path: string) => Promise<Buffer | undefined>} Files */

export const ROOT = join(import.meta.dirname, "..");

/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** @type {(folder: string) => Files} */
export const filesIn = (folder) => (path) => readFile(join(folder, path)).catch(() => undefined);

/**
 * The production build of a folder's index.html, in memory.
 * @param {string} root
 * @param {import("vite").InlineConfig} [config]
 * @returns {Promise<Files>}
 */
export async function bundle(root, config) {
  const options = { root, configFile: /** @type {const} */ (false), build: { write: false } };
  const built = await build({ ...options, logLevel: "error", ...config });
  const output = [built].flat().flatMap((it) => ("output" in it ? it.output : []));
  return async (path) => {
    const file = output.find(({ fileName }) => `/${fileName}` === path);
    return file && Buffer.from(file.type === "chunk" ? file.code : file.source);
  };
}

/**
 * `/blank` is an empty page. `routes` may be changed later.
 * @param {Files} files
 * @param {{ routes?: Record<string, RequestListener>, gzip?: boolean }} [options]
 */
export async function serve(files, { routes = {}, gzip = false } = {}) {
  /** @type {Map<string, Buffer>} */
  const zipped = new Map();
  const server = createServer(async (request, response) => {
    const { pathname: path } = new URL(String(request.url), "http://127.0.0.1");
    if (routes[path]) return routes[path](request, response);
    const body = path === "/blank" ? Buffer.of() : await files(path === "/" ? "/index.html" : path);
    if (body && gzip && !zipped.has(path)) zipped.set(path, gzipSync(body, { level: 9 }));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "text/html; charset=utf-8",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
      ...(zipped.has(path) && { "content-encoding": "gzip" }),
    });
    response.end(zipped.get(path) ?? body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}/`, routes, close };
}
