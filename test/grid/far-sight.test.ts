import { test } from "vitest";
import { compareWithLines, GRIDS } from "./sight.js";

test.each(GRIDS)("$name: fields of view agree with single lines of sight, near and far", (kind) => {
  for (let seed = 0; seed < 24; seed++) compareWithLines(kind, seed, 12, [0.03, 0.15, 0.4]);
  for (let seed = 24; seed < 28; seed++) compareWithLines(kind, seed, 52, [0.004, 0.02]);
});
