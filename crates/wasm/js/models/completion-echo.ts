// What a server sent with a reply and wants back with it: reasoning and signatures.

/** It is stored as the reply's `encryptedValue`, so members can only be added. */
export interface Echo {
  /** Fields of the message, under the server's names. */
  fields: {
    /** DeepSeek's. */
    reasoning_content?: string;
    reasoning?: string;
    /** OpenRouter's blocks, which may be signed or encrypted. */
    reasoning_details?: Record<string, any>[];
    /** Gemini's signature. */
    extra_content?: unknown;
  };
  calls: { id?: string; extra_content?: unknown }[];
}

/** Takes from a part of a message. */
export function collect(fields: Echo["fields"], delta: Echo["fields"]): void {
  for (const name of ["reasoning_content", "reasoning"] as const) {
    const more = delta[name];
    if (typeof more === "string") fields[name] = (fields[name] ?? "") + more;
  }
  if (delta.extra_content) fields.extra_content = delta.extra_content;
  for (const more of delta.reasoning_details ?? []) {
    const blocks = (fields.reasoning_details ??= []);
    const last = blocks.at(-1);
    // A block's text comes in parts, and then a signature that holds only for the whole.
    const isSame = last && last.type === more.type && last.index === more.index;
    if (!isSame || more.data || (last.signature && more.text)) {
      blocks.push(more);
      continue;
    }
    for (const [name, value] of Object.entries(more)) {
      const isText = name === "text" || name === "summary";
      if (value) last[name] = isText ? (last[name] ?? "") + value : value;
    }
  }
}
