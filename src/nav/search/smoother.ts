import type { Vec3 } from "../../query/types.js";
import type { LineOfSight } from "./line-of-sight.js";
import { WALKING } from "./metric.js";
import type { Navigator } from "./navigator.js";
import type { PathBuilder } from "./path-builder.js";

/** The legs in each half of a curve. */
const CURVE_STEPS = 3;
/** A shortcut may cost this much more than the way round, for rounding. */
const SLACK = 1 + 1e-9;
/** A curve is kept if the stretch through it costs no more than this for each cell of its reach, over the sharp one. */
const CURVE_ALLOWANCE = 1;

/** Straightens and rounds paths, given in cells. A leg that is not a clear line is left as it is. */
export class Smoother {
  readonly #navigator: Navigator;
  readonly #line: LineOfSight;

  constructor(navigator: Navigator) {
    this.#navigator = navigator;
    this.#line = navigator.line;
  }

  run(points: Vec3[], cornerRadius: number, builder: PathBuilder): void {
    this.#line.maxCellCost = Infinity;
    const corners = this.#straighten(points);
    const rounded = [corners[0]];
    for (let i = 1; i < corners.length; i++) {
      const curve = i + 1 < corners.length && this.#round(rounded[rounded.length - 1], corners, i, cornerRadius);
      rounded.push(...(curve || [corners[i]]));
    }

    builder.begin(rounded[0]);
    for (let i = 1; i < rounded.length; i++) {
      const { x, y, z } = rounded[i];
      const { size } = builder;
      if (this.#line.reaches(rounded[i - 1], rounded[i], builder)) {
        builder.cost += this.#line.cost;
      } else {
        builder.size = size;
        builder.cost += this.#costOf(rounded[i - 1], rounded[i]);
      }
      builder.add(x, y, z);
    }
  }

  /** String pulling by line of sight, as in Theta*: drops each point whose neighbours see each other, unless that costs more. */
  #straighten(points: Vec3[]): Vec3[] {
    const line = this.#line;
    const kept = [points[0]];
    const costs = [0];
    for (const point of points.slice(1)) {
      let cost = costs[kept.length - 1] + this.#costOf(kept[kept.length - 1], point);
      for (let back = kept.length - 2; back >= 0; back--) {
        if (!line.reaches(kept[back], point) || costs[back] + line.cost > cost * SLACK) break;
        cost = costs[back] + line.cost;
        kept.pop();
        costs.pop();
      }
      kept.push(point);
      costs.push(cost);
    }
    return kept;
  }

  #costOf(from: Vec3, to: Vec3): number {
    if (this.#line.reaches(from, to)) return this.#line.cost;
    return this.#navigator.metric.length(to.x - from.x, to.y - from.y, to.z - from.z) * this.#navigator.costNear(to);
  }

  /** The points that replace corner `i` on the way on from `last`, if any curve is clear. */
  #round(last: Vec3, corners: Vec3[], i: number, radius: number): Vec3[] | undefined {
    if (radius === 0) return;
    const { metric } = this.#navigator;
    const corner = corners[i];
    const [before, after] = [corners[i - 1], corners[i + 1]].map(({ x, y, z }) => ({
      x: x - corner.x,
      y: metric.movement === WALKING ? 0 : y - corner.y,
      z: z - corner.z,
    }));
    const [lengthBefore, lengthAfter] = [before, after].map(({ x, y, z }) => metric.length(x, y, z));
    const reach = Math.min(radius, lengthBefore / 2, lengthAfter / 2);
    if (reach === 0) return;
    const place = (back: number, on: number): Vec3 => {
      const [a, b] = [(back * reach) / lengthBefore, (on * reach) / lengthAfter];
      return {
        x: corner.x + a * before.x + b * after.x,
        y: corner.y + a * before.y + b * after.y,
        z: corner.z + a * before.z + b * after.z,
      };
    };

    const sharp = this.#costAlong(last, [{ ...corner }], corners[i + 1]);
    if (sharp === Infinity) return;
    const allowance = (CURVE_ALLOWANCE * reach * sharp) / (lengthBefore + lengthAfter);
    // A taut path touches what it turns round, and so has no room inside its corners. There the curve swings wide.
    for (const inset of [1 / 4, 0]) {
      const half = halfCurve(inset);
      const curve = [
        ...half.map(([near, far]) => place(near, far)),
        place(inset, inset),
        ...half.reverse().map(([near, far]) => place(far, near)),
      ];
      if (this.#costAlong(last, curve, corners[i + 1]) <= sharp + allowance) return curve;
    }
  }

  /** Infinite unless every leg is clear. Puts a walker's `points` on the floor. */
  #costAlong(from: Vec3, points: Vec3[], to: Vec3): number {
    const line = this.#line;
    let cost = 0;
    let last = from;
    for (const point of points) {
      if (!line.follow(last, point)) return Infinity;
      point.y = line.height;
      cost += line.cost;
      last = point;
    }
    return line.reaches(last, to) ? cost + line.cost : Infinity;
  }
}

/**
 * A cubic Bézier curve from a leg towards the middle of a turn, which is `inset` along both legs from the corner.
 * Each point is how far to go along that leg and along the other, where 1 is the curve's reach.
 */
function halfCurve(inset: number): [number, number][] {
  return Array.from({ length: CURVE_STEPS }, (_, step) => {
    const t = step / CURVE_STEPS;
    const s = 1 - t;
    const middle = (3 * s + t) * t * t * inset;
    const handle = s * t * t * (1 - 2 * inset);
    return [s * s * (s + 2 * t) + middle + handle, middle - handle];
  });
}
