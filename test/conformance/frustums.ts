import { convex, directions } from "../support/brute/convex.js";
import { along, axesOf, basisAround, dot, scale, subtract, UNIT } from "../support/brute/vector.js";
import { amount } from "./subjects/site.js";

/** A frustum that looks at `target`, as planes for the library and as a `hull` for the brute force. */
export function frustumAt({ dimensions, unit }, random, target, { snapped, mayBeOpen }) {
  const size = (min, max) => amount(random, snapped, min, max) * unit;
  const forward = snapped
    ? scale(UNIT[random.pick(axesOf(dimensions))], random.pick([1, -1]))
    : random.direction(dimensions);
  const sides = basisAround(forward).slice(0, dimensions - 1);
  const depth = size(1, 5);
  const halfWidth = size(0.5, 1.5);
  const spread = random.pick([0, 0.25, 0.5]);
  const near = along(target, forward, -size(0, 2));
  const far = along(near, forward, depth);

  const corners = (centre, half) =>
    sides.reduce((points, side) => points.flatMap((p) => [along(p, side, half), along(p, side, -half)]), [centre]);
  const [front, back] = [corners(near, halfWidth), corners(far, halfWidth + spread * depth)];
  const edges = [...sides, ...directions(back.map((corner, i) => subtract(corner, front[i])))];

  const plane = (normal, through) => ({ normal, constant: -dot(normal, through) });
  const walls = sides
    .flatMap((side) => [side, scale(side, -1)])
    .map((side) => plane(subtract(scale(forward, spread), side), along(near, side, halfWidth)));
  const ends = [plane(forward, near), plane(scale(forward, -1), far)];
  const open = mayBeOpen && random.chance(0.15);
  return {
    shape: { planes: [...walls, ...ends.slice(0, open ? 1 : 2)] },
    /** Without its far plane the frustum holds more than this. */
    hull: convex(dimensions, [...front, ...back], { edges }),
    open,
  };
}
