import {
  about,
  badType,
  checkFinite,
  checkNonNegative,
  checkObject,
  isId,
  readId,
  tagOf,
} from "../../internal/checks.js";

/** The centres and radii of circles or spheres, with a row for each id. Plain and typed arrays both serve. */
export interface SphereColumns {
  /** The x of each centre. */
  x: ArrayLike<number>;
  /** The y of each centre. */
  y: ArrayLike<number>;
  /** The z of each centre. Needed in 3D, and ignored in 2D. */
  z?: ArrayLike<number>;
  /** One for each row, or one for all. */
  radius: ArrayLike<number> | number;
}

/** Makes the error of a check name the body. */
export function aboutBody(id: number, error: unknown): unknown {
  return about(`Body ${id}`, error);
}

/** Checks the arguments of `setSpheres`. */
export function checkSpheres(columns: SphereColumns, ids: ArrayLike<number> | undefined, dimensions: number): void {
  checkObject("columns", columns, "{ x, y, radius }");
  const { x, y, radius } = columns;
  const z = dimensions === 2 ? y : (columns.z as ArrayLike<number>);
  // With `ids`, columns may differ in length.
  const length = ids === undefined ? x?.length : undefined;
  checkColumn("columns.x", x, length);
  checkColumn("columns.y", y, length);
  checkColumn("columns.z", z, length);
  if (typeof radius === "number") checkNonNegative("columns.radius", radius);
  else checkColumn("columns.radius", radius, length);
  if (ids !== undefined) checkIds(ids, undefined);
  for (let i = 0, count = (ids ?? x).length; i < count; i++) {
    const row = ids === undefined ? i : ids[i];
    const r = typeof radius === "number" ? 0 : radius[row];
    const isSound = Number.isFinite(x[row]) && Number.isFinite(y[row]) && (z === y || Number.isFinite(z[row]));
    if (isSound && Number.isFinite(r) && r >= 0) continue;
    try {
      for (const [axis, column] of [x, y, z].entries()) checkFinite(`columns.${"xyz"[axis]}[${row}]`, column[row]);
      checkNonNegative(`columns.radius[${row}]`, r);
    } catch (error) {
      throw aboutBody(row, error);
    }
  }
}

function checkColumn(name: string, column: ArrayLike<number>, length: number | undefined): void {
  if (typeof column !== "object" || typeof column?.length !== "number") throw badType(name, column, "an array");
  if (length !== undefined && column.length !== length) {
    throw new RangeError(`${name} must hold one value for each of the ${length} bodies, but has ${column.length}.`);
  }
}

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
    if (x >= 0 && y >= 0 && z >= 0 && x + y + z < Infinity) continue;
    try {
      checkBox(boxes, min, dimensions);
    } catch (error) {
      throw aboutBody(ids?.[min / stride] ?? min / stride, error);
    }
  }
}

function checkIds(ids: ArrayLike<number>, count: number | undefined): void {
  checkColumn("ids", ids, count);
  for (let i = 0; i < ids.length; i++) {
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
