// Stands in for core/embedded.js outside Node.js and development, so that no site carries that copy.

/** The WebAssembly module in base64. */
export const embedded: { core: string; protobuf: string } | undefined = undefined;
