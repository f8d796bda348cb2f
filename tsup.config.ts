import { defineConfig } from "tsup";

const subpaths = ["query", "grid", "wrap", "stack", "voxel", "bsp", "motion", "nav", "formats", "node"];

const bindingsOf = (list: string): string[][] =>
  list.split(",").map((binding) => binding.trim().split(" as ").concat(binding.trim()));

const FUNCTION = /^(async )?function (\w+)(\(.*\)) (\{$[\s\S]*?^\})\n/gm;

/** Turns a source file's function declarations into constants, which go first since they are no longer hoisted. */
function hoistFunctions(file: string): string {
  const constants = Array.from(
    file.matchAll(FUNCTION),
    ([, async = "", name, parameters, body]) => `const ${name} = ${async}${parameters} => ${body};\n`,
  );
  return constants.join("") + file.replace(FUNCTION, "");
}

/**
 * V8 folds a module's private constants into its hot loops, but reloads and checks a `var`, a declared function, an
 * import or an export at each use. The bundler makes every other top-level declaration a `var`, so this makes them all
 * `const` (the source has no top-level `let`), and gives each import and export a private alias.
 */
function keepConstants(code: string): string {
  return code
    .split(/(?<=^\/\/ src\/.+\n)/m)
    .map(hoistFunctions)
    .join("")
    .replace(/^var /gm, "const ")
    .replace(/^import \{([^}]+)\} from ("\.\/.+");$/gm, (_, list, from) => {
      const bindings = bindingsOf(list);
      const imports = bindings.map(([name, local]) => `${name} as ${local}$in`);
      const aliases = bindings.map(([, local]) => `const ${local} = ${local}$in;`);
      return [`import { ${imports.join(", ")} } from ${from};`, ...aliases].join("\n");
    })
    .replace(/^export \{([^}]+)\};$/m, (_, list) => {
      const bindings = bindingsOf(list);
      const aliases = bindings.map(([local, name]) => `const ${name}$out = ${local};`);
      return [...aliases, `export { ${bindings.map(([, name]) => `${name}$out as ${name}`).join(", ")} };`].join("\n");
    });
}

export default defineConfig({
  entry: { index: "src/index.ts", ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])) },
  format: ["esm", "cjs"],
  // Below es2022, #private fields become WeakMaps, which are several times slower.
  target: "es2022",
  // Shared chunks give every subpath the same classes. Splitting alone miscompiles CJS class fields; treeshake mends it.
  splitting: true,
  // Importing a chunk only for its side effects, of which it has none, would make users' bundlers warn.
  treeshake: { moduleSideEffects: false },
  // Inlines numeric constants into the hot loops and keeps names readable.
  minifySyntax: true,
  plugins: [{ name: "keep-constants", renderChunk: (code) => ({ code: keepConstants(code) }) }],
  // Every install from git waits for this build, and `npm run typecheck` does the checking.
  dts: { compilerOptions: { ignoreDeprecations: "6.0", noCheck: true } },
  clean: true,
});
