import { BspTree, PolygonBsp } from "partitia";
import { describe, expect, test } from "vitest";
import { along, cross, distance, dot, length, normalize, scale, subtract } from "../support/brute/vector.js";
import { hasData, loadMesh, MESHES } from "../support/meshes.js";
import { Random } from "../support/random.js";
import { cube, FRAMES, pillow, prism, quad, soup, turn, vec } from "./meshes.js";

const cornerOf = ({ positions: p, indices }, triangle, corner) => {
  const at = 3 * (indices ? indices[3 * triangle + corner] : 3 * triangle + corner);
  return vec(p[at], p[at + 1], p[at + 2]);
};
const cornersOf = (mesh, triangle) => [0, 1, 2].map((corner) => cornerOf(mesh, triangle, corner));
const areaVector = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));
const mix = ([a, b, c], u, v, w) => along(along(scale(a, u), b, v), c, w);

/** The pieces of each triangle add up to its area, are wound as it is, and lie where their weights say. */
function expectPiecesToCover(mesh, { pieces }) {
  const count = (mesh.indices?.length ?? mesh.positions.length / 3) / 3;
  const size = mesh.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const areas = new Float64Array(count);
  const weights = { positions: pieces.weights };
  let error = 0;
  for (let piece = 0; piece < pieces.count; piece++) {
    const source = cornersOf(mesh, pieces.sources[piece]);
    const corners = cornersOf(pieces, piece);
    const area = areaVector(corners);
    areas[pieces.sources[piece]] += length(area) * Math.sign(dot(area, areaVector(source)));
    corners.forEach((corner, j) => {
      const { x: u, y: v, z: w } = cornerOf(weights, piece, j);
      error = Math.max(error, distance(mix(source, u, v, w), corner) / size, Math.abs(u + v + w - 1), -u, -v, -w);
    });
  }
  areas.forEach((area, triangle) => {
    error = Math.max(error, Math.abs(area - length(areaVector(cornersOf(mesh, triangle)))) / size ** 2);
  });
  expect(error).toBeLessThan(1e-14);
  expect([pieces.positions.length / 9, pieces.weights.length / 9, pieces.sources.length]).toEqual(
    Array(3).fill(pieces.count),
  );
}

/** Casts rays from seeded views. Returns how many pairs of pieces, one behind the other, were found in order. */
function expectOrderAlongRays(tree, views, raysPerView, rounding = 0) {
  const { pieces } = tree;
  const caster = new BspTree({ positions: pieces.positions });
  const { min, max } = caster.bounds();
  const size = distance(min, max);
  const random = new Random(5);
  const somePoint = () => mix(cornersOf(pieces, random.int(0, pieces.count - 1)), 0.2, 0.3, 0.5);
  let pairs = 0;
  const wrong = [];
  for (let i = 0; i < views; i++) {
    const eye = along(somePoint(), random.direction(), size * random.pick([0.01, 0.1, 2]));
    const view = i % 2 ? { eye } : { direction: random.direction() };
    const ranks = new Int32Array(pieces.count).fill(-1);
    tree.frontToBack(view).forEach((piece, rank) => {
      ranks[piece] = rank;
    });
    expect(ranks.includes(-1)).toBe(false);
    expect(
      Buffer.from(tree.backToFront(view).reverse().buffer).equals(Buffer.from(tree.frontToBack(view).buffer)),
    ).toBe(true);
    for (let ray = 0; ray < raysPerView; ray++) {
      const target = somePoint();
      const origin = view.eye ?? along(target, view.direction, -2 * size);
      const hits = [...caster.raycastAll({ origin, direction: subtract(target, origin) })].filter(
        // A face that only rounding keeps from being seen edge-on covers nothing.
        ({ point, normal }) => Math.abs(dot(subtract(point, origin), normal)) >= rounding * size,
      );
      for (let far = 1; far < hits.length; far++) {
        const near = hits.findLast((hit) => hit.distance < hits[far].distance - 1e-8 * size);
        if (!near) continue;
        pairs++;
        if (ranks[near.id] > ranks[hits[far].id]) wrong.push({ view, target });
      }
    }
  }
  expect(wrong).toEqual([]);
  return pairs;
}

