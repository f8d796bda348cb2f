import { BspTree } from "partitia";
import { describe, expect, test } from "vitest";
import { along, cross, distance, midpoint, subtract } from "../support/brute/vector.js";
import { CLOSED_MESHES, hasData, loadMesh, trianglesOf } from "../support/meshes.js";
import { Random } from "../support/random.js";
import { cube, FRAMES, prism, quad, soup, turn, vec } from "./meshes.js";

const AXES = ["x", "y", "z"];

/** The solid angles of the triangles, after Van Oosterom and Strackee, in whole spheres. */
function windingNumber({ positions, indices }, { x, y, z }) {
  // Unit vectors to the vertices. Flat numbers keep millions of angles quick.
  const to = new Float64Array(positions.length);
  for (let at = 0; at < to.length; at += 3) {
    const dx = positions[at] - x;
    const dy = positions[at + 1] - y;
    const dz = positions[at + 2] - z;
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    to[at] = dx / length;
    to[at + 1] = dy / length;
    to[at + 2] = dz / length;
  }
  let angle = 0;
  for (let first = 0; first < indices.length; first += 3) {
    let volume = 0;
    let cosines = 1;
    for (let k = 0; k < 3; k++) {
      const a = 3 * indices[first + k];
      const b = 3 * indices[first + ((k + 1) % 3)];
      const c = 3 * indices[first + ((k + 2) % 3)];
      volume += to[a] * (to[b + 1] * to[c + 2] - to[b + 2] * to[c + 1]);
      cosines += to[a] * to[b] + to[a + 1] * to[b + 1] + to[a + 2] * to[b + 2];
    }
    angle += Math.atan2(volume, cosines);
  }
  return angle / (2 * Math.PI);
}

