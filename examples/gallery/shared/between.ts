import type { Mover, Vec3 } from "partitia";

/** Where to draw a mover in a frame that falls `alpha` of the way between two fixed steps. */
export function between({ position, moved }: Mover, alpha: number): Vec3 {
  const back = 1 - alpha;
  return { x: position.x - back * moved.x, y: position.y - back * moved.y, z: position.z - back * moved.z };
}
