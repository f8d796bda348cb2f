import { BOX } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { Extent } from "../query/extent.js";
import { storeVec } from "../query/input/read-vec.js";
import { descend, type Frames } from "../query/search/frames.js";
import { startRepeating } from "../query/search/repeats.js";
import { FRUSTUM, OUTWARDS, PATH, REGION } from "../query/search/search.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import { FullImage } from "./full-image.js";
import { MAX_PERIODS, tooManyPeriods } from "./periodic.js";
import { AXES, type WrapBounds } from "./wrap-bounds.js";

/** With more images than this in a region, it pays to look for a full one. */
const FEW_IMAGES = 8;
/** 2^40. Further out, the tolerance is more than a period. */
const MAX_LAPS = 1_099_511_627_776;

function triple(): Float64Array {
  return new Float64Array(3);
}

/** Takes one search through the images of a wrapped index that it can reach. Arrays hold x, y and z. */
export class ImageWalk {
  private readonly index: SpatialQuery;
  private readonly min: Float64Array;
  private readonly max: Float64Array;
  private readonly period: Float64Array;

  private readonly extent = new Extent();
  /** Around all that one image shows: the bounds, and the items that hang over them. */
  private readonly contentMin = triple();
  private readonly contentMax = triple();
  private readonly itemSize = triple();
  private readonly shapeSize = triple();

  private readonly queryMin = triple();
  private readonly queryMax = triple();
  private readonly direction = triple();

  // Images are counted in periods from the bounds themselves.
  private readonly first = triple();
  private readonly count = new Int32Array(3);
  /** The image that holds the query's start. */
  private readonly home = triple();
  private readonly image = triple();

  /** Around the images left to choose from, given those chosen on earlier axes. */
  private readonly choice = new Float64Array(6);
  private readonly full: FullImage;
  private usesFull = false;
  /** The clip of any `wrapAround` around this one, in the caller's frame. */
  private readonly outerClipMin = triple();
  private readonly outerClipMax = triple();
  /** What the views around this one add to its coordinates. */
  private readonly outerOffset = triple();
  private readonly pose = { position: new Point() };

  constructor(index: SpatialQuery, { min, max, period }: WrapBounds) {
    this.index = index;
    this.min = storeVec(min, triple(), 0);
    this.max = storeVec(max, triple(), 0);
    this.period = storeVec(period, triple(), 0);
    this.full = new FullImage(this.period);
    for (let axis = 0; axis < 3; axis++) {
      if (this.min[axis] !== this.max[axis]) continue;
      this.min[axis] = -Infinity;
      this.max[axis] = Infinity;
    }
  }

  search(frames: Frames): void {
    const { clipped, clipMin, clipMax } = frames;
    const outerMin = clipped ? storeVec(clipMin, this.outerClipMin, 0) : this.outerClipMin.fill(-Infinity);
    const outerMax = clipped ? storeVec(clipMax, this.outerClipMax, 0) : this.outerClipMax.fill(Infinity);
    const { limit } = frames;
    const isEndless = frames.walk === PATH && frames.unlimited;
    if (isEndless) this.#limitRay(frames);
    const ownLimit = frames.limit;
    this.#measureContent(clipped);
    this.#chooseImages(frames, isEndless);

    frames.clipped = true;
    startRepeating(frames);

    // The home image most often draws the limit in.
    for (let axis = 0; axis < 3; axis++) this.image[axis] = this.home[axis];
    this.#searchImage(frames);
    const images = this.count[0] * this.count[1] * this.count[2];
    // A filter or an outer clip may refuse an item at one image and take it at another.
    const isPlainRegion = frames.walk === REGION && !frames.isFiltered && !clipped;
    this.usesFull = images > FEW_IMAGES && isPlainRegion && this.#beginFull(frames);
    if (images > 1 && this.#reachesChoice(frames, 0)) this.#searchAlong(frames, 0);

    // The default length holds for this view alone, not for parts beside it.
    if (frames.limit === ownLimit) frames.limit = limit;
    frames.clipped = clipped;
    clipMin.set(outerMin[0], outerMin[1], outerMin[2]);
    clipMax.set(outerMax[0], outerMax[1], outerMax[2]);
  }

  /** Gives a ray without a length the longest that is allowed, or less if it only repeats itself from there on. */
  #limitRay(frames: Frames): void {
    const direction = storeVec(frames.direction, this.direction, 0);
    const isAlongAxis = +(direction[0] !== 0) + +(direction[1] !== 0) + +(direction[2] !== 0) === 1;
    // A filter or an outer clip may refuse an item at one image and take it at another.
    const periods = isAlongAxis && !frames.isFiltered && !frames.clipped ? 2 : MAX_PERIODS;
    for (let axis = 0; axis < 3; axis++) {
      if (this.period[axis] === 0 || direction[axis] === 0) continue;
      frames.limit = Math.min(
        frames.limit,
        (periods * this.period[axis]) / Math.abs(direction[axis]),
        Number.MAX_VALUE,
      );
    }
  }

