import { WrapBounds, wrapAround } from "partitia";
import { boundsOfPoints, gapAlong } from "../../../support/brute/bounds.js";
import { boundsOf, box } from "../../../support/brute/convex.js";
import { signedDistance } from "../../../support/brute/distance.js";
import { axesOf, perAxis, vec } from "../../../support/brute/vector.js";
import { shiftItem } from "../item.js";

/** Wraps on `fixedAxes`, or else on some chosen by the seed. On the others the bounds reach `clearance` units. */
export const wrapped =
  (make, fixedAxes, clearance = 5) =>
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

    const reachesInto = ({ pieces }) => {
      const around = boundsOfPoints(pieces.map(boundsOf).flatMap(({ min, max }) => [min, max]));
      const allowedGap = pieces.some(({ flat }) => flat) ? margin : -inner.magnitude * 2 ** -47;
      return every.every((axis) => gapAlong(axis, around, bounds) < allowedGap);
    };
    // An item that lies flat on the bounds, or enters them with its bounding box alone, may be seen or not.
    const entersBounds = (piece) => signedDistance(piece, room, -margin) < -margin;
    const repeated = () =>
      inner
        .items(bounds, margin)
        .filter(reachesInto)
        .map((item) => ({ ...item, optional: !item.pieces.some(entersBounds) }));
    let originals = repeated();

    const period = perAxis(dimensions, (axis) => (axes.includes(axis) ? bounds.max[axis] - bounds.min[axis] : 0));

    /** The first and last lap along `axis` at which `item` matters. */
    function lapsOf(item, axis, region, reach) {
      if (period[axis] === 0) return gapAlong(axis, item.bounds, region) > reach ? [0, -1] : [0, 0];
      // The nearest image is never more than half a period away.
      const near = Math.min(reach, period[axis] / 2 + margin);
      return [
        Math.ceil((region.min[axis] - near - item.bounds.max[axis]) / period[axis]),
        Math.floor((region.max[axis] + near - item.bounds.min[axis]) / period[axis]),
      ];
    }

    function items(region, reach) {
      const images = [];
      for (const item of originals) {
        const [xs, ys, zs] = ["x", "y", "z"].map((axis) => lapsOf(item, axis, region, reach));
        for (let x = xs[0]; x <= xs[1]; x++) {
          for (let y = ys[0]; y <= ys[1]; y++) {
            for (let z = zs[0]; z <= zs[1]; z++)
              images.push(shiftItem(item, vec(x * period.x, y * period.y, z * period.z)));
          }
        }
      }
      return images;
    }

    return {
      ...inner,
      index: wrapAround(inner.index, new WrapBounds(bounds, { axes, mode: history.pick(["carry", "snap"]) })),
      items,
      edit() {
        inner.edit();
        originals = repeated();
      },
      wraps: true,
    };
  };
