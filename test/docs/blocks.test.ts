import { afterAll, beforeAll, expect, test } from "vitest";
import { allBlocks, comparePrinted } from "./blocks.js";
import { Project } from "./project.js";

// test/integration compiles the blocks, which is slow, and runs those that import other packages.
const blocks = allBlocks().filter(({ needs, hasPackages }) => !needs && !hasPackages);

const project = new Project();
beforeAll(() => project.create());
afterAll(() => project.remove());

test.concurrent.each(blocks)("the block at $place prints what it promises", async (block) => {
  const { printed, promised } = comparePrinted(block.code, await project.run(block));
  expect(printed).toEqual(promised);
});

test("the README's example is among them", () => {
  expect(blocks[0].place).toMatch(/^README/);
});

test("a block that throws is refused", async () => {
  await expect(project.run({ place: "a throw", code: "null.id;" })).rejects.toThrow("TypeError");
});

test.each([
  ["a wrong value", "console.log(n); // 71", "7\n"],
  ["a line that is not promised", "console.log(n);", "7\n"],
  ["a promise that is not printed", "if (hit) console.log(n); // 7", ""],
])("%s is refused", (_, code, output) => {
  const { printed, promised } = comparePrinted(code, output);
  expect(printed).not.toEqual(promised);
});
