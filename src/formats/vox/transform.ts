import { toNumber } from "../files/fields.js";
import { type Place, quote } from "../files/place.js";
import type { Dictionary } from "./dictionary.js";

/** Axis i of the result is `sign * p[axis] + shift` of row i: a turn or mirror by quarters, then a translation. */
export type Transform = readonly { readonly axis: number; readonly sign: number; readonly shift: number }[];

export const NO_TRANSFORM: Transform = [
  { axis: 0, sign: 1, shift: 0 },
  { axis: 1, sign: 1, shift: 0 },
  { axis: 2, sign: 1, shift: 0 },
];

const NO_ROTATION = "4";

/** From the dictionary of a keyframe. */
export function readTransform(keyframe: Dictionary, place: Place): Transform {
  const rotation = keyframe.get("_r") ?? NO_ROTATION;
  const bits = toNumber(rotation);
  const [first, second] = [bits & 3, (bits >> 2) & 3];
  if ((bits & 255) !== bits || first === second || first === 3 || second === 3) {
    throw place.error(`the rotation ${quote(rotation)} is not a turn or a mirror`);
  }
  const translation = keyframe.get("_t") ?? "0 0 0";
  const shifts = translation.trim().split(/\s+/).map(toNumber);
  if (shifts.length !== 3 || !shifts.every(Number.isSafeInteger)) {
    throw place.error(`the translation must be three integers, but is ${quote(translation)}`);
  }
  return [first, second, 3 - first - second].map((axis, i) => ({
    axis,
    sign: bits & (16 << i) ? -1 : 1,
    shift: shifts[i],
  }));
}

/** Part of the way between keyframes: moved by whole voxels, rounded towards 0, and not yet turned. */
export function tween(from: Transform, to: Transform, elapsed: number, duration: number): Transform {
  return from.map((row, i) => ({
    ...row,
    shift: Math.trunc(row.shift + ((to[i].shift - row.shift) * elapsed) / duration),
  }));
}

/** `child` first, then `parent`. */
export function compose(parent: Transform, child: Transform): Transform {
  if (child === NO_TRANSFORM) return parent;
  return parent.map(({ axis, sign, shift }) => ({
    axis: child[axis].axis,
    sign: sign * child[axis].sign,
    shift: sign * child[axis].shift + shift,
  }));
}
