import { PathFollower, VoxelStore } from "partitia";
import { expect, test } from "vitest";

const vec = (x, y, z) => ({ x, y, z });
const pathOf = (...points) => ({ status: "found", points, cost: 0, direct: false });

test.each(["x", "y", "z"])("a path that begins elsewhere in %s does not carry on a follower's fall", (axis) => {
  const ground = new VoxelStore();
  ground.fill({ from: vec(0, -1, 0), to: vec(9, 0, 9) }, 1);
  const [moved, fresh] = [0, 1].map(() => new PathFollower({ speed: 1, ground }));
  moved.follow(pathOf(vec(1, 20, 1), vec(8, 0, 1)));
  moved.advance(0.5);
  const { x, y, z } = moved.position;
  const start = { x, y, z, [axis]: moved.position[axis] + 1 };
  for (const follower of [moved, fresh]) {
    follower.follow(pathOf(start, vec(8, 0, 8)));
    follower.advance(0.25);
  }
  expect(fresh.position.y).toBeLessThan(start.y);
  expect(moved.position.y).toBe(fresh.position.y);
});
