import { BodyGrid } from "partitia";
import { expect, test } from "vitest";
import { along, dot, subtract } from "../support/brute/vector.js";
import { Random } from "../support/random.js";
import {
  ascending,
  boxesOverlap,
  boxOf,
  type Corners,
  idsOf,
  LAYOUTS,
  Mirror,
  overlapIds,
  ROUNDS,
  vecOf,
} from "./body-worlds.js";

function distanceTo({ min, max }: Corners, point: number[]) {
  const gaps = point.map((value, axis) => Math.max(min[axis] - value, 0, value - max[axis]));
  return Math.sqrt(gaps.reduce((sum, gap) => sum + gap * gap, 0));
}

function checkQueries(mirror: Mirror) {
  const { grid, random } = mirror;
  const bodies = [...mirror.boxes];
  const [a, b] = [mirror.draw(), mirror.draw()];
  const wide = {
    min: a.min.map((min, i) => Math.min(min, b.min[i])),
    max: a.max.map((max, i) => Math.max(max, b.max[i])),
  };
  // The tolerance of a wide box would hide the smallest bodies at its edges.
  for (const region of mirror.layout.includes("1e6") ? [a, b] : [a, wide]) {
    const expected = bodies.filter(([, box]) => boxesOverlap(box, region)).map(([id]) => id);
    expect(overlapIds(grid, boxOf(region))).toEqual(ascending(expected));
  }

  const point = random.chance(0.7) ? a.min : a.min.map((value) => 5 * value + 100);
  const ranked = bodies.map(([id, box]) => [distanceTo(box, point), id]).sort((p, q) => p[0] - q[0] || p[1] - q[1]);
  const count = random.pick([1, 8, 32, 50]);
  const maxDistance = random.pick([Infinity, Infinity, ranked[5]?.[0]]) ?? 1;
  const nearest = ranked.filter(([distance]) => distance <= maxDistance).slice(0, count);
  // A filter takes the general path.
  const [quick, general] = [undefined, () => true].map((filter) =>
    [...grid.nearest(vecOf(point), { count, maxDistance, filter })].map((hit) => ({ ...hit, source: null })),
  );
  expect(idsOf(quick)).toEqual(nearest.map(([, id]) => id));
  expect(JSON.stringify(quick)).toBe(JSON.stringify(general));
}

test.each(LAYOUTS)("$dimensions D boxes $layout agree with the brute force through churn", ({ layout, dimensions }) => {
  const random = new Random(dimensions);
  for (const cellSize of [undefined, 1]) {
    const mirror = new Mirror(new BodyGrid({ dimensions, cellSize }), layout, random);
    const { grid, boxes } = mirror;
    for (const [edits, deleting] of ROUNDS) {
      mirror.churn(edits, deleting);
      expect(grid.size).toBe(boxes.size);
      for (let i = 0; i < 4; i++) checkQueries(mirror);

      const fresh = new BodyGrid({ dimensions });
      for (const [id, box] of boxes) fresh.set(id, boxOf(box));
      const ray = { origin: vecOf(mirror.draw().min), direction: { x: 0, y: random.pick([-1, 1]), z: 0 } };
      expect(idsOf(grid.raycastAll(ray))).toEqual(idsOf(fresh.raycastAll(ray)));
      expect(grid.bounds()).toEqual(fresh.bounds());
    }
    for (const [id, box] of boxes) expect(grid.get(id)).toEqual(boxOf(box));
  }
});

test("a query after every edit sees that edit, as a crowd drifts away and swells", () => {
  const random = new Random(5);
  const grid = new BodyGrid({ dimensions: 2 });
  for (let step = 0; step < 20_000; step++) {
    const id = random.int(0, 4999);
    const size = 1 + step / 2000;
    const [x, y] = [step / 10 + random.float(0, 300), random.float(0, 300)];
    grid.set(id, { x, y, width: size, height: size });
    const point = { x: x + size * 0.99, y: y + size * 0.99 };
    const found = step % 2 ? grid.overlapPoint(point) : grid.nearest(point, { count: 32 });
    if (!idsOf(found).includes(id)) expect.fail(`step ${step} lost body ${id}`);
  }
});

