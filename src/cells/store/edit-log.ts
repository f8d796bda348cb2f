import { NO_INTEGERS, powerOfTwoFor } from "../../internal/arrays.js";
import { Block } from "../block.js";

const STRIDE = 6;

const lent = /* @__PURE__ */ new Block();

/**
 * The latest blocks of cells that changed, arrived or left, in a ring buffer. Caches catch up from it when they are
 * next used, so the grid holds no reference to them, and an edit costs the same however many there are.
 */
export class EditLog {
  /** The edits so far. */
  count = 0;
  /** Earlier edits were not recorded. */
  #first = 0;
  #capacity = 0;
  #blocks = NO_INTEGERS;

  /** From here on, remembers at least this many edits. */
  reserve(edits: number): void {
    if (edits <= this.#capacity) return;
    this.#capacity = powerOfTwoFor(edits);
    this.#blocks = new Int32Array(this.#capacity * STRIDE);
    this.#first = this.count;
  }

  add({ minX, minY, minZ, maxX, maxY, maxZ }: Block): void {
    if (this.#capacity === 0) return;
    const blocks = this.#blocks;
    const at = (this.count++ & (this.#capacity - 1)) * STRIDE;
    blocks[at] = minX;
    blocks[at + 1] = minY;
    blocks[at + 2] = minZ;
    blocks[at + 3] = maxX;
    blocks[at + 4] = maxY;
    blocks[at + 5] = maxZ;
  }

  /** Lends `cache` each block since `count` was `since`. False, having lent none, if some are forgotten. */
  replay(since: number, cache: { changed(cells: Block): void }): boolean {
    if (since < this.#first || this.count - since > this.#capacity) return false;
    const blocks = this.#blocks;
    for (let edit = since; edit < this.count; edit++) {
      const at = (edit & (this.#capacity - 1)) * STRIDE;
      lent.set(blocks[at], blocks[at + 1], blocks[at + 2], blocks[at + 3], blocks[at + 4], blocks[at + 5]);
      cache.changed(lent);
    }
    return true;
  }
}
