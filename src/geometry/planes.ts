import { type Convex, RELATIVE_TOLERANCE } from "./convex.js";
import { Point } from "./point.js";

/** Each plane is a unit normal and a constant. */
export const PLANE_STRIDE = 4;
/** Finding corners takes the fourth power of the count, so larger sets go without bounds. */
const MAX_PLANES_WITH_BOUNDS = 14;
/** Corners come from planes that may meet at a shallow angle; erring outwards only loosens the bounds. */
const CORNER_SLACK = 1e-6;

const first = /* @__PURE__ */ new Point();
const second = /* @__PURE__ */ new Point();
const third = /* @__PURE__ */ new Point();
const line = /* @__PURE__ */ new Point();
const term = /* @__PURE__ */ new Point();
const corner = /* @__PURE__ */ new Point();

/** A convex region, perhaps unbounded: where `normal · p + constant >= 0` for every plane. */
export class PlaneSet {
  values: Float64Array = new Float64Array(8 * PLANE_STRIDE);
  /** Where in `values` the planes end. */
  end = 0;

  /** Makes room for `count` planes and returns the array to fill. */
  reset(count: number): Float64Array {
    this.end = count * PLANE_STRIDE;
    if (this.values.length < this.end) this.values = new Float64Array(2 * this.end);
    return this.values;
  }

  /** Whether one of the planes has all of the item's bounding box, moved by `offset`, outside it. */
  excludes(item: Convex, offset: Point): boolean {
    const { values, end } = this;
    for (let plane = 0; plane < end; plane += PLANE_STRIDE) {
      const nx = values[plane];
      const ny = values[plane + 1];
      const nz = values[plane + 2];
      const x = nx * ((nx > 0 ? item.maxX : item.minX) + offset.x);
      const y = ny * ((ny > 0 ? item.maxY : item.minY) + offset.y);
      const z = nz * ((nz > 0 ? item.maxZ : item.minZ) + offset.z);
      const rounding = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * RELATIVE_TOLERANCE;
      if (x + y + z + item.radius + values[plane + 3] < -rounding) return true;
    }
    return false;
  }

  /** Writes a box around the region: all of space if it is open on any side. */
  fitBox(out: Convex): void {
    out.setEmpty();
    if (this.end > MAX_PLANES_WITH_BOUNDS * PLANE_STRIDE || !this.#growToCorners(out) || out.minX > out.maxX) {
      out.setAllSpace();
    }
  }

  /** False if the region runs on for ever, which it can only do along a line where two planes meet. */
  #growToCorners(box: Convex): boolean {
    const { values, end } = this;
    for (let a = 0; a < end; a += PLANE_STRIDE) {
      for (let b = a + PLANE_STRIDE; b < end; b += PLANE_STRIDE) {
        first.set(values[a], values[a + 1], values[a + 2]);
        second.set(values[b], values[b + 1], values[b + 2]);
        line.setCross(first, second);
        if (line.dot(line) === 0) continue;
        if (this.#isOpenAlongLine()) return false;
        for (let c = b + PLANE_STRIDE; c < end; c += PLANE_STRIDE) {
          if (this.#findCorner(a, b, c)) growToCorner(box);
        }
      }
    }
    return true;
  }

  #isOpenAlongLine(): boolean {
    const { values, end } = this;
    const slack = CORNER_SLACK * Math.sqrt(line.dot(line));
    let closedAhead = false;
    let closedBehind = false;
    for (let plane = 0; plane < end; plane += PLANE_STRIDE) {
      const rate = values[plane] * line.x + values[plane + 1] * line.y + values[plane + 2] * line.z;
      closedAhead ||= rate < -slack;
      closedBehind ||= rate > slack;
    }
    return !(closedAhead && closedBehind);
  }

  /** Puts in `corner` the point where three planes meet, and returns whether it is in the region. */
  #findCorner(a: number, b: number, c: number): boolean {
    const { values, end } = this;
    third.set(values[c], values[c + 1], values[c + 2]);
    const volume = line.dot(third);
    if (Math.abs(volume) < RELATIVE_TOLERANCE) return false;
    corner.set(0, 0, 0);
    corner.setAlong(corner, line, -values[c + 3] / volume);
    term.setCross(second, third);
    corner.setAlong(corner, term, -values[a + 3] / volume);
    term.setCross(third, first);
    corner.setAlong(corner, term, -values[b + 3] / volume);

    const slack = CORNER_SLACK * Math.sqrt(corner.dot(corner));
    for (let plane = 0; plane < end; plane += PLANE_STRIDE) {
      const side = values[plane] * corner.x + values[plane + 1] * corner.y + values[plane + 2] * corner.z;
      if (side + values[plane + 3] < -slack) return false;
    }
    return true;
  }
}

function growToCorner(box: Convex): void {
  const slack = CORNER_SLACK * Math.sqrt(corner.dot(corner));
  box.minX = Math.min(box.minX, corner.x - slack);
  box.minY = Math.min(box.minY, corner.y - slack);
  box.minZ = Math.min(box.minZ, corner.z - slack);
  box.maxX = Math.max(box.maxX, corner.x + slack);
  box.maxY = Math.max(box.maxY, corner.y + slack);
  box.maxZ = Math.max(box.maxZ, corner.z + slack);
}
