import { FlowField, TileGrid, TilePathfinder, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, centre } from "./paths.js";

const block = (x0, y0, x1, y1) => cells(x0, y0, 0, x1, y1, 0);
const at = (x, y) => ({ ...centre(x, y), z: 0 });

function field(side, kinds = {}) {
  const tiles = new TileGrid({ kinds });
  return { tiles, finder: new TilePathfinder(tiles, { area: block(0, 0, side, side) }) };
}

describe("FlowField on tiles", () => {
  test("leads to the nearer goal, and round a wall built later", () => {
    const { tiles, finder } = field(20);
    const flow = new FlowField(finder, [at(0, 0), at(19, 0)]);
    expect([flow.costAt(at(4, 0)), flow.costAt(at(16, 0)), flow.directionAt(at(19, 0))]).toEqual([4, 3, null]);
    const out = { x: 9, y: 9, z: 9 };
    expect(flow.directionAt(at(4, 0), out)).toBe(out);
    expect(out).toEqual({ x: -1, y: 0, z: 0 });
    tiles.fill(block(2, 0, 3, 20), 1);
    expect([flow.costAt(at(4, 0)), flow.costAt(at(2, 0)), flow.costAt(at(-1, 0))]).toEqual([15, Infinity, Infinity]);
  });

  test("a goal counts only while the agent can be there", () => {
    const { tiles, finder } = field(5);
    const flow = new FlowField(finder, [at(0, 0)]);
    const costs = [1, 0, 1].map((id) => {
      tiles.set(0, 0, id);
      return flow.costAt(at(3, 0));
    });
    expect([...costs, new FlowField(finder, []).costAt(at(3, 0))]).toEqual([Infinity, 3, Infinity, Infinity]);
  });

  test("a movement range holds what costs exactly maxCost", () => {
    const { tiles, finder } = field(9, { 1: { layers: 0, cost: 0.1 } });
    tiles.fill(block(0, 0, 9, 9), 1);
    const range = new FlowField(finder, [at(0, 0)], { maxCost: 0.3 });
    expect([range.costAt(at(3, 0)), range.costAt(at(4, 0))]).toEqual([expect.closeTo(0.3, 10), Infinity]);
  });

  test("is spread only as far as it is asked, and an edit is mended nearby", () => {
    const { tiles, finder } = field(200);
    const flow = new FlowField(finder, [at(0, 0)]);
    expect(flow.costAt(at(5, 0))).toBe(5);
    expect([flow.advance(39_000), flow.advance(1000)]).toEqual([false, true]);
    tiles.set(150, 70, 1);
    expect(flow.advance(1000)).toBe(true);
  });

  test("a crossing that is dear past all rounding still leads to the goal", () => {
    const { tiles, finder } = field(40, { 2: { layers: 0, cost: 1e18 } });
    tiles.fill(block(10, 0, 12, 40), 2);
    tiles.fill(block(20, 0, 21, 35), 1);
    expect(finder.findPath(at(0, 0), at(39, 0)).status).toBe("found");
    const flow = new FlowField(finder, [at(0, 0)]);
    const unit = at(39, 0);
    for (let steps = 0, way = flow.directionAt(unit); way && steps < 5000; steps++, way = flow.directionAt(unit)) {
      unit.x += way.x / 2;
      unit.y += way.y / 2;
    }
    expect(flow.costAt(unit)).toBe(0);
  });

  const { finder } = field(4);
  test.each([
    [/finder must be a TilePathfinder or a VoxelPathfinder/, () => new FlowField({}, [])],
    [/goals must be an array/, () => new FlowField(finder, at(0, 0))],
    [/goals\[1\].y/, () => new FlowField(finder, [at(0, 0), { x: 1 }])],
    [/options.maxCost/, () => new FlowField(finder, [], { maxCost: -1 })],
    [/options.outward/, () => new FlowField(finder, [], { outward: 1 })],
    [/maxCost must be finite/, () => new FlowField(new VoxelPathfinder(new VoxelStore()), [])],
    [/point.x/, () => new FlowField(finder, []).costAt({ x: NaN, y: 0 })],
    [/nodes must be/, () => new FlowField(finder, []).advance(0.5)],
  ])("%s", (message, act) => expect(act).toThrow(message));
});

describe("begin on tiles", () => {
  /** A wall to go round, in one corner of a map that is not even. */
  function detour() {
    const world = field(400, { 2: { layers: 0, cost: 0.9 } });
    world.tiles.set(399, 399, 2);
    world.tiles.fill(block(30, 0, 31, 50), 1);
    return world;
  }
  function slicesOf({ tiles, finder }, edit) {
    const search = finder.begin(at(10, 10), at(50, 10));
    let slices = 1;
    while (!search.step(2) && slices < 1e4) edit(tiles, slices++);
    expect(search.step(1)).toEqual(finder.findPath(at(10, 10), at(50, 10)));
    return slices;
  }

  test("edits far away cost a search nothing, and those in its way cannot hold it off for ever", () => {
    const undisturbed = slicesOf(detour(), () => {});
    expect(undisturbed).toBeGreaterThan(20);
    expect(slicesOf(detour(), (tiles, i) => tiles.set(390, 390, i % 2))).toBe(undisturbed);
    expect(slicesOf(detour(), (tiles, i) => tiles.set(12, 12, i % 2))).toBeLessThan(undisturbed);
  });
});

test("a range on voxels goes outward over a drop that cannot be climbed, and points back along its ways", () => {
  const voxels = new VoxelStore();
  voxels.fill(cells(0, -1, 0, 9, 0, 1), 1);
  voxels.fill(cells(0, 0, 0, 3, 3, 1), 1);
  const finder = new VoxelPathfinder(voxels, { maxDrop: 3 });
  const [top, foot] = [
    { x: 0.5, y: 3, z: 0.5 },
    { x: 3.5, y: 0, z: 0.5 },
  ];
  const [inward, outward] = [false, true].map((outward) => new FlowField(finder, [top], { maxCost: 6, outward }));
  expect([inward.costAt(foot), outward.costAt(foot)]).toEqual([Infinity, expect.closeTo(2 + Math.sqrt(10), 10)]);
  const { x, y, z } = outward.directionAt(foot);
  expect([x, y, z].map((part) => part * Math.sqrt(10))).toEqual([-1, 3, 0].map((part) => expect.closeTo(part, 10)));
  expect([outward.directionAt(top), outward.costAt({ x: 4.5, y: 0, z: 0.5 })]).toEqual([null, Infinity]);
});
