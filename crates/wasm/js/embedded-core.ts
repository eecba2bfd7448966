// Stands in for core/embedded.js everywhere but in Node.js, so that no page carries that copy.

/** The WebAssembly module in base64. */
export const embedded: { core: string; protobuf: string } | undefined = undefined;
