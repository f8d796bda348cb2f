import { Point } from "../../../geometry/point.js";
import { ensureCapacity } from "../../../internal/arrays.js";
import { PATH, ROUNDING_MARGIN, type Search } from "../../../query/search/search.js";
import { excess } from "../body-boxes.js";
import type { BodyStore } from "../body-store.js";
import { type Entries, slotAt } from "../box-list.js";
import { type BodyTree, ROOT } from "../index/body-tree.js";
import type { Runs } from "../index/runs.js";
import { admitsAll, loadEntry } from "./offer.js";

/** A node's descendants on any one level lie together, so a step down the tree can take several. */
const LEVELS_PER_STEP = 3;

/** The least speed along an axis, so that no time is NaN. */
const SLOWEST = 1e-300;
const EARLY = 1 / ROUNDING_MARGIN;

// A node waits as the complement of its number, and an entry as itself.
const NODES = -1;
const ENTRIES = 0;

/**
 * Best-first search (Hjaltason and Samet) along a path or outwards. Nodes and bodies wait in the order in which the
 * search reaches their boxes, so few but the winners get the general test.
 */
export class BestFirst {
  // A key is a multiple of the direction on a path, and otherwise a squared distance.
  /** A search goes in stages. Bodies with keys up to this have been seen, and those past `outer` must wait. */
  inner = -Infinity;
  outer = Infinity;

  // A binary heap.
  #items: Int32Array = new Int32Array(64);
  #keys: Float64Array = new Float64Array(64);
  #count = 0;

  /** One over the direction of a path, but finite. */
  readonly #inverse = new Point();

  start({ walk, direction }: Search): void {
    this.inner = -Infinity;
    if (walk !== PATH) return;
    const { x, y, z } = direction;
    const inverse = this.#inverse;
    inverse.x = 1 / (x + (0.5 - +(x < 0)) * SLOWEST);
    inverse.y = 1 / (y + (0.5 - +(y < 0)) * SLOWEST);
    inverse.z = 1 / (z + (0.5 - +(z < 0)) * SLOWEST);
  }

  offerRuns(search: Search, store: BodyStore, entries: Entries, runs: Runs): void {
    this.#count = 0;
    runs.prepare(entries, store.dimensions);
    this.#add(search, store, entries, entries.boxes, runs);
    while (this.#hasNext(search)) offer(search, store, entries, this.#pop());
  }

  walk(search: Search, store: BodyStore, { bounds, leafCount, buckets }: BodyTree, runs: Runs): void {
    const top = ROOT << ((31 - Math.clz32(leafCount)) % LEVELS_PER_STEP);
    this.#count = 0;
    runs.clear();
    runs.add(top, 2 * top);
    this.#add(search, store, null, bounds, runs);
    while (this.#hasNext(search)) {
      const node = ~this.#pop();
      if (node < 0) {
        offer(search, store, buckets, ~node);
        continue;
      }
      runs.clear();
      const isLeaf = node >= leafCount;
      if (isLeaf) buckets.addRuns(node - leafCount, node - leafCount + 1, runs);
      else runs.add(node << LEVELS_PER_STEP, (node + 1) << LEVELS_PER_STEP);
      this.#add(search, store, isLeaf ? buckets : null, isLeaf ? buckets.boxes : bounds, runs);
    }
  }

  #hasNext({ walk, limit }: Search): boolean {
    return this.#count > 0 && !(this.#keys[0] > (walk === PATH ? limit : limit * limit * ROUNDING_MARGIN));
  }

