// The protobuf decoder: a second module, which is fetched only for an agent that needs it.

import { type WasmSource, loadOnce, readModule } from "./load.js";

let decode: ((frame: Uint8Array) => string | undefined) | undefined;

/**
 * Loads the protobuf decoder. A reply in protobuf does that too, so call this only to load it
 * early, or from a place of your own.
 */
export function loadProtobuf(source?: WasmSource): Promise<void> {
  return loadOnce("protobuf", "loadProtobuf", async () => {
    const own = () => new URL("./core/protobuf_bg.wasm", import.meta.url);
    const [glue, module_or_path] = await Promise.all([
      import("./core/protobuf.js"),
      readModule("protobuf", source, own),
    ]);
    await glue.default({ module_or_path });
    decode = glue.toJson;
  });
}

/** Whether a `Content-Type` or an `Accept` header names protobuf. */
export function namesProtobuf(header: string | null): boolean {
  return /application\/vnd\.ag-ui\.event\+proto/i.test(header ?? "");
}

/** For the core. It gives one event's JSON, or nothing for an unknown kind of event. */
export function protobufToJson(frame: Uint8Array): string | undefined {
  if (!decode) throw new Error("the protobuf decoder is not loaded");
  return decode(frame);
}
