import { ensureCapacity } from "../../../internal/arrays.js";
import { IN_TILE, TILE, TILE_SHIFT } from "./node-table.js";

const MIN_SLOTS = 1024;
/** 2^20. More room than this is given back when they are cleared. */
const MAX_KEPT_SLOTS = 1_048_576;

/**
 * What one search or field knows of each node. It takes room a tile at a time, only where it reaches, so any number
 * may be under way. Tiles that are near in the world may be far apart in the table, and so larger pages would be wasted.
 */
export class NodeLabels {
  /** The first slot of each tile. All that are not taken share the slots from 0, which are never written. */
  firsts = new Int32Array(0);
  /** Infinite until reached. */
  costs = new Float64Array(MIN_SLOTS).fill(Infinity);
  /** How it was reached, in its owner's terms; 0 until then. */
  links = new Int32Array(MIN_SLOTS);
  /** The slots that are taken. */
  size = 0;
  readonly #tiles: number[] = [];

  /** Makes room in `firsts` for a table of this capacity. */
  reserve(capacity: number): void {
    if (this.firsts.length < capacity >> TILE_SHIFT) this.firsts = ensureCapacity(this.firsts, capacity >> TILE_SHIFT);
  }

  slotOf(node: number): number {
    return this.firsts[node >> TILE_SHIFT] | (node & IN_TILE);
  }

  costOf(node: number): number {
    return this.costs[this.slotOf(node)];
  }

  /** A slot that may be written. It may replace `costs` and `links`. */
  claim(node: number): number {
    return (this.firsts[node >> TILE_SHIFT] || this.#take(node >> TILE_SHIFT)) | (node & IN_TILE);
  }

  /** The nodes that have been reached. */
  forEach(visit: (node: number) => void): void {
    for (const tile of this.#tiles) {
      for (let node = tile * TILE; node < (tile + 1) * TILE; node++) if (this.costOf(node) < Infinity) visit(node);
    }
  }

  clear(): void {
    const tiles = this.#tiles;
    for (; this.size > 0; this.size -= TILE) this.firsts[tiles.pop() as number] = 0;
    if (this.costs.length <= MAX_KEPT_SLOTS) return;
    this.costs = this.costs.slice(0, MIN_SLOTS);
    this.links = this.links.slice(0, MIN_SLOTS);
  }

  #take(tile: number): number {
    this.#tiles.push(tile);
    this.size += TILE;
    const first = this.size;
    if (first === this.costs.length) {
      this.costs = ensureCapacity(this.costs, 2 * first);
      this.links = ensureCapacity(this.links, 2 * first);
    }
    const { costs, links } = this;
    for (let slot = first; slot < first + TILE; slot++) {
      costs[slot] = Infinity;
      links[slot] = 0;
    }
    this.firsts[tile] = first;
    return first;
  }
}
