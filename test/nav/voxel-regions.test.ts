// This imports the source: a region that joins too much changes no path, but only makes its search run to the end.

import { describe, expect, test, vi } from "vitest";
import { FlowField } from "../../src/nav/flow-field.js";
import { Bookmark, NodeHistory } from "../../src/nav/voxels/graph/node-history.js";
import { IN_FROM_UNLOADED, NONE, OUT_TO_UNLOADED, X, Y, Z } from "../../src/nav/voxels/graph/node-table.js";
import { RegionFlood } from "../../src/nav/voxels/regions/region-flood.js";
import { VoxelPathfinder } from "../../src/nav/voxels/voxel-pathfinder.js";
import { Terrain, terrainKinds } from "../../src/voxel/terrain.js";
import { VoxelStore } from "../../src/voxel/voxel-store.js";
import { Random } from "../support/random.js";
import { cells, centre, feet } from "./paths.js";
import { SEEDS, SHAPES, SLAB, shapeKinds } from "./voxel-worlds.js";

const { Air, Ground, Wall, Underwater } = Terrain;

/** Rough ground and rubble around a corner where eight sectors meet. Streamed, it ends in unloaded space. */
async function makeWorld(random: Random, mode: string, shapes: number[]) {
  const [across, high] = mode === "walk" ? [random.pick([8, 8, 16, 16, 32]), 16] : [8, 8];
  const isStreamed = random.chance(0.4);
  const chunkSize = isStreamed ? random.pick([4, 8]) : random.pick([4, 8, 16, 32, 64]);
  const voxels = new VoxelStore({
    kinds: { ...terrainKinds, ...shapeKinds },
    chunkSize,
    ...(isStreamed && { generate() {} }),
  });
  const all = cells(-across, -high, -across, across, high, across);
  if (isStreamed) await voxels.load(all);
  if (mode === "swim") voxels.fill(all, Underwater);
  const [soils, relief, clutter] = [
    random.pick([1, 3, 12, 100, 2000]),
    random.pick([0, 2, 5]),
    random.pick([0.01, 0.3]),
  ];
  for (let x = -across; x < across; x++) {
    for (let z = -across; z < across; z++) {
      const y = Math.round(relief * Math.sin(x / 3) * Math.cos(z / 4));
      voxels.fill(cells(x, y - 2, z, x + 1, y, z + 1), soils === 1 ? Ground : 100 + random.int(0, soils));
      if (shapes.length > 0 && random.chance(clutter)) voxels.set(x, y, z, random.pick(shapes));
    }
  }
  function edit() {
    const [x, y, z] = [random.int(-across, across - 1), random.int(-7, 6), random.int(-across, across - 1)];
    const [wide, tall, deep] = random.pick([
      [1, 1, 1],
      [1, 7, 30],
      [30, 7, 1],
      [5, 1, 4],
      [2, 2, 2],
    ]);
    const value = random.pick([Air, Wall, Wall, Underwater, ...(shapes.length > 0 ? [random.pick(shapes)] : [])]);
    voxels.fill(
      cells(x, y, z, Math.min(x + wide, across), Math.min(y + tall, high), Math.min(z + deep, across)),
      value,
    );
  }
  for (let i = 0; i < 2 * across; i++) edit();
  const isBounded = (mode === "fly" && !isStreamed) || random.chance(0.3);
  const { planner } = new VoxelPathfinder(voxels, {
    mode,
    area: isBounded
      ? cells(1 - across, random.pick([-high, -1]), -5, across - 2, random.pick([0, 3, high]), across)
      : undefined,
    width: random.pick([1, 1, 1, 2, 3]),
    height: random.pick([1, 1.5, 2, 2, 3]),
    stepUp: random.pick([0, 0.6, 1, 1, 1.5, 2, 2.5, 4]),
    maxDrop: random.pick([0, 0.5, 1, 1, 3, 40]),
    costs: random.pick([{}, {}, { [Wall]: Infinity }, mode === "swim" ? {} : { [Underwater]: Infinity }]),
  });
  return { planner, edit, across, high };
}

