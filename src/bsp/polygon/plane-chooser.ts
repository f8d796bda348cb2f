import { Point } from "../../geometry/point.js";
import { ACROSS, BEHIND, CORNER_STRIDE, FIRST_CORNER, type FlatPolygon, IN_FRONT, Plane, SOURCE } from "./polygon.js";

/** The polygons whose planes are tried at a node, and those that each plane is judged on. */
const CANDIDATES = 16;
const SAMPLE_SIZE = 256;
/** What a cut costs, where leaving all n polygons on one side costs n and halving them n / 2. */
const CUT_COST = 8;
/** What a cut adds to the work that is left, even if pieces were free. */
const LEAST_CUT_COST = 2;
/** After this many planes that left `MOST` of a large set together, cuts are halfway to their least cost. */
const PATIENCE = 8;
const MOST = 0.8;
/** Among this many polygons or fewer, a face that cuts nothing is taken, however little it divides. */
const LONGEST_CHAIN = 1024;
/** Steps of this size fall evenly between 0 and 1, and in time with no pattern in a mesh. */
const GOLDEN_STEP = 0.618033988749895;

/**
 * Chooses planes that cut few polygons and halve the rest. No face of a convex mesh divides the others, so faces alone
 * would take quadratic time. Planes upright on an edge, which often cut less, and planes between faces are tried too.
 */
export class PlaneChooser {
  readonly #normals: Float64Array;
  readonly #edge = new Point();
  #trial = new Plane();
  #best = new Plane();
  #leastCost = 0;
  #cutCost = 0;
  #phase = 0;
  /** The size of the last large set, and the planes that have failed to shrink it much. */
  #stalledSize = 0;
  #stalls = 0;

  /** `normals` has the unit normal of each source triangle. */
  constructor(normals: Float64Array) {
    this.#normals = normals;
  }

  /** A plane that leaves fewer polygons on each side than there are. It is valid until the next call. */
  choose(polygons: FlatPolygon[]): Plane {
    const sample = this.#pick(polygons, SAMPLE_SIZE);
    const isLarge = polygons.length > LONGEST_CHAIN;
    this.#cutCost = isLarge ? this.#cutCostAmong(polygons.length) : CUT_COST;
    this.#leastCost = Infinity;
    for (const polygon of this.#pick(polygons, CANDIDATES)) {
      this.#layOn(polygon);
      if (this.#judge(sample, true) && !isLarge) break;
      if (this.#standOn(polygon)) this.#judge(sample, false);
      if (isLarge) {
        this.#layBetween(polygon, sample[this.#below(sample.length)]);
        this.#judge(sample, false);
      }
    }
    return this.#best;
  }

  #layOn(polygon: FlatPolygon): void {
    this.#trial.normal.load(this.#normals, polygon[SOURCE]);
    this.#trial.moveTo(polygon, FIRST_CORNER);
  }

  /** Parallel to a polygon, halfway to another: this parts the two sides of a flat body. */
  #layBetween(polygon: FlatPolygon, other: FlatPolygon): void {
    const plane = this.#trial;
    this.#layOn(polygon);
    const { offset } = plane;
    plane.moveTo(other, FIRST_CORNER);
    plane.anchor = polygon;
    plane.offset = (plane.offset + offset) / 2;
  }

  /** Upright on one of a polygon's edges. False if that edge has no length. */
  #standOn(polygon: FlatPolygon): boolean {
    const from = FIRST_CORNER + CORNER_STRIDE * this.#below((polygon.length - FIRST_CORNER) / CORNER_STRIDE);
    const to = from + CORNER_STRIDE < polygon.length ? from + CORNER_STRIDE : FIRST_CORNER;
    const { normal } = this.#trial;
    const edge = this.#edge;
    edge.set(polygon[to] - polygon[from], polygon[to + 1] - polygon[from + 1], polygon[to + 2] - polygon[from + 2]);
    normal.load(this.#normals, polygon[SOURCE]);
    normal.setCross(normal, edge);
    if (!normal.normalize()) return false;
    this.#trial.moveTo(polygon, from);
    return true;
  }

  /** Shunning cuts peels a large set a polygon at a time, so they get cheaper the longer that goes on. */
  #cutCostAmong(size: number): number {
    if (size > this.#stalledSize || size < MOST * this.#stalledSize) {
      this.#stalledSize = size;
      this.#stalls = 0;
    }
    return LEAST_CUT_COST + ((CUT_COST - LEAST_CUT_COST) * PATIENCE) / (PATIENCE + this.#stalls++);
  }

  /** The next of an evenly spread series of integers below `limit`. */
  #below(limit: number): number {
    this.#phase += GOLDEN_STEP;
    this.#phase -= Math.floor(this.#phase);
    return Math.floor(this.#phase * limit);
  }

  /** One from each of `count` equal runs. */
  #pick(polygons: FlatPolygon[], count: number): FlatPolygon[] {
    const { length } = polygons;
    if (length <= count) return polygons;
    const picked: FlatPolygon[] = [];
    for (let run = 0; run < count; run++)
      picked.push(polygons[Math.floor((run * length + this.#below(length)) / count)]);
    return picked;
  }

  /** Keeps the trial plane if it is the best so far. True if it is kept and cuts nothing. */
  #judge(sample: FlatPolygon[], isFace: boolean): boolean {
    const plane = this.#trial;
    let behind = 0;
    let inFront = 0;
    let cuts = 0;
    for (let i = 0; i < sample.length; i++) {
      const sides = plane.sidesOf(sample[i]);
      behind += +(sides === BEHIND);
      inFront += +(sides === IN_FRONT);
      if (sides === ACROSS && this.#cutCost * ++cuts >= this.#leastCost) return false;
    }
    const cost = this.#cutCost * cuts + (behind * behind + inFront * inFront) / sample.length;
    // A face uses itself up. Any other plane makes progress only by parting two polygons.
    if (cost >= this.#leastCost || !(isFace || behind * inFront > 0)) return false;
    this.#leastCost = cost;
    this.#trial = this.#best;
    this.#best = plane;
    return cuts === 0;
  }
}
