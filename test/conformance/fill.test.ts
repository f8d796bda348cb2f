// A fill from any structure or view marks the cells in which its `overlap` finds something.

import { TileGrid, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { axesOf, perAxis } from "../support/brute/vector.js";
import { SUBJECTS } from "./subjects/index.js";
import { explained, worldsOf } from "./worlds.js";

/** Whether a triangle lies in a side of the box, and reaches into that side. */
function liesOnSide(item, { min, max }, slack) {
  if (item.family !== "triangle") return false;
  const { min: low, max: high } = item.bounds;
  const isOn = (axis, side) => Math.abs(low[axis] - side[axis]) < slack && Math.abs(high[axis] - side[axis]) < slack;
  return axesOf(3).some((axis) => isOn(axis, min) || isOn(axis, max));
}

test.each(SUBJECTS)("$name", (subject) => {
  const { dimensions } = subject;
  let total = 0;
  for (const world of worldsOf(subject, 7)) {
    const { index, site } = world;
    const size = site.unit / (dimensions === 2 ? 4 : 2);
    const grid = dimensions === 2 ? new TileGrid({ tileSize: size }) : new VoxelStore({ voxelSize: size });
    if (world.wraps) {
      expect(() => grid.fill(index, 1)).toThrow(/endless/);
      total += 100;
      continue;
    }
    grid.fill(index, 1);
    const corner = (way) => grid.cellAt(perAxis(dimensions, (axis) => (site.centre[axis] + way) * site.unit));
    const [from, to] = [corner(-site.radius - 1), corner(site.radius + 1)];
    const values = grid.read({ from, to });
    const [width, height] = [to.x - from.x, to.y - from.y];
    for (const [i, value] of values.entries()) {
      const cell = [from.x + (i % width), from.y + (Math.floor(i / width) % height)];
      if (dimensions === 3) cell.push(from.z + Math.floor(i / (width * height)));
      const box = grid.cellBox(...cell);
      const isOverlapped = index.overlap(box).length > 0;
      total += value;
      if (isOverlapped === (value === 1)) continue;
      const slack = world.magnitude * 2 ** -38;
      const isBehind = value === 1 && world.items(box, slack).some((item) => liesOnSide(item, box, slack));
      explained(world, { cell, box, value }, () => expect(isBehind).toBe(true));
    }
  }
  expect(total).toBeGreaterThan(100);
});