test("nearest stays right when tidying after edits falls due in the middle of a search", () => {
  const mirror = new Mirror(new BodyGrid({ dimensions: 2 }), "even", new Random(7));
  mirror.churn(60, 0);
  for (let i = 0; i < 4000; i++) {
    if (i % 40 === 0) mirror.churn(6, 0.3);
    const point = vecOf(mirror.draw().min);
    const [quick, general] = [undefined, () => true].map((filter) =>
      idsOf(mirror.grid.nearest(point, { count: 6, filter })).join(),
    );
    expect(quick).toBe(general);
  }
});

/** The bytes of every typed array made while `run` runs. */
function bytesAllocatedBy(run: () => void) {
  const originals = { Int32Array, Float64Array };
  let bytes = 0;
  const construct = (target: new (length: number) => ArrayBufferView, [length]: number[]) => {
    const array = new target(length);
    bytes += array.byteLength;
    return array;
  };
  Object.assign(globalThis, {
    Int32Array: new Proxy(Int32Array, { construct }),
    Float64Array: new Proxy(Float64Array, { construct }),
  });
  try {
    run();
  } finally {
    Object.assign(globalThis, originals);
  }
  return bytes;
}

test("steady churn under ever new ids stops allocating arrays", () => {
  const random = new Random(6);
  const grid = new BodyGrid({ dimensions: 2 });
  let next = 0;
  const live = () => {
    for (let i = 0; i < 20_000; i++, next++) {
      grid.set(next, { x: random.float(0, 99), y: random.float(0, 99), radius: 1 });
      if (next >= 1500) grid.delete(next - 1500);
      if (i % 50 === 0)
        grid.raycast({ origin: { x: 0, y: 0 }, direction: { x: 1, y: 1 } }, { maxDistance: i % 100 ? 1 : Infinity });
    }
  };
  expect(bytesAllocatedBy(live)).toBeGreaterThan(50_000);
  expect(bytesAllocatedBy(live)).toBe(0);
});

test.each([2, 3] as const)("in %iD, queries give the same before and after the first pairs", (dimensions) => {
  const mirror = new Mirror(new BodyGrid({ dimensions }), "with a few giants", new Random(8));
  mirror.churn(900, 0);
  for (let i = 0; i < 10; i++) checkQueries(mirror);
  const boxes = [...mirror.boxes.values()];
  const overlapping = boxes.flatMap((a, i) => boxes.filter((b, j) => j < i && boxesOverlap(a, b)));
  expect(mirror.grid.pairs().length).toBe(overlapping.length);
  for (let i = 0; i < 10; i++) checkQueries(mirror);
});

test("a giant is paired with each of thousands of small bodies under it", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  for (let id = 0; id < 4900; id++) grid.set(id, { x: 2 * (id % 70), y: 2 * Math.floor(id / 70), width: 1, height: 1 });
  grid.set(4900, { x: -1, y: -1, width: 200, height: 200 });
  expect([...grid.pairs().sort()].join()).toBe(Array.from({ length: 4900 }, (_, id) => [id, 4900]).join());
});

test.each([2, 3] as const)("in %iD, a path that outruns the cells is finished in the tree", (dimensions) => {
  const random = new Random(9);
  const anywhere = () => vecOf([random.float(0, 4000), random.float(0, 40), dimensions === 3 ? random.float(0, 9) : 0]);
  const spheres = Array.from({ length: 3000 }, () => ({ center: anywhere(), radius: random.float(0.2, 1) }));
  const grid = new BodyGrid({ dimensions });
  for (const [id, sphere] of spheres.entries()) grid.set(id, sphere);
  for (let i = 0; i < 150; i++) {
    const [origin, end] = [anywhere(), anywhere()];
    const direction = subtract(end, origin);
    const isHit = ({ center, radius }) => {
      const toCenter = subtract(center, origin);
      const away = along(toCenter, direction, -Math.max(dot(toCenter, direction), 0) / dot(direction, direction));
      return dot(away, away) < radius * radius;
    };
    const hits = idsOf(grid.raycastAll({ origin, direction }));
    expect(grid.raycast({ origin, direction })?.id).toBe(hits[0]);
    expect(ascending(hits)).toEqual([...spheres.keys()].filter((id) => isHit(spheres[id])));
  }
});
