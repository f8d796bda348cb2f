import { BspTree } from "partitia";
import { describe, expect, test } from "vitest";
import { boundsOfPoints } from "../support/brute/bounds.js";
import {
  add,
  along,
  cross,
  distance,
  dot,
  length,
  midpoint,
  normalize,
  scale,
  subtract,
  ZERO,
} from "../support/brute/vector.js";
import { CLOSED_MESHES, hasData, loadMesh, MESHES, trianglesOf, vertexOf } from "../support/meshes.js";
import { Random } from "../support/random.js";
import { verify } from "./answers.js";
import { randomQueries } from "./queries.js";
import { meshSubject } from "./subjects/triangles.js";
import { seeds, show, worldOf } from "./worlds.js";

/** A site that holds the mesh, whose unit is a few triangles wide. */
function siteOf(triangles) {
  const { min, max } = boundsOfPoints(triangles.flat());
  const unit = distance(min, max) / 60;
  return { dimensions: 3, unit, centre: scale(midpoint(min, max), 1 / unit), radius: 30 };
}

/** Each vertex, and a point on each edge, with the unit normals of the triangles that meet there. */
function jointsOf(mesh, random) {
  const joints = new Map();
  const join = (from, to, normal) => {
    const key = Math.min(from, to) * mesh.positions.length + Math.max(from, to);
    if (!joints.has(key)) {
      const start = vertexOf(mesh, from);
      joints.set(key, { point: along(start, subtract(vertexOf(mesh, to), start), random.next()), normals: [] });
    }
    joints.get(key).normals.push(normal);
  };
  for (const [triangle, [a, b, c]] of trianglesOf(mesh).entries()) {
    const normal = normalize(cross(subtract(b, a), subtract(c, a)));
    for (let i = 0; i < 3; i++) {
      const corner = mesh.indices[3 * triangle + i];
      join(corner, corner, normal);
      join(corner, mesh.indices[3 * triangle + ((i + 1) % 3)], normal);
    }
  }
  return [...joints.values()];
}

/** A direction that crosses every one of these triangles the same way, so that it pierces their joint. */
function piercing(normals, random) {
  const mean = normalize(normals.reduce(add, ZERO));
  for (let attempt = 0; attempt < 200; attempt++) {
    const direction = normalize(along(random.direction(), mean, attempt % 3));
    if (normals.every((normal) => dot(normal, direction) > 0.01)) return direction;
  }
}

describe.skipIf(!hasData)("public meshes", () => {
  test.each(MESHES)(
    "%s agrees with the brute force",
    (name) => {
      const mesh = loadMesh(name);
      const triangles = trianglesOf(mesh);
      const site = siteOf(triangles);
      const subject = meshSubject(site, new BspTree(mesh), triangles);
      const outcomes = new Set();
      for (const seed of seeds(1)) {
        const world = worldOf(name, seed, site, subject);
        for (const query of randomQueries(world, 12)) verify(world, query, outcomes);
      }
      expect([...outcomes]).toEqual(expect.arrayContaining(["hit", "miss", "inside"]));
    },
    0,
  );

  describe.each([
    ["as it is", (positions) => positions],
    ["as Float32, far from the origin", (positions) => Float32Array.from(positions, (value) => value - 300)],
    ["at scale 1e-6", (positions) => positions.map((value) => value * 1e-6)],
  ])("%s", (_, change) => {
    test.each(CLOSED_MESHES)(
      "no ray leaks through an edge or vertex of %s",
      (name) => {
        const { positions, indices } = loadMesh(name);
        const mesh = { positions: change(positions), indices };
        const tree = new BspTree(mesh);
        const { unit } = siteOf(trianglesOf(mesh));

        for (const seed of seeds(1)) {
          const random = new Random(seed);
          const joints = jointsOf(mesh, random);
          const leaks = [];
          let pierced = 0;
          for (const { point, normals } of joints) {
            const outward = piercing(normals, random);
            if (!outward) continue;
            pierced++;
            for (const side of [1, -1]) {
              // From close by, so that no other part of the mesh hides a leak.
              const origin = along(point, outward, side * unit * random.float(0.001, 0.05));
              const ray = { origin, direction: subtract(point, origin) };
              const hit = tree.raycast(ray);
              if (!hit || hit.distance > length(ray.direction) + unit * 1e-6) leaks.push(ray);
            }
          }
          expect(leaks.length, `PARTITIA_SEED=${seed}, first ${show(leaks[0])}`).toBe(0);
          expect(pierced / joints.length).toBeGreaterThan(0.95);
        }
      },
      0,
    );
  });

  test.each(CLOSED_MESHES)(
    "every ray from within %s towards an edge or vertex hits it",
    (name) => {
      const mesh = loadMesh(name);
      const tree = new BspTree(mesh);
      const triangles = trianglesOf(mesh);
      for (const seed of seeds(1)) {
        const random = new Random(seed);
        const origin = pointWithin(triangles, random);
        const rays = jointsOf(mesh, random).map(({ point }) => ({ origin, direction: subtract(point, origin) }));
        const leaks = rays.filter((ray) => tree.raycast(ray) === null);
        expect(leaks.length, `PARTITIA_SEED=${seed}, first ${show(leaks[0])}`).toBe(0);
      }
    },
    0,
  );
});

/** A random point that the surface winds around: the solid angles of its triangles add up to a whole sphere. */
function pointWithin(triangles, random) {
  const { min, max } = boundsOfPoints(triangles.flat());
  for (;;) {
    const point = { x: random.float(min.x, max.x), y: random.float(min.y, max.y), z: random.float(min.z, max.z) };
    let angle = 0;
    for (const corners of triangles) {
      const [a, b, c] = corners.map((corner) => normalize(subtract(corner, point)));
      angle += 2 * Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    if (Math.abs(angle) > 2 * Math.PI) return point;
  }
}
