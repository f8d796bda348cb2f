import * as partitia from "partitia";
import { describe, expect, test } from "vitest";
import { blocksOf } from "../docs/blocks.js";
import { hasData, loadMesh } from "../support/meshes.js";
import { Random } from "../support/random.js";

const UP = { x: 0, y: 1, z: 0 };
const DOWN = { x: 0, y: -1, z: 0 };
const isIndoors = (level, at) => level.raycast({ origin: at, direction: UP });
const isInTower = (level, at) => at.z < -70 && at.y > 16.5 && isIndoors(level, at);

/** The guide's recipe on another level, without its closing walk. */
function recipeOn(mesh, maxSlope = 1) {
  const code = blocksOf("docs/mesh-paths.md")[0]
    .code.replace(/^import (.*) from .*/, "const $1 = partitia;")
    .replace("new BspTree({ positions })", "new BspTree(mesh)")
    .replace("= [0.25, 1]", `= [0.25, ${maxSlope}]`)
    .replace(/\/\/ A game resumes.*/s, "return { level, voxels, guard, walkTo };");
  return new Function("partitia", "mesh", code)(partitia, mesh);
}

describe.skipIf(!hasData)("the guide's recipe", () => {
  test("voxelises the dungeon as overlap sees it, with no hole in any floor", () => {
    const { level, voxels } = recipeOn(loadMesh("dungeon"));
    const random = new Random(1);
    const { min, max } = level.bounds();
    for (let rays = 0; rays < 20_000; ) {
      const origin = { x: random.float(min.x, max.x), y: random.float(min.y, max.y), z: random.float(min.z, max.z) };
      const ray = { origin, direction: random.chance(0.5) ? DOWN : random.direction() };
      const hit = level.raycast(ray);
      if (hit === null) continue;
      rays++;
      expect(voxels.raycast(ray).distance).toBeLessThanOrEqual(hit.distance + 1e-9);
      const [x, y, z] = Object.values(voxels.cellAt(hit.point)).map((at) => at + random.int(-1, 1));
      // Beyond what is overlapped, only a cell with a triangle on its border may be filled.
      const box = voxels.cellBox(x, y, z);
      const isFilled = voxels.get(x, y, z) !== 0;
      for (const axis of isFilled ? "xyz" : "") {
        box.min[axis] -= 1e-9;
        box.max[axis] += 1e-9;
      }
      expect(level.overlap(box).length > 0, `${[x, y, z]}`).toBe(isFilled);
    }
  });

  test.each([
    // Under a roof, and then only in the tower, whose spiral ramp has no rail and is in places steeper than 45°.
    { name: "dungeon", where: "indoors", paths: 300, climb: 8, isWanted: isIndoors },
    { name: "dungeon", where: "in the tower", paths: 100, climb: 1, isWanted: isInTower },
    { name: "dungeon", where: "up the tower", paths: 100, climb: 8, isWanted: isInTower, maxSlope: 1.5 },
    { name: "nav_test", where: "anywhere", paths: 60, climb: 1, isWanted: () => true },
  ])(
    "walks a capsule to the end of $paths paths in the $name, $where",
    ({ name, paths, climb, isWanted, maxSlope }) => {
      const { level, guard, walkTo } = recipeOn(loadMesh(name), maxSlope);
      const random = new Random(22);
      const { min, max } = level.bounds();
      function spot() {
        for (;;) {
          const origin = {
            x: random.float(min.x, max.x),
            y: random.float(min.y, max.y),
            z: random.float(min.z, max.z),
          };
          const hit = level.raycast({ origin, direction: DOWN });
          const above = hit && { ...hit.point, y: hit.point.y + 0.01 };
          if (hit?.normal.y > 0.7 && isWanted(level, above)) return above;
        }
      }
      let [walked, allSteps, highest] = [0, 0, 0];
      for (let start = spot(); walked < paths; ) {
        // A walk that succeeds is followed by one from where it ended.
        if (start) guard.teleport(start);
        const goal = spot();
        const trip = JSON.stringify([guard.position, goal]);
        const rise = goal.y - guard.position.y;
        let steps = 0;
        for (const _ of walkTo(goal)) if (++steps > 10_000) expect.unreachable(`Stuck: ${trip}`);
        start = steps === 0 ? spot() : undefined;
        if (steps === 0) continue;
        for (let i = 0; i < 20; i++) guard.move({ x: 0, y: -0.1, z: 0 });
        const { x, y, z } = guard.position;
        expect(Math.hypot(x - goal.x, z - goal.z), trip).toBeLessThan(0.6);
        expect(Math.abs(y - goal.y), trip).toBeLessThan(1.2);
        walked++;
        allSteps += steps;
        highest = Math.max(highest, rise);
      }
      expect(allSteps / paths).toBeGreaterThan(100);
      expect(highest).toBeGreaterThan(climb);
    },
    120_000,
  );
});
