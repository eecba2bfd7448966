import type { CompletionRequest } from "./completion-request.js";

/** What may be a control token, such as `<|im_end|>`, `<start_of_turn>` or `[INST]`. */
const MARK = /<[|｜]|<[^<>[\s"']+>|\[\/?[A-Z_]{3,}\]/g;

/** llama.cpp would read a control token in anybody's text as the real one. */
export function asText(request: CompletionRequest, template: string): CompletionRequest {
  const marks = new Set(["<s>", "</s>", "<bos>", "<eos>", ...(template.match(MARK) ?? [])]);
  const broken = (text: string) =>
    text.replaceAll(MARK, (mark) =>
      marks.has(mark) || /^<[|｜]/.test(mark) ? `${mark[0]} ${mark.slice(1)}` : mark,
    );
  const walk = (value: any): any => {
    if (typeof value === "string") return broken(value);
    if (Array.isArray(value)) return value.map(walk);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, walk(it)]));
  };
  return { ...request, messages: walk(request.messages), tools: walk(request.tools) };
}
