import { defineConfig } from "vitest/config";
import base, { LONG } from "./vitest.config.js";

// These tests need chromium, redis-server, jsc, js102, tiled and tmxrasterizer on PATH, and the packages that
// `npm run test:integration` installs.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/integration/**/*.test.ts", ...LONG],
    exclude: ["**/node_modules/**"],
    hookTimeout: 60_000,
    // The programs that they start need cores too.
    maxWorkers: "50%",
  },
});
