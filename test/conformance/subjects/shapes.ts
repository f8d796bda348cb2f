import { axesOfRotation, combination, randomRotation } from "../../support/brute/rotation.js";
import { add, along, axesOf, midpoint, perAxis, scale, subtract, UNIT, vec, ZERO } from "../../support/brute/vector.js";
import { amount, latticeStep } from "./site.js";

/** Convex outlines with a corner at the origin. */
const OUTLINES = [
  [vec(0, 0), vec(1, 0), vec(1, 1)],
  [vec(0, 0), vec(2, 0), vec(0, 1)],
  [vec(0, 0), vec(1, 1), vec(0, 2), vec(-1, 1)],
  [vec(0, 0), vec(1, 0), vec(1, 1), vec(0, 1)],
  [vec(0, 0), vec(1, 0), vec(1.5, 0.5), vec(1, 1), vec(0, 1), vec(-0.5, 0.5)],
];

/** Each puts `at` on the shape's surface, or in line with it, so that shapes made at one point touch. */
const MAKERS = {
  box({ site, random, at, size }) {
    const extent = perAxis(site.dimensions, size);
    const share = perAxis(site.dimensions, () => random.pick([0, 1, 0, 1, 0.5]));
    return {
      min: perAxis(site.dimensions, (axis) => at[axis] - extent[axis] * share[axis]),
      max: perAxis(site.dimensions, (axis) => at[axis] + extent[axis] * (1 - share[axis])),
    };
  },
  sphere({ site, random, at, size }) {
    const radius = size() / 2;
    return { center: along(at, UNIT[random.pick(axesOf(site.dimensions))], random.pick([radius, -radius])), radius };
  },
  capsule(recipe) {
    const { site, random, snapped } = recipe;
    const { center, radius } = MAKERS.sphere(recipe);
    const spine = snapped ? latticeStep(site, random) : scale(random.direction(site.dimensions), 1.5 * site.unit);
    const start = along(center, spine, random.pick([0, -0.5]));
    return { start, end: random.chance(0.05) ? start : add(start, spine), radius };
  },
  oriented(recipe) {
    const { site, random, at, snapped } = recipe;
    const { min, max } = MAKERS.box({ ...recipe, at: ZERO });
    const rotation = randomRotation(random, site.dimensions, snapped);
    const center = add(at, combination(axesOfRotation(rotation), midpoint(min, max)));
    return { center, halfSize: scale(subtract(max, min), 0.5), rotation };
  },
  rect(recipe) {
    const { min, max } = MAKERS.box(recipe);
    return { x: min.x, y: min.y, width: max.x - min.x, height: max.y - min.y };
  },
  circle(recipe) {
    const { center, radius } = MAKERS.sphere(recipe);
    return { x: center.x, y: center.y, radius };
  },
  polygon({ site, random, at, snapped }) {
    const u = snapped ? random.pick([UNIT.x, UNIT.y, vec(-1, 0), vec(0, -1)]) : random.direction(2);
    // Either sign, for either winding.
    const v = scale(vec(-u.y, u.x), random.pick([1, -1]));
    const size = amount(random, snapped, 0.5, 1.5) * site.unit;
    return { points: random.pick(OUTLINES).map(({ x, y }) => along(along(at, u, x * size), v, y * size)) };
  },
};

export const shapeNames = (dimensions) => Object.keys(MAKERS).slice(0, dimensions === 2 ? 7 : 4);

/** A shape up to `largest` units across, beside `at`. A few have no extent on some or all axes. */
export function shapeAt(site, random, at, { snapped, largest = 2.5, name = undefined }) {
  const flat = random.chance(0.06);
  const size = () => (flat && random.chance(0.7) ? 0 : amount(random, snapped, 0.5, largest) * site.unit);
  return MAKERS[name ?? random.pick(["box", ...shapeNames(site.dimensions)])]({ site, random, at, size, snapped });
}

/** A copy of a shape, in the same form, with `change` applied to each point. */
export function mapShape(shape, change) {
  if (shape.min) return { min: change(shape.min), max: change(shape.max) };
  if (shape.points) return { points: shape.points.map(change) };
  if (shape.start) return { ...shape, start: change(shape.start), end: change(shape.end) };
  if (shape.center) return { ...shape, center: change(shape.center) };
  const { x, y } = change(vec(shape.x, shape.y));
  return { ...shape, x, y };
}
