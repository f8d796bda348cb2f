import type { Block } from "../cells/block.js";

// The four straight ways, each a quarter turn from the last.
export const WAY_X = [1, 0, -1, 0];
export const WAY_Y = [0, 1, 0, -1];

/** Changes are dated for squares of `1 << DATE_SHIFT` cells a side. */
const DATE_SHIFT = 4;

/**
 * A bit for each blocked cell of an area, and of a border around it. The bits are kept four times, running each way,
 * so that one routine looks along any of them 31 cells at a time.
 */
export class Walls {
  /** Rises with every change. */
  version = 0;
  readonly #area: Block;
  readonly #words: Int32Array;
  /** The version of the last change in each square. */
  readonly #dates: Float64Array;
  readonly #datesAcross: number = 0;
  /** With the border. */
  readonly #width: number = 0;
  readonly #height: number = 0;

  /** All is blocked at first. */
  constructor(area: Block) {
    this.#area = area;
    this.#width = area.maxX - area.minX + 2;
    this.#height = area.maxY - area.minY + 2;
    this.#words = new Int32Array(((this.#width * this.#height) >> 3) + 3).fill(-1);
    this.#datesAcross = (this.#width >> DATE_SHIFT) + 1;
    this.#dates = new Float64Array(this.#datesAcross * ((this.#height >> DATE_SHIFT) + 1));
  }

  /** For a cell of the area or its border. */
  has(x: number, y: number): boolean {
    const bit = x - this.#area.minX + 1 + (y - this.#area.minY + 1) * this.#width;
    return ((this.#words[bit >> 5] >> bit) & 1) === 1;
  }

  set(x: number, y: number, blocked: boolean): void {
    if (this.has(x, y) === blocked) return;
    for (let way = 0; way < 4; way++) {
      const bit = this.#bitOf(x, y, way);
      this.#words[bit >> 5] ^= 1 << bit;
    }
    this.#dates[this.#squareOf(x, y)] = ++this.version;
  }

  /** False if no cell from one corner to the other, both included, has changed after `version`. */
  mayHaveChanged(minX: number, minY: number, maxX: number, maxY: number, version: number): boolean {
    const first = this.#squareOf(minX, minY);
    const across = this.#squareOf(maxX, minY) - first;
    for (let row = first, last = this.#squareOf(minX, maxY); row <= last; row += this.#datesAcross) {
      for (let square = row; square <= row + across; square++) if (this.#dates[square] > version) return true;
    }
    return false;
  }

  /**
   * How far it is from a free cell to the first one, this way, where a wall beside it ends. If a wall ahead comes
   * first, minus the distance to that.
   */
  jump(x: number, y: number, way: number): number {
    return scan(this.#words, this.#bitOf(x, y, way), way & 1 ? this.#height : this.#width);
  }

  /** The free cells on end that follow a free cell, this way. */
  run(x: number, y: number, way: number): number {
    return -1 - scan(this.#words, this.#bitOf(x, y, way), 0);
  }

  /** How many moves on end, up to `most`, are open from a free cell. A diagonal one may not cut a corner. */
  lead(x: number, y: number, dx: number, dy: number, most: number): number {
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

  /** Visits every row of free cells that is joined to a free cell, from its first x to its last. */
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
    return ((x - minX + 1) >> DATE_SHIFT) + ((y - minY + 1) >> DATE_SHIFT) * this.#datesAcross;
  }

  #bitOf(x: number, y: number, way: number): number {
    const column = x - this.#area.minX + 1;
    const row = y - this.#area.minY + 1;
    const cells = this.#width * this.#height;
    const forwards = way & 1 ? row + column * this.#height : column + row * this.#width;
    return way * cells + (way & 2 ? cells - 1 - forwards : forwards);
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
