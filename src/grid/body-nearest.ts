import { BOX, Convex } from "../geometry/convex.js";
import { offer } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import { ROUNDING_MARGIN } from "../query/reach.js";
import { loadBox } from "./body-boxes.js";
import { type Buckets, NONE } from "./body-buckets.js";
import type { BodyCells } from "./body-cells.js";
import { allPlain, offerBody } from "./body-offer.js";
import type { BodyStore } from "./body-store.js";
import { type BodyTree, ROOT } from "./body-tree.js";

export const MAX_SHORTLIST = 32;

/** Past this many box tests, or this many rings, the tree is the quicker way. */
const MAX_RING_COST = 256;
const MAX_RINGS = 3;
const RING_GROWTH = 1.5;
/** The first ring is this much wider than recent answers were, so that it is usually the only one. */
const RING_MARGIN = 1.25;
/** The weight of the latest answer among the recent ones. */
const LEARNING_RATE = 1 / 8;

const region = /* @__PURE__ */ new Convex();

/**
 * Finds the nearest boxes by distance alone, so that only the winners have their contacts worked out. It looks in
 * a few rings of cells, then in the tree. It serves probes that are not screened, so no other query can interrupt.
 */
export class Shortlist {
  /** By the count wanted, about how far away the last of them has been of late. It only affects speed. */
  readonly #usualReach = new Float64Array(MAX_SHORTLIST + 1);

  #x = 0;
  #y = 0;
  #z = 0;
  #plain = false;
  // Squared distances: boxes up to the first have been seen, and those past the second wait for a later ring.
  #inner = 0;
  #outer = 0;
  /** The distance past which nothing can win, rounded up. */
  #reach = 0;
  /** The lesser of its square and `#outer`. */
  #bound = 0;

  // Nearest first.
  readonly #entries = new Int32Array(MAX_SHORTLIST + 1);
  readonly #distances = new Float64Array(MAX_SHORTLIST + 1);
  #length = 0;

