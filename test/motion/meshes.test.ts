import { BspTree, Mover } from "partitia";
import { describe, expect, test } from "vitest";
import { CLOSED_MESHES, hasData, loadMesh } from "../support/meshes.js";
import { Random } from "../support/random.js";
import { CAPSULE, repeat, vec } from "./worlds.js";

/** How many times the mesh winds around a point, by summing solid angles: not 0 inside, 0 outside. */
function windingNumber({ positions: p, indices }, { x, y, z }) {
  let angle = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [i, j, k] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    const [ax, ay, az] = [p[i] - x, p[i + 1] - y, p[i + 2] - z];
    const [bx, by, bz] = [p[j] - x, p[j + 1] - y, p[j + 2] - z];
    const [cx, cy, cz] = [p[k] - x, p[k + 1] - y, p[k + 2] - z];
    const a = Math.sqrt(ax * ax + ay * ay + az * az);
    const b = Math.sqrt(bx * bx + by * by + bz * bz);
    const c = Math.sqrt(cx * cx + cy * cy + cz * cz);
    const volume = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
    const dots =
      (ax * bx + ay * by + az * bz) * c + (bx * cx + by * cy + bz * cz) * a + (cx * ax + cy * ay + cz * az) * b;
    angle += 2 * Math.atan2(volume, a * b * c + dots);
  }
  return Math.round(angle / (4 * Math.PI)) + 0;
}

const plus = (a, b) => vec(a.x + b.x, a.y + b.y, a.z + b.z);
const times = ({ x, y, z }, factor) => vec(x * factor, y * factor, z * factor);
const lengthOf = ({ x, y, z }) => Math.hypot(x, y, z);

describe.skipIf(!hasData)("on the public meshes", () => {
  test.each(CLOSED_MESHES)("a capsule takes 20,000 random steps in %s, and never leaves or sticks", (name) => {
    const mesh = loadMesh(name);
    const tree = new BspTree(mesh);
    const random = new Random(Number(process.env.PARTITIA_SEEDS ?? 1));
    const { min, max } = tree.bounds();
    const radius = (max.y - min.y) / 100;
    const capsuleAt = (center) => ({ start: plus(center, vec(0, -radius)), end: plus(center, vec(0, radius)), radius });
    let position = min;
    do position = vec(random.float(min.x, max.x), random.float(min.y, max.y), random.float(min.z, max.z));
    while (windingNumber(mesh, position) === 0 || tree.overlap(capsuleAt(position)).length > 0);
    const winding = windingNumber(mesh, position);
    const mover = new Mover(tree, { shape: capsuleAt(vec(0, 0)), position, stepHeight: radius, snapDistance: radius });

    let heading = vec(0, 0);
    let fall = 0;
    let travelled = 0;
    let groundedSteps = 0;
    for (let step = 0; step < 20_000; step++) {
      if (step % 25 === 0) heading = times(random.direction(), radius * random.pick([0.2, 0.5, 1, 8]));
      fall = mover.ground ? (random.chance(0.02) ? -radius : 0.1 * radius) : Math.min(fall + 0.1 * radius, 5 * radius);
      mover.move(vec(heading.x, -fall, heading.z));
      travelled += lengthOf(mover.moved);
      groundedSteps += Number(mover.ground !== null);
      const here = { ...mover.position };
      if (mover.crushed || tree.overlap(capsuleAt(here)).length > 0) expect.unreachable(`in a face at step ${step}`);
      if (step % 200 === 199) expect(windingNumber(mesh, here), `step ${step}`).toBe(winding);
      if (lengthOf(mover.moved) > radius / 100) continue;

      // Held up, it must be able to leave: back the way it came, or by a jump.
      const escapes = [vec(-heading.x, -fall, -heading.z), vec(-heading.x, radius, -heading.z), vec(0, radius)];
      const leaves = escapes.some((delta) => {
        mover.move(delta);
        return lengthOf(mover.moved) > lengthOf(delta) / 100;
      });
      expect(leaves, `stuck at step ${step}`).toBe(true);
    }
    expect(travelled / radius).toBeGreaterThan(4000);
    expect(groundedSteps).toBeGreaterThan(4000);
  });

  const STAIRS = {
    straight: [vec(20, 10, -52), vec(20, 15, -68)],
    winding: [
      vec(-11, 0, 0),
      vec(-16, 2, -1),
      vec(-20, 4, -5),
      vec(-20, 5, -12),
      vec(-18, 7, -17),
      vec(-14, 9, -20),
      vec(-11, 10, -20),
    ],
  };

  test.each(Object.keys(STAIRS))("a capsule walks up and down the dungeon's %s stairs without catching", (name) => {
    const route = STAIRS[name];
    const position = plus(route[0], vec(0, 1));
    const mover = new Mover(new BspTree(loadMesh("dungeon")), {
      shape: CAPSULE,
      position,
      stepHeight: 0.9,
      snapDistance: 0.9,
    });
    mover.move(vec(0, -3));
    for (const waypoints of [route, route.toReversed()]) {
      for (const { x, z } of waypoints.slice(1)) {
        const way = vec(x - mover.position.x, 0, z - mover.position.z);
        const ticks = Math.ceil(lengthOf(way) / 0.07);
        repeat(mover, vec(way.x / ticks, -0.05, way.z / ticks), ticks, () => {
          expect([mover.onWall, mover.ground !== null]).toEqual([false, true]);
        });
        expect(Math.hypot(mover.position.x - x, mover.position.z - z)).toBeLessThan(1e-9);
      }
      expect(mover.position.y).toBeCloseTo(waypoints.at(-1).y, 1);
    }
  });
});
