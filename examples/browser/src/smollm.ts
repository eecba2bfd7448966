// SmolLM2 on llama.cpp, which wllama runs in a Web Worker.

import compatWorker from "@wllama/wllama-compat/wasm/wllama.js?url";
import compatEngine from "@wllama/wllama-compat/wasm/wllama.wasm?url";
import { type Example, type WllamaOptions, wllama } from "countersign/wllama";

const PUBLISHED =
  "https://huggingface.co/HuggingFaceTB/SmolLM2-360M-Instruct-GGUF/resolve/main/smollm2-360m-instruct-q8_0.gguf";

/** A model this small follows examples far better than instructions. */
const EXAMPLES: Example[] = [
  {
    request: "Add Shock and a Swamp",
    reply: "I will add Shock and a Swamp.",
    call: {
      tool: "add_cards",
      arguments: { names: ["Shock", "Swamp"] },
      result: "Added 2 cards. The deck has 2 now.",
      reply: "Done! Your deck has 2 cards now.",
    },
  },
  { request: "What is a land?", reply: "A land is a card that makes mana." },
  {
    request: "Suggest a green creature",
    reply: "I suggest Llanowar Elves.",
    call: {
      tool: "add_cards",
      arguments: { names: ["Llanowar Elves"] },
      denied: true,
      reply: "All right, I left the deck as it was.",
    },
  },
];

export function smolLm(onProgress: WllamaOptions["onProgress"]) {
  // `?weights=` names a copy on the page's own host.
  const named = new URL(
    new URLSearchParams(location.search).get("weights") ?? PUBLISHED,
    location.href,
  );
  return wllama(named.origin === location.origin ? named : PUBLISHED, {
    compat: { wasm: compatEngine, worker: compatWorker },
    examples: EXAMPLES,
    sampling: { temperature: 0, max_tokens: 256 },
    onProgress,
  });
}
