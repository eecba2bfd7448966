import { defineConfig } from "vite";

// With these the model uses several cores. On a host that cannot set them, it uses one.
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({ base: "./", server: { headers }, preview: { headers } });
