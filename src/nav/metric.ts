import type { Vec3 } from "../query/types.js";

/** Which moves an agent has. */
export const FOUR_WAYS = 0;
export const EIGHT_WAYS = 1;
export const WALKING = 2;
export const FLYING = 3;

/** Distances in world units between cells. */
export class Metric {
  readonly gait: number = 0;
  readonly size: Vec3;
  /** The shortest move. */
  readonly unit: number = 0.5;
  /** In cells; 0 on an axis that does not wrap. */
  periodX = 0;
  periodY = 0;

  /** The least that one cell of y adds. */
  readonly #perY: number = 0.5;
  // What a diagonal saves over two straight moves, and what a move along all three axes gives back of that.
  readonly #savedXY: number = 0.5;
  readonly #savedXZ: number = 0.5;
  readonly #savedTwice: number = 0.5;

  constructor(gait: number, size: Vec3) {
    const { x, y } = size;
    const saved = gait === FOUR_WAYS ? 0 : x + y - Math.sqrt(x * x + y * y);
    // A rise costs a walker least on a diagonal.
    const rise = (Math.sqrt(3) - Math.SQRT2) * y;
    this.gait = gait;
    this.size = size;
    this.unit = Math.min(x, y);
    this.#perY = gait === WALKING ? rise : y;
    this.#savedXY = gait === WALKING ? 0 : saved;
    this.#savedXZ = saved;
    this.#savedTwice = gait === FLYING ? rise + 2 * saved - y : 0;
  }

  /** As the crow flies. */
  length(dx: number, dy: number, dz: number): number {
    const { size } = this;
    const x = dx * size.x;
    const y = dy * size.y;
    const z = dz * size.z;
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** The length of the shortest moves that could cover these numbers of cells, none negative. */
  estimate(x: number, y: number, z: number): number {
    const xz = lesser(x, z);
    const level = this.size.x * (x + z) - this.#savedXZ * xz + this.#perY * y;
    if (this.gait === WALKING) return level;
    return level - this.#savedXY * (lesser(x, y) + lesser(y, z)) + this.#savedTwice * lesser(xz, y);
  }
}

/** Without a branch, which a search could not predict. */
function lesser(a: number, b: number): number {
  return b + ((a - b) & ((a - b) >> 31));
}

/** The shortest offset that is equal to this one in a map that repeats. A period of 0 leaves it alone. */
export function nearestImage(offset: number, period: number): number {
  return period === 0 ? offset : fold(offset, -((period - 1) >> 1), period);
}

/** Brings a cell coordinate into the period that begins at `min`. A period of 0 leaves it alone. */
export function fold(cell: number, min: number, period: number): number {
  if (period === 0 || (cell >= min && cell < min + period)) return cell;
  return (min + ((((cell - min) % period) + period) % period)) | 0;
}