describe("contains", () => {
  test.skipIf(!hasData).each(CLOSED_MESHES)("agrees with the winding number of %s", (name) => {
    const mesh = loadMesh(name);
    const triangles = trianglesOf(mesh);
    const tree = new BspTree(mesh);
    const { min, max } = tree.bounds();
    const random = new Random(4);
    const anywhere = (axis) => random.float(min[axis], max[axis]);
    const seen = [0, 0];
    for (let i = 0; i < 180; i++) {
      // In line with a vertex or an edge, along the axis that leads out of the bounds soonest, or along any.
      const [a, b] = random.pick(triangles);
      const mark = [a, midpoint(a, b), vec(...AXES.map(anywhere))][i % 3];
      const gap = (axis) => Math.min(mark[axis] - min[axis], max[axis] - mark[axis]);
      const axis = i % 2 ? random.pick(AXES) : AXES.toSorted((p, q) => gap(p) - gap(q))[0];
      const point = { ...mark, [axis]: mark[axis] + (anywhere(axis) - mark[axis]) * random.pick([1, 0.03]) };
      if (tree.nearest(point).distanceAt(0) < 1e-9) continue;
      const winding = Math.round(windingNumber(mesh, point));
      expect(tree.contains(point), JSON.stringify(point)).toBe(winding !== 0);
      seen[+(winding !== 0)]++;
    }
    expect(Math.min(...seen)).toBeGreaterThan(10);
  });

  test.each(FRAMES)("a hollow cube, from points in line with its corners, edges and walls, $name", ({ at, mesh }) => {
    const cavity = cube(2).map((corners) => corners.map((point) => point.map((value) => value + 2)));
    const tree = new BspTree(mesh([...cube(6), ...cavity]));
    const steps = Array.from({ length: 15 }, (_, i) => i / 2 - 0.5);
    const points = steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z])));
    const wrong = points.filter((point) => {
      const ring = Math.max(...point.map((value) => Math.abs(value - 3)));
      return ring !== 1 && ring !== 3 && tree.contains(at(...point)) !== (ring > 1 && ring < 3);
    });
    expect(wrong).toEqual([]);
  });

  /** The unit cube, with each face wound outwards. */
  const crate = cube().map((corners, i) => (i & 2 ? corners : corners.toReversed()));
  const placed = (triangles, size, at, spin = (point) => point) =>
    triangles.map((corners) => corners.map((point) => spin(point).map((value, axis) => value * size + at[axis])));
  const reversed = (triangles) => triangles.map((corners) => corners.toReversed());

  test("overlapping solids, cavities and missing faces agree with the winding number", () => {
    const random = new Random(9);
    const doubts = [];
    const seen = [0, 0];
    for (let trial = 0; trial < 60; trial++) {
      const triangles = Array.from({ length: random.int(1, 4) }, () => {
        const [gone, alsoGone] = [random.int(0, 9), random.int(0, 30)];
        const faces = crate.filter((_, i) => i >> 1 !== gone && i !== alsoGone);
        const at = AXES.map(() => random.float(0, 1));
        return placed(
          random.int(0, 4) ? faces : reversed(faces),
          random.float(1, 3),
          at,
          random.pick([turn, undefined]),
        );
      }).flat();
      const mesh = { ...soup(triangles), indices: [...Array(3 * triangles.length).keys()] };
      const tree = new BspTree(mesh);
      const { min, max } = tree.bounds();
      for (let i = 0; i < 60; i++) {
        const point = vec(...AXES.map((axis) => random.float(min[axis], max[axis])));
        const isInside = Math.abs(windingNumber(mesh, point)) > 0.5;
        if (tree.contains(point) !== isInside) doubts.push(Math.abs(Math.abs(windingNumber(mesh, point)) - 0.5));
        seen[+isInside]++;
      }
    }
    expect(Math.min(...seen)).toBeGreaterThan(500);
    // Where the holes of several crates cancel, the rays along the axes decide.
    expect(doubts.length).toBeLessThan(10);
    expect(Math.max(...doubts)).toBeLessThan(0.35);
  });

  test("crates that share a face or have a stray triangle are solid, and so is one with a window in each wall", () => {
    const stray = crate.with(3, crate[3].toReversed());
    const stack = new BspTree(soup([...crate, ...placed(crate, 1, [1, 0, 0]), ...placed(stray, 1, [0.25, 0.5, 0.5])]));
    const points = [vec(0.5, 0.7, 0.7), vec(1.1, 0.7, 0.7), vec(1.5, 0.2, 0.2), vec(0.5, 1.2, 1.2), vec(1.7, 1.2, 1.2)];
    expect(points.map((point) => stack.contains(point))).toEqual([true, true, true, true, false]);
    const walls = cube(3).filter((_, i) => (i >> 1) % 9 !== 4);
    expect(new BspTree(soup(walls)).contains(vec(1.5, 1.5, 1.5))).toBe(true);
  });

  test.skipIf(!hasData)("a closed model is the same solid when wound at random", () => {
    const mesh = loadMesh(CLOSED_MESHES[0]);
    const random = new Random(10);
    const triangles = trianglesOf(mesh).map((corners) => (random.int(0, 1) ? corners : corners.toReversed()));
    const [wound, mixed] = [mesh, { positions: triangles.flat().flatMap(Object.values) }].map(
      (data) => new BspTree(data),
    );
    const { min, max } = wound.bounds();
    const points = Array.from({ length: 2000 }, () => vec(...AXES.map((axis) => random.float(min[axis], max[axis]))));
    expect(points.filter((point) => wound.contains(point) !== mixed.contains(point))).toEqual([]);
  });

  test("a turned Float32 cube far from the origin", () => {
    const far = (point) => turn(point).map((value) => value + 1e4);
    const tree = new BspTree({ positions: Float32Array.from(cube().flat().flatMap(far)) });
    const random = new Random(6);
    for (let i = 0; i < 500; i++) {
      const point = AXES.map(() => random.pick([-0.01, 0.01, 0.3, 0.5, 0.99, 1.01]));
      expect(tree.contains(vec(...far(point)))).toBe(point.every((value) => value > 0 && value < 1));
    }
  });

  test("a point under the hub of a fan", () => {
    const tree = new BspTree(soup(prism(2000)));
    const points = [vec(0, 0.1, 0), vec(0, 0.9, 0), vec(0.5, 0.9, 0), vec(0.9, 0.9, 0.9)];
    expect(points.map((point) => tree.contains(point))).toEqual([true, true, true, false]);
  });

  test("ignores layers and triangles without area, and works inside a filter", () => {
    const [a, b, c] = [0.1, 0.2, 0.4].map((y) => [0.5, y, 0.5]);
    const triangles = [...cube(), [a, b, c], [a, a, a], [a, b, [0.5, 0.1, 0.5]]];
    const tree = new BspTree({ ...soup(triangles), layers: triangles.map((_, i) => i % 2) });
    const filter = () => tree.contains(vec(0.5, 0.45, 0.5));
    expect(tree.overlap({ center: vec(0, 0, 0), radius: 9 }, { filter }).length).toBe(7);
  });

  test("no triangles, and a bad point", () => {
    const tree = new BspTree({ positions: [] });
    expect(tree.contains(vec(0, 0, 0))).toBe(false);
    expect(() => tree.contains({ x: 0, y: 0 })).toThrow(/point\.z is missing/);
    expect(() => tree.contains(vec(0, Number.NaN, 0))).toThrow(RangeError);
  });
});

