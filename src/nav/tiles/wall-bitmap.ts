import { PATCH, type TileArea } from "./tile-area.js";

// The four straight directions, each a quarter turn from the last.
export const DIRECTION_X = [1, 0, -1, 0];
export const DIRECTION_Y = [0, 1, 0, -1];

/** The bits of a patch that change, row by row and then column by column. */
const flips = /* @__PURE__ */ new Int32Array(2 * PATCH);

/**
 * A bit for each blocked cell of an area, and of a border around it. The bits are kept four times, once for each
 * direction, so that one routine scans any of them 31 cells at a time: the block-based jumping of Harabor and Grastien.
 */
export class WallBitmap {
  /** Rises with every change. */
  version = 0;
  /** The version of each patch's last change. */
  readonly versions: Float64Array;
  readonly #area: TileArea;
  readonly #words: Int32Array;
  /** With the border. */
  readonly #width: number = 0;
  readonly #height: number = 0;

  /** Only the border is blocked at first. */
  constructor(area: TileArea) {
    const { width, height } = area;
    this.versions = new Float64Array(area.patches);
    this.#area = area;
    this.#width = width + 2;
    this.#height = height + 2;
    this.#words = new Int32Array(((this.#width * this.#height) >> 3) + 3);
    // In each copy the border is the first lane, the last, and the two cells where one lane gives way to the next.
    const cells = this.#width * this.#height;
    for (let direction = 0; direction < 4; direction++) {
      const lane = direction & 1 ? this.#height : this.#width;
      const first = direction * cells;
      for (let at = lane; at < cells; at += lane) this.#flip(first + at - 1, 3);
      for (let at = 0; at < lane - 1; at += 16) {
        const bits = ~(-1 << Math.min(16, lane - 1 - at));
        this.#flip(first + at, bits);
        this.#flip(first + cells - lane + 1 + at, bits);
      }
    }
  }

  /** For a cell of the area or its border. */
  has(x: number, y: number): boolean {
    const bit = x + 1 + (y + 1) * this.#width;
    return ((this.#words[bit >> 5] >> bit) & 1) === 1;
  }

  /** The bits of a row from a cell on, lowest first. */
  row(x: number, y: number): number {
    return bitsFrom(this.#words, x + 1 + (y + 1) * this.#width);
  }

  /** Whether a row, or with `direction` 1 a column, is free from one cell to another. */
  isClear(line: number, first: number, last: number, direction: number): boolean {
    const words = this.#words;
    let bit = direction === 0 ? this.#bitOf(first, line, 0) : this.#bitOf(line, first, 1);
    let count = last - first + 1;
    for (; count > 32; count -= 32, bit += 32) if (bitsFrom(words, bit) !== 0) return false;
    return bitsFrom(words, bit) << (32 - count) === 0;
  }

  /** Takes a patch's walls as a word for each row. Returns whether they differ from what it had. */
  setPatch(patch: number, rows: Int32Array): boolean {
    const area = this.#area;
    const x = area.xOf(patch << 8);
    const y = area.yOf(patch << 8);
    const width = Math.min(PATCH, area.width - x);
    const height = Math.min(PATCH, area.height - y);
    let any = 0;
    for (let i = 0; i < PATCH; i++) {
      flips[i] = i < height ? (rows[i] ^ this.row(x, y + i)) & ~(-1 << width) : 0;
      any |= flips[i];
    }
    if (any === 0) return false;
    for (let i = 0; i < width; i++) {
      let column = 0;
      for (let j = 0; j < height; j++) column |= ((flips[j] >> i) & 1) << j;
      this.#flip(this.#bitOf(x + i, y, 1), column);
      this.#flip(this.#bitOf(x + i, y + height - 1, 3), reverse(column) >> (PATCH - height));
    }
    for (let j = 0; j < height; j++) {
      this.#flip(this.#bitOf(x, y + j, 0), flips[j]);
      this.#flip(this.#bitOf(x + width - 1, y + j, 2), reverse(flips[j]) >> (PATCH - width));
    }
    this.versions[patch] = ++this.version;
    return true;
  }

  /** False if no cell from one corner to the other, both included, has changed after `version`. */
  mayHaveChanged(minX: number, minY: number, maxX: number, maxY: number, version: number): boolean {
    const { rowShift, width, height } = this.#area;
    const first = Math.max(minX, 0) >> 4;
    const last = Math.min(maxX, width - 1) >> 4;
    for (let row = Math.max(minY, 0) >> 4; row <= Math.min(maxY, height - 1) >> 4; row++) {
      for (let column = first; column <= last; column++)
        if (this.versions[(row << rowShift) | column] > version) return true;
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

  #flip(bit: number, bits: number): void {
    this.#words[bit >> 5] ^= bits << bit;
    this.#words[(bit >> 5) + 1] ^= (bits >>> 1) >>> ~bit;
  }

  #bitOf(x: number, y: number, direction: number): number {
    const cells = this.#width * this.#height;
    const forwards = direction & 1 ? y + 1 + (x + 1) * this.#height : x + 1 + (y + 1) * this.#width;
    return direction * cells + (direction & 2 ? cells - 1 - forwards : forwards);
  }
}

/** The low 16 bits in the other order. */
function reverse(bits: number): number {
  const pairs = ((bits & 0x5555) << 1) | ((bits >> 1) & 0x5555);
  const nibbles = ((pairs & 0x3333) << 2) | ((pairs >> 2) & 0x3333);
  const bytes = ((nibbles & 0x0f0f) << 4) | ((nibbles >> 4) & 0x0f0f);
  return ((bytes & 0xff) << 8) | (bytes >> 8);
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
