import { FACE } from "../geometry/contact.js";
import { BOX, Convex } from "../geometry/convex.js";
import { keepHit } from "../query/collect.js";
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
  /** From the point to the box last measured. */
  #squaredGap = 0;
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
    cells.refresh();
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
      this.#considerFound(probe, store, buckets);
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
        this.#measure(bounds, 2 * node, dimensions);
        const left = this.#squaredGap;
        this.#measure(bounds, 2 * node + 1, dimensions);
        const right = this.#squaredGap;
        const side = +(right < left);
        // Choosing by index spares a branch that cannot be predicted.
        gaps[waiting + 1 - side] = left;
        gaps[waiting + side] = right;
        node = 2 * node + side;
        nodes[waiting] = node ^ 1;
        gap = gaps[++waiting];
      }
      if (!(gap <= this.#bound)) continue;
      this.#considerLeaf(probe, store, buckets, node - leafCount);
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

  /** Sets `#squaredGap`, to NaN for a hole. Returning it would allocate wherever V8 does not inline this. */
  #measure(boxes: Float64Array, index: number, dimensions: number): void {
    const min = Math.imul(index, dimensions) << 1;
    const max = min + dimensions;
    const x = excess(boxes[min] - this.#x) + excess(this.#x - boxes[max]);
    const y = excess(boxes[min + 1] - this.#y) + excess(this.#y - boxes[max + 1]);
    const z = dimensions === 2 ? 0 : excess(boxes[min + 2] - this.#z) + excess(this.#z - boxes[max + 2]);
    this.#squaredGap = x * x + y * y + z * z;
  }

  #considerFound(probe: Probe, store: BodyStore, buckets: Buckets): void {
    const { found, foundCount } = buckets;
    for (let i = 0; i < foundCount; i++) this.#consider(probe, store, buckets, found[i]);
  }

  #considerLeaf(probe: Probe, store: BodyStore, buckets: Buckets, leaf: number): void {
    const end = buckets.starts[leaf + 1];
    for (let entry = buckets.starts[leaf]; entry < end; entry++) this.#consider(probe, store, buckets, entry);
    for (let entry = buckets.firstStray(leaf); entry !== NONE; entry = buckets.nextStray(entry)) {
      this.#consider(probe, store, buckets, entry);
    }
  }

  #consider(probe: Probe, store: BodyStore, buckets: Buckets, entry: number): void {
    this.#measure(buckets.boxes, entry, store.dimensions);
    if (this.#squaredGap <= this.#bound && this.#squaredGap > this.#inner) this.#admit(probe, store, buckets, entry);
  }

  #admit(probe: Probe, store: BodyStore, { slots, ids }: Buckets, entry: number): void {
    if (this.#plain || (store.kinds[slots[entry]] === BOX && (store.layers[slots[entry]] & probe.mask) !== 0)) {
      const entries = this.#entries;
      const distances = this.#distances;
      let at = this.#length;
      // The same bits as the contact's distance, so that ties fall the same way.
      const distance = Math.sqrt(this.#squaredGap);
      for (; at > 0 && distance <= distances[at - 1]; at--) {
        if (distance === distances[at - 1] && ids[entry] >>> 0 > ids[entries[at - 1]] >>> 0) break;
        distances[at] = distances[at - 1];
        entries[at] = entries[at - 1];
      }
      distances[at] = distance;
      entries[at] = entry;
      if (this.#length < probe.count && ++this.#length < probe.count) return;
    } else {
      offerBody(probe, store, slots[entry]);
    }
    this.#tighten(probe);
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
      probe.contact.distance = this.#distances[i];
      if (this.#distances[i] <= probe.tolerance) offer(probe, probe.item);
      else if (this.#distances[i] <= probe.limit) keepFromOutside(probe);
    }
    this.#length = 0;
  }
}

/** What `offer` does for a box that lies `contact.distance` away, to the same bits, without its branches. */
function keepFromOutside(probe: Probe): void {
  const { contact, item, shape } = probe;
  const { point, normal, distance } = contact;
  point.x = clamp(shape.minX, item.minX, item.maxX);
  point.y = clamp(shape.minY, item.minY, item.maxY);
  point.z = clamp(shape.minZ, item.minZ, item.maxZ);
  normal.x = (shape.minX - point.x) / distance;
  normal.y = (shape.minY - point.y) / distance;
  normal.z = (shape.minZ - point.z) / distance;
  contact.inside = false;
  contact.depth = 0;
  contact.feature = FACE;
  keepHit(probe, false);
}

/** Without a branch: which side of a box is nearest cannot be guessed. */
function clamp(value: number, min: number, max: number): number {
  const below = +(value < min);
  const above = +(value > max);
  return min * below + max * above + value * (1 - below - above);
}

/** `Math.max(value, 0)` without a branch. */
function excess(value: number): number {
  return (value + Math.abs(value)) * 0.5;
}