describe.each([
  ["a walker", "walk", 10, []],
  ["a walker among shapes", "walk", 10, SHAPES],
  ["a flyer", "fly", 6, SHAPES],
  ["a swimmer", "swim", 6, []],
])("for %s", (_, mode, seeds, shapes) => {
  test(
    "a flood of regions holds just the places that a flood of single moves does, through edits",
    async () => {
      let partial = 0;
      for (let seed = 0; seed < seeds * SEEDS; seed++) {
        const random = new Random(seed);
        const { planner, edit, across, high } = await makeWorld(random, mode, shapes);
        const { graph, sectors } = planner.navigator;
        const cellOf = (node) => ({
          x: graph.nodes.cell(node, X),
          y: graph.nodes.cell(node, Y),
          z: graph.nodes.cell(node, Z),
        });
        const regionOf = (node) => {
          const door = { ...cellOf(node), region: undefined };
          for (let tries = 0; tries < 100_000 && door.region === undefined; tries++) sectors.behind(door);
          return door.region;
        };
        for (let round = 0; round < 3; round++, edit(), edit()) {
          planner.refresh();
          const places: number[] = [];
          for (let x = -across - 1; x <= across; x++) {
            for (let z = -across - 1; z <= across; z++) {
              for (let y = -high; y <= high; y++) if (graph.nodeAt(x, y, z) >= 0) places.push(graph.nodeAt(x, y, z));
            }
          }
          const regions = places.map(regionOf);
          expect(regions.indexOf(undefined), `seed ${seed}`).toBe(-1);
          for (const isForward of places.length > 0 ? [true, false, true, false] : []) {
            const first = random.pick(places);
            const reached = new Set([first]);
            for (const node of reached)
              graph[isForward ? "forEachTarget" : "forEachSource"](node, (to) => reached.add(to));
            const has = (marks) => [...reached].some((node) => (graph.nodes.marks[node] & marks) === marks);
            const flood = new RegionFlood(cellOf(first), isForward, cellOf(first));
            while (!flood.isOver) flood.advance(sectors);
            const wrong = places.filter((node, i) => flood.regions.has(regions[i]) !== reached.has(node));
            expect(wrong.slice(0, 3).map(cellOf), `seed ${seed}`).toEqual([]);
            // A node is also marked where a neighbour's other moves meet unloaded space, which a region need not be.
            const allowed = isForward ? [OUT_TO_UNLOADED] : [IN_FROM_UNLOADED, IN_FROM_UNLOADED | OUT_TO_UNLOADED];
            expect(allowed.map(has), `seed ${seed}`).toContain(flood.metUnloaded);
            if (reached.size < places.length) partial++;
          }
        }
      }
      expect(partial).toBeGreaterThan(seeds);
    },
    60_000 * SEEDS,
  );
});

