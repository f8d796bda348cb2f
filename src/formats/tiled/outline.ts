import type { Budget } from "../budget.js";
import type { Fields } from "../files/fields.js";
import { point } from "../shapes/affine.js";
import { convexParts } from "../shapes/convex-parts.js";
import type { Outline } from "../shapes/outline.js";

/** Undefined for a point, which old maps draw as a rectangle without a size. */
export function readOutline(object: Fields, budget: Budget): Outline | undefined {
  const size = point(object.number("width", 0), object.number("height", 0));
  for (const kind of ["polygon", "polyline"] as const) {
    if (!object.has(kind)) continue;
    budget.spend("corner", 3 * object.array(kind).length, object);
    const points = object.children(kind, "point").map((corner) => point(corner.number("x"), corner.number("y")));
    if (kind === "polyline") return { kind, size, points, parts: [] };
    return { kind, size, points, parts: convexParts(points, (cost, count) => budget.spend(cost, count, object)) };
  }
  if (object.flag("point", false) || (size.x === 0 && size.y === 0)) return undefined;
  const kind = (["ellipse", "capsule"] as const).find((key) => object.flag(key, false)) ?? "box";
  return { kind, size, points: [], parts: [] };
}
