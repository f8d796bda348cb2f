import { defineConfig } from "tsup";

const subpaths = ["query", "grid", "wrap", "stack", "voxel", "bsp", "motion", "nav", "formats", "node"];

export default defineConfig({
  entry: { index: "src/index.ts", ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])) },
  format: ["esm", "cjs"],
  // Below es2022, #private fields become WeakMaps, which are several times slower.
  target: "es2022",
  // Shared chunks give every subpath the same classes. Splitting alone miscompiles CJS class fields; treeshake mends it.
  splitting: true,
  treeshake: true,
  // Inlines numeric constants into the hot loops and keeps names readable.
  minifySyntax: true,
  // The bundler turns every top-level declaration into a var, which V8 must reload and check at each use; constants
  // it folds into the code. So the source has no top-level let.
  plugins: [{ name: "restore-const", renderChunk: (code) => ({ code: code.replace(/^var /gm, "const ") }) }],
  dts: { compilerOptions: { ignoreDeprecations: "6.0" } },
  clean: true,
});
