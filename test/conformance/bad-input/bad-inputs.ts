import { expect } from "vitest";
import { axesOf, perAxis } from "../../support/brute/vector.js";

/** `call` throws a RangeError or TypeError of the library's own, whose message matches `naming`. */
export function expectRefusal(call, naming) {
  let error: unknown;
  try {
    call();
  } catch (thrown) {
    error = thrown;
  }
  expect(error instanceof RangeError || error instanceof TypeError, `a RangeError or TypeError, not ${error}`).toBe(
    true,
  );
  expect(error.message).not.toMatch(
    /Cannot (read|destructure)|is not (a function|iterable)|Invalid (typed )?array|'in' operator/,
  );
  expect(error.message).toMatch(naming);
}

export const filledWith = (dimensions, value) => perAxis(dimensions, () => value);

export function badVectors(dimensions) {
  const good = filledWith(dimensions, 1);
  const spoilt = [Number.NaN, Infinity, -Infinity, undefined, "1", null].flatMap((value) =>
    axesOf(dimensions).map((axis) => ({ ...good, [axis]: value })),
  );
  return [...spoilt, undefined, null, 1, [1, 1, 1]];
}

const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };

export function badShapes(dimensions) {
  const [low, high] = [filledWith(dimensions, 0), filledWith(dimensions, 2)];
  const withBadVector = badVectors(dimensions).flatMap((bad) => [
    { min: bad, max: high },
    { min: low, max: bad },
    { center: bad, radius: 1 },
    { start: bad, end: high, radius: 1 },
    { start: low, end: bad, radius: 1 },
    { center: bad, halfSize: high, rotation: UNTURNED },
    { center: low, halfSize: bad, rotation: UNTURNED },
  ]);
  const withBadRadius = [-1, -1e-300, Number.NaN, Infinity, undefined, "1"].flatMap((radius) => [
    { center: low, radius },
    { start: low, end: high, radius },
  ]);
  const inverted = axesOf(dimensions).map((axis) => ({ min: { ...low, [axis]: 3 }, max: high }));
  inverted.push({ center: low, halfSize: { ...high, y: -1 }, rotation: UNTURNED });
  const shapeless = [undefined, null, 1, {}, low, { min: low, max: high, center: low, radius: 1 }];
  return [...withBadVector, ...withBadRadius, ...inverted, ...shapeless, ...(dimensions === 2 ? BAD_IN_2D : ONLY_2D)];
}

const outline = (...xy) => ({ points: xy.map(([x, y]) => ({ x, y })) });

const ONLY_2D = [{ x: 0, y: 0, width: 1, height: 1 }, { x: 0, y: 0, radius: 1 }, outline([0, 0], [1, 0], [0, 1])];

const BAD_IN_2D = [
  { x: 0, y: 0, width: -1, height: 1 },
  { x: 0, y: 0, width: 1, height: Number.NaN },
  { x: Infinity, y: 0, width: 1, height: 1 },
  { x: 0, y: 0, radius: -1 },
  { x: 0, y: Number.NaN, radius: 1 },
  outline(),
  outline([0, 0], [1, Number.NaN], [0, 1]),
  // A dart, a bow tie, and a star, which turns the same way at every corner.
  outline([0, 0], [4, 0], [1, 1], [0, 4]),
  outline([0, 0], [1, 1], [1, 0], [0, 1]),
  outline([0, 3], [2, -3], [-3, 1], [3, 1], [-2, -3]),
];
