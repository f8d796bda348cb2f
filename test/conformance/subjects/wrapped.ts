import { WrapBounds, wrapAround } from "partitia";
import { gapAlong } from "../../support/brute/bounds.js";
import { box } from "../../support/brute/convex.js";
import { signedDistance } from "../../support/brute/distance.js";
import { axesOf, distance, perAxis, ZERO } from "../../support/brute/vector.js";
import { shiftItem } from "./item.js";

/** Wraps on `fixedAxes`, or else on some chosen by the seed. On the others the bounds reach `clearance` units. */
export const wrapped =
  (make, fixedAxes, clearance = 16) =>
  (site, random, history) => {
    const { dimensions, centre, radius, unit } = site;
    const inner = make(site, random, history);
    const every = axesOf(dimensions);
    const axes = fixedAxes ?? (random.chance(0.5) ? every : random.shuffled(every).slice(1));
    // Tight enough that some items cross the seam and some lie outside.
    const half = (axis) => (axes.includes(axis) ? radius + random.pick([0, 0, -0.5, 1]) : clearance);
    const bounds = {
      min: perAxis(dimensions, (axis) => (centre[axis] - half(axis)) * unit),
      max: perAxis(dimensions, (axis) => (centre[axis] + half(axis)) * unit),
    };
    const margin = inner.magnitude * 2 ** -36;
    const room = box(dimensions, bounds);

    // An item that only grazes the bounds, or meets them with its bounding box alone, may be seen or not.
    const repeated = () =>
      inner
        .items(bounds, Infinity)
        .filter((item) => axes.every((axis) => gapAlong(axis, item.bounds, bounds) <= margin))
        .map((item) => ({
          ...item,
          optional: item.pieces.every((piece) => signedDistance(piece, room, -margin) > -margin),
        }));
    let originals = repeated();

    function offsetsOf(item, region, reach) {
      let offsets = [ZERO];
      for (const axis of every) {
        if (!axes.includes(axis)) {
          if (gapAlong(axis, item.bounds, region) > reach) return [];
          continue;
        }
        // The nearest image is never more than half a period away.
        const period = bounds.max[axis] - bounds.min[axis];
        const near = Math.min(reach, period / 2 + margin);
        const first = Math.ceil((region.min[axis] - near - item.bounds.max[axis]) / period);
        const last = Math.floor((region.max[axis] + near - item.bounds.min[axis]) / period);
        const laps = Array.from({ length: last - first + 1 }, (_, i) => first + i);
        offsets = offsets.flatMap((offset) => laps.map((lap) => ({ ...offset, [axis]: lap * period })));
      }
      return offsets;
    }

    return {
      ...inner,
      index: wrapAround(inner.index, new WrapBounds(bounds, { axes, mode: history.pick(["carry", "snap"]) })),
      items: (region, reach) =>
        originals.flatMap((item) => offsetsOf(item, region, reach).map((offset) => shiftItem(item, offset))),
      edit() {
        inner.edit();
        originals = repeated();
      },
      wraps: true,
      rayLimit: distance(bounds.min, bounds.max),
    };
  };
