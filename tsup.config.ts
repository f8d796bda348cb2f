import type { Plugin } from "esbuild";
import { defineConfig } from "tsup";
import { compileKernel } from "./scripts/build/compile-kernel.js";
import { inlineConstants } from "./scripts/build/inline-constants.js";
import { restoreConst } from "./scripts/build/restore-const.js";

const subpaths = [
  "query",
  "grid",
  "wrap",
  "stack",
  "voxel",
  "bsp",
  "mesh",
  "instance",
  "motion",
  "nav",
  "formats",
  "node",
];
const entry = { index: "src/index.ts", ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])) };

/**
 * esbuild makes a chunk of the files that the same entries reach, and a call from one chunk to another is slower than
 * a call within one. So every subpath reaches all of the root, which then is one chunk. Users' bundlers shake it.
 */
const oneCoreChunk: Plugin = {
  name: "one-core-chunk",
  setup(build) {
    build.onResolve({ filter: /src\/\w+\/index\.ts$/ }, ({ kind, path }) =>
      kind === "entry-point" ? { path, namespace: "entry" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "entry" }, ({ path }) => ({
      contents: `import "./${entry.index}"; export * from "./${path}";`,
      resolveDir: ".",
    }));
  },
};

export default defineConfig({
  entry,
  format: ["esm", "cjs"],
  // Below es2022, #private fields become WeakMaps, which are several times slower.
  target: "es2022",
  // Shared chunks give every subpath the same classes. Splitting alone miscompiles CJS class fields; treeshake mends it.
  splitting: true,
  // Importing a chunk only for its side effects, of which it has none, would make users' bundlers warn.
  treeshake: { moduleSideEffects: false },
  define: { KERNEL_BYTES: JSON.stringify(compileKernel()) },
  esbuildPlugins: [oneCoreChunk, inlineConstants(Object.values(entry))],
  plugins: [
    {
      name: "restore-const",
      // CommonJS runs inside a function, where V8 sees for itself which variables never change.
      renderChunk(code, { path }) {
        return this.format === "esm" ? restoreConst(code, path) : undefined;
      },
    },
  ],
  sourcemap: true,
  esbuildOptions(options) {
    // The package holds `src`, once for the maps of both formats.
    options.sourcesContent = false;
  },
  // Every install from git waits for this build, and `npm run typecheck` does the checking.
  dts: { compilerOptions: { ignoreDeprecations: "6.0", noCheck: true } },
  clean: true,
});
