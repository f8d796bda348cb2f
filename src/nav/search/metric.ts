import type { Vec3 } from "../../query/types.js";

/** Which moves an agent has. */
export const FOUR_CONNECTED = 0;
export const EIGHT_CONNECTED = 1;
export const WALKING = 2;
export const FLYING = 3;

/** Distances in world units between cells. */
export class Metric {
  readonly movement: number = 0;
  readonly size: Vec3;
  /** The shortest move. */
  readonly unit: number = 0.5;
  /** In places; 0 on an axis that does not wrap. */
  periodX = 0;
  periodY = 0;
  /** What `measure` found. V8 would allocate for a returned number wherever it does not inline the call. */
  estimate = 0.5;

  /** What a diagonal saves over two straight moves. */
  readonly #saved: number = 0.5;

  constructor(movement: number, size: Vec3, unit = Math.min(size.x, size.y)) {
    const { x, y } = size;
    this.movement = movement;
    this.size = size;
    this.unit = unit;
    this.#saved = movement === FOUR_CONNECTED ? 0 : x + y - Math.sqrt(x * x + y * y);
  }

  /** As the crow flies. */
  length(dx: number, dy: number, dz: number): number {
    const { size } = this;
    const x = dx * size.x;
    const y = dy * size.y;
    const z = dz * size.z;
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** The cell after `from` on a path's leg to `to`. A leg at another angle than a move's has no cell before its end. */
  stepTowards(from: Vec3, to: Vec3): Vec3 {
    const [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z];
    const moves = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz));
    if (dx % moves !== 0 || dy % moves !== 0 || dz % moves !== 0) return to;
    return { x: from.x + dx / moves, y: from.y + dy / moves, z: from.z + dz / moves };
  }

  /**
   * Sets `estimate` to the length of the shortest moves that could cover these numbers of tiles, none negative: the
   * Manhattan distance with four directions, and otherwise the octile distance.
   */
  measure(x: number, y: number): this {
    this.estimate = this.size.x * x + this.size.y * y - this.#saved * minInt(x, y);
    return this;
  }
}

/** Without a branch, which a search could not predict. */
export function minInt(a: number, b: number): number {
  return b + ((a - b) & ((a - b) >> 31));
}

/** The shortest offset that is equal to this one in a map that repeats. A period of 0 leaves it alone. */
export function nearestImage(offset: number, period: number): number {
  return period === 0 ? offset : wrapCell(offset, -((period - 1) >> 1), period);
}

/** Brings a cell coordinate into the period that begins at `min`. A period of 0 leaves it alone. */
export function wrapCell(cell: number, min: number, period: number): number {
  if (period === 0 || (cell >= min && cell < min + period)) return cell;
  return (min + ((((cell - min) % period) + period) % period)) | 0;
}