  /** Starts a search. False if `searchTree` must finish it. */
  searchCells(probe: Probe, store: BodyStore, cells: BodyCells): boolean {
    const { buckets } = cells;
    this.#start(probe, store);
    let radius = this.#usualReach[probe.count] * RING_MARGIN;
    let finished = false;
    for (let ring = 0; ring < MAX_RINGS && !finished; ring++) {
      radius = Math.min(radius, this.#reach);
      const margin = radius * ROUNDING_MARGIN;
      region.minX = probe.minX - margin;
      region.minY = probe.minY - margin;
      region.minZ = probe.minZ - margin;
      region.maxX = probe.maxX + margin;
      region.maxY = probe.maxY + margin;
      region.maxZ = probe.maxZ + margin;
      if (!(radius * radius < Infinity) || cells.cover(region) > MAX_RING_COST) break;
      cells.gather(region);
      this.#outer = radius * radius;
      this.#tighten(probe);
      this.#scanFound(probe, store, buckets);
      this.#inner = this.#outer;
      finished = this.#reach <= radius;
      radius *= RING_GROWTH;
    }
    this.#offerWinners(probe, store, buckets);
    return finished;
  }

  /** Call once the search is over. */
  learn({ count, limit }: Probe): void {
    const usual = this.#usualReach[count];
    if (limit === Infinity) return;
    // Capping each step keeps one distant answer from sending the searches after it to the tree.
    this.#usualReach[count] = usual === 0 ? limit : usual + (Math.min(limit, 4 * usual) - usual) * LEARNING_RATE;
  }

  searchTree(probe: Probe, store: BodyStore, tree: BodyTree): void {
    const { bounds, leafCount, buckets } = tree;
    const { starts } = buckets;
    const { dimensions } = store;
    const { integers: nodes, reals: gaps } = probe;
    this.#outer = Infinity;
    this.#tighten(probe);
    nodes[0] = ROOT;
    gaps[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      let node = nodes[--waiting];
      let gap = gaps[waiting];
      while (node < leafCount && gap <= this.#bound) {
        const left = this.#squaredGap(bounds, 2 * node, dimensions);
        const right = this.#squaredGap(bounds, 2 * node + 1, dimensions);
        const side = +(right < left);
        // Choosing by index spares a branch that cannot be predicted.
        gaps[waiting + 1 - side] = left;
        gaps[waiting + side] = right;
        node = 2 * node + side;
        nodes[waiting] = node ^ 1;
        gap = gaps[++waiting];
      }
      if (!(gap <= this.#bound)) continue;
      const leaf = node - leafCount;
      const { found } = buckets;
      let count = 0;
      for (let entry = starts[leaf]; entry < starts[leaf + 1]; entry++) found[count++] = entry;
      for (let entry = buckets.firstStray(leaf); entry !== NONE; entry = buckets.nextStray(entry))
        found[count++] = entry;
      buckets.foundCount = count;
      this.#scanFound(probe, store, buckets);
    }
    this.#offerWinners(probe, store, buckets);
  }

  #start(probe: Probe, store: BodyStore): void {
    this.#x = probe.shape.minX;
    this.#y = probe.shape.minY;
    this.#z = probe.shape.minZ;
    this.#plain = allPlain(probe, store);
    this.#length = 0;
    this.#inner = -1;
    this.#tighten(probe);
  }

  /** NaN for a hole. */
  #squaredGap(boxes: Float64Array, index: number, dimensions: number): number {
    const min = 2 * dimensions * index;
    const max = min + dimensions;
    const x = excess(boxes[min] - this.#x) + excess(this.#x - boxes[max]);
    const y = excess(boxes[min + 1] - this.#y) + excess(this.#y - boxes[max + 1]);
    if (dimensions === 2) return x * x + y * y;
    const z = excess(boxes[min + 2] - this.#z) + excess(this.#z - boxes[max + 2]);
    return x * x + y * y + z * z;
  }

  #scanFound(probe: Probe, store: BodyStore, buckets: Buckets): void {
    const { boxes, slots, ids, found, foundCount } = buckets;
    const entries = this.#entries;
    const distances = this.#distances;
    for (let i = 0; i < foundCount; i++) {
      const entry = found[i];
      const squared = this.#squaredGap(boxes, entry, store.dimensions);
      if (!(squared <= this.#bound && squared > this.#inner)) continue;
      if (this.#plain || (store.kinds[slots[entry]] === BOX && (store.layers[slots[entry]] & probe.mask) !== 0)) {
        // The same bits as the contact's distance, so that ties fall the same way.
        const distance = Math.sqrt(squared);
        let at = this.#length;
        for (; at > 0 && distance <= distances[at - 1]; at--) {
          if (distance === distances[at - 1] && ids[entry] >>> 0 > ids[entries[at - 1]] >>> 0) break;
          distances[at] = distances[at - 1];
          entries[at] = entries[at - 1];
        }
        distances[at] = distance;
        entries[at] = entry;
        if (this.#length < probe.count) this.#length++;
      } else {
        offerBody(probe, store, slots[entry]);
      }
      this.#tighten(probe);
    }
  }

  #tighten({ limit, count }: Probe): void {
    const last = this.#length === count ? this.#distances[count - 1] : limit;
    this.#reach = Math.min(last, limit) * ROUNDING_MARGIN;
    this.#bound = Math.min(this.#reach * this.#reach, this.#outer);
  }

  #offerWinners(probe: Probe, store: BodyStore, { boxes, ids }: Buckets): void {
    for (let i = 0; i < this.#length; i++) {
      const entry = this.#entries[i];
      probe.id = ids[entry] >>> 0;
      loadBox(boxes, entry, store.dimensions, probe.item);
      offer(probe, probe.item);
    }
    this.#length = 0;
  }
}

/** `Math.max(value, 0)` without a branch. */
function excess(value: number): number {
  return (value + Math.abs(value)) * 0.5;
}
