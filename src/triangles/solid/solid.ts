import type { Point } from "../../geometry/point.js";
import type { Corners } from "../corners.js";
import { AxisRay } from "./axis-ray.js";
import { Shells } from "./shells.js";

/** Summing over a rim of up to this many corners costs about what six rays do. */
const SHORT_RIM = 512;

/** Triangles under any index. */
export interface Surface {
  readonly count: number;
  readonly corners: Corners;
  /** The min and then the max. */
  readonly bounds: Float64Array;
  readonly tolerance: number;
}

/** Adds to `ray` each crossing of a triangle, once, and counts it towards the winding by its `facing`. */
export type CountCrossings<S> = (surface: S, ray: AxisRay, facing: Int8Array) => void;

const ray = /* @__PURE__ */ new AxisRay();

/** The inside of a mesh: where the generalised winding number of Jacobson, Kavan and Sorkine-Hornung rounds to other than 0. */
export class Solid<S extends Surface> {
  readonly #surface: S;
  readonly #countCrossings: CountCrossings<S>;
  readonly #shells: Shells;

  constructor(surface: S, countCrossings: CountCrossings<S>) {
    this.#surface = surface;
    this.#countCrossings = countCrossings;
    this.#shells = new Shells(surface.corners, surface.count);
  }

  contains(point: Point): boolean {
    const { bounds, corners } = this.#surface;
    const { rim } = this.#shells;
    let exit = 0;
    let shortest = Infinity;
    for (let side = 0; side < 6; side++) {
      const gap =
        (bounds[side] - (side % 3 === 0 ? point.x : side % 3 === 1 ? point.y : point.z)) * (side < 3 ? -1 : 1);
      if (gap < shortest) {
        shortest = gap;
        exit = side;
      }
    }
    if (shortest <= 0) return false;
    this.#cast(point, exit);
    if (rim.length === 0) return this.#isInside(ray.winding);

    // T-junctions make a rim without a hole, and may part a shell. Rays that are all odd or all even show no hole.
    const parity = ray.crossings & 1;
    let crossings = ray.crossings;
    let votes = +this.#isInside(ray.winding);
    for (let turn = 1; turn < 6; turn++) {
      this.#cast(point, (exit + turn) % 6);
      if ((ray.crossings & 1) !== parity) return this.#isInside(ray.winding + turnsOfRim(rim, corners));
      crossings += ray.crossings;
      votes += +this.#isInside(ray.winding);
    }
    // Or each has left by one.
    if (crossings === 0 && rim.length <= SHORT_RIM) return this.#isInside(turnsOfRim(rim, corners));
    return votes > 3;
  }

  #cast(point: Point, side: number): void {
    ray.aim(point, side, this.#surface);
    this.#countCrossings(this.#surface, ray, this.#shells.facing);
  }

  #isInside(winding: number): boolean {
    return (this.#shells.isWound ? winding : winding & 1) !== 0;
  }
}

/**
 * What the holes add to the winding along `ray`, rounded. Walls from the rim to infinity, against the ray, would close
 * the mesh and never be crossed, so their solid angle is what is missing. Van Oosterom and Strackee give half of each
 * wall's as the angle of a complex number. Counting the turns of their product needs no arctangent, which engines differ on.
 */
function turnsOfRim(rim: number[], corners: Corners): number {
  const { origin, w, sign } = ray;
  const u = (w + 1) % 3;
  const v = (w + 2) % 3;
  let turns = 0;
  let real = 1;
  let imaginary = 0;
  for (let at = 0; at < rim.length; at += 2) {
    const a = 3 * rim[at];
    const b = 3 * rim[at + 1];
    const au = corners[a + u] - origin[u];
    const av = corners[a + v] - origin[v];
    const aw = (corners[a + w] - origin[w]) * sign;
    const bu = corners[b + u] - origin[u];
    const bv = corners[b + v] - origin[v];
    const bw = (corners[b + w] - origin[w]) * sign;
    const aAside = Math.sqrt(au * au + av * av + aw * aw) - aw;
    const bAside = Math.sqrt(bu * bu + bv * bv + bw * bw) - bw;
    const x = au * bu + av * bv + aAside * bAside;
    const y = (av * bu - au * bv) * sign;
    const nextReal = real * x - imaginary * y;
    const nextImaginary = real * y + imaginary * x;
    const size = Math.abs(nextReal) + Math.abs(nextImaginary);
    if (size === 0) continue;
    if (imaginary < 0 === y < 0 && nextImaginary < 0 !== y < 0) turns += y < 0 ? -1 : 1;
    real = nextReal / size;
    imaginary = nextImaginary / size;
  }
  return turns;
}
