import { BOX } from "../geometry/convex.js";
import { offer } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import { ROUNDING_MARGIN } from "../query/reach.js";
import { loadBox } from "./body-boxes.js";
import { type Buckets, NONE } from "./body-buckets.js";
import { allPlain, offerBody } from "./body-offer.js";
import type { BodyStore } from "./body-store.js";
import { type BodyTree, ROOT } from "./body-tree.js";

export const MAX_SHORTLIST = 32;

/**
 * Finds the nearest boxes by distance alone, so that only the winners have their contacts worked out.
 * It serves probes that are not screened; no other query can then start, and one instance is enough.
 */
class Shortlist {
  #x = 0;
  #y = 0;
  #z = 0;
  /** The square of the distance past which nothing can win, rounded up. */
  #bound = 0;
  #plain = false;

  // Nearest first.
  readonly #entries = new Int32Array(MAX_SHORTLIST + 1);
  readonly #distances = new Float64Array(MAX_SHORTLIST + 1);
  #length = 0;

  searchTree(probe: Probe, store: BodyStore, tree: BodyTree): void {
    const { bounds, leafCount, buckets } = tree;
    const { starts } = buckets;
    const { dimensions } = store;
    const { integers: nodes, reals: gaps } = probe;
    this.#start(probe, store);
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
      this.#scan(probe, store, buckets, starts[leaf], starts[leaf + 1]);
      for (let entry = buckets.firstStray(leaf); entry !== NONE; entry = buckets.nextStray(entry)) {
        this.#scan(probe, store, buckets, entry, entry + 1);
      }
    }
    this.#offerWinners(probe, store, buckets);
  }

  #start(probe: Probe, store: BodyStore): void {
    this.#x = probe.shape.minX;
    this.#y = probe.shape.minY;
    this.#z = probe.shape.minZ;
    this.#plain = allPlain(probe, store);
    this.#length = 0;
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

  #scan(probe: Probe, store: BodyStore, buckets: Buckets, from: number, to: number): void {
    const { boxes, slots, ids } = buckets;
    const entries = this.#entries;
    const distances = this.#distances;
    for (let entry = from; entry < to; entry++) {
      const squared = this.#squaredGap(boxes, entry, store.dimensions);
      if (!(squared <= this.#bound)) continue;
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
    const reach = (last < limit ? last : limit) * ROUNDING_MARGIN;
    this.#bound = reach * reach;
  }

  #offerWinners(probe: Probe, store: BodyStore, { boxes, ids }: Buckets): void {
    for (let i = 0; i < this.#length; i++) {
      const entry = this.#entries[i];
      probe.id = ids[entry] >>> 0;
      loadBox(boxes, entry, store.dimensions, probe.item);
      offer(probe, probe.item);
    }
  }
}

/** `Math.max(value, 0)` without a branch. */
function excess(value: number): number {
  return (value + Math.abs(value)) * 0.5;
}

export const shortlist = /* @__PURE__ */ new Shortlist();