describe("what is kept", () => {
  const SEARCH = { lineFirst: false };
  const endsAt = (x) => [centre(x, 0, 0), centre(x + 1500, 0, 0)] as const;
  const fieldAt = (finder, x, maxCost) => new FlowField(finder, [centre(x, 0, 0)], { maxCost });
  function finish(search, nodes, between = (_steps) => {}) {
    for (let steps = 1; ; between(steps++)) {
      const path = search.step(nodes);
      if (path) return { path, steps };
    }
  }

  test("a survey among slabs adds nothing to the searches' cells, and outlasts them", () => {
    const voxels = new VoxelStore({ kinds: shapeKinds });
    voxels.fill(cells(0, -1, 0, 120, 0, 120), SLAB);
    voxels.fill(cells(125, -1, -400, 900, 0, 400), Ground);
    const finder = new VoxelPathfinder(voxels);
    const { graph, sectors, history } = finder.planner.navigator;
    const ask = () => finder.findPath(feet(130, 0, 60), feet(118, -0.5, 60));
    expect(ask()).toMatchObject({ status: "unreachable", cost: 5 });
    expect(graph.nodes.findKnown(60, 0, 60)).toBe(NONE);

    const first = sectors.work;
    vi.spyOn(history, "isWasteful").mockReturnValueOnce(true);
    expect(ask().status).toBe("unreachable");
    expect(sectors.work - first).toBeLessThan(first / 10);
  });

  describe("while other searches survey much", () => {
    const ends = [feet(-9, 0, 0), feet(9, 0, 0)] as const;
    /** Two fields with a wall between. Each `survey` adds over 25 MB of regions elsewhere, and then makes a search. */
    function makeFinder() {
      const voxels = new VoxelStore();
      voxels.fill(cells(-300, -1, -300, 300, 0, 300), Ground);
      voxels.fill(cells(0, 0, -300, 1, 4, 300), Wall);
      const finder = new VoxelPathfinder(voxels, { height: 1, stepUp: 0, maxDrop: 0 });
      const { sectors } = finder.planner.navigator;
      // In a chequerboard, each cell of air is a region.
      const values = Uint16Array.from({ length: 30 ** 3 }, (_, i) => (i + ((i / 30) | 0) + ((i / 900) | 0)) & 1);
      for (let x = 0; x < 28; x++) voxels.write(cells(30 * x, 0, 900, 30 * x + 30, 30, 930), values);
      let next = 0;
      const survey = () => {
        finder.planner.refresh();
        for (const end = next + 7; next < end; next++) sectors.ready(next, 0, 30);
        finder.findPath(feet(-9, 0, 0), feet(-8, 0, 0), SEARCH);
      };
      return { voxels, finder, sectors, survey };
    }

    test("regions that go unused are dropped, however few the sectors", () => {
      const { finder, sectors, survey } = makeFinder();
      const path = finder.findPath(...ends);
      survey();
      const once = sectors.bytes;
      for (let i = 0; i < 3; i++) survey();
      expect(once).toBeGreaterThan(25e6);
      expect(sectors.bytes).toBeLessThan(once);
      expect(finder.findPath(...ends)).toEqual(path);
    });

    test("those of a goal that is still asked for are not surveyed again", () => {
      const { finder, sectors, survey } = makeFinder();
      finder.findPath(...ends);
      for (let i = 0; i < 3; i++) {
        survey();
        const { work } = sectors;
        expect([finder.findPath(...ends).status, sectors.work]).toEqual(["unreachable", work]);
      }
    });

    test("a search in slices goes on, and one that has been left waiting still follows edits", () => {
      const calm = finish(makeFinder().finder.begin(...ends), 100);
      const busy = makeFinder();
      const disturb = (steps) => steps > 20 && steps <= 24 && busy.survey();
      expect(finish(busy.finder.begin(...ends), 100, disturb)).toEqual(calm);

      const { voxels, finder, survey } = makeFinder();
      const search = finder.begin(...ends);
      for (let steps = 1; steps < calm.steps; steps++) search.step(100);
      for (let i = 0; i < 2; i++) survey();
      voxels.fill(cells(0, 0, 90, 1, 4, 91), Air);
      expect([calm.path.status, search.step(Infinity).status]).toEqual(["unreachable", "found"]);
    });
  });

  test.each([
    ["searches in slices that have ended", 300_000, (finder, x) => finish(finder.begin(...endsAt(x), SEARCH), 1000)],
    ["those that are dropped", 800_000, (finder, x) => finder.begin(...endsAt(x), SEARCH).step(1000)],
    ["fields that are dropped", 800_000, (finder, x) => fieldAt(finder, x, 12).advance(Infinity)],
  ])("cells do not pile up from %s", (_, most, ask) => {
    const finder = new VoxelPathfinder(new VoxelStore(), { mode: "fly", height: 1 });
    const { nodes } = finder.planner.navigator.graph;
    let [peak, drops] = [0, 0];
    for (let x = 0; drops === 0 && peak < most; x += 2000) {
      ask(finder, x);
      if (nodes.size < peak) drops++;
      peak = Math.max(peak, nodes.size);
    }
    expect(peak).toBeLessThan(most);
  });

  test("large fields that are used in turn come to keep their cells", () => {
    const history = new NodeHistory();
    const fields = Array.from({ length: 6 }, () => new Bookmark());
    const whole = new Set();
    const spreadsInRound = () =>
      fields.filter((field) => {
        if (history.isWasteful({ size: 300_000 * whole.size, stride: 30, capacity: 0 })) whole.clear();
        const spreads = !whole.has(field);
        for (const nodes of spreads ? [0, 300_000] : [300_000]) history.mark(field, nodes);
        whole.add(field);
        return spreads;
      }).length;
    expect([spreadsInRound(), spreadsInRound() > 0, spreadsInRound()]).toEqual([6, true, 0]);
  });

  test("sectors leave with their chunks", async () => {
    const voxels = new VoxelStore({ generate: ({ from }, values) => void values.fill(from.y < 0 ? Ground : Air) });
    const all = cells(-48, -16, -48, 48, 16, 48);
    await voxels.load(all);
    const finder = new VoxelPathfinder(voxels);
    const { sectors } = finder.planner.navigator;
    finder.findPath(feet(-20, 0, 0), feet(20, 14, 0));
    expect(sectors.bytes).toBeGreaterThan(0);
    await voxels.unload(all);
    finder.planner.refresh();
    expect(sectors.bytes).toBe(0);
  });
});