/** The triangle that is painted last over a point, in an orthographic view. */
function paintedLast(tree, origin, direction) {
  const caster = new BspTree({ positions: tree.pieces.positions });
  const covering = Array.from(caster.raycastAll({ origin, direction }), ({ id }) => id);
  return tree.pieces.sources[tree.backToFront({ direction }).findLast((piece) => covering.includes(piece))];
}

const sheet = (left, right, z) =>
  quad([left, -1, z(left)], [right, -1, z(right)], [right, 1, z(right)], [left, 1, z(left)]);

describe.skipIf(!hasData).each(MESHES)("%s", (name) => {
  test("is cut into few pieces, which cover it and are met in order", () => {
    const mesh = loadMesh(name);
    const tree = new PolygonBsp(mesh);
    expect(tree.pieces.count / (mesh.indices.length / 3)).toBeLessThan(name === "nav_test" ? 3.8 : 2.9);
    expectPiecesToCover(mesh, tree);
    expect(expectOrderAlongRays(tree, 8, 80)).toBeGreaterThan(500);
  });
});

describe.each(FRAMES)("$name", ({ at, mesh }) => {
  test("wide quads go by depth, not by the distance of their centres", () => {
    const tree = new PolygonBsp(mesh([...sheet(-5, 25, () => 5), ...sheet(-15, 15, () => 6)]));
    const order = tree.backToFront({ direction: at(0, 0, 1) });
    expect(Array.from(order, (piece) => "AABB"[tree.pieces.sources[piece]]).join("")).toBe("BBAA");
  });

  test("crossing quads are split, and each is in front on one half", () => {
    const crossing = mesh([...sheet(-2, 2, (x) => 5 + x), ...sheet(-2, 2, (x) => 5 - x)]);
    const tree = new PolygonBsp(crossing);
    expect([-1, 1].map((x) => paintedLast(tree, at(x, 0.1, 0), at(0, 0, 1)) >> 1)).toEqual([0, 1]);
    expect(tree.pieces.count).toBe(8);
    expectPiecesToCover(crossing, tree);
  });

  test("four slats that each cover the next are painted so", () => {
    const quarter = ([x, y, z], turns) => (turns === 0 ? [x, y, z] : quarter([-y, x, z], turns - 1));
    const slat = quad([-3, 1, 4], [3, 1, 6], [3, 2, 6], [-3, 2, 4]);
    const turns = [0, 1, 2, 3];
    const tree = new PolygonBsp(mesh(turns.flatMap((n) => slat.map((corners) => corners.map((p) => quarter(p, n))))));
    expect(turns.map((n) => paintedLast(tree, at(...quarter([-1.5, 1.4, 0], n)), at(0, 0, 1)) >> 1)).toEqual(turns);
  });

  test("a decal in the plane of an earlier face is on top from both sides", () => {
    const faces = [...sheet(-2, 2, (x) => x / 3), ...sheet(-1, 1, (x) => x / 3), ...sheet(3, 4, (x) => 7 - 2 * x)];
    const tree = new PolygonBsp(mesh(faces));
    for (const side of [1, -1]) expect(paintedLast(tree, at(0.2, 0.1, -9 * side), at(0, 0, side)) >> 1).toBe(1);
  });

  test("two triangles that share an edge stay whole", () => {
    expect(new PolygonBsp(mesh(quad([0, 0, 0], [3, 0, 0], [3, 7, 0], [0, 7, 0]))).pieces.count).toBe(2);
  });

  test("a turned Float32 cube far from the origin", () => {
    const far = (point) => turn(point).map((value) => value + 1e4);
    const rounded = { positions: Float32Array.from(mesh(cube().map((corners) => corners.map(far))).positions) };
    const tree = new PolygonBsp(rounded);
    expectPiecesToCover(rounded, tree);
    expect(expectOrderAlongRays(tree, 4, 20, 0.002)).toBeGreaterThan(20);
  });
});

