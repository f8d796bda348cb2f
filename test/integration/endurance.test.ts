import { expect, test } from "vitest";
import { runNode } from "./programs/run.js";

const run = (flag, program, ...rest) =>
  runNode(flag, "--import=tsx", `test/integration/programs/${program}`, process.env.PARTITIA_TEST_BUILD, ...rest);

test("a program's peak memory is its own, however much this process holds", async () => {
  const held = Buffer.alloc(2 ** 28, 1);
  expect(await runNode("--print", "process.resourceUsage().maxRSS * 1024")).toBeLessThan(held.length / 2);
});

test.each(["tiles", "voxels", "streamed voxels", "2D bodies", "3D bodies", "triangles", "drawing order", "track"])(
  "%s: a million edits and queries leave memory flat and answers right",
  { timeout: 180_000 },
  async (subject) => {
    const [early, late] = await run("--expose-gc", "soak.js", subject);
    // Less than a byte a step.
    expect(late - early).toBeLessThan(400_000);
  },
);

/** The words that tell each limit from any other error, such as the engine's refusal of a large array. */
const REFUSALS = {
  "a cell coordinate": /^RangeError: .*to 1073741824,/,
  "cells in a read": /^RangeError: .*cells, but the limit is 268435456;/,
  "cells in a write": /^RangeError: .*cells, but the limit is 268435456;/,
  "chunks in a fill": /^RangeError: .*chunks, but the limit is 1048576;/,
  "chunks in a load": /^RangeError: .*chunks, but the limit is 1048576;/,
  "an anchor's radius": /^RangeError: radius .* to 32,/,
  "periods of a ray": /^RangeError: .*more than 64 periods/,
  "periods of a sweep": /^RangeError: .*more than 64 periods/,
  "periods of a shape": /^RangeError: .*more than 64 periods/,
  "segments in an advance": /^RangeError: .*more than 1048576 segments/,
  "cells in a pathfinder's area": /^RangeError: .*options.area .* to 67108864,/,
  "cells in a map file": /^FormatError: .*cells, but the limit is 134217728;/,
  "instances in a map file": /^FormatError: .*more work than the limit for its size.* above 134217728 /,
  "nesting in a map file": /^FormatError: .*deeper than the limit of 256\./,
  "external files of a map": /^FormatError: \d+\.tsx: .*more work than the limit for its size/,
  "pairs in a list": /^RangeError: .*at most 16777216 pairs/,
  "items in a list": /^RangeError: .*at most 16777216 items/,
};

test("under a 256 MB heap, each limit refuses before it takes memory", { timeout: 180_000 }, async () => {
  const outcomes = await run("--max-old-space-size=256", "limits.js");
  expect(Object.keys(outcomes)).toEqual(Object.keys(REFUSALS));
  for (const [name, refusal] of Object.entries(REFUSALS)) {
    expect(outcomes[name].error, name).toMatch(refusal);
    // A list is refused only once it is full, and lies outside the heap.
    if (!name.endsWith("in a list")) expect(outcomes[name].megabytes, name).toBeLessThan(200);
  }
});
