import { BOX_STRIDE, MAX } from "./layout.js";

/** What a step down the tree costs, where testing a triangle costs 1. */
const STEP_COST = 1;
/** Cutting off empty space is worth more than areas alone say: it spares every kind of query a leaf. */
const EMPTY_DISCOUNT = 0.85;
/** The discount is only for cuts that leave less than this part of the cost. */
const WORTHWHILE_CUT = 0.9;
/**
 * A plane that leaves no more than this part of the cost is taken without a look at the other axes.
 * It is less than the cost of any leaf that could be split.
 */
const GOOD_ENOUGH = 0.66;
const MAX_BINS = 32;
/** Larger nodes are judged by an even sample of about this many triangles. */
const SAMPLE_SIZE = 256;

// For each bin: how many boxes start and end in it, and where the first starts and the last ends.
const STARTS = 0;
const ENDS = 1;
const FIRST_START = 2;
const LAST_END = 3;
const BIN_STRIDE = 4;

const scratch = { bins: /* @__PURE__ */ new Float64Array(MAX_BINS * BIN_STRIDE) };

/**
 * Chooses planes by the surface area heuristic (SAH; MacDonald and Booth), with min-max binning: a ray meets a cell
 * about in proportion to its area.
 * Candidates are sides of the triangles' boxes, two from each bin, so planes land exactly on walls and floors.
 */
export class SplitFinder {
  axis = 0;
  plane = 0;
  /** Whether triangles that lie in the plane go below it. They go to the thinner side, which fewer rays meet. */
  flatsGoBelow = false;

  readonly #boxes: Float64Array;
  readonly #cell: Float64Array;
  #binCount = 0;
  #sampled = 0;
  /** The least so far, in triangle tests per sampled triangle. */
  #cost = 0;

  /** `boxes` bounds each triangle. `cell` is read at each `find`. */
  constructor(boxes: Float64Array, cell: Float64Array) {
    this.#boxes = boxes;
    this.#cell = cell;
  }

  /** Finds the best plane for the triangles in `list` from `start` to `end`. False if a leaf is cheaper. */
  find(list: Int32Array, start: number, end: number): boolean {
    const count = end - start;
    // An odd step does not keep landing on the same half of each quad.
    const step = (count / SAMPLE_SIZE) | 1;
    const leafCost = 1 - STEP_COST / count;
    this.#sampled = Math.ceil(count / step);
    this.#binCount = Math.min(MAX_BINS, (count >> 1) + 2);
    this.#cost = leafCost;
    const cell = this.#cell;
    const longer = +(cell[MAX + 1] - cell[1] > cell[MAX] - cell[0]);
    const longest = cell[MAX + 2] - cell[2] > cell[MAX + longer] - cell[longer] ? 2 : longer;
    for (let turn = 0; turn < 3 && this.#cost > GOOD_ENOUGH; turn++) {
      const axis = (longest + turn) % 3;
      if (cell[axis] === cell[MAX + axis]) continue;
      this.#fillBins(axis, list, start, end, step);
      this.#tryPlanes(axis);
    }
    return this.#cost < leafCost;
  }

  #fillBins(axis: number, list: Int32Array, start: number, end: number, step: number): void {
    const boxes = this.#boxes;
    const { bins } = scratch;
    const min = this.#cell[axis];
    const max = this.#cell[MAX + axis];
    const lastBin = this.#binCount - 1;
    // Just short of the count, so that the cell's far side falls in the last bin.
    const binsPerUnit = (lastBin + 0.999) / (max - min);
    for (let bin = 0; bin <= lastBin * BIN_STRIDE; bin += BIN_STRIDE) {
      bins[bin + STARTS] = 0;
      bins[bin + ENDS] = 0;
      bins[bin + FIRST_START] = Infinity;
      bins[bin + LAST_END] = -Infinity;
    }
    for (let i = start; i < end; i += step) {
      const box = list[i] * BOX_STRIDE + axis;
      const low = Math.max(boxes[box], min);
      const high = Math.min(boxes[box + MAX], max);
      const lowBin = (((low - min) * binsPerUnit) | 0) * BIN_STRIDE;
      const highBin = (((high - min) * binsPerUnit) | 0) * BIN_STRIDE;
      bins[lowBin + STARTS]++;
      bins[highBin + ENDS]++;
      if (low < bins[lowBin + FIRST_START]) bins[lowBin + FIRST_START] = low;
      if (high > bins[highBin + LAST_END]) bins[highBin + LAST_END] = high;
    }
  }

  #tryPlanes(axis: number): void {
    const cell = this.#cell;
    const { bins } = scratch;
    const total = this.#sampled;
    const min = cell[axis];
    const max = cell[MAX + axis];
    const width = cell[MAX + ((axis + 1) % 3)] - cell[(axis + 1) % 3];
    const height = cell[MAX + ((axis + 2) % 3)] - cell[(axis + 2) % 3];
    const capArea = width * height;
    const girth = width + height;
    const perArea = 1 / ((capArea + girth * (max - min)) * total);

    const end = this.#binCount * BIN_STRIDE;
    let least = this.#cost;
    let startedBefore = 0;
    let endedBefore = 0;
    for (let bin = 0; bin < end; bin += BIN_STRIDE) {
      const starts = bins[bin + STARTS] | 0;
      const ends = bins[bin + ENDS] | 0;
      // Where the bin's boxes interleave, its counts go to both sides.
      const parted = bins[bin + LAST_END] <= bins[bin + FIRST_START];
      for (let side = starts > 0 ? FIRST_START : LAST_END; side <= (ends > 0 ? LAST_END : FIRST_START); side++) {
        const plane = bins[bin + side];
        const thinnerBelow = plane - min < max - plane;
        let below = startedBefore + (parted || side === FIRST_START ? 0 : starts);
        let above = total - endedBefore - (parted || side === LAST_END ? ends : 0);
        // Those counted on neither side lie in the plane.
        if (thinnerBelow) below = Math.max(below, total - above);
        else above = Math.max(above, total - below);

        const tests = (capArea + girth * (plane - min)) * below + (capArea + girth * (max - plane)) * above;
        const cutsEmpty = (below === 0 && plane > min) || (above === 0 && plane < max);
        const cost = tests * perArea * (cutsEmpty && tests * perArea < WORTHWHILE_CUT ? EMPTY_DISCOUNT : 1);
        if (cost < least) {
          least = cost;
          this.axis = axis;
          this.plane = plane;
          this.flatsGoBelow = thinnerBelow;
        }
      }
      startedBefore += starts;
      endedBefore += ends;
    }
    this.#cost = least;
  }
}
