import { TileGrid, TilePathfinder, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { readTileMap, readVoxelMap, sampleOf, TILE_MAPS, VOXEL_MAPS } from "../../bench/worlds/moving-ai.js";
import { hasData } from "../support/data.js";
import { lengthOf } from "./paths.js";

/** The scenarios that a pathfinder fails, by the cost that it reports or by the length of its points. */
function failuresOf(finder, scenarios, tolerance: (length: number) => number) {
  expect(scenarios.length).toBeGreaterThan(0);
  return scenarios.filter(({ from, to, length }) => {
    const { status, cost, points } = finder.findPath(from, to, { lineFirst: false });
    const last = points.at(-1);
    const error = Math.max(Math.abs(cost - length), Math.abs(lengthOf(points) - length));
    return !(status === "found" && error <= tolerance(length) && last.x === to.x && last.y === to.y);
  });
}

/** Compares paths with the optimal lengths of the Moving AI benchmarks, on so many scenarios of each map. */
export function testPublishedLengths(counts: { tiles: number; weightedTiles: number; voxels: number }) {
  describe.skipIf(!hasData)("Moving AI scenarios come out at their published length", () => {
    test.each(TILE_MAPS)("%s", (name) => {
      const { area, blocked, scenarios } = readTileMap(name);
      const tiles = new TileGrid({ kinds: { 2: { layers: 0, cost: 2 } } });
      tiles.write(area, blocked);
      // A dear tile that nothing can reach makes the map a weighted one, and changes no length.
      const wider = { from: area.from, to: { x: area.to.x + 2, y: area.to.y } };
      tiles.fill({ from: { x: area.to.x, y: 0 }, to: wider.to }, 1);
      const finder = new TilePathfinder(tiles, { area: wider });
      const sixDigits = (length) => length * 1e-5;
      expect(failuresOf(finder, sampleOf(scenarios, counts.tiles), sixDigits)).toEqual([]);
      tiles.set(area.to.x + 1, 0, 2);
      expect(failuresOf(finder, sampleOf(scenarios, counts.weightedTiles), sixDigits)).toEqual([]);
      // A cheap one leaves no path on the cheapest ground, so each takes the weighted search.
      tiles.define(2, { cost: 0.9 });
      expect(failuresOf(finder, sampleOf(scenarios, counts.weightedTiles), sixDigits)).toEqual([]);
    });

    test.each(VOXEL_MAPS)("%s", (name) => {
      const { area, blocked, scenarios } = readVoxelMap(name);
      const voxels = new VoxelStore();
      for (const [x, y, z] of blocked) voxels.set(x, y, z, 1);
      const finder = new VoxelPathfinder(voxels, { mode: "fly", height: 1, area });
      expect(failuresOf(finder, sampleOf(scenarios, counts.voxels), () => 1e-6)).toEqual([]);
    });
  });
}
