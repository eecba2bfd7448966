// Loads each WebAssembly module, and shows how that went.

import { loadProtobuf, loadWasm } from "countersign";
import { wllama } from "countersign/wllama";

const loads = [loadWasm(), loadProtobuf(), wllama("/missing.gguf").load()];
const [core, protobuf, model] = await Promise.allSettled(loads);
document.querySelector("main").textContent = JSON.stringify({
  core: core.reason?.message ?? "loaded",
  protobuf: protobuf.reason?.message ?? "loaded",
  model: model.reason?.code,
});
