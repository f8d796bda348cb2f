/** 128 kB, unless one block is larger. */
const MAX_PAGE_WORDS = 32_768;
/** A new page adds one block for this many in use, so that a small store stays small. */
const BLOCKS_PER_SPARE = 8;

/** A block, as its owner holds it. */
export interface Allocation {
  /** For the pool: the block's position in it. */
  poolIndex: number;
  /** The page that holds the block, and where in it the block starts. */
  readonly data: Int32Array;
  readonly blockStart: number;
  moveBlock(page: Int32Array, start: number): void;
}

/**
 * A slab allocator: blocks of one size, without gaps, in a few large arrays. An array for each chunk would cost
 * 200 bytes, and another cache miss at every read.
 */
export class SlabPool {
  /** In words. */
  readonly blockSize: number = 0;
  readonly #allocations: Allocation[] = [];
  readonly #pages: Int32Array[] = [];
  /** The page being filled, and the words in use there. */
  #top = 0;
  #used = 0;

  constructor(blockSize: number) {
    this.blockSize = blockSize;
  }

  get bytes(): number {
    return Int32Array.BYTES_PER_ELEMENT * this.blockSize * this.#allocations.length;
  }

  /** The block may hold anything. */
  add(allocation: Allocation): void {
    const { blockSize } = this;
    const pages = this.#pages;
    if (this.#used === pages[this.#top]?.length) {
      this.#top++;
      this.#used = 0;
    }
    if (this.#top === pages.length) {
      const blocks = Math.min(this.#allocations.length / BLOCKS_PER_SPARE, MAX_PAGE_WORDS / blockSize);
      pages.push(new Int32Array(blockSize * Math.max(Math.floor(blocks), 1)));
    }
    allocation.poolIndex = this.#allocations.push(allocation) - 1;
    allocation.moveBlock(pages[this.#top], this.#used);
    this.#used += blockSize;
  }

  /** The last block moves into the gap. */
  remove(allocation: Allocation): void {
    const last = this.#allocations.pop() as Allocation;
    if (last !== allocation) {
      allocation.data.set(last.data.subarray(last.blockStart, last.blockStart + this.blockSize), allocation.blockStart);
      last.moveBlock(allocation.data, allocation.blockStart);
      last.poolIndex = allocation.poolIndex;
      this.#allocations[last.poolIndex] = last;
    }
    if (this.#used === 0) {
      // One empty page stays, so that blocks that come and go allocate nothing.
      this.#pages.length = this.#top + 1;
      this.#used = this.#pages[--this.#top].length;
    }
    this.#used -= this.blockSize;
  }
}

/** The memory of one store's cells: a pool for each size of block. */
export class SlabPools {
  readonly #bySize = new Map<number, SlabPool>();

  get bytes(): number {
    let bytes = 0;
    for (const pool of this.#bySize.values()) bytes += pool.bytes;
    return bytes;
  }

  of(blockSize: number): SlabPool {
    const pool = this.#bySize.get(blockSize) ?? new SlabPool(blockSize);
    this.#bySize.set(blockSize, pool);
    return pool;
  }
}
