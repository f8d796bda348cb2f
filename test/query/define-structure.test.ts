import { BodyGrid, combine, defineStructure, Mover, SegmentStream, TileGrid, translate, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";

const vec = (x, y, z = 0) => ({ x, y, z });
const EVERYWHERE = { min: vec(-Infinity, -Infinity, -Infinity), max: vec(Infinity, Infinity, Infinity) };
const define = (search, more = {}) => defineStructure({ dimensions: 3, bounds: () => EVERYWHERE, search, ...more });
const ball = (x) => ({ center: vec(x, 0), radius: 1 });
const ray = { origin: vec(0, 0), direction: vec(1, 0) };

test("a structure that goes by `region` alone answers as a BodyGrid does, under a view", () => {
  const random = new Random(4);
  const point = () => vec(random.float(-9, 9), random.float(-9, 9), random.float(-9, 9));
  const balls = Array.from({ length: 150 }, () => ({ center: point(), radius: random.float(0.2, 1.5) }));
  const grid = new BodyGrid({ dimensions: 3 });
  for (const [id, shape] of balls.entries()) grid.set(id, shape);
  let offers = 0;
  const own = define((search) => {
    for (const [id, { center, radius }] of balls.entries()) {
      const { min, max } = search.region;
      if ([..."xyz"].some((axis) => center[axis] + radius < min[axis] || center[axis] - radius > max[axis])) continue;
      offers++;
      search.offer(id, balls[id]);
    }
  });

  const plain = (answer) => [answer?.sort?.() ?? answer].flatMap((list) => (list?.at ? [...list] : [list]));
  for (let i = 0; i < 100; i++) {
    const [origin, direction, maxDistance] = [point(), point(), random.pick([undefined, 4])];
    const [ours, expected] = [own, grid].map((index) => {
      const world = translate(index, vec(2, -1, 0.5));
      return [
        world.overlapPoint(origin),
        world.overlap({ center: origin, radius: 2 }),
        world.raycast({ origin, direction }, { maxDistance }),
        world.raycastAll({ origin, direction }, { maxDistance }),
        world.sweep({ center: origin, radius: 0.3 }, direction),
        world.nearest(origin, { count: 3, maxDistance }),
      ].map((answer) => plain(answer).map((hit) => hit && { ...hit, source: hit.source === index }));
    });
    expect(ours).toEqual(expected);
  }
  expect(offers).toBeLessThan((100 * 6 * balls.length) / 8);
});

test("`entry` orders boxes along a ray, and rules out those behind a hit", () => {
  const at = (x) => ({ min: vec(x, -1, -1), max: vec(x + 1, 1, 1) });
  const seen = [];
  define((search) => {
    seen.push(search.entry(at(3)) < search.entry(at(8)), search.entry(at(-3)), search.entry(EVERYWHERE));
    seen.push(search.entry({ min: EVERYWHERE.max, max: EVERYWHERE.min }), search.entry(at(8)) < Infinity);
    search.offer(0, ball(6));
    seen.push(search.entry(at(8)), search.region.max.x < 5.001, search.mask);
  }).raycast(ray, { mask: 5 });
  expect(seen).toEqual([true, Infinity, 0, Infinity, true, Infinity, true, 5]);
});

test("an endless procedural floor carries a mover, also beside tiles", () => {
  const floor = defineStructure({
    dimensions: 2,
    bounds: () => ({ min: vec(-Infinity, -1), max: vec(Infinity, 0) }),
    search(search) {
      const { min, max } = search.region;
      for (let x = Math.floor(min.x); x <= max.x; x++) search.offer(x >>> 0, { x, y: -1, width: 1, height: 1 });
    },
  });
  for (const world of [floor, combine(new TileGrid(), floor)]) {
    const mover = new Mover(world, { shape: { x: 0, y: 0, width: 0.8, height: 1.7 }, position: vec(-3, 2) });
    for (let step = 0; step < 40; step++) mover.move(vec(0.25, -0.3));
    expect([mover.position.x, mover.position.y, mover.ground.source]).toEqual([expect.closeTo(7), 0, floor]);
  }
});

test("its search may query other structures, and edit the view that it is in", () => {
  const inner = new BodyGrid({ dimensions: 3 });
  inner.set(4, ball(9));
  const last = define((search) => search.offer(1, ball(5)));
  const first = define((search) => {
    for (const { id } of inner.overlap(ball(9))) search.offer(id, inner.get(id));
    world.remove(first);
  });
  const world = combine(first, last);
  expect([...world.raycastAll(ray)].map(({ id }) => id)).toEqual([1, 4]);
  expect(world.raycastAll(ray).length).toBe(1);
});

test("a stream skips the segments out of reach, but never unloaded space", () => {
  const searched = new Set();
  const piece = (name) => {
    const search = (search) => {
      searched.add(name);
      search.offer(0, ball(5));
    };
    return define(search, { bounds: () => ({ min: vec(4, -1, -1), max: vec(6, 1, 1) }) });
  };
  const track = [piece("a"), piece("b"), piece("c")];
  const options = { dimensions: 3, axis: "x", segmentLength: 10, initial: 3, geometry: (design) => design };
  const stream = new SegmentStream({ ...options, track });
  expect(stream.overlapPoint(vec(15, 0)).at(0).segment).toBe(1);
  expect([...searched]).toEqual(["b"]);

  const unloaded = new SegmentStream({ ...options, track: [track[0], new VoxelStore({ storage: new Map() })] });
  expect(unloaded.overlapPoint(vec(5, 50)).incomplete).toBe(true);
});

describe("bad input", () => {
  test.each([
    [undefined, /^structure must be/],
    [{ dimensions: 4 }, /^structure\.dimensions/],
    [{ dimensions: 2, search() {} }, /^structure\.bounds must be a function/],
    [{ dimensions: 2, bounds() {} }, /^structure\.search must be a function/],
  ])("the definition %o is refused", (definition, message) => {
    expect(() => defineStructure(definition)).toThrow(message);
  });

  test.each([
    [(search) => search.offer(-1, ball(0)), /^id must be an integer/],
    [(search) => search.offer(12, { center: vec(0, Number.NaN), radius: 1 }), /^Item 12: shape\.center\.y/],
    [(search) => search.offer(12, ball(0), { oneWay: vec(0, 0) }), /^Item 12: kind\.oneWay is zero/],
    [(search) => search.entry({ min: { x: 0, y: 0 }, max: vec(1, 1) }), /^box\.min\.z must be a number/],
    [(search) => search.entry(ball(0)), /^box must be a box/],
    [async () => {}, /returned a promise/],
  ])("%s throws, and leaves the list empty", (misuse, message) => {
    const out = define((search) => search.offer(0, ball(3))).raycastAll(ray);
    const broken = define((search) => {
      search.offer(0, ball(3));
      return misuse(search);
    });
    expect(() => broken.raycastAll(ray, undefined, out)).toThrow(message);
    expect(out.length).toBe(0);
  });

  test("bad bounds are named", () => {
    expect(() => define(() => {}, { bounds() {} }).bounds()).toThrow(/^structure\.bounds\(\) must be a box/);
  });

  test("a search that is kept cannot be used", () => {
    const kept = [];
    define((search) => void kept.push(search)).raycast(ray);
    expect(() => kept[0].offer(0, ball(3))).toThrow(/search is over/);
  });
});
