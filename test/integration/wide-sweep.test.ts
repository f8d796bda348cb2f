import { TileGrid } from "partitia";
import { expect, test } from "vitest";

test("a sweep that begins in more items than a list can hold still gives its one hit", () => {
  const [width, height] = [8400, 2100];
  const tiles = new TileGrid();
  tiles.fill({ from: { x: 0, y: 0 }, to: { x: width, y: height } }, 1);
  expect(tiles.size).toBeGreaterThan(2 ** 24);
  const hit = tiles.sweep({ x: 0, y: 0, width, height }, { x: 1, y: 0 });
  expect(hit).toMatchObject({ inside: true, distance: 0, depth: height / 2 });
});
