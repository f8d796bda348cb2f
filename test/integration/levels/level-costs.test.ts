import { expect, test } from "vitest";
import { COSTLY_FILES, LARGE_FILES } from "../../formats/costly-files.js";
import { costOf } from "./level-cost.js";

// The benchmark times the same files.
test.each(Object.entries(COSTLY_FILES))("%s: read or refused within 256 MiB", async (_, make) => {
  const { bytes, error, mebibytes } = await costOf(make(), process.env.PARTITIA_TEST_BUILD);
  expect(bytes).toBeLessThanOrEqual(2 ** 20);
  expect(error).toMatch(/^$|^FormatError: .*(options\.maxCells|nesting|damaged)/);
  expect(mebibytes).toBeLessThan(256);
});

test.each(Object.entries(LARGE_FILES))("%s: read", async (_, make) => {
  expect((await costOf(make(), process.env.PARTITIA_TEST_BUILD)).error).toBe("");
});
