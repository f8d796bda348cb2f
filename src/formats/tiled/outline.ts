import { type Budget, STEPS_PER_CORNER } from "../budget.js";
import type { Fields } from "../files/fields.js";
import { point } from "../shapes/affine.js";
import { convexParts } from "../shapes/convex-parts.js";
import type { Outline } from "../shapes/outline.js";

/** Undefined for a point, which old maps draw as a rectangle without a size. */
export function readOutline(object: Fields, budget: Budget): Outline | undefined {
  const size = point(object.number("width", 0), object.number("height", 0));
  const spend = (steps: number): void => budget.outlines.spend(steps, object);
  for (const kind of ["polygon", "polyline"] as const) {
    if (!object.has(kind)) continue;
    spend(STEPS_PER_CORNER * object.array(kind).length);
    const points = object.children(kind, "point").map((corner) => point(corner.number("x"), corner.number("y")));
    return { kind, size, parts: kind === "polygon" ? convexParts(points, spend) : [points] };
  }
  if (object.flag("point", false) || (size.x === 0 && size.y === 0)) return undefined;
  const kind = (["ellipse", "capsule"] as const).find((key) => object.flag(key, false)) ?? "box";
  return { kind, size, parts: [] };
}
