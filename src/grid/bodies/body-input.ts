import { badType, checkFinite, isId, readId, tagOf } from "../../internal/checks.js";

/** Checks the arguments of `setBoxes`. */
export function checkBoxes(
  boxes: Float32Array | Float64Array,
  ids: ArrayLike<number> | undefined,
  dimensions: number,
): void {
  // The tag, unlike `instanceof`, also knows arrays from another realm.
  const type = tagOf(boxes);
  if (type !== "Float32Array" && type !== "Float64Array") {
    throw badType("boxes", boxes, "a Float32Array or Float64Array");
  }
  const stride = 2 * dimensions;
  if (boxes.length % stride !== 0) {
    throw new RangeError(`boxes must hold ${stride} numbers for each box, but its length is ${boxes.length}.`);
  }
  if (ids !== undefined) checkIds(ids, boxes.length / stride);
  for (let min = 0; min < boxes.length; min += stride) {
    const x = boxes[min + dimensions] - boxes[min];
    const y = boxes[min + dimensions + 1] - boxes[min + 1];
    const z = dimensions === 3 ? boxes[min + 5] - boxes[min + 2] : 0;
    if (!(x >= 0 && y >= 0 && z >= 0 && x + y + z < Infinity)) checkBox(boxes, min, dimensions);
  }
}

function checkIds(ids: ArrayLike<number>, count: number): void {
  if (typeof ids !== "object" || typeof ids?.length !== "number") throw badType("ids", ids, "an array of integers");
  if (ids.length !== count) {
    throw new RangeError(`ids must hold one id for each of the ${count} boxes, but its length is ${ids.length}.`);
  }
  for (let i = 0; i < count; i++) {
    if (!isId(ids[i])) readId(ids[i], `ids[${i}]`);
  }
}

/** The slow check, which finds the words. It passes a sound box whose size merely overflows. */
function checkBox(boxes: Float32Array | Float64Array, at: number, dimensions: number): void {
  for (let min = at, max = at + dimensions; min < at + dimensions; min++, max++) {
    if (checkFinite(`boxes[${min}]`, boxes[min]) > checkFinite(`boxes[${max}]`, boxes[max])) {
      throw new RangeError(
        `boxes holds an inverted box: boxes[${min}] (${boxes[min]}) must not be above boxes[${max}] (${boxes[max]}).`,
      );
    }
  }
}
