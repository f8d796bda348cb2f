import { add, along, largest, perAxis, scale, subtract, ZERO } from "../../support/brute/vector.js";

/** Powers of two keep the lattice exact, so shapes truly touch. The others make them touch but for rounding. */
const UNITS = [1, 0.1, 2 ** -20, 1e6, 2 ** 20, 1e-6, 32];
/** In units. Each is a chunk border, so worlds straddle chunks. */
const CENTRES = [0, 0, -64, 64, -1024];

/** Where a world lies and at what scale. Its contents stay within about `radius` units of `centre`. */
export function siteFor(seed, random, dimensions) {
  return {
    dimensions,
    unit: UNITS[seed % UNITS.length],
    centre: perAxis(dimensions, () => random.pick(CENTRES)),
    radius: dimensions === 2 ? 6 : 4,
  };
}

/** The site whose contents land on this one when moved by `offset` units. */
export const siteBefore = (site, offset) => ({ ...site, centre: subtract(site.centre, offset) });

/** No coordinate of the site's contents is larger. */
export const magnitudeOf = ({ centre, radius, unit }) => (largest(centre) + 4 * radius) * unit;

/** A number from `min` to `max`: a multiple of a half or a quarter if `snapped`. */
export function amount(random, snapped, min, max) {
  if (!snapped) return random.float(min, max);
  const steps = random.pick([2, 2, 4]);
  return random.int(Math.ceil(min * steps), Math.floor(max * steps)) / steps;
}

/** A point within `spread` units of the site's centre on each axis. */
export function pointIn(site, random, snapped, spread = site.radius) {
  const offset = perAxis(site.dimensions, () => amount(random, snapped, -spread, spread));
  return scale(add(site.centre, offset), site.unit);
}

/** A step of whole or half units that is not zero, most often along an axis or a diagonal. */
export function latticeStep({ dimensions, unit }, random) {
  for (;;) {
    const step = perAxis(dimensions, () => random.pick([0, 0, 0, 0, 1, -1, 1, -1, 2, -0.5]));
    if (largest(step) > 0) return along(ZERO, step, unit);
  }
}
