import type { Block } from "../../../cells/block.js";
import { powerOfTwoFor, resized } from "../../../internal/arrays.js";

export const NONE = -1;

/** A link is a node with a move in the bits below it, or `NONE`. */
export const MOVE_BITS = 8;
export const MOVE_MASK = 255;
/** 2^23, which is what a link can name. */
export const MAX_NODES = 8_388_608;

/** A node's mark after an edit nearby: the agent may no longer fit there. */
export const STALE = 0;
// The bits of any other mark.
/** It fits, and the node's numbers are right. */
export const KNOWN = 16;
export const LINKED = 1;
/** What is not loaded may hold more ways out. */
export const OUT_TO_UNLOADED = 2;
/** The ways in are worked out too. */
export const SOURCED = 4;
export const IN_FROM_UNLOADED = 8;

// Each node has these `cells`. They are apart from its record, since a search reads them for many more nodes.
export const X = 0;
export const Y = 1;
export const Z = 2;
/** A bit for each link that can be taken the other way too. */
export const TWO_WAY = 3;
/** A further bit there: there are ways in that are none of these. */
export const HAS_ONE_WAY = 0x2000_0000;
export const CELL_STRIDE = 4;

// Its record begins with two `numbers`:
/** Its y as a place, which for a walker is the true height of the floor. */
export const FLOOR = 0;
/** Per unit of distance, for entering the cell. */
export const CELL_COST = 1;
/** The rest are `words`. */
export const LINKS = 4;

export const MIN_CAPACITY = 256;

/** A tile is 4 × 4 columns. It has a node for each, at one of some heights. */
export const TILE_SHIFT = 4;
export const TILE = 1 << TILE_SHIFT;
export const IN_TILE = TILE - 1;
// The words of a tile: its coordinates, the next tile of its bucket or the next free one, and a bit for each node in use.
const TILE_X = 0;
const TILE_Y = 1;
const TILE_Z = 2;
const NEXT = 3;
const USED = 4;
const TILE_STRIDE = 5;

const SPREAD_Y = 0x9e3779b1 | 0;
const SPREAD_Z = 0x7feb352d;

/**
 * The cells that searches have met. Nodes come in tiles, so that neighbours lie together in memory, and tiles are in a
 * hash table with separate chaining. Adding a node may replace the arrays.
 */
export class NodeTable {
  /** The nodes of the tiles in use. */
  size = 0;
  /** The words in a record, which begins at `node * stride`, or at half that in `numbers`. */
  readonly stride: number = 0;
  cells = new Int32Array(0);
  words = new Int32Array(0);
  numbers = new Float64Array(0);
  marks = new Uint8Array(0);

  #buckets = new Int32Array(0);
  #tiles = new Int32Array(0);
  #free = NONE;
  /** A tile's nodes lie within a run of `1 << #runShift` heights. A column with more there takes more tiles. */
  readonly #runShift: number = 0;

  /** Each node has room for an even number of `links`. */
  constructor(links: number, runShift = 0) {
    this.stride = LINKS + links;
    this.#runShift = runShift;
    this.clear();
  }

  /** Above the number of every node. */
  get capacity(): number {
    return this.marks.length;
  }

  cell(node: number, field: number): number {
    return this.cells[node * CELL_STRIDE + field];
  }

  word(node: number, field: number): number {
    return this.words[Math.imul(node, this.stride) + field];
  }

  number(node: number, field: number): number {
    return this.numbers[(Math.imul(node, this.stride) >> 1) + field];
  }

  clear(): void {
    this.size = 0;
    this.#free = NONE;
    this.#resize(MIN_CAPACITY);
  }

  /** The node of a cell, or `NONE`. With `adds`, one is added if need be. */
  find(x: number, y: number, z: number, adds: boolean): number {
    const tiles = this.#tiles;
    const column = (x & 3) | ((z & 3) << 2);
    const run = y >> this.#runShift;
    let vacant = NONE;
    for (let tile = this.#buckets[this.#bucketOf(x >> 2, run, z >> 2)]; tile !== NONE; ) {
      const at = Math.imul(tile, TILE_STRIDE);
      if (tiles[at + TILE_X] === x >> 2 && tiles[at + TILE_Z] === z >> 2 && tiles[at + TILE_Y] === run) {
        const node = (tile << TILE_SHIFT) | column;
        if (((tiles[at + USED] >> column) & 1) === 0) vacant = tile;
        else if (this.cell(node, Y) === y) return node;
      }
      tile = tiles[at + NEXT];
    }
    return adds ? this.#add(x, y, z, vacant === NONE ? this.#addTile(x >> 2, run, z >> 2) : vacant, column) : NONE;
  }

