import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests import a fresh build, which Node loads itself: that is what users run, and vitest's module loader makes
// hot loops several times slower.
const built = fileURLToPath(new URL(`.test-builds/${process.pid}`, import.meta.url));
process.env.PARTITIA_TEST_BUILD = built;

/** Long seeded comparisons. They run with the integration tests, so that `npm test` stays near a minute. */
export const LONG = [
  "bsp/drawing-order",
  "conformance/determinism",
  "conformance/fill",
  "conformance/filters",
  "conformance/meshes",
  "conformance/results",
  "conformance/volume",
  "formats/altered",
  "grid/body-churn",
  "grid/far-sight",
  "grid/hex-joints",
  "grid/pairs",
  "mesh/mesh-tree",
  "motion/free-moves",
  "motion/meshes",
  "motion/moving",
  "motion/surfaces",
  "nav/tile-worlds",
  "nav/voxel-regions",
  "nav/voxel-travel",
  "nav/voxel-worlds",
].map((name) => `test/${name}.test.ts`);

export default defineConfig({
  resolve: {
    alias: [
      { find: /^partitia$/, replacement: `${built}/index.js` },
      { find: /^partitia\/(\w+)$/, replacement: `${built}/$1.js` },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    // A run that names its files gets them all.
    exclude: ["test/integration/**", ...(process.argv.some((word) => word.startsWith("test/")) ? [] : LONG)],
    globalSetup: "test/support/build.ts",
    server: { deps: { external: [/\.test-builds/] } },
    forceRerunTriggers: ["**/src/**"],
    // The library keeps no state between queries, so files can share a worker and its warm code.
    isolate: false,
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