describe("decals are painted after their walls", () => {
  const single = (positions) => ({ positions: Float32Array.from(positions) });
  const transform = [0, 0, 3, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1];
  test.each([
    { name: "in Float32", store: single, size: 0.3, cells: 1 },
    { name: "in Float32, on a wall of many faces", store: single, size: 0.3, cells: 24 },
    { name: "in Float32, far away", store: single, size: 0.5, cells: 3, away: 2000 },
    {
      name: "in a plain array of Float32 values",
      store: (all) => ({ positions: all.map(Math.fround) }),
      size: 0.3,
      cells: 2,
    },
    {
      name: "in Float32, under a transform",
      store: (all) => ({ ...single(all.map((_, at) => all[at - (at % 3) + ((at + 2) % 3)] / 3)), transform }),
      size: 0.3,
      cells: 2,
    },
    { name: "in doubles, a millionth of the wall", store: (positions) => ({ positions }), size: 1e-5, cells: 2 },
  ])("$name", ({ store, size, cells, away = 5 }) => {
    const random = new Random(8);
    for (let trial = 0; trial < 12; trial++) {
      const along = random.direction();
      const normal = normalize(cross(along, random.direction()));
      const up = cross(normal, along);
      const place = (u, v, w = 0) => ["x", "y", "z"].map((i) => away + u * along[i] + v * up[i] + w * normal[i]);
      const square = (u, v, side, w = 0) =>
        quad(place(u, v, w), place(u + side, v, w), place(u + side, v + side, w), place(u, v + side, w));
      const step = 12 / cells;
      const wall = Array.from({ length: cells ** 2 }, (_, i) =>
        square((i % cells) * step, Math.floor(i / cells) * step, step),
      );
      const floor = [0, 3, 6].map((u) => quad(place(u, 0), place(u + 1, 0), place(u + 1, 0, 1), place(u, 0, 1)));
      const spots = Array.from({ length: 9 }, (_, i) => [
        (i % 3) * 4 + random.float(0, 3),
        Math.floor(i / 3) * 4 + random.float(0, 3),
      ]);
      // Listed first, but truly before the wall.
      const sign = square(11.6, 11.6, 0.3, 0.05);
      const under = [...sign, ...wall.flat(), ...floor.flat()];
      const tree = new PolygonBsp(store([...under, ...spots.flatMap(([u, v]) => square(u, v, size))].flat(2)));
      for (const side of [1, -1]) {
        const seen = (u, v) => paintedLast(tree, vec(...place(u, v, side * 2)), scale(normal, -side));
        const decals = spots.map(([u, v]) => (seen(u + size / 2, v + size / 3) - under.length) >> 1);
        expect(decals).toEqual([...spots.keys()]);
        expect(seen(11.7, 11.8) < 2).toBe(side > 0);
      }
    }
  });
});

