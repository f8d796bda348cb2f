import { BodyGrid, BspTree } from "partitia";

export const vec = (x, y, z = 0) => ({ x, y, z });
export const box = (x0, y0, z0, x1, y1, z1) => ({ min: vec(x0, y0, z0), max: vec(x1, y1, z1) });
export const rect = (x, y, width, height) => ({ x, y, width, height });

/** Shapes 0.6 wide and 1.8 high, with the position at the feet. */
export const CRATE = box(-0.3, 0, -0.3, 0.3, 1.8, 0.3);
export const CAPSULE = { start: vec(0, 0.3), end: vec(0, 1.5), radius: 0.3 };
export const BALL = { center: vec(0, 0.3), radius: 0.3 };

export function bodiesOf(dimensions, shapes) {
  const bodies = new BodyGrid({ dimensions });
  for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
  return bodies;
}

/** Every face of every box, hidden ones too, as Float32 triangles. */
export function meshOfBoxes(boxes) {
  const faces = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3];
  const positions = boxes.flatMap(({ min, max }) =>
    [0, 4, 8, 12, 16, 20]
      .flatMap((face) => [0, 1, 2, 0, 2, 3].map((corner) => faces[face + corner]))
      .flatMap((corner) => [(corner & 1 ? max : min).x, (corner & 2 ? max : min).y, (corner & 4 ? max : min).z]),
  );
  return new BspTree({ positions: Float32Array.from(positions) });
}

/** Makes the same move `count` times, and calls `check` after each. */
export function repeat(mover, delta, count, check = (_tick: number) => {}) {
  for (let tick = 0; tick < count; tick++) {
    mover.move(delta);
    check(tick);
  }
}
