import { BodyGrid, Matches, Pairs, type Shape, WrapBounds } from "partitia";
import { describe, expect, test } from "vitest";
import { boundsOf, fromShape, moved } from "../support/brute/convex.js";
import { signedDistance } from "../support/brute/distance.js";
import { randomRotation } from "../support/brute/rotation.js";
import { scale } from "../support/brute/vector.js";
import { Random } from "../support/random.js";
import { boxesOverlap, LAYOUTS, Mirror, ROUNDS, square, vecOf } from "./body-worlds.js";

const listed = (pairs: Pairs) => [...pairs.sort()];

function bruteForce<Body>(bodies: Map<number, Body>, overlap: (a: Body, b: Body) => boolean) {
  const sorted = [...bodies].sort(([a], [b]) => a - b);
  const pairs: number[][] = [];
  for (let i = 0; i < sorted.length; i++) {
    for (let j = i + 1; j < sorted.length; j++) {
      if (overlap(sorted[i][1], sorted[j][1])) pairs.push([sorted[i][0], sorted[j][0]]);
    }
  }
  return pairs;
}

function gridOf(...shapes: Shape[]) {
  const grid = new BodyGrid({ dimensions: 2 });
  for (const [id, shape] of shapes.entries()) grid.set(id, shape);
  return grid;
}

test.each(LAYOUTS)("pairs of $dimensions D boxes $layout agree with the brute force", ({ layout, dimensions }) => {
  const out = new Pairs();
  for (const cellSize of [undefined, 3]) {
    const mirror = new Mirror(new BodyGrid({ dimensions, cellSize }), layout, new Random(10 + dimensions));
    for (const [edits, deleting] of ROUNDS) {
      mirror.churn(edits, deleting);
      expect(listed(mirror.grid.pairs(undefined, out)).join(" ")).toBe(
        bruteForce(mirror.boxes, boxesOverlap).join(" "),
      );
    }
  }
});

describe.each([2, 3] as const)("shapes in %iD", (dimensions) => {
  const AXES = (["x", "y", "z"] as const).slice(0, dimensions);
  const BOX = {
    min: { x: -3, y: 1, z: dimensions === 3 ? 0 : undefined },
    max: { x: 7, y: 9, z: dimensions === 3 ? 6 : undefined },
  };

  function drawShape(random: Random, kinds: number): Shape {
    const size = random.chance(0.08) ? 11 : 1.5;
    const center = [random.float(-5, 9), random.float(-1, 11), random.float(-1, 7)].slice(0, dimensions);
    const near = (low: number, high: number) => vecOf(center.map((value) => value + size * random.float(low, high)));
    const kind = random.int(1, kinds);
    if (kind === 1) return { center: vecOf(center), radius: size * random.float(0.1, 0.5) };
    if (kind === 2) return { min: near(-1, 0), max: near(0, 1) };
    if (kind === 3) return { start: near(-1, 1), end: near(-1, 1), radius: random.float(0.05, 0.4) };
    if (kind === 5) return { points: [near(-1, 1), near(-1, 1), near(-1, 1)] };
    const halfSize = vecOf(center.map(() => random.float(0.1, 0.8)));
    return { center: vecOf(center), halfSize, rotation: randomRotation(random, dimensions, false) };
  }

  function world(seed: number) {
    const random = new Random(seed);
    const grid = new BodyGrid({ dimensions });
    const bodies = new Map();
    // Spheres alone, then with boxes, then every kind.
    const kinds = seed < 2 ? seed + 1 : 7 - dimensions;
    for (let i = 0; i < 50; i++) {
      const [id, shape, layers] = [random.uint32(), drawShape(random, kinds), random.int(0, 3)];
      grid.set(id, shape, { layers });
      const convex = fromShape(dimensions, shape);
      bodies.set(id, { convex, layers, ...boundsOf(convex) });
    }
    return { grid, bodies };
  }

  test.each([[], ["x"], ["y"], AXES].map((axes) => [axes]))("pair by their true outlines, wrapping on %j", (axes) => {
    for (let seed = 0; seed < 4; seed++) {
      const { grid, bodies } = world(seed);
      const wrap = axes.length > 0 ? new WrapBounds(BOX, { axes }) : undefined;
      for (const [id, { min, max }] of bodies) {
        if (wrap && AXES.some((axis) => max[axis] <= wrap.min[axis] || min[axis] >= wrap.max[axis])) bodies.delete(id);
      }
      /** The least over the images of `b`, or more than `reach`. */
      const gapBetween = (a, b, reach: number) => {
        const [xs, ys, zs = [0]] = AXES.map((axis) =>
          (wrap && axes.includes(axis)
            ? [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((laps) => laps * (wrap.max[axis] - wrap.min[axis]))
            : [0]
          ).filter((shift) => b.min[axis] + shift < a.max[axis] + reach && b.max[axis] + shift > a.min[axis] - reach),
        );
        const shifts = xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ x, y, z }))));
        return Math.min(...shifts.map((shift) => signedDistance(a.convex, moved(b.convex, shift))));
      };

      for (const within of [0, 0.8]) {
        const expected = bruteForce(bodies, (a, b) => gapBetween(a, b, within) < within);
        expect(expected.length).toBeGreaterThan(3);
        expect(listed(grid.pairs({ wrap, within }))).toEqual(expected);
        for (const between of [
          [1, 2],
          [2, 2],
          [3, 1],
          [1, 5],
          [1, 0],
        ] as const) {
          const fits = ([a, b]: number[]) => bodies.get(a).layers & between[0] && bodies.get(b).layers & between[1];
          const allowed = expected.map((pair) => (fits(pair) ? pair : [pair[1], pair[0]])).filter(fits);
          allowed.sort((p, q) => p[0] - q[0] || p[1] - q[1]);
          expect(listed(grid.pairs({ wrap, between, within }))).toEqual(allowed);
        }
      }

      const overlapping = new Set(listed(grid.pairs({ wrap })).flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]));
      for (const a of grid.ids()) {
        for (const b of grid.ids()) {
          const hit = grid.contact(a, b, { wrap });
          if ((hit !== null) !== overlapping.has(`${a} ${b}`)) expect.fail(`contact(${a}, ${b}) disagrees with pairs`);
          if (hit === null) continue;
          const [one, other] = [bodies.get(a), bodies.get(b)];
          const image = moved(other.convex, hit.offset);
          // A box of several periods is cut down to two, which changes its depth.
          const isHuge = wrap && [one, other].some(({ min, max }) => AXES.some((axis) => max[axis] - min[axis] > 12));
          if (isHuge) continue;
          expect(hit.depth).toBeCloseTo(-gapBetween(one, other, 0), 8);
          expect(signedDistance(moved(one.convex, scale(hit.normal, hit.depth)), image)).toBeCloseTo(0, 8);
          expect(signedDistance(fromShape(dimensions, { center: hit.point, radius: 0 }), image)).toBeLessThan(1e-8);
        }
      }
    }
  });
});