  #pop(): number {
    const items = this.#items;
    const keys = this.#keys;
    const next = items[0];
    const count = --this.#count;
    const key = keys[count];
    let at = 0;
    // The last still lies just past the end, so a lone child has something to be compared with.
    for (let child = 1; child < count; child = 2 * at + 1) {
      child += +(keys[child + 1] < keys[child]);
      if (!(keys[child] < key)) break;
      items[at] = items[child];
      keys[at] = keys[child];
      at = child;
    }
    items[at] = items[count];
    keys[at] = key;
    return next;
  }

  /** Queues the boxes of `runs` that the search reaches. Without `entries` they are nodes. */
  #add(search: Search, store: BodyStore, entries: Entries | null, boxes: Float64Array, runs: Runs): void {
    const first = this.#count;
    const most = first + runs.entryCount;
    if (most > this.#items.length) {
      this.#items = ensureCapacity(this.#items, most);
      this.#keys = ensureCapacity(this.#keys, most);
    }
    const flip = entries === null ? NODES : ENTRIES;
    if (search.walk === PATH) this.#addOnPath(search, store.dimensions, boxes, runs, flip);
    else this.#addNear(search, store.dimensions, boxes, runs, flip);

    // Each rises to its place in the heap, unless the mask leaves it out.
    const items = this.#items;
    const keys = this.#keys;
    const isMasked = entries !== null && !admitsAll(search, store);
    let count = first;
    for (let i = first, end = this.#count; i < end; i++) {
      const item = items[i];
      const key = keys[i];
      if (isMasked && (store.layers[slotAt(entries, item)] & search.mask) === 0) continue;
      let at = count++;
      for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; at = parent, parent = (at - 1) >> 1) {
        items[at] = items[parent];
        keys[at] = keys[parent];
      }
      items[at] = item;
      keys[at] = key;
    }
    this.#count = count;
  }

  /** The slab test of Kay and Kajiya, with each box grown by the search's region. */
  #addOnPath(search: Search, dimensions: number, boxes: Float64Array, { spans, end }: Runs, flip: number): void {
    const { minX, minY, minZ, maxX, maxY, maxZ } = search;
    const bound = Math.min(search.limit, this.outer);
    const inner = flip === NODES ? -Infinity : this.inner;
    const passed = Math.max(this.inner, 0);
    const { x: perX, y: perY, z: perZ } = this.#inverse;
    // On each axis, the side of a box that the path enters by, and the sides of the region that enter and leave last.
    const sideX = perX < 0 ? dimensions : 0;
    const sideY = perY < 0 ? dimensions : 0;
    const sideZ = perZ < 0 ? dimensions : 0;
    const frontX = perX < 0 ? minX : maxX;
    const frontY = perY < 0 ? minY : maxY;
    const frontZ = perZ < 0 ? minZ : maxZ;
    const backX = perX < 0 ? maxX : minX;
    const backY = perY < 0 ? maxY : minY;
    const backZ = perZ < 0 ? maxZ : minZ;
    const items = this.#items;
    const keys = this.#keys;
    let count = this.#count;
    for (let run = 0; run < end; run += 2) {
      for (let index = spans[run], last = spans[run + 1]; index < last; index++) {
        const min = Math.imul(index, dimensions) << 1;
        const max = min + dimensions;
        const inX = (boxes[min + sideX] - frontX) * perX * EARLY;
        const inY = (boxes[min + 1 + sideY] - frontY) * perY * EARLY;
        const outX = (boxes[max - sideX] - backX) * perX;
        const outY = (boxes[max + 1 - sideY] - backY) * perY;
        // Tests are joined without branches, each of which would often be guessed wrong.
        if ((+(inX <= outY) & +(inY <= outX) & +(outX >= passed) & +(outY >= passed)) === 0) continue;
        let inZ = 0;
        if (dimensions === 3) {
          inZ = (boxes[min + 2 + sideZ] - frontZ) * perZ * EARLY;
          const outZ = (boxes[max + 2 - sideZ] - backZ) * perZ;
          if ((+(inZ <= outX) & +(inZ <= outY) & +(inX <= outZ) & +(inY <= outZ) & +(outZ >= passed)) === 0) continue;
        }
        const key = Math.max(inX, inY, inZ, 0);
        items[count] = index ^ flip;
        keys[count] = key;
        count += +(key <= bound) & +(key > inner);
      }
    }
    this.#count = count;
  }

  #addNear(search: Search, dimensions: number, boxes: Float64Array, { spans, end }: Runs, flip: number): void {
    const { minX, minY, minZ } = search.shape;
    const bound = Math.min(search.limit * search.limit * ROUNDING_MARGIN, this.outer);
    const inner = flip === NODES ? -Infinity : this.inner;
    const items = this.#items;
    const keys = this.#keys;
    let count = this.#count;
    for (let run = 0; run < end; run += 2) {
      for (let index = spans[run], last = spans[run + 1]; index < last; index++) {
        const min = Math.imul(index, dimensions) << 1;
        const max = min + dimensions;
        const x = excess(boxes[min] - minX, minX - boxes[max]);
        const y = excess(boxes[min + 1] - minY, minY - boxes[max + 1]);
        const z = dimensions === 2 ? 0 : excess(boxes[min + 2] - minZ, minZ - boxes[max + 2]);
        const square = x * x + y * y + z * z;
        items[count] = index ^ flip;
        keys[count] = square;
        count += +(square <= bound) & +(square > inner);
      }
    }
    this.#count = count;
  }
}

function offer(search: Search, store: BodyStore, entries: Entries, entry: number): void {
  loadEntry(search, store, entries, entry);
  search.offer(search.item);
}
