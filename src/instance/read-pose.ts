import { Point } from "../geometry/point.js";
import { badType, checkFinite, checkMatrix, checkObject } from "../internal/checks.js";
import { readRotation, straighten } from "../query/input/read-rotation.js";
import { readVec } from "../query/input/read-vec.js";
import type { TurnedPose } from "../query/search/relay.js";
import type { Rotation, Vec } from "../query/types.js";

/** Scaled, then turned, then moved; or a column-major 4×4 matrix. Float32 rounding in a matrix is forgiven. */
export type Pose =
  | {
      /** Default: the origin. */
      position?: Vec;
      /** Default: none. */
      rotation?: Rotation;
      /** Negative mirrors. Default 1. */
      scale?: number | Vec;
    }
  | ArrayLike<number>;

type Parts = Exclude<Pose, ArrayLike<number>>;

/** Scales that differ by less than this share are one, but for the rounding of doubles. */
const DOUBLE_ROUNDING = 1e-14;
/** The same for a matrix that was composed in Float32. */
const SINGLE_ROUNDING = 1e-5;
/** Past this ratio between its scales, the inverse of a matrix has no digits left. */
const MAX_STRETCH = 1e12;
/** Scales lie within this of 1, either way, so that a determinant stays in range. */
const MAX_SCALE = 1e50;
/** Fields of engines' objects that say what a pose says with other names. */
const LOOK_ALIKES = ["x", "translation", "elements", "m", "quaternion", "scaling"];

const scale = /* @__PURE__ */ new Point();

/** Checks a caller's pose and copies it. `inverse` is scratch. */
export function readPose(pose: Pose, flat: boolean, out: TurnedPose, inverse: TurnedPose): void {
  checkObject("pose", pose, "{ position, rotation, scale } or 16 numbers");
  if ((pose as ArrayLike<number>).length === undefined) readParts(pose as Parts, flat, out);
  else readMatrix(pose as ArrayLike<number>, flat, out);
  const { matrix } = out;
  if (flat) matrix[8] = Math.sqrt(matrix[0] * matrix[0] + matrix[1] * matrix[1]);

  boundStretch(out, 3, 1);
  const most = out.scale;
  const isSimilar = out.leastScale > most * (1 - DOUBLE_ROUNDING);
  if (isSimilar) {
    out.scale = out.leastScale = Math.sqrt(matrix[0] * matrix[0] + matrix[1] * matrix[1] + matrix[2] * matrix[2]);
  } else {
    inverse.invert(out);
    boundStretch(inverse, 1, 3);
    out.leastScale = 1 / inverse.scale;
  }
  if (!(out.leastScale * MAX_STRETCH > most && (isSimilar || hasVolume(matrix))))
    throw new RangeError("pose is singular: it flattens the part.");
  if (most > MAX_SCALE || most * MAX_SCALE < 1) throw new RangeError("pose must scale by 1e-50 to 1e50.");
}

/** Whether the determinant is more than what is left when its terms cancel. */
function hasVolume(m: Float64Array): boolean {
  let sum = 0;
  let size = 0;
  for (let row = 0; row < 3; row++) {
    const even = m[row] * m[3 + ((row + 1) % 3)] * m[6 + ((row + 2) % 3)];
    const odd = m[row] * m[3 + ((row + 2) % 3)] * m[6 + ((row + 1) % 3)];
    sum += even - odd;
    size += Math.abs(even) + Math.abs(odd);
  }
  return Math.abs(sum) * MAX_STRETCH > 100 * size;
}

/** Makes a pose a similarity, for a part that can take no other. False if it is off by more than rounding. */
export function unstretch(pose: TurnedPose): boolean {
  const { matrix, scale: most, leastScale } = pose;
  if (most === leastScale) return true;
  if (leastScale < most * (1 - SINGLE_ROUNDING)) return false;
  const mean = (most + leastScale) / 2;
  for (let i = 0; i < 9; i++) matrix[i] /= mean;
  straighten(matrix);
  for (let i = 0; i < 9; i++) matrix[i] *= mean;
  pose.scale = pose.leastScale = mean;
  return true;
}

/**
 * Bounds the singular values, by Gershgorin's circles on the dot products of the columns or of the rows. `apart` is
 * the step from one of those to the next, and `along` the step within one.
 */
function boundStretch(pose: TurnedPose, apart: number, along: number): void {
  const m = pose.matrix;
  let most = 0;
  let least = Infinity;
  for (let a = 0; a < 3 * apart; a += apart) {
    let own = 0;
    let others = 0;
    for (let b = 0; b < 3 * apart; b += apart) {
      const dot = m[a] * m[b] + m[a + along] * m[b + along] + m[a + 2 * along] * m[b + 2 * along];
      if (a === b) own = dot;
      else others += Math.abs(dot);
    }
    most = Math.max(most, own + others);
    least = Math.min(least, own - others);
  }
  pose.scale = Math.sqrt(most);
  pose.leastScale = Math.sqrt(Math.max(least, 0));
}

function readParts(pose: Parts, flat: boolean, { matrix, after }: TurnedPose): void {
  const { position, rotation, scale: given } = pose;
  if (position === undefined || rotation === undefined) refuseLookAlike(pose);
  if (position === undefined) after.set(0, 0, 0);
  else readVec(position, flat, after, "pose.position");
  if (rotation === undefined) for (let i = 0; i < 9; i++) matrix[i] = +(i % 4 === 0);
  else readRotation(rotation, flat, matrix, "pose");
  if (given === undefined) return;
  if (typeof given === "object") readVec(given, flat, scale, "pose.scale");
  else scale.x = scale.y = scale.z = checkFinite("pose.scale", given);
  for (let row = 0; row < 3; row++) {
    matrix[row] *= scale.x;
    matrix[3 + row] *= scale.y;
    matrix[6 + row] *= scale.z;
  }
}

/** Its other fields would be ignored, and the part put in the wrong place. */
function refuseLookAlike(pose: Parts): void {
  for (let i = 0; i < LOOK_ALIKES.length; i++) {
    if (!(LOOK_ALIKES[i] in pose)) continue;
    throw badType(`pose, which has a field "${LOOK_ALIKES[i]}",`, pose, "{ position, rotation, scale } or 16 numbers");
  }
}

function readMatrix(pose: ArrayLike<number>, flat: boolean, { matrix, after }: TurnedPose): void {
  checkMatrix("pose", pose);
  if (Math.abs(pose[3]) + Math.abs(pose[7]) + Math.abs(pose[11]) + Math.abs(pose[15] - 1) > SINGLE_ROUNDING) {
    throw new RangeError("pose must be a column-major matrix without perspective: its last row must be 0, 0, 0, 1.");
  }
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) matrix[3 * column + row] = pose[4 * column + row];
  }
  after.x = pose[12];
  after.y = pose[13];
  after.z = flat ? 0 : pose[14];
  if (!flat) return;
  if (Math.abs(pose[2]) + Math.abs(pose[6]) > SINGLE_ROUNDING * (Math.abs(pose[0]) + Math.abs(pose[1]))) {
    throw new RangeError("pose must turn about z in 2D.");
  }
  matrix[2] = matrix[5] = matrix[6] = matrix[7] = 0;
}
