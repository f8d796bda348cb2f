import type { Vec3 } from "../../../query/types.js";

/** A body that is off the middle of its cell by less than this, in cells, reaches into no other. */
const OFF_CENTER = 1e-6;
const MAX_CELLS = 18;

/** The other cells that an agent may count as being in, when it is not at the middle of its own. */
export class Overlaps {
  /** x, y and z of the step to each, nearest first. */
  readonly steps = new Int32Array(3 * MAX_CELLS);
  readonly #distances = new Float64Array(MAX_CELLS);
  readonly #isEven: boolean;
  readonly #flies: boolean;

  constructor(width: number, flies: boolean) {
    this.#isEven = width % 2 === 0;
    this.#flies = flies;
  }

  /**
   * For a place in a cell. Returns three times their number. With `orMiddle`, the place may be the middle of a body of
   * even width, which is half a cell further along x and z.
   */
  list(x: number, y: number, z: number, place: Vec3, orMiddle: boolean): number {
    const looksBack = orMiddle && this.#isEven;
    const { steps } = this;
    const distances = this.#distances;
    const offX = place.x - x;
    const offY = this.#flies ? place.y - y : 0;
    const offZ = place.z - z;
    let count = 0;
    for (let dz = looksBack || offZ < -OFF_CENTER ? -1 : 0; dz <= +(offZ > OFF_CENTER); dz++) {
      for (let dy = offY < -OFF_CENTER ? -1 : 0; dy <= +(offY > OFF_CENTER); dy++) {
        for (let dx = looksBack || offX < -OFF_CENTER ? -1 : 0; dx <= +(offX > OFF_CENTER); dx++) {
          if ((dx | dy | dz) === 0) continue;
          const distance = (offX - dx) * (offX - dx) + (offY - dy) * (offY - dy) + (offZ - dz) * (offZ - dz);
          let at = count++;
          for (; at > 0 && distances[at - 1] > distance; at--) distances[at] = distances[at - 1];
          distances[at] = distance;
          steps.copyWithin(3 * at + 3, 3 * at, 3 * count - 3);
          steps[3 * at] = dx;
          steps[3 * at + 1] = dy;
          steps[3 * at + 2] = dz;
        }
      }
    }
    return 3 * count;
  }
}
