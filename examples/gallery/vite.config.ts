import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const pages = [".", ...readdirSync(here("."))].map((folder) => here(`${folder}/index.html`)).filter(existsSync);

export default defineConfig({
  // Relative, so that the gallery can be served from any folder.
  base: "./",
  appType: "mpa",
  // A project that installs partitia needs no alias. Here it saves building the package first.
  resolve: {
    alias: [
      { find: /^partitia$/, replacement: here("../../src/index.ts") },
      { find: /^partitia\/(\w+)$/, replacement: here("../../src/$1/index.ts") },
    ],
  },
  build: { rolldownOptions: { input: pages }, chunkSizeWarningLimit: 2000, reportCompressedSize: false },
});