describe("barycentric", () => {
  test.each([1, 1e-6, 1e6])("gives back the weights of points on, beside and over a triangle of size %d", (size) => {
    const random = new Random(7);
    const corner = () => vec(...AXES.map(() => size * random.float(-1, 1)));
    const triangles = Array.from({ length: 100 }, () => [corner(), corner(), corner()]);
    const tree = new BspTree({ positions: triangles.flat().flatMap(Object.values) });
    const out = vec(0, 0, 0);
    triangles.forEach(([a, b, c], triangle) => {
      const [y, z] = [random.float(-1, 2), random.float(-1, 2)];
      const [ab, ac] = [subtract(b, a), subtract(c, a)];
      const point = along(along(along(a, ab, y), ac, z), cross(ab, ac), random.pick([0, 1]) / size);
      expect(tree.barycentric(triangle, Object.freeze(point), out)).toBe(out);
      expect(distance(out, vec(1 - y - z, y, z))).toBeLessThan(1e-12);
    });
  });

  test("a sliver keeps its accuracy, and a triangle without area is its longest edge", () => {
    const [a, b, c] = [0, 1, 4].map((x) => turn([x, 0, 0]));
    const tree = new BspTree(
      soup([
        [a, turn([1, 1e-9, 0]), c],
        [a, b, c],
        [b, b, b],
      ]),
    );
    const point = vec(...turn([1.5, 0.5e-9, 0]));
    expect(distance(tree.barycentric(0, point), vec(0.25, 0.5, 0.25))).toBeLessThan(1e-5);
    expect(distance(tree.barycentric(1, point), vec(0.625, 0, 0.375))).toBeLessThan(1e-12);
    expect(tree.barycentric(2, point)).toEqual(vec(1, 0, 0));
  });

  test("refuses bad arguments", () => {
    const tree = new BspTree(soup(cube()));
    for (const triangle of [-1, 12, 0.5]) {
      expect(() => tree.barycentric(triangle, vec(0, 0, 0))).toThrow(/triangle must be the index of one of the 12/);
    }
    expect(() => tree.barycentric(0, { x: 0, y: 0 })).toThrow(/point\.z/);
    expect(() => tree.barycentric(0, vec(0, 0, 0), null)).toThrow(/out must be/);
  });
});

describe("forEachNode", () => {
  function nodesOf(tree, meddle = (_) => {}) {
    const nodes = [];
    tree.forEachNode((box, depth, leaf) => {
      nodes.push({ ...structuredClone(box), depth, leaf });
      meddle(box);
    });
    return nodes;
  }

  test("gives the bounds, then the two parts of each cell in turn", () => {
    const tree = new BspTree(soup(cube(4)));
    const nodes = nodesOf(tree);
    expect(nodes.length).toBeGreaterThan(30);
    const expectSubtree = (cell, depth) => {
      const { leaf, ...node } = nodes.shift();
      expect(node).toEqual({ ...cell, depth });
      if (leaf) return;
      const axis = AXES.find((axis) => nodes[0].max[axis] < cell.max[axis]);
      const plane = { [axis]: nodes[0].max[axis] };
      // A cell whose lower part is all of it has a flat upper part.
      const upper = axis ? { ...cell.min, ...plane } : nodes.find((next, i) => i > 0 && next.depth === depth + 1).min;
      expectSubtree({ min: cell.min, max: nodes[0].max }, depth + 1);
      expectSubtree({ min: upper, max: cell.max }, depth + 1);
    };
    expectSubtree(tree.bounds(), 0);
    expect(nodes).toEqual([]);
  });

  test("a visitor may query, visit, and spoil its box", () => {
    const tree = new BspTree(soup(cube(2)));
    const meddle = (box) => {
      tree.nearest(box.min);
      nodesOf(tree);
      box.max.x = Number.NaN;
    };
    expect(nodesOf(tree, meddle)).toEqual(nodesOf(tree));
  });

  test("a few triangles are one leaf, and none are no node", () => {
    const tree = new BspTree(soup(quad([0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 2, 0])));
    expect(nodesOf(tree)).toEqual([{ min: vec(0, 0, 0), max: vec(1, 2, 0), depth: 0, leaf: true }]);
    expect(nodesOf(new BspTree({ positions: [] }))).toEqual([]);
    expect(() => tree.forEachNode()).toThrow(/visit must be a function/);
  });
});

test.each([30, 45, 60])("contains holds in line with the T-junctions of a step turned by %d degrees", (degrees) => {
  // Each face is its axis, its place on that, and its span on the next two axes.
  const faces = ["0 0 0 4 0 2", "0 4 0 2 0 2", "0 2 2 4 0 2", "1 0 0 2 0 4", "1 2 0 2 2 4", "1 4 0 2 0 2"];
  for (const z of [0, 2]) faces.push(`2 ${z} 0 4 0 2`, `2 ${z} 0 2 2 4`);
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));
  for (let about = 0; about < 3; about++) {
    function turn(point) {
      const [u, v] = [(about + 1) % 3, (about + 2) % 3];
      const turned = point.with(u, cos * point[u] - sin * point[v]).with(v, sin * point[u] + cos * point[v]);
      return turned.map((coordinate) => coordinate + 0.1);
    }
    const positions = faces.flatMap((face) => {
      const [axis, place, u0, u1, v0, v1] = face.split(" ").map(Number);
      const corner = (u, v) => turn([0, 1, 2].map((i) => [place, u, v][(i - axis + 3) % 3]));
      return [corner(u0, v0), corner(u1, v0), corner(u1, v1), corner(u0, v0), corner(u1, v1), corner(u0, v1)].flat();
    });
    const step = new BspTree({ positions });
    const missed = [];
    for (let i = 0; i < 15 * 15 * 7; i++) {
      const local = [i % 15, Math.floor(i / 15) % 15, Math.floor(i / 225)].map((n) => (n + 1) / 4);
      const [x, y, z] = turn(local);
      if ((local[0] < 2 || local[1] < 2) && !step.contains({ x, y, z })) missed.push(local);
    }
    expect(missed).toEqual([]);
  }
});
