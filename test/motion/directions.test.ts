import { Mover } from "partitia";
import { expect, test } from "vitest";
import { BALL, bodiesOf, box, repeat, vec } from "./worlds.js";

test.each([
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
])("a round foot creeps up the edge of a step going (%d, %d), on the ground all the way", (x, z) => {
  const step = box(2 * x - 1, 0, 2 * z - 1, 2 * x + 1, 0.25, 2 * z + 1);
  const mover = new Mover(bodiesOf(3, [box(-9, -1, -9, 9, 0, 9), step]), { shape: BALL, stepHeight: 0.3 });
  repeat(mover, vec(0.02 * x, -0.05, 0.02 * z), 100, () => expect(mover.ground).not.toBeNull());
  expect(mover.position.y).toBeCloseTo(0.25, 2);
});
