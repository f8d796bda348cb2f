import { NO_INTEGERS } from "../../../internal/arrays.js";
import { CELL_STRIDE, MIN_CAPACITY, type NodeTable } from "./node-table.js";

/** A power of two. */
const LOG_LENGTH = 65_536;
/** 2^23. A table is dropped if it has more words than this, beside those that bookmarks hold. */
const MAX_KEPT_WORDS = 8_388_608;
/**
 * A bookmark holds its nodes for one or two spells of this many queries. A spell also ends once bookmarks have gained
 * a table's worth of nodes, or else those that are abandoned one after another could fill it for good.
 */
const SPELL = 16_384;

/** How far a search in slices, or a field, has followed a `NodeHistory`. */
export class Bookmark {
  count = 0;
  spell = -1;
  held = 0;
}

/**
 * The nodes that have lately gone stale, for those who keep node numbers between queries. They catch up when they are
 * next used, so nothing refers to one that is abandoned.
 */
export class NodeHistory {
  /** The nodes that have gone stale so far, and how many of the first are forgotten. */
  #count = 0;
  #forgotten = 0;
  #log = NO_INTEGERS;
  #queries = 0;
  #spell = 0;
  /** In this spell, less what they have let go. So finding the same nodes again after a drop is no gain. */
  #gained = 0;
  #held = 0;
  #heldBefore = 0;

  add(node: number): void {
    if (this.#log.length > 0) this.#log[this.#count++ & (LOG_LENGTH - 1)] = node;
  }

  /** No node is what it was. */
  forget(): void {
    this.#forgotten = ++this.#count;
  }

  /** Moves a bookmark to the present, and notes that its owner needs about so many nodes. */
  mark(bookmark: Bookmark, nodes: number): void {
    if (this.#log.length === 0) this.#log = new Int32Array(LOG_LENGTH);
    this.#gained += nodes - bookmark.held;
    this.#held += bookmark.spell === this.#spell ? nodes - bookmark.held : nodes;
    bookmark.count = this.#count;
    bookmark.spell = this.#spell;
    bookmark.held = nodes;
  }

  /** Whether `accepts` is true of every node that has gone stale since a bookmark. False if some are forgotten. */
  every({ count }: Bookmark, accepts: (node: number) => boolean): boolean {
    if (count < this.#forgotten || this.#count - count > LOG_LENGTH) return false;
    for (let at = count; at < this.#count; at++) if (!accepts(this.#log[at & (LOG_LENGTH - 1)])) return false;
    return true;
  }

  /** Whether the table has grown too large, or is mostly empty. Asked once for each query. */
  isWasteful({ size, stride, capacity }: NodeTable): boolean {
    const words = stride + CELL_STRIDE;
    if (++this.#queries === SPELL || this.#gained * words > MAX_KEPT_WORDS) {
      this.#heldBefore = this.#held;
      this.#queries = this.#gained = this.#held = 0;
      this.#spell++;
    }
    const held = Math.max(this.#held, this.#heldBefore);
    return (size - 2 * held) * words > MAX_KEPT_WORDS || (held === 0 && capacity > Math.max(16 * size, MIN_CAPACITY));
  }
}
