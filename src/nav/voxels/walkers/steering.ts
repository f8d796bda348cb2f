import type { Vec3 } from "../../../query/types.js";
import { FLOOR, MOVE_BITS, MOVE_MASK, NONE, X, Z } from "../graph/node-table.js";
import type { WalkGraph } from "./walk-graph.js";

// In cells: how far off its line a walker may be, and how far ahead on that it is steered to when it is further.
const ON_LINE = 1 / 16;
const LOOK_AHEAD = 1 / 16;

/** A mover climbs whatever it brushes, so one that would cut a corner is first steered onto the line of the move. */
export function steer(graph: WalkGraph, node: number, next: number, place: Vec3, out: Vec3): void {
  const { nodes } = graph;
  const x = nodes.cell(node, X);
  const z = nodes.cell(node, Z);
  const dx = nodes.cell(next, X) - x;
  const dz = nodes.cell(next, Z) - z;
  const sideX = +(place.x - x > ON_LINE) - +(x - place.x > ON_LINE);
  const sideZ = +(place.z - z > ON_LINE) - +(z - place.z > ON_LINE);
  graph.placeOf(next, out);
  if (!(isCorner(graph, node, next, sideX, dz) || isCorner(graph, node, next, dx, sideZ))) return;
  const along = Math.max(((place.x - x) * dx + (place.z - z) * dz) / (dx * dx + dz * dz), 0) + LOOK_AHEAD;
  if (along >= 1) return;
  out.x = x + along * dx;
  out.y = place.y + LOOK_AHEAD * (out.y - place.y);
  out.z = z + along * dz;
}

/** Whether a diagonal from a node is blocked, or has anything higher than both ends of the move to `next`. */
function isCorner(graph: WalkGraph, node: number, next: number, dx: number, dz: number): boolean {
  if (dx * dz === 0) return false;
  const { nodes } = graph;
  const link = nodes.word(node, graph.fieldOf(dx, dz));
  if (link === NONE || graph.lengths[link & MOVE_MASK] === Infinity) return true;
  const { numbers } = nodes;
  const half = nodes.stride >> 1;
  return (
    numbers[(link >> MOVE_BITS) * half + FLOOR] > Math.max(numbers[node * half + FLOOR], numbers[next * half + FLOOR])
  );
}
