import { BspTree, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { along, normalize, vec } from "../support/brute/vector.js";
import { verify } from "./answers.js";
import { randomQueries } from "./queries.js";
import { SUBJECTS } from "./subjects/index.js";
import { worldsOf } from "./worlds.js";

describe.each(SUBJECTS)("$name", (subject) => {
  test("a ray with a minDistance answers as one that starts there", () => {
    for (const world of worldsOf(subject, 1)) {
      const { unit, dimensions } = world.site;
      for (const query of randomQueries(world, 6).filter(({ method }) => method === "raycastAll")) {
        const [{ origin, direction }] = query.inputs;
        const heading = normalize({ ...direction, z: dimensions === 2 ? 0 : direction.z });
        const minDistance = world.random.float(0, 2) * unit;
        const later = { origin: along(origin, heading, minDistance), direction };
        const { matches } = verify(world, { ...query, inputs: [later], options: { maxDistance: 9 * unit } });
        const options = { minDistance, maxDistance: minDistance + 9 * unit };
        const hits = [...world.index.raycastAll({ origin, direction }, options)];
        expect(hits.map(({ distance }) => distance / unit)).toEqual(
          matches.map(({ distance }) => expect.closeTo((distance + minDistance) / unit, 6)),
        );
        expect(world.index.raycast({ origin, direction }, options)?.distance).toBe(hits[0]?.distance);
      }
    }
  });
});

test("both ends are inclusive, and t counts from the origin", () => {
  const voxels = new VoxelStore();
  for (const z of [1, 4]) voxels.set(0, 0, z, 1);
  const tree = new BspTree({ positions: [1, 4].flatMap((z) => [0, 0, z, 2, 0, z, 0, 2, z]) });
  const ray = { origin: vec(0.5, 0.5, 0), direction: vec(0, 0, 2) };
  for (const world of [voxels, tree]) {
    const ts = [
      { minDistance: 1 },
      { minDistance: 2 },
      { minDistance: 4, maxDistance: 4 },
      { minDistance: 4, maxDistance: 3 },
      { minDistance: 5 },
    ];
    expect(ts.map((options) => world.raycast(ray, options)?.t)).toEqual([0.5, 2, 2, undefined, undefined]);
    for (const minDistance of [-1, Number.NaN, Infinity, "1"])
      expect(() => world.raycast(ray, { minDistance })).toThrow(/minDistance/);
  }
});

test("a hit's own distance serves as either end", () => {
  const tree = new BspTree({ positions: [-9, -9, 3.3, 30, -9, 7.1, -9, 30, 5.7] });
  for (let i = 0; i < 300; i++) {
    const ray = { origin: vec(Math.sin(i), 0.1, 0.7), direction: vec(0.1, Math.cos(i) / 3, 1) };
    const { distance } = tree.raycast(ray);
    expect(tree.raycast(ray, { minDistance: distance * ((i % 10) / 9), maxDistance: distance }).distance).toBeCloseTo(
      distance,
      12,
    );
  }
});
