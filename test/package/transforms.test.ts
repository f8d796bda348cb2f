import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { inlineConstants } from "../../scripts/build/inline-constants.js";
import { restoreConst } from "../../scripts/build/restore-const.js";

const FILES = {
  "constants.ts": `
    export const SHIFT = 3;
    export const SIDE = 1 << SHIFT;
    export const TINY = 9.094947017729282e-13 as number;
    export const BELOW = -SIDE;
    export const MINUS_ZERO = -0;
    export const DIAGONAL = Math.SQRT2 - 1;
    export const SPREAD = 0x9e37_79b1 | 0;
    export const IS_WIDE = SIDE > 4;
    export const RANDOM = Math.random;
    export let count = 0;
    export const bump = () => ++count;`,
  "barrel.ts": `export * from "./constants.js"; export { SIDE as WIDTH } from "./constants.js";`,
  "main.ts": `
    import { BELOW, bump, count, DIAGONAL, IS_WIDE, MINUS_ZERO, RANDOM, SPREAD, TINY as SMALL, WIDTH } from "./barrel.js";
    enum Kind { First = 5, Second = First + 1 }
    const AREA = WIDTH * WIDTH + 1;
    let changing = 1;
    changing += AREA;
    let a = 1, b = 2, c = 3, unset;
    [a] = [4];
    ({ b } = { b: 5 });
    for (c of [6]);
    class Box { WIDTH: typeof WIDTH = WIDTH; [AREA] = 2; }
    function shadow(WIDTH = AREA) { const SMALL = WIDTH + arguments.length; return { WIDTH, SMALL }; }
    const { WIDTH: renamed, missing = BELOW } = { WIDTH: 1 };
    export const answers = [
      2 / AREA, 1 - BELOW, -BELOW, BELOW ** 2, AREA.toFixed(1), MINUS_ZERO, DIAGONAL, SPREAD, SMALL, IS_WIDE, RANDOM,
      { WIDTH, AREA: AREA }, { ...new Box() }, shadow(), shadow(4), renamed, missing, Kind[6], changing, bump(), count,
      a, b, c, unset,
    ];`,
};

async function bundle(makePlugins) {
  const folder = mkdtempSync(join(tmpdir(), "partitia-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const entryPoints = [join(folder, "main.ts")];
  const plugins = makePlugins(entryPoints);
  return (await build({ entryPoints, plugins, bundle: true, write: false, format: "esm" })).outputFiles[0].text;
}

const answersOf = (code) => new Function(code.replace(/^export [^;]+;/m, "return answers;"))();

test("inlining constants removes them and changes no answer", async () => {
  const [plain, inlined] = [await bundle(() => []), await bundle((entries) => [inlineConstants(entries)])];
  expect(answersOf(inlined)).toEqual(answersOf(plain));
  const declared = /var (SHIFT|SIDE|TINY|BELOW|MINUS_ZERO|DIAGONAL|SPREAD|AREA) =/g;
  expect(plain.match(declared)).toHaveLength(8);
  expect(inlined.match(declared), inlined).toBeNull();
});

test("restoring const leaves the variables that change, and changes no answer", async () => {
  const plain = await bundle(() => []);
  const { code } = restoreConst(plain, "main.js");
  expect(answersOf(code)).toEqual(answersOf(plain));
  const variables = Array.from(code.matchAll(/^var (\w+)/gm), ([, name]) => name);
  expect(variables).toEqual(["count", "Kind", "changing", "a", "b", "c", "unset"]);
});
