import { BOX, Convex } from "../../geometry/convex.js";
import { storeVec } from "../../query/input/read-vec.js";
import { MAX_PERIODS } from "../../wrap/periodic.js";
import type { WrapBounds } from "../../wrap/wrap-bounds.js";
import { saveBox } from "../bodies/body-boxes.js";
import type { BodyStore } from "../bodies/body-store.js";
import type { BoxList } from "../bodies/box-list.js";

// The bounds of the call under way, by axis.
export const low = /* @__PURE__ */ new Float64Array(3);
export const high = /* @__PURE__ */ new Float64Array(3);
export const periods = /* @__PURE__ */ new Float64Array(3);

// The images to test, by axis, in periods.
export const firstImage = /* @__PURE__ */ new Int32Array(3);
export const lastImage = /* @__PURE__ */ new Int32Array(3);

// The bounds of up to two cores, by axis: the min, then the max.
const CORE_MAX = 3;
const CORE_STRIDE = 6;
const cores = /* @__PURE__ */ new Float64Array(2 * CORE_STRIDE);

const body = /* @__PURE__ */ new Convex();

export function loadBounds(bounds: WrapBounds): void {
  storeVec(bounds.min, low, 0);
  storeVec(bounds.max, high, 0);
  storeVec(bounds.period, periods, 0);
}

/** Whether a box lies wholly in the bounds. Two that do can only meet where they are. */
export function isInside({ boxes, dimensions }: BoxList, slot: number): boolean {
  let inside = true;
  for (let axis = 0, at = 2 * dimensions * slot; axis < dimensions; axis++, at++) {
    inside &&= low[axis] === high[axis] || (boxes[at] >= low[axis] && boxes[at + dimensions] <= high[axis]);
  }
  return inside;
}

/** As `wrapAround` has it: a body next to the bounds stays out, and a flat one on either edge is in. */
export function takesPart(store: BodyStore, slot: number): boolean {
  store.load(slot, body);
  saveBox(cores, 0, 3, body);
  const slack = body.measure().tolerance;
  for (let axis = 0; axis < store.dimensions; axis++) {
    const min = cores[axis] - body.radius;
    const max = cores[CORE_MAX + axis] + body.radius;
    const isAbove = max > low[axis] + slack || min >= low[axis] - slack;
    const isBelow = min < high[axis] - slack || max <= high[axis] + slack;
    if (low[axis] < high[axis] && !(isAbove && isBelow)) return false;
  }
  return true;
}

/** Finds by how many periods `item` can be moved on each axis so that its bounding box comes near that of `shape`. */
export function chooseImages(shape: Convex, item: Convex, { within }: { within: number }): void {
  saveCore(shape, 0);
  saveCore(item, 1);
  const reach = shape.radius + item.radius + within;
  for (let axis = 0; axis < 3; axis++) {
    const period = periods[axis] || Infinity;
    const back = cores[CORE_STRIDE + CORE_MAX + axis] - cores[axis] + reach;
    const ahead = cores[CORE_MAX + axis] - cores[CORE_STRIDE + axis] + reach;
    // As under `wrapAround`, an overhang is followed only so far.
    firstImage[axis] = -Math.min(Math.floor(back / period), MAX_PERIODS + 1);
    lastImage[axis] = Math.min(Math.floor(ahead / period), MAX_PERIODS + 1);
  }
}

/** A box is first cut down to two periods, which cover all that more would, the seam included. */
function saveCore(shape: Convex, index: number): void {
  saveBox(cores, index, 3, shape);
  if (shape.kind !== BOX) return;
  for (let axis = 0, min = index * CORE_STRIDE; axis < 3; axis++, min++) {
    if (periods[axis] === 0 || cores[min + CORE_MAX] - cores[min] <= 2 * periods[axis]) continue;
    cores[min] = low[axis];
    cores[min + CORE_MAX] = high[axis] + periods[axis];
  }
  shape.loadBox(cores, index, 3);
}
