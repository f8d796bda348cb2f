import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = fileURLToPath(new URL("src", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^partitia$/, replacement: `${source}/index.ts` },
      { find: /^partitia\/(\w+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    // The library keeps no state between queries, so files can share a worker and its warm code.
    isolate: false,
    testTimeout: 60_000,
  },
});