  /** The node of a cell, if the agent is known to fit there, or else `NONE`. */
  findKnown(x: number, y: number, z: number): number {
    const node = this.find(x, y, z, false);
    return node !== NONE && this.marks[node] !== STALE ? node : NONE;
  }

  /** Removes the nodes in `changed`, and makes those in `around` stale: all that could link to them or read them. */
  invalidate(changed: Block, around: Block, onStale: (node: number) => void): void {
    const { length } = this.#buckets;
    const shift = this.#runShift;
    if (around.volume > length * (TILE << shift)) {
      for (let bucket = 0; bucket < length; bucket++) this.#invalidateBucket(bucket, changed, around, onStale);
      return;
    }
    for (let z = around.minZ >> 2; z <= (around.maxZ - 1) >> 2; z++) {
      for (let y = around.minY >> shift; y <= (around.maxY - 1) >> shift; y++) {
        for (let x = around.minX >> 2; x <= (around.maxX - 1) >> 2; x++) {
          this.#invalidateBucket(this.#bucketOf(x, y, z), changed, around, onStale);
        }
      }
    }
  }

  #invalidateBucket(bucket: number, changed: Block, around: Block, onStale: (node: number) => void): void {
    const tiles = this.#tiles;
    for (let tile = this.#buckets[bucket], previous = NONE; tile !== NONE; ) {
      const at = tile * TILE_STRIDE;
      const next = tiles[at + NEXT];
      for (let column = 0; column < TILE; column++) {
        const node = (tile << TILE_SHIFT) | column;
        if (((tiles[at + USED] >> column) & 1) === 0 || !this.#isIn(around, node)) continue;
        this.marks[node] = STALE;
        onStale(node);
        if (this.#isIn(changed, node)) tiles[at + USED] ^= 1 << column;
      }
      if (tiles[at + USED] === 0) {
        if (previous === NONE) this.#buckets[bucket] = next;
        else tiles[previous * TILE_STRIDE + NEXT] = next;
        tiles[at + NEXT] = this.#free;
        this.#free = tile;
        this.size -= TILE;
      } else {
        previous = tile;
      }
      tile = next;
    }
  }

  #isIn(block: Block, node: number): boolean {
    return block.has(this.cell(node, X), this.cell(node, Y), this.cell(node, Z));
  }

  #bucketOf(x: number, y: number, z: number): number {
    return (x + ((Math.imul(y, SPREAD_Y) + Math.imul(z, SPREAD_Z)) >> 7)) & (this.#buckets.length - 1);
  }

  #add(x: number, y: number, z: number, tile: number, column: number): number {
    const node = (tile << TILE_SHIFT) | column;
    const { cells } = this;
    const at = node * CELL_STRIDE;
    cells[at + X] = x;
    cells[at + Y] = y;
    cells[at + Z] = z;
    this.#tiles[tile * TILE_STRIDE + USED] |= 1 << column;
    return node;
  }

  #addTile(x: number, y: number, z: number): number {
    if (this.size === MAX_NODES) throw new RangeError(`A pathfinder holds at most ${MAX_NODES} cells; lower maxCost.`);
    if (this.size === this.capacity) this.#resize(((3 * this.size) >> 1) & -TILE);
    const tiles = this.#tiles;
    const tile = this.#free === NONE ? this.size >> TILE_SHIFT : this.#free;
    const at = tile * TILE_STRIDE;
    if (tile === this.#free) this.#free = tiles[at + NEXT];
    tiles[at + TILE_X] = x;
    tiles[at + TILE_Y] = y;
    tiles[at + TILE_Z] = z;
    this.#insert(tile);
    this.size += TILE;
    return tile;
  }

  #insert(tile: number): void {
    const tiles = this.#tiles;
    const at = tile * TILE_STRIDE;
    const bucket = this.#bucketOf(tiles[at + TILE_X], tiles[at + TILE_Y], tiles[at + TILE_Z]);
    tiles[at + NEXT] = this.#buckets[bucket];
    this.#buckets[bucket] = tile;
  }

  /** For a table that is full, or empty. */
  #resize(capacity: number): void {
    const { size, stride } = this;
    const count = size >> TILE_SHIFT;
    this.words = resized(this.words.subarray(0, size * stride), capacity * stride);
    this.cells = resized(this.cells.subarray(0, size * CELL_STRIDE), capacity * CELL_STRIDE);
    this.numbers = new Float64Array(this.words.buffer);
    this.marks = resized(this.marks.subarray(0, size), capacity);
    this.#tiles = resized(this.#tiles.subarray(0, count * TILE_STRIDE), (capacity >> TILE_SHIFT) * TILE_STRIDE);
    this.#buckets = new Int32Array(powerOfTwoFor(capacity >> TILE_SHIFT) << 1).fill(NONE);
    for (let tile = 0; tile < count; tile++) this.#insert(tile);
  }
}
