import type { Frames } from "../query/search/frames.js";

/** A share of the query's size that is well above the rounding of a distance within it. */
const MARGIN = 1e-9;

/** As a box without size. */
const corner = /* @__PURE__ */ new Float64Array(6);

/**
 * An image that lies wholly within the region asked for, so that all its items match. Another image then only counts
 * if one of its items may be nearer, which spares a region of many periods nearly all of them. Arrays hold x, y and z.
 */
export class FullImage {
  // Around the items in the bounds themselves. The owner writes these before `begin`.
  readonly min = new Float64Array(3);
  readonly max = new Float64Array(3);

  readonly #period: Float64Array;
  readonly #middle = new Float64Array(3);
  /** The nearest such image so far, in periods. */
  readonly #image = new Float64Array(3);
  /** From the middle of the region to that of the image; infinite while there is none. */
  #squaredDistance = Infinity;

  constructor(period: Float64Array) {
    this.#period = period;
  }

  /** False if there can be no such image. */
  begin(frames: Frames): boolean {
    const { min, max } = this;
    const size = frames.maxX - frames.minX + (frames.maxY - frames.minY) + (frames.maxZ - frames.minZ);
    const margin = 4 * frames.tolerance + size * MARGIN;
    this.#middle[0] = frames.minX / 2 + frames.maxX / 2;
    this.#middle[1] = frames.minY / 2 + frames.maxY / 2;
    this.#middle[2] = frames.minZ / 2 + frames.maxZ / 2;
    this.#squaredDistance = Infinity;
    for (let axis = 0; axis < (frames.flat ? 2 : 3); axis++) {
      min[axis] -= margin;
      max[axis] += margin;
      if (!(min[axis] < max[axis] && max[axis] - min[axis] < size)) return false;
    }
    return true;
  }

  /** Takes an image that has been searched, if it is full and the nearest yet. */
  consider(frames: Frames, image: Float64Array): void {
    const { min, max } = this;
    const period = this.#period;
    let squaredDistance = 0;
    for (let axis = 0; axis < 3; axis++) {
      const away = min[axis] / 2 + max[axis] / 2 + image[axis] * period[axis] - this.#middle[axis];
      squaredDistance += away * away;
    }
    if (squaredDistance >= this.#squaredDistance) return;
    // The region is convex, so it holds the box if it holds the corners.
    for (let sides = 0; sides < (frames.flat ? 4 : 8); sides++) {
      for (let axis = 0; axis < 3; axis++) {
        corner[axis] = corner[3 + axis] = ((sides >> axis) & 1 ? max : min)[axis] + image[axis] * period[axis];
      }
      frames.item.loadBox(corner, 0, 3);
      if (!frames.test(frames.item)) return;
    }
    this.#image.set(image);
    this.#squaredDistance = squaredDistance;
  }

  /** Whether every item is nearer in the full image than in this one. */
  outdoes(image: Float64Array): boolean {
    if (this.#squaredDistance === Infinity) return false;
    // The difference of an item's two squared distances is linear in its place, so it is least at a corner.
    let least = 0;
    for (let axis = 0; axis < 3; axis++) {
      const there = image[axis] * this.#period[axis];
      const here = this.#image[axis] * this.#period[axis];
      const side = (there > here ? this.min : this.max)[axis] - this.#middle[axis];
      least += (there - here) * (2 * side + there + here);
    }
    return least > 0;
  }
}