describe("meshes that defeat splitting", () => {
  const turned = (triangles) => soup(triangles.map((corners) => corners.map(turn)));

  test("a prism of 20,000 sides is hardly cut, and its far cap goes first", () => {
    const tree = new PolygonBsp(soup(prism(20_000)));
    const { count, sources } = tree.pieces;
    expect(count / 80_000).toBeLessThan(1.2);
    // Each side brings two triangles of wall, one of the bottom and one of the top.
    const lastPainted = new Int32Array(20_000);
    for (const piece of tree.backToFront({ direction: vec(0, -1, 0) })) {
      if (sources[piece] % 4 >= 2) lastPainted[sources[piece] >> 2] = sources[piece] % 4;
    }
    expect(lastPainted.every((part) => part === 3)).toBe(true);
  });

  test("a convex pillow of crossed strips is hardly cut", () => {
    const tree = new PolygonBsp(turned(pillow(800)));
    expect(tree.pieces.count / 6400).toBeLessThan(1.2);
    expect(expectOrderAlongRays(tree, 2, 10)).toBeGreaterThan(5);
  });

  test("a small convex mesh is not cut at all", () => {
    expect(new PolygonBsp(turned(prism(250))).pieces.count).toBe(1000);
  });

  test("10,000 copies of one triangle keep their order", () => {
    const tree = new PolygonBsp(turned(Array(10_000).fill(cube()[0])));
    const order = tree.backToFront({ eye: vec(1, 2, 3) });
    expect(Array.from(order, (piece) => tree.pieces.sources[piece]).join()).toBe([...Array(10_000).keys()].join());
  });

  test("triangles that halve in size 200 times", () => {
    const sizes = Array.from({ length: 200 }, (_, i) => 2 ** (100 - i));
    const tree = new PolygonBsp(soup(sizes.map((s) => quad([s, -s, -s], [s, 3 * s, -s], [s, -s, 3 * s])[0])));
    const order = tree.backToFront({ direction: vec(1, 0, 0) });
    expect(Array.from(order, (piece) => tree.pieces.sources[piece])).toEqual([...sizes.keys()]);
  });

  test.each([1, 1e-4, 1e-9])("triangles that all cross, %d as wide as long", (width) => {
    const random = new Random(3);
    const point = () => [0, 0, 0].map(() => random.float(-1, 1));
    const near = (a) => a.map((value) => value + width * random.float(-1, 1));
    const mesh = soup(Array.from({ length: 60 }, point).map((a, i) => [a, (i % 3 ? near : point)(a), point()]));
    const tree = new PolygonBsp(mesh);
    expectPiecesToCover(mesh, tree);
    expect(expectOrderAlongRays(tree, 6, 40)).toBeGreaterThan(200);
  });

  test("triangles without area have no pieces, and keep their index", () => {
    const [a, b, c] = [0, 0.1, 0.7].map((x) => [x, x / 3, x / 7]);
    const { pieces } = new PolygonBsp(soup([[a, b, c], [a, a, c], cube()[0], [b, b, b]]));
    expect([...pieces.sources]).toEqual([2]);
  });

  test.each([1e-320, 1e-160, 1e160, 1e308])("a cube of size %d, whose squares are out of range, ends", (size) => {
    const tree = new PolygonBsp({ positions: turned(cube()).positions.map((value) => value * size) });
    expect([...tree.backToFront({ eye: vec(1, 2, 3) })].sort()).toEqual([...tree.pieces.sources.keys()].sort());
  });

  test("no triangles", () => {
    const tree = new PolygonBsp({ positions: [] });
    expect([tree.pieces.count, tree.backToFront({ eye: vec(0, 0, 0) }).length]).toEqual([0, 0]);
    expect(tree.frontToBack({ direction: vec(0, 0, 1) })).toEqual(new Uint32Array(0));
  });
});

describe.each(["backToFront", "frontToBack"])("%s", (method) => {
  const tree = new PolygonBsp(soup(cube()));
  const eye = vec(3, 4, 5);

  test("fills the start of out, and returns it", () => {
    const out = new Uint32Array(14).fill(99);
    expect(tree[method]({ eye }, out)).toBe(out);
    expect([...out]).toEqual([...tree[method]({ eye }), 99, 99]);
  });

  test.each([1e-300, 1, 1e300])("a direction of length %d is an eye far behind it", (size) => {
    const { x, y, z } = normalize(eye);
    expect(tree[method]({ direction: vec(-x * size, -y * size, -z * size) })).toEqual(tree[method]({ eye }));
  });

  test.each([
    [undefined, TypeError, /view must be/],
    [eye, TypeError, /either an eye or a direction/],
    [{ eye, direction: eye }, TypeError, /either an eye or a direction/],
    [{ eye: { x: 1, y: 2 } }, TypeError, /view\.eye\.z is missing/],
    [{ eye: vec(Number.NaN, 0, 0) }, RangeError, /view\.eye\.x/],
    [{ direction: vec(0, 0, 0) }, RangeError, /view\.direction is zero/],
  ])("refuses the view %o", (view, type, message) => {
    const out = new Uint32Array(12);
    expect(() => tree[method](view, out)).toThrow(type);
    expect(() => tree[method](view, out)).toThrow(message);
    expect(out).toEqual(new Uint32Array(12));
  });

  test("refuses an out that cannot hold the order", () => {
    expect(() => tree[method]({ eye }, new Uint32Array(11))).toThrow(/room for 12 pieces, but has 11/);
    expect(() => tree[method]({ eye }, new Uint16Array(12))).toThrow(/out must be a Uint32Array/);
  });
});