  #measureContent(clipped: boolean): void {
    const extent = this.extent;
    this.index.measure(extent);
    const low = storeVec(extent.min, this.contentMin, 0);
    const high = storeVec(extent.max, this.contentMax, 0);
    const itemSize = storeVec(extent.itemSize, this.itemSize, 0);
    const shapeSize = storeVec(extent.shapeSize, this.shapeSize, 0);
    for (let axis = 0; axis < 3; axis++) {
      const min = this.min[axis];
      const max = this.max[axis];
      const period = this.period[axis] || Infinity;
      // One period of a wide box shows all that the rest would, unless an outer clip hides the next image.
      const size = clipped ? itemSize[axis] : Math.max(Math.min(itemSize[axis], period), shapeSize[axis]);
      const overhang = Math.min(size, MAX_PERIODS * period);
      low[axis] = Math.min(min, Math.max(low[axis], min - overhang));
      high[axis] = Math.max(max, Math.min(high[axis], max + overhang));
    }
  }

  /** Call once the home image is searched. */
  #beginFull(frames: Frames): boolean {
    const full = this.full;
    const low = storeVec(this.extent.min, full.min, 0);
    const high = storeVec(this.extent.max, full.max, 0);
    // Unloaded space may be anywhere in the bounds, and the list must say so if the region meets any.
    const seeksUnloaded = this.extent.mayBeUnloaded && frames.unloadedAt === Infinity;
    for (let axis = 0; axis < (frames.flat ? 2 : 3); axis++) {
      low[axis] = Math.max(seeksUnloaded ? -Infinity : low[axis], this.min[axis] - this.itemSize[axis]);
      high[axis] = Math.min(seeksUnloaded ? Infinity : high[axis], this.max[axis] + this.itemSize[axis]);
    }
    if (!full.begin(frames)) return false;
    full.consider(frames, this.home);
    return true;
  }

  #chooseImages(frames: Frames, isEndless: boolean): void {
    const { walk, limit, tolerance, clipped } = frames;
    const queryMin = this.queryMin;
    const queryMax = this.queryMax;
    queryMin[0] = frames.minX;
    queryMin[1] = frames.minY;
    queryMin[2] = frames.minZ;
    queryMax[0] = frames.maxX;
    queryMax[1] = frames.maxY;
    queryMax[2] = frames.maxZ;
    const direction = walk === PATH ? storeVec(frames.direction, this.direction, 0) : this.direction.fill(0);
    const isBox = frames.mode !== FRUSTUM && frames.shape.kind === BOX;
    const outerOffset = storeVec(frames.offset, this.outerOffset, 0);

    for (let axis = 0; axis < 3; axis++) {
      const period = this.period[axis];
      this.first[axis] = 0;
      this.count[axis] = 1;
      if (period === 0) continue;

      const middle = queryMin[axis] / 2 + queryMax[axis] / 2;
      let half = queryMax[axis] / 2 - queryMin[axis] / 2;
      // Every item has an image within half a period.
      const takesNearest = walk === OUTWARDS || (isBox && half > period / 2 + tolerance);
      if (takesNearest) half = period / 2 + tolerance;
      const travel = direction[axis] === 0 ? 0 : direction[axis] * limit;
      if (!(isEndless || 2 * (half - tolerance) + Math.abs(travel) <= MAX_PERIODS * period + tolerance)) {
        throw tooManyPeriods(AXES[axis]);
      }
      if (Math.abs(middle) > MAX_LAPS * period) throw tooFar(AXES[axis]);

      let low = middle - half + Math.min(travel, 0);
      let high = middle + half + Math.max(travel, 0);
      let least = -Infinity;
      let most = Infinity;
      if (clipped) {
        const clipMin = this.outerClipMin[axis] - outerOffset[axis];
        const clipMax = this.outerClipMax[axis] - outerOffset[axis];
        // The clip may hide that image. The nearest that it shows is within a period of the nearest place inside it.
        if (takesNearest) low = Math.min(Math.max(low, clipMin), clipMax) - period - tolerance;
        if (takesNearest) high = Math.max(Math.min(high, clipMax), clipMin) + period + tolerance;
        least = Math.floor((clipMin - this.max[axis] - this.itemSize[axis]) / period);
        most = Math.ceil((clipMax - this.min[axis] + this.itemSize[axis]) / period);
      }

      const first = Math.max(Math.ceil((low - this.contentMax[axis]) / period), least);
      const last = Math.max(Math.min(Math.floor((high - this.contentMin[axis]) / period), most), first);
      this.first[axis] = first;
      this.count[axis] = Math.min(last - first + 1, 4 * MAX_PERIODS);
      this.home[axis] = Math.min(Math.max(Math.floor((middle - this.min[axis]) / period), first), last);
    }
  }

  /** Chooses the image on `axis`, in the order in which a path meets them, and then on the later axes. */
  #searchAlong(frames: Frames, axis: number): void {
    const image = this.image;
    if (axis === 3) {
      const home = this.home;
      if (image[0] === home[0] && image[1] === home[1] && image[2] === home[2]) return;
      if (this.usesFull && this.full.outdoes(image)) return;
      this.#searchImage(frames);
      if (this.usesFull) this.full.consider(frames, image);
      return;
    }
    const count = this.count[axis];
    const first = this.first[axis];
    const speed = this.direction[axis];
    if (count === 1) {
      image[axis] = first;
      this.#searchAlong(frames, axis + 1);
      return;
    }
    // A path meets one run of images. It begins about where the path enters those chosen so far.
    const passed = speed === 0 ? 0 : this.#countPassed(frames, axis);
    for (let i = Math.max(passed - 1, 0); i < count; i++) {
      image[axis] = first + (speed < 0 ? count - 1 - i : i);
      if (this.#reachesChoice(frames, axis + 1)) this.#searchAlong(frames, axis + 1);
      else if (speed !== 0 && i > passed) return;
    }
  }

  /** How many of the images on `axis` a path has left behind at `frames.entry`, give or take one for rounding. */
  #countPassed(frames: Frames, axis: number): number {
    const speed = this.direction[axis];
    const period = this.period[axis];
    const first = this.first[axis];
    const count = this.count[axis];
    const travel = speed * frames.entry;
    const passed =
      speed > 0
        ? (this.queryMin[axis] + travel - this.contentMax[axis]) / period - first
        : first + count - 1 - (this.queryMax[axis] + travel - this.contentMin[axis]) / period;
    return Math.min(Math.max(Math.ceil(passed), 0), count) | 0;
  }

  /** Whether the search reaches any image that agrees with `image` on the first `chosen` axes. */
  #reachesChoice(frames: Frames, chosen: number): boolean {
    const choice = this.choice;
    for (let axis = 0; axis < 3; axis++) {
      const low = axis < chosen ? this.image[axis] : this.first[axis];
      const high = axis < chosen ? low : low + this.count[axis] - 1;
      choice[axis] = this.contentMin[axis] + low * this.period[axis];
      choice[3 + axis] = this.contentMax[axis] + high * this.period[axis];
    }
    frames.item.loadBox(choice, 0, 3);
    return frames.reaches(frames.item);
  }

  #searchImage(frames: Frames): void {
    const offset = this.pose.position;
    offset.x = this.image[0] * this.period[0];
    offset.y = this.image[1] * this.period[1];
    offset.z = this.image[2] * this.period[2];
    const x = frames.offset.x + offset.x;
    const y = frames.offset.y + offset.y;
    const z = frames.offset.z + offset.z;
    const { clipMin, clipMax } = frames;
    clipMin.x = Math.max(this.min[0] + x, this.outerClipMin[0]);
    clipMin.y = Math.max(this.min[1] + y, this.outerClipMin[1]);
    clipMin.z = Math.max(this.min[2] + z, this.outerClipMin[2]);
    clipMax.x = Math.min(this.max[0] + x, this.outerClipMax[0]);
    clipMax.y = Math.min(this.max[1] + y, this.outerClipMax[1]);
    clipMax.z = Math.min(this.max[2] + z, this.outerClipMax[2]);
    descend(frames, this.index, this.pose, 0);
  }
}

function tooFar(axis: string): RangeError {
  return new RangeError(`The query is more than 2^40 periods out along ${axis}; wrap its position first.`);
}