test.each([40, 200])("of %i rows of circles that touch, only those that have swollen are pairs", (side) => {
  const ids = Array.from({ length: side * side }, (_, id) => id);
  const [x, y] = [ids.map((id) => 0.1 * (id % side) - 1), ids.map((id) => 0.1 * Math.floor(id / side) - 1)];
  // Most swell by far more than the tolerance, and some by barely more.
  const radius = ids.map((id) => 0.05 + (id % 7 === 0 ? 1e-10 : id % 3 === 0 ? 0 : 0.01));
  const grid = new BodyGrid({ dimensions: 2 });
  grid.setSpheres({ x, y, radius });
  const expected = ids
    .flatMap((id) => [(id + 1) % side > 0 && [id, id + 1], id + side < ids.length && [id, id + side]])
    .filter((pair) => pair && radius[pair[0]] + radius[pair[1]] > 0.1);
  expect(listed(grid.pairs()).join(" ")).toBe(expected.join(" "));
  grid.setSpheres({ x, y, radius: 0.05 });
  expect(grid.pairs().length).toBe(0);
});

test("a gap of just `within` is not less than it, at any scale", () => {
  for (const scale of [1e-6, 0.1, 1e6]) {
    const circle = (x: number, y: number) => ({ x: x * scale, y: y * scale, radius: scale });
    const box = (x: number, y: number) => ({ x: x * scale, y: y * scale, width: scale, height: scale });
    // Each two are 5 apart, on a slant.
    for (const shapes of [
      [circle(1, 1), circle(5.2, 6.6)],
      [box(1, 1), box(5, 6)],
      [box(1, 1), circle(5.6, 6.8)],
    ]) {
      const count = (within: number) => gridOf(...shapes).pairs({ within: within * scale }).length;
      expect([count(4.9), count(5), count(5 + 1e-10), count(5.1)]).toEqual([0, 0, 1, 1]);
    }
  }
});

describe("long bodies on a slant", () => {
  const rod = (x: number, y: number, z: number, length: number, lean: number) => ({
    start: { x, y, z },
    end: { x: x + lean * length, y: y + length, z: z + length },
    radius: 0.1,
  });

  test.each([2, 3] as const)("agree with the brute force in %iD, under every option", (dimensions) => {
    const random = new Random(dimensions);
    const grid = new BodyGrid({ dimensions });
    const bodies = new Map();
    for (let id = 0; id < 160; id++) {
      const [x, y, z] = [random.float(0, 60), random.float(0, 4), random.float(0, 2)];
      const shape =
        id % 8 === 0
          ? { center: { x: x + 30, y: y + 30, z: z + 30 }, radius: 0.5 }
          : rod(x, y, z, 80, random.float(0.999, 1.001));
      const layers = random.int(1, 3);
      grid.set(id, shape, { layers });
      bodies.set(id, { layers, convex: fromShape(dimensions, shape) });
    }
    // A few hang over the seam, but none far enough to meet another there.
    const [min, max] = [-20, 135].map((side) => ({ x: side, y: side, ...(dimensions === 3 && { z: side }) }));
    for (const within of [0, 0.2]) {
      const all = bruteForce(bodies, (a, b) => signedDistance(a.convex, b.convex, 1) < within);
      expect(all.length).toBeGreaterThan(5);
      for (const wrap of [undefined, new WrapBounds({ min, max })]) {
        expect(listed(grid.pairs({ within, wrap }))).toEqual(all);
        const fits = ([a, b]: number[]) => bodies.get(a).layers & 1 && bodies.get(b).layers & 2;
        const allowed = all.map((pair) => (fits(pair) ? pair : [pair[1], pair[0]])).filter(fits);
        allowed.sort((p, q) => p[0] - q[0] || p[1] - q[1]);
        expect(listed(grid.pairs({ within, wrap, between: [1, 2] }))).toEqual(allowed);
      }
    }
  });

  test("are not all tested against each other", () => {
    const grid = new BodyGrid({ dimensions: 2 });
    for (let id = 0; id < 20_000; id++) grid.set(id, rod(id - (id === 7 ? 0.9 : 0), 0, 0, 20_000, 1));
    expect([...grid.pairs()]).toEqual([[6, 7]]);
  });
});

