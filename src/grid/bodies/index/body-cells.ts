import type { Convex } from "../../../geometry/convex.js";
import { type BoxList, Follower } from "../box-list.js";
import { Buckets } from "./buckets.js";
import type { Runs } from "./runs.js";
import { Tier } from "./tier.js";

// Size classes. Most bodies are ordinary; points have a class of their own, and the outermost have no limit.
const POINTS = 0;
const REMOTE = 1;
const SMALLEST = 2;
const ORDINARY = 12;
const LARGEST = 31;
/** The ratio of sizes within a class. A small body in a large cell costs less than the reverse. */
const STEP_DOWN = 16;
const STEP_UP = 4;

/**
 * 2^36. A body this many times its size from the origin is remote. Rounding there calls for large cells, which it
 * must not force on the rest.
 */
const REMOTE_SIZES = 68_719_476_736;

const SAMPLES = 15;
/** Widened cells are narrowed until a body shares its own with fewer others than this. */
const CROWDED = 3;
/** After this many rebuilds, they may try to widen again. */
const REBUILDS_PER_TRIAL = 64;
/** The `Tier.stretch` that suits queries. Pairs are found sooner without any. */
const QUERY_STRETCH = 4;

/** Holds the bodies of classes that had none at the last rebuild. Every query looks at them. */
const MISFIT_BUCKET = 0;

const samples = /* @__PURE__ */ new Float64Array(SAMPLES);

/** The grid proper: a tier of cells for each class of sizes. It serves small regions and pairs. */
export class BodyCells extends Follower {
  readonly #byClass: (Tier | undefined)[] = Array.from({ length: LARGEST + 1 }, () => undefined);
  /** 0 to choose one. */
  readonly #cellSize: number = 0;
  // Ordinary bodies are larger than the first and no larger than the second.
  #ordinaryAbove = 0;
  #ordinaryUpTo = 0;
  #rebuilds = 0;
  #stretch = 1;
  /** During a rebuild, this many slots of bodies that are not ordinary wait in `buckets.slots`. */
  #unusualCount = 0;

  readonly buckets: Buckets;
  /** The first `tierCount` are those in use, smallest bodies first. */
  readonly tiers: Tier[] = [];
  tierCount = 0;
  /** About how wide the cells of ordinary bodies are. */
  width = 0;

  constructor(list: BoxList, cellSize: number) {
    super(list);
    this.buckets = new Buckets(list);
    this.#cellSize = cellSize;
    if (cellSize === 0) this.#stretch = QUERY_STRETCH;
  }

  /** Chooses the cells for `listRuns`. Returns their cost, in box tests. */
  cover(region: Convex): number {
    let cost = 0;
    for (let i = 0; i < this.tierCount; i++) cost += this.tiers[i].cover(region);
    return cost;
  }

  /** Makes `runs` the cells that `cover` chose. */
  listRuns(runs: Runs): void {
    const { buckets } = this;
    runs.clear();
    for (let i = 0; i < this.tierCount; i++) this.tiers[i].addRuns(buckets, runs);
    if (buckets.hasStrays) buckets.addRuns(MISFIT_BUCKET, MISFIT_BUCKET + 1, runs);
  }

  /** For pairs: catches up so that every body is in sorted order, in a cell no smaller than itself. */
  tidy(): void {
    if (this.#stretch > 1) {
      this.#stretch = 1;
      this.#widen();
      this.invalidate();
    }
    this.catchUp();
    let isTidy = !this.buckets.hasStrays && !this.buckets.hasHoles;
    for (let i = 0; i < this.tierCount; i++) isTidy &&= this.tiers[i].fits;
    if (!isTidy) this.rebuild();
  }

  patch(slot: number): boolean {
    const { boxes, dimensions, count } = this.list;
    if (slot >= count) {
      this.buckets.vacate(slot);
      return true;
    }
    const at = 2 * dimensions * slot;
    const tier = this.#byClass[this.#isOrdinary(at) ? ORDINARY : this.#classAt(at)];
    if (tier === undefined || tier.count === 0) return this.buckets.refile(slot, MISFIT_BUCKET);
    tier.include(boxes, at);
    return this.buckets.refile(slot, tier.keyAt(boxes, at));
  }

