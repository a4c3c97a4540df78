import { defineConfig } from "vite";

import { builtInVocabulary } from "./built-in-vocabulary.js";

// The workers, which download tokenizers, are not bound by a page's policy. The editor writes its own styles.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const contentPolicy = {
  name: "content-policy",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy } },
  ],
};

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  envPrefix: "TOKENLOOM_WEB_",
  plugins: [builtInVocabulary, contentPolicy],
  worker: { format: "es" },
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
    rolldownOptions: { checks: { pluginTimings: false } },
  },
  server: { fs: { allow: [".", "../dist"] } },
});
