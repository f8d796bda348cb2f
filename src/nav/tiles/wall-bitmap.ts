import type { Block } from "../../cells/block.js";

// The four straight directions, each a quarter turn from the last.
export const DIRECTION_X = [1, 0, -1, 0];
export const DIRECTION_Y = [0, 1, 0, -1];

/** Changes are tracked for squares of `1 << SQUARE_SHIFT` cells a side. */
const SQUARE_SHIFT = 4;

/**
 * A bit for each blocked cell of an area, and of a border around it. The bits are kept four times, once for each
 * direction, so that one routine scans any of them 31 cells at a time: the block-based jumping of Harabor and Grastien.
 */
export class WallBitmap {
  /** Rises with every change. */
  version = 0;
  readonly #area: Block;
  readonly #words: Int32Array;
  /** The version of the last change in each square. */
  readonly #squareVersions: Float64Array;
  readonly #squaresAcross: number = 0;
  /** With the border. */
  readonly #width: number = 0;
  readonly #height: number = 0;

  /** All is blocked at first. */
  constructor(area: Block) {
    this.#area = area;
    this.#width = area.maxX - area.minX + 2;
    this.#height = area.maxY - area.minY + 2;
    this.#words = new Int32Array(((this.#width * this.#height) >> 3) + 3).fill(-1);
    this.#squaresAcross = (this.#width >> SQUARE_SHIFT) + 1;
    this.#squareVersions = new Float64Array(this.#squaresAcross * ((this.#height >> SQUARE_SHIFT) + 1));
  }

  /** For a cell of the area or its border. */
  has(x: number, y: number): boolean {
    const bit = x - this.#area.minX + 1 + (y - this.#area.minY + 1) * this.#width;
    return ((this.#words[bit >> 5] >> bit) & 1) === 1;
  }

  set(x: number, y: number, blocked: boolean): void {
    if (this.has(x, y) === blocked) return;
    for (let direction = 0; direction < 4; direction++) {
      const bit = this.#bitOf(x, y, direction);
      this.#words[bit >> 5] ^= 1 << bit;
    }
    this.#squareVersions[this.#squareOf(x, y)] = ++this.version;
  }

  /** False if no cell from one corner to the other, both included, has changed after `version`. */
  mayHaveChanged(minX: number, minY: number, maxX: number, maxY: number, version: number): boolean {
    const first = this.#squareOf(minX, minY);
    const across = this.#squareOf(maxX, minY) - first;
    for (let row = first, last = this.#squareOf(minX, maxY); row <= last; row += this.#squaresAcross) {
      for (let square = row; square <= row + across; square++) if (this.#squareVersions[square] > version) return true;
    }
    return false;
  }

  /**
   * How far it is from a free cell to the first one in `direction` where a wall beside it ends. If a wall ahead comes
   * first, minus the distance to that.
   */
  jump(x: number, y: number, direction: number): number {
    return scan(this.#words, this.#bitOf(x, y, direction), direction & 1 ? this.#height : this.#width);
  }

  /** How many free cells in a row follow a free cell in `direction`. */
  run(x: number, y: number, direction: number): number {
    return -1 - scan(this.#words, this.#bitOf(x, y, direction), 0);
  }

  /** How many moves in a row, up to `most`, are open from a free cell. A diagonal one may not cut a corner. */
  openSteps(x: number, y: number, dx: number, dy: number, most: number): number {
    const words = this.#words;
    const down = Math.imul(dy, this.#width);
    let moves = 0;
    for (let bit = this.#bitOf(x, y, 0); moves < most; moves++) {
      const across = (bit + dx) | 0;
      const below = (bit + down) | 0;
      bit = (across + down) | 0;
      if (((words[across >> 5] >> across) | (words[below >> 5] >> below) | (words[bit >> 5] >> bit)) & 1) break;
    }
    return moves;
  }

  /** Scanline flood fill: visits each span of free cells that is connected to a free cell, from its first x to its last. */
  flood(x: number, y: number, visit: (first: number, last: number, y: number) => void): void {
    const seen = new Set<number>();
    const pending = [y, x - this.run(x, y, 2)];
    while (pending.length > 0) {
      const first = pending.pop() as number;
      const row = pending.pop() as number;
      const last = first + this.run(first, row, 0);
      if (seen.size === seen.add(this.#bitOf(first, row, 0)).size) continue;
      visit(first, last, row);
      for (let beside = row - 1; beside <= row + 1; beside += 2) {
        for (let at = first; at <= last; at++) {
          if (this.has(at, beside)) continue;
          pending.push(beside, at - this.run(at, beside, 2));
          at += this.run(at, beside, 0);
        }
      }
    }
  }

  #squareOf(x: number, y: number): number {
    const { minX, minY } = this.#area;
    return ((x - minX + 1) >> SQUARE_SHIFT) + ((y - minY + 1) >> SQUARE_SHIFT) * this.#squaresAcross;
  }

  #bitOf(x: number, y: number, direction: number): number {
    const column = x - this.#area.minX + 1;
    const row = y - this.#area.minY + 1;
    const cells = this.#width * this.#height;
    const forwards = direction & 1 ? row + column * this.#height : column + row * this.#width;
    return direction * cells + (direction & 2 ? cells - 1 - forwards : forwards);
  }
}

/** The 32 bits from `bit` on. A shift only counts its low five bits. */
function bitsFrom(words: Int32Array, bit: number): number {
  return (words[bit >> 5] >>> bit) | ((words[(bit >> 5) + 1] << 1) << ~bit);
}

/** The distance to where a wall ends in the lanes `across` bits to either side, or minus that to a wall ahead. */
function scan(words: Int32Array, start: number, across: number): number {
  for (let bit = start; ; bit += 31) {
    const ahead = bitsFrom(words, bit);
    const left = bitsFrom(words, bit - across);
    const right = bitsFrom(words, bit + across);
    const stops = ahead | ((left << 1) & ~left) | ((right << 1) & ~right);
    if (stops === 0) continue;
    const first = 31 - Math.clz32(stops & (0 - stops));
    const distance = bit + first - start;
    return (ahead >> first) & 1 ? 0 - distance : distance;
  }
}