  rebuild(): void {
    this.buckets.reserve();
    this.#chooseOrdinarySize();
    this.#rebuilds = (this.#rebuilds + 1) % REBUILDS_PER_TRIAL;
    for (let i = 0; i < this.tierCount; i++) this.tiers[i].empty();
    const ordinary = this.#tierOf(ORDINARY);
    this.#unusualCount = this.#includeOrdinary(ordinary);
    ordinary.count = this.list.count - this.#unusualCount;
    this.#includeUnusual();
    for (let narrowing = 2; ; narrowing *= 2) {
      const bucketCount = this.#layOut();
      ordinary.fileAll(this.list.boxes, this.buckets.keyOf, this.list.count);
      this.#fileUnusual();
      if (this.buckets.tally(bucketCount) < CROWDED || !this.#narrowCrowded(narrowing)) break;
    }
    if (this.#rebuilds === 0) this.#widen();
    this.buckets.sort();
    this.width = 1 / Math.sqrt(ordinary.cellsPerX * ordinary.cellsPerY);
  }

  /** Twice the median of a sample. Points do not count, unless there is nothing else. */
  #chooseOrdinarySize(): void {
    if (this.#cellSize > 0) {
      this.#ordinaryUpTo = this.#cellSize;
      return;
    }
    const { boxes, count, dimensions } = this.list;
    let taken = 0;
    let speck = 0;
    for (let i = 0; i < SAMPLES && i < count; i++) {
      // The added `i` keeps the sample out of step with patterns in the ids.
      const box = 2 * dimensions * ((Math.floor(count / SAMPLES) * i + i) % count);
      const size = sizeAt(boxes, box, dimensions);
      const least = remoteness(boxes, box, dimensions) / REMOTE_SIZES;
      speck = Math.max(speck, STEP_DOWN * least);
      if (size <= least) continue;
      let at = taken++;
      for (; at > 0 && samples[at - 1] > size; at--) samples[at] = samples[at - 1];
      samples[at] = size;
    }
    this.#ordinaryUpTo = taken === 0 ? speck : 2 * samples[taken >> 1];
    this.#ordinaryAbove = taken === 0 ? -1 : this.#ordinaryUpTo / STEP_DOWN;
  }

  #isOrdinary(at: number): boolean {
    const { boxes, dimensions } = this.list;
    const max = at + dimensions;
    const x = boxes[max] - boxes[at];
    const y = boxes[max + 1] - boxes[at + 1];
    const z = dimensions === 3 ? boxes[max + 2] - boxes[at + 2] : 0;
    const above = this.#ordinaryAbove;
    const upTo = this.#ordinaryUpTo;
    if (remoteness(boxes, at, dimensions) > upTo * REMOTE_SIZES) return false;
    // Finding the longest side would take a branch that no processor can predict.
    return x <= upTo && y <= upTo && z <= upTo && (x > above || y > above || z > above);
  }

  #classAt(at: number): number {
    const { boxes, dimensions } = this.list;
    const size = sizeAt(boxes, at, dimensions);
    if (size === 0) return POINTS;
    if (remoteness(boxes, at, dimensions) > size * REMOTE_SIZES) return REMOTE;
    let sizeClass = ORDINARY;
    for (let upTo = this.#ordinaryUpTo; size > upTo && sizeClass < LARGEST; upTo *= STEP_UP) sizeClass++;
    for (let above = this.#ordinaryAbove; size <= above && sizeClass > SMALLEST; above /= STEP_DOWN) sizeClass--;
    return sizeClass;
  }

  #tierOf(sizeClass: number): Tier {
    this.#byClass[sizeClass] ??= new Tier(this.list.dimensions, this.#stretch);
    return this.#byClass[sizeClass];
  }

