import type { Vec3 } from "../../query/types.js";
import type { WalkLine } from "../voxels/walkers/walk-line.js";
import { WALKING } from "./metric.js";
import type { Navigator } from "./navigator.js";
import type { PathBuilder } from "./path-builder.js";

/** A shortcut may cost this much more than the way round, for rounding. */
const SLACK = 1 + 1e-9;
/** Sets of axes, a bit for each from x up, with the fewest first. */
const AXES = [0, 1, 2, 4, 3, 5, 6, 7];

/**
 * Makes the path in `builder` begin at `place`, near its first cell. It joins the first leg as far along as is clear:
 * an agent that asks every frame would never leave a cell whose centre it was sent back to.
 */
export function startAt(place: Vec3, navigator: Navigator, builder: PathBuilder): void {
  const { line, metric } = navigator;
  const [first, ...rest] = builder.places();
  const next = rest.length > 0 ? metric.stepTowards(first, rest[0]) : first;
  const rate = navigator.costNear(first);
  const costBetween = (a: Vec3, b: Vec3): number => metric.length(b.x - a.x, b.y - a.y, b.z - a.z) * rate;
  const { cost } = builder;
  const walks = metric.movement === WALKING;
  line.maxCellCost = Infinity;
  builder.begin(place);

  function joinLeg(): boolean {
    // A body that is smaller than its cells may stand closer to a wall than they allow. It is judged from where they
    // do, unless it would then climb or fall off what it brushes.
    const starts = (walks ? [0] : AXES).map((axes) => centered(place, first, axes));
    const clear = starts.find((start) => line.follow(start, start));
    if (clear === undefined || next === first) return false;
    for (const join of clear === starts[0] ? [rest[0], next] : [next]) {
      if (!line.reaches(first, join)) continue;
      const skipped = line.cost;
      if (!line.reaches(clear, join)) continue;
      // From the top of a corner, the cheapest way may lead back.
      if (walks && (line as WalkLine).isOverCorner) continue;
      if (join !== next && line.cost > (costBetween(place, first) + skipped) * SLACK) continue;
      // For the points on each side of a walker's step.
      line.follow(clear, join, builder);
      builder.cost = cost - skipped + line.cost;
      return true;
    }
    return false;
  }

  if (!joinLeg()) {
    const onLeg = walks ? nearestOnLeg(place, first, next) : first;
    builder.add(onLeg.x, onLeg.y, onLeg.z);
    builder.cost = cost + costBetween(place, onLeg) - Math.min(costBetween(first, { ...onLeg, y: first.y }), cost);
  }
  for (const { x, y, z } of rest) builder.add(x, y, z);
}

/** As seen from above. */
function nearestOnLeg(place: Vec3, from: Vec3, to: Vec3): Vec3 {
  const [dx, dz] = [to.x - from.x, to.z - from.z];
  const along = ((place.x - from.x) * dx + (place.z - from.z) * dz) / (dx * dx + dz * dz);
  if (!(along > 0)) return from;
  return along < 1 ? { x: from.x + along * dx, y: place.y, z: from.z + along * dz } : to;
}

function centered(place: Vec3, center: Vec3, axes: number): Vec3 {
  return { x: (axes & 1 ? center : place).x, y: (axes & 2 ? center : place).y, z: (axes & 4 ? center : place).z };
}
