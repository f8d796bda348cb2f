import type { Vec3 } from "../../query/types.js";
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
  const rate = navigator.costNear(first);
  const toFirst = metric.length(first.x - place.x, first.y - place.y, first.z - place.z) * rate;
  const { cost } = builder;
  line.maxCellCost = Infinity;

  let ahead = [first, ...rest];
  let total = cost + toFirst;
  // A body that is smaller than its cells may stand closer to a wall than they allow. It is judged from where they do.
  const clear = AXES.map((axes) => centered(place, first, axes)).find((start) => line.reaches(start, start));
  if (clear !== undefined && rest.length > 0) {
    const next = metric.stepTowards(first, rest[0]);
    const isClear = clear.x === place.x && clear.y === place.y && clear.z === place.z;
    for (const join of isClear ? [rest[0], next] : [next]) {
      if (!line.reaches(first, join)) continue;
      const skipped = line.cost;
      if (!line.reaches(clear, join) || (join !== next && line.cost > (toFirst + skipped) * SLACK)) continue;
      ahead = [join, ...rest];
      total = cost - skipped + line.cost;
      break;
    }
  }
  builder.begin(place);
  for (const { x, y, z } of ahead) builder.add(x, y, z);
  builder.cost = total;
}

function centered(place: Vec3, center: Vec3, axes: number): Vec3 {
  return { x: (axes & 1 ? center : place).x, y: (axes & 2 ? center : place).y, z: (axes & 4 ? center : place).z };
}
