import type { Vec3 } from "../../../query/types.js";
import { FLOOR, MOVE_BITS, MOVE_MASK, NONE, X, Z } from "../graph/node-table.js";
import type { WalkGraph } from "./walk-graph.js";

// In cells: how far off its line a walker may be, and how far ahead on that it is steered to when it is further.
const ON_LINE = 1 / 16;
const LOOK_AHEAD = 1 / 16;
/** From further off than this it looks less far ahead, or it would have crept up to the corner before it got there. */
const NEAR_LINE = 1 / 8;

/** A mover climbs whatever it brushes, so one that would cut a corner is first steered onto the line of the move. */
export function steer(graph: WalkGraph, node: number, next: number, place: Vec3, out: Vec3): void {
  const { nodes } = graph;
  const x = nodes.cell(node, X);
  const z = nodes.cell(node, Z);
  const dx = nodes.cell(next, X) - x;
  const dz = nodes.cell(next, Z) - z;
  const offX = place.x - x;
  const offZ = place.z - z;
  const sideX = +(offX > ON_LINE) - +(-offX > ON_LINE);
  const sideZ = +(offZ > ON_LINE) - +(-offZ > ON_LINE);
  // What lies beside the end of a straight move may be more of the same step.
  const step = dx * dz === 0 ? next : node;
  const cuts =
    (sideX !== dx && isCorner(graph, node, step, sideX, dz)) ||
    (sideZ !== dz && isCorner(graph, node, step, dx, sideZ));
  graph.placeOf(next, out);
  if (!cuts) return;
  const ahead = LOOK_AHEAD * Math.min(NEAR_LINE / Math.abs(offX * dz - offZ * dx), 1);
  const along = Math.max((offX * dx + offZ * dz) / (dx * dx + dz * dz), 0) + ahead;
  if (along >= 1) return;
  out.x = x + along * dx;
  out.y = place.y + LOOK_AHEAD * (out.y - place.y);
  out.z = z + along * dz;
}

/** Whether a diagonal from a node is blocked, or leads up to any other height than that of `step`. */
function isCorner(graph: WalkGraph, node: number, step: number, dx: number, dz: number): boolean {
  if (dx * dz === 0) return false;
  const { nodes } = graph;
  const link = nodes.word(node, graph.fieldOf(dx, dz));
  if (link === NONE || graph.lengths[link & MOVE_MASK] === Infinity) return true;
  const { numbers } = nodes;
  const half = nodes.stride >> 1;
  const floor = numbers[(link >> MOVE_BITS) * half + FLOOR];
  return floor > numbers[node * half + FLOOR] && floor !== numbers[step * half + FLOOR];
}
