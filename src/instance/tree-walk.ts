import { ensureCapacity } from "../internal/arrays.js";
import { FRUSTUM, OUTWARDS, PATH, ROUNDING_MARGIN, type Search } from "../query/search/search.js";
import { BOX_STRIDE, type BoxTree, MAX, NONE, ROOT } from "./box-tree.js";

/** Gives the items of a tree that a search may reach, nearer ones first, as its limit shrinks. */
export class TreeWalk {
  // The subtrees put off, and how soon the search reaches each.
  #links: Int32Array = new Int32Array(64);
  #entries: Float64Array = new Float64Array(64);
  #count = 0;

  begin(tree: BoxTree): void {
    this.#links[0] = tree.links[ROOT];
    this.#entries[0] = 0;
    this.#count = +(tree.size > 0);
  }

  /** `NONE` at the end. */
  next(tree: BoxTree, search: Search): number {
    return search.walk === PATH ? this.#nextOnPath(tree, search) : this.#nextAround(tree, search);
  }

  /** The slab test of Kay and Kajiya. On an axis without motion a time may be NaN, which rules nothing out. */
  #nextOnPath({ boxes, links }: BoxTree, search: Search): number {
    const { direction, minX, minY, minZ, maxX, maxY, maxZ } = search;
    const limit = search.limit * ROUNDING_MARGIN;
    const inverseX = 1 / direction.x;
    const inverseY = 1 / direction.y;
    const inverseZ = 1 / direction.z;
    // The sides of a box that the path meets first and last, and the sides of the region that meet them.
    const nearX = inverseX < 0 ? MAX : 0;
    const nearY = inverseY < 0 ? MAX + 1 : 1;
    const nearZ = inverseZ < 0 ? MAX + 2 : 2;
    const farX = MAX - nearX;
    const farY = MAX + 2 - nearY;
    const farZ = MAX + 4 - nearZ;
    const frontX = inverseX < 0 ? minX : maxX;
    const frontY = inverseY < 0 ? minY : maxY;
    const frontZ = inverseZ < 0 ? minZ : maxZ;
    const backX = inverseX < 0 ? maxX : minX;
    const backY = inverseY < 0 ? maxY : minY;
    const backZ = inverseZ < 0 ? maxZ : minZ;

    let later = this.#links;
    let entries = this.#entries;
    let count = this.#count;
    while (count > 0) {
      if (entries[--count] > limit) continue;
      const link = later[count];
      if (link < 0) {
        this.#count = count;
        return ~link;
      }
      if (count + 2 > later.length) {
        this.#grow();
        later = this.#links;
        entries = this.#entries;
      }
      const first = count;
      for (let node = link; node <= link + 1; node++) {
        const at = BOX_STRIDE * node;
        const enterX = (boxes[at + nearX] - frontX) * inverseX;
        const enterY = (boxes[at + nearY] - frontY) * inverseY;
        const enterZ = (boxes[at + nearZ] - frontZ) * inverseZ;
        const exitX = (boxes[at + farX] - backX) * inverseX;
        const exitY = (boxes[at + farY] - backY) * inverseY;
        const exitZ = (boxes[at + farZ] - backZ) * inverseZ;
        // Every pair is compared, since finding the last entry and first exit takes branches that are guessed wrong.
        const misses =
          +(enterX > exitY) |
          +(enterX > exitZ) |
          +(enterY > exitX) |
          +(enterY > exitZ) |
          +(enterZ > exitX) |
          +(enterZ > exitY) |
          +(exitX < 0) |
          +(exitY < 0) |
          +(exitZ < 0) |
          +(enterX > limit) |
          +(enterY > limit) |
          +(enterZ > limit);
        if (misses !== 0) continue;
        let enter = 0;
        if (enterX > enter) enter = enterX;
        if (enterY > enter) enter = enterY;
        if (enterZ > enter) enter = enterZ;
        if (enter === Infinity) continue;
        later[count] = links[node];
        entries[count++] = enter;
      }
      if (count === first + 2 && entries[first] < entries[first + 1]) swap(later, entries, first);
    }
    return NONE;
  }

  #nextAround({ boxes, links }: BoxTree, search: Search): number {
    const { item, walk, mode, minX, minY, minZ, maxX, maxY, maxZ } = search;
    const reach = walk === OUTWARDS ? search.limit * ROUNDING_MARGIN : 0;
    const limit = reach * reach;
    let count = this.#count;
    while (count > 0) {
      if (this.#entries[--count] > limit) continue;
      const link = this.#links[count];
      if (link < 0) {
        this.#count = count;
        return ~link;
      }
      if (count + 2 > this.#links.length) this.#grow();
      const later = this.#links;
      const entries = this.#entries;
      const first = count;
      for (let node = link; node <= link + 1; node++) {
        const at = BOX_STRIDE * node;
        const x = Math.max(boxes[at] - maxX, minX - boxes[at + MAX], 0);
        const y = Math.max(boxes[at + 1] - maxY, minY - boxes[at + MAX + 1], 0);
        const z = Math.max(boxes[at + 2] - maxZ, minZ - boxes[at + MAX + 2], 0);
        const squared = x * x + y * y + z * z;
        if (squared > limit) continue;
        if (mode === FRUSTUM) {
          item.loadBox(boxes, node, 3);
          if (!search.reaches(item)) continue;
        }
        later[count] = links[node];
        entries[count++] = squared;
      }
      if (count === first + 2 && entries[first] < entries[first + 1]) swap(later, entries, first);
    }
    return NONE;
  }

  #grow(): void {
    this.#links = ensureCapacity(this.#links, this.#links.length + 1);
    this.#entries = ensureCapacity(this.#entries, this.#links.length);
  }
}

function swap(links: Int32Array, entries: Float64Array, at: number): void {
  const link = links[at];
  const entry = entries[at];
  links[at] = links[at + 1];
  entries[at] = entries[at + 1];
  links[at + 1] = link;
  entries[at + 1] = entry;
}