  /** Lists the other bodies, and returns how many they are. */
  #includeOrdinary(tier: Tier): number {
    const { boxes, count, dimensions } = this.list;
    const { slots } = this.buckets;
    let others = 0;
    for (let slot = 0; slot < count; slot = this.#skipIncluded(tier, slot + 1)) {
      const at = 2 * dimensions * slot;
      if (this.#isOrdinary(at)) tier.include(boxes, at);
      else slots[others++] = slot;
    }
    return others;
  }

  /** The first slot from `first` on whose box is too small for the tier or would make it grow. Few are either. */
  #skipIncluded({ minX, minY, minZ, maxX, maxY, maxZ, sizeX, sizeY, sizeZ }: Tier, first: number): number {
    const { boxes, count, dimensions } = this.list;
    const above = this.#ordinaryAbove;
    for (let slot = first, at = 2 * dimensions * first; slot < count; slot++, at += 2 * dimensions) {
      const x = boxes[at];
      const y = boxes[at + 1];
      const width = boxes[at + dimensions] - x;
      const height = boxes[at + dimensions + 1] - y;
      if (x < minX || x > maxX || y < minY || y > maxY || width > sizeX || height > sizeY) return slot;
      let depth = 0;
      if (dimensions === 3) {
        depth = boxes[at + 5] - boxes[at + 2];
        if (boxes[at + 2] < minZ || boxes[at + 2] > maxZ || depth > sizeZ) return slot;
      }
      if (width <= above && height <= above && depth <= above) return slot;
    }
    return count;
  }

  #includeUnusual(): void {
    const { boxes, dimensions } = this.list;
    for (let i = 0; i < this.#unusualCount; i++) {
      const at = 2 * dimensions * this.buckets.slots[i];
      const tier = this.#tierOf(this.#classAt(at));
      tier.count++;
      tier.include(boxes, at);
    }
  }

  #fileUnusual(): void {
    const { boxes, dimensions } = this.list;
    const { slots, keyOf } = this.buckets;
    for (let i = 0; i < this.#unusualCount; i++) {
      const at = 2 * dimensions * slots[i];
      keyOf[slots[i]] = this.#tierOf(this.#classAt(at)).keyAt(boxes, at);
    }
  }

  /** Returns the number of buckets. */
  #layOut(): number {
    let bucketCount = MISFIT_BUCKET + 1;
    this.tierCount = 0;
    for (let sizeClass = POINTS; sizeClass <= LARGEST; sizeClass++) {
      const tier = this.#byClass[sizeClass];
      if (tier === undefined || tier.count === 0) continue;
      this.tiers[this.tierCount++] = tier;
      if (this.#cellSize > 0) tier.spacing = this.#cellSize;
      else tier.chooseSpacing();
      tier.layOut(bucketCount);
      bucketCount += tier.bucketCount;
    }
    return bucketCount;
  }

  /** Returns whether any tier needs laying out again. */
  #narrowCrowded(factor: number): boolean {
    if (this.#cellSize > 0) return false;
    let narrowed = false;
    for (let i = 0; i < this.tierCount; i++) {
      const tier = this.tiers[i];
      const { firstBucket, bucketCount } = tier;
      if (tier.widened && this.buckets.crowding(firstBucket, firstBucket + bucketCount) >= CROWDED) {
        tier.narrow(factor);
        narrowed = true;
      }
    }
    return narrowed;
  }

  #widen(): void {
    for (const tier of this.#byClass) tier?.widen(this.#stretch);
  }
}

/** The longest side of the box at `at`. */
function sizeAt(boxes: Float64Array, at: number, dimensions: number): number {
  let size = 0;
  for (let min = at; min < at + dimensions; min++) size = Math.max(size, boxes[min + dimensions] - boxes[min]);
  return size;
}

/** Roughly how far the box at `at` is from the origin. */
function remoteness(boxes: Float64Array, at: number, dimensions: number): number {
  return Math.abs(boxes[at]) + Math.abs(boxes[at + 1]) + (dimensions === 3 ? Math.abs(boxes[at + 2]) : 0);
}
