import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf, comparePrinted } from "../../docs/blocks.js";
import { PATIENCE, run, specifiers, tool, writeJson } from "./support.js";

const [readme] = blocksOf("README.md");

const required = readme.code.replace(/^import (\{[^}]+\}) from (".+");$/gm, "const $1 = require($2);");

const OPTIONS = { timeout: PATIENCE };
const FORMATS = [
  { format: "ESM", file: "readme.mjs", example: readme.code, load: "await import" },
  { format: "CJS", file: "readme.cjs", example: required, load: "require" },
];

/** The README's example prints what it promises in `project`, and every subpath loads. */
export function testRunning(project: string) {
  test.each(FORMATS)("runs the README's example from $format", OPTIONS, async ({ file, example, load }) => {
    writeFileSync(join(project, file), `${example}\n${specifiers.map((name) => `${load}("${name}");\n`).join("")}`);
    const { printed, promised } = comparePrinted(example, await run(project, [process.execPath, file]));
    expect(promised).not.toEqual([]);
    expect(printed).toEqual(promised);
  });
}

const RESOLUTIONS = [
  { moduleResolution: "nodenext", module: "nodenext", files: ["typed.mts", "typed.cts"] },
  { moduleResolution: "bundler", module: "preserve", files: ["typed.ts"] },
];

const TYPED_SOURCE = `${readme.code}
  ${specifiers.map((name, at) => `export * as subpath${at} from "${name}";`).join("\n")}
  declare const console: { log(...values: unknown[]): void };
  import * as root from "partitia";
  // @ts-expect-error Types that had decayed to any would allow this.
  new root.TileGrid().get("0", 0);`;

// The example is JavaScript, and does not ask whether its ray hit.
const CHECKS = { strict: true, strictNullChecks: false, skipLibCheck: false, skipDefaultLibCheck: true };

/** The same compiles, and so do the package's own declarations, with the types of neither the DOM nor Node. */
export function testTypes(project: string) {
  test.each(RESOLUTIONS)("has types under $moduleResolution", OPTIONS, async ({ files, ...resolution }) => {
    for (const file of files) writeFileSync(join(project, file), TYPED_SOURCE);
    const compilerOptions = { ...CHECKS, ...resolution, lib: ["es2022"], types: [], noEmit: true };
    writeJson(join(project, "tsconfig.json"), { compilerOptions, files });
    expect(await run(project, [tool("tsc", ".")])).toBe("");
  });
}