test("between does not look at the heap that it leaves out", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  for (let id = 0; id < 200_000; id++) grid.set(id, { x: 0, y: 0, radius: 0.1 }, { layers: 2 });
  for (let id = 1; id <= 20; id++) grid.set(id, { x: 3 * id, y: 0, radius: 1 }, { layers: 4 });
  expect([grid.pairs({ between: [2, 4] }).length, grid.pairs({ between: [4, 4] }).length]).toEqual([0, 0]);
});

describe("across a seam", () => {
  const wrap = new WrapBounds(square(0, 100));
  const span = (from: number, to: number) => ({ min: { x: from, y: 5 }, max: { x: to, y: 6 } });

  test.each([
    ["overhanging", span(98, 102), span(1, 3), 1],
    ["both overhanging", span(98, 102), span(-1, 1), 1],
    ["meeting at both ends", span(60, 130), span(20, 70), 1],
    ["touching", span(98, 100), span(0, 2), 0],
    ["touching from outside the bounds", span(100, 102), span(1, 3), 0],
    ["a box of many periods", span(-1e12, 1e12), span(40, 41), 1],
    ["a circle of many periods", { x: 0, y: 0, radius: 1e9 }, span(40, 41), 1],
    ["a wall without thickness on the seam", span(100, 100), span(-1, 1), 1],
    ["a corner", square(99, 101), square(0, 0.5), 1],
  ])("%s", (_, a, b, count) => {
    expect(gridOf(a, b).pairs({ wrap }).length).toBe(count);
    expect(gridOf(b, a).pairs({ wrap }).length).toBe(count);
  });
});

test("an overlap within the tolerance is a touch, at any scale", () => {
  for (const scale of [1e-6, 1, 1e6]) {
    const count = (depth: number) =>
      gridOf(square(0, scale), square(scale * (1 - depth), 2 * scale), square(1e12, 2e12)).pairs().length;
    expect([count(0), count(1e-13), count(1e-11)]).toEqual([0, 0, 1]);
  }
});

test("many points at one place make no pairs and no long search", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  grid.setBoxes(new Float32Array(4 * 500_000));
  expect(grid.pairs().length).toBe(0);
});

test("one body parked far away does not put the rest in one cell", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  grid.setBoxes(Float64Array.from({ length: 4 * 300_000 }, (_, i) => ((i >> 2) + (i & 2 ? 1 : 0)) / 1024));
  grid.set(0, square(1e13, 1e13 + 1 / 512));
  expect(grid.pairs().length).toBe(0);
});

test("a list stops at 2^24 pairs, and can be used again", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  const out = new Pairs();
  grid.setBoxes(Float32Array.from({ length: 4 * 5794 }, (_, i) => (i >> 1) & 1));
  expect(() => grid.pairs(undefined, out)).toThrow(/at most 16777216 pairs/);
  expect(out.length).toBe(0);
  expect(listed(gridOf(square(0, 2), square(1, 3)).pairs(undefined, out))).toEqual([[0, 1]]);
});

test("bad input names the argument and leaves the list as it was", () => {
  const grid = gridOf(square(0, 2), square(1, 3));
  const out = grid.pairs();
  expect(() => grid.pairs(null as never, out)).toThrow(/options must/);
  expect(() => grid.pairs({ between: [1] as never }, out)).toThrow(/options.between must/);
  expect(() => grid.pairs({ between: [1, 0.5] }, out)).toThrow(/options.between\[1\]/);
  for (const within of [-1, Infinity, "1"])
    expect(() => grid.pairs({ within } as never, out)).toThrow(/options.within/);
  expect(() => grid.pairs({ wrap: square(0, 9) as never }, out)).toThrow(/options.wrap/);
  expect(() => grid.pairs({ wrap: WrapBounds.centered({ x: 1, y: 1, z: 1 }) }, out)).toThrow(/dimensions/);
  expect(() => grid.pairs(undefined, new Matches() as never)).toThrow(/out must/);
  for (const i of [-1, 0.5, 1]) expect(() => out.secondAt(i)).toThrow(RangeError);
  expect([out.length, out.firstAt(0), out.secondAt(0)]).toEqual([1, 0, 1]);
});
