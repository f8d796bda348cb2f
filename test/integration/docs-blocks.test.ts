import { afterAll, beforeAll, expect, test } from "vitest";
import { allBlocks, comparePrinted } from "../docs/blocks.js";
import { TypedProject } from "../docs/typed-project.js";

const blocks = allBlocks();

const faults = [
  ["an unknown method", false, "WrapBounds.centred({ x: 1, y: 1 });", /'centred' does not exist/],
  ["an internal member", false, "WrapBounds.centered({ x: 1, y: 1 }).period;", /'period' does not exist/],
  ["an undeclared name", false, "WrapBounds.centered(origin);", /Cannot find name 'origin'/],
  [
    "a subclass",
    false,
    'import { SpatialQuery } from "partitia"; export class Own extends SpatialQuery {}',
    /useDefineStructure/,
  ],
  ["an unchecked null", true, "WrapBounds.centered(null);", /'null' is not assignable/],
].map(([place, isTyped, code, complaint]) => ({
  place,
  isTyped,
  code: `import { WrapBounds } from "partitia";\n${code}`,
  complaint,
}));

const project = new TypedProject();
let errors = new Map();
beforeAll(() => {
  project.create();
  errors = project.compile([...blocks, ...faults]);
}, 300_000);
afterAll(() => project.remove());

test.each(blocks)("the block at $place compiles", (block) => {
  expect(errors.get(block)).toEqual([]);
});

const withPackages = blocks.filter(({ needs, hasPackages }) => !needs && hasPackages);

test.each(withPackages)("the block at $place prints what it promises", async (block) => {
  const { printed, promised } = comparePrinted(block.code, await project.run(block));
  expect(printed).toEqual(promised);
});

test.each(faults)("$place is refused", (block) => {
  expect(errors.get(block).join()).toMatch(block.complaint);
});
