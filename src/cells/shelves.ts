/** 128 kB, unless one block is larger. */
const MAX_PAGE_WORDS = 32_768;
/** A new page adds one block for this many in use, so that a small store stays small. */
const BLOCKS_PER_SPARE = 8;

/** The owner of a block. */
export interface Tenant {
  /** For the shelf: the block's position on it. */
  shelfPlace: number;
  /** The page that holds the block, and where in it the block starts. */
  readonly data: Int32Array;
  readonly blockStart: number;
  moveBlock(page: Int32Array, start: number): void;
}

/**
 * Blocks of one size, without gaps, in a few large arrays. An array for each chunk would cost 200 bytes, and another
 * cache miss at every read.
 */
export class Shelf {
  /** In words. */
  readonly blockSize: number = 0;
  readonly #tenants: Tenant[] = [];
  readonly #pages: Int32Array[] = [];
  /** The page being filled, and the words in use there. */
  #top = 0;
  #used = 0;

  constructor(blockSize: number) {
    this.blockSize = blockSize;
  }

  /** The block may hold anything. */
  add(tenant: Tenant): void {
    const { blockSize } = this;
    const pages = this.#pages;
    if (this.#used === pages[this.#top]?.length) {
      this.#top++;
      this.#used = 0;
    }
    if (this.#top === pages.length) {
      const blocks = Math.min(this.#tenants.length / BLOCKS_PER_SPARE, MAX_PAGE_WORDS / blockSize);
      pages.push(new Int32Array(blockSize * Math.max(Math.floor(blocks), 1)));
    }
    tenant.shelfPlace = this.#tenants.push(tenant) - 1;
    tenant.moveBlock(pages[this.#top], this.#used);
    this.#used += blockSize;
  }

  /** The last block moves into the gap. */
  remove(tenant: Tenant): void {
    const last = this.#tenants.pop() as Tenant;
    if (last !== tenant) {
      tenant.data.set(last.data.subarray(last.blockStart, last.blockStart + this.blockSize), tenant.blockStart);
      last.moveBlock(tenant.data, tenant.blockStart);
      last.shelfPlace = tenant.shelfPlace;
      this.#tenants[last.shelfPlace] = last;
    }
    if (this.#used === 0) {
      // One empty page stays, so that blocks that come and go allocate nothing.
      this.#pages.length = this.#top + 1;
      this.#used = this.#pages[--this.#top].length;
    }
    this.#used -= this.blockSize;
  }
}

/** The memory of one store's cells: a shelf for each size of block. */
export class Shelves {
  readonly #bySize = new Map<number, Shelf>();

  of(blockSize: number): Shelf {
    const shelf = this.#bySize.get(blockSize) ?? new Shelf(blockSize);
    this.#bySize.set(blockSize, shelf);
    return shelf;
  }
}
