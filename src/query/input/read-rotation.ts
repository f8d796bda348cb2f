import { badNumber, badType, checkFinite } from "../../internal/checks.js";
import type { Rotation } from "../types.js";

type AnyRotation = Readonly<Record<"x" | "y" | "z" | "w", number>> & { elements: ArrayLike<number> };

/** How far a matrix may be from a rotation: it may have been printed with five digits. */
const MAX_SKEW = 1e-4;
/** Less is the rounding of a quarter turn, which must leave boxes as boxes. */
const NEGLIGIBLE = 1e-15;
/** A matrix that is straight but for this keeps its bits, so that a box that is read back and set again is the same. */
const STRAIGHT = 2e-14;

/** Checks a caller's rotation, and writes it as the first nine numbers of `out`: a column-major matrix. */
export function readRotation(rotation: Rotation, flat: boolean, out: Float64Array, name: string): void {
  const given = rotation as AnyRotation;
  if (typeof rotation === "number" && flat) {
    if (!Number.isFinite(rotation)) throw badNumber(`${name}.rotation`, rotation, "a finite number");
    out[0] = rotation;
    expandAngle(out);
  } else if (given?.elements?.length === 9) {
    for (let i = 0; i < 9; i++) out[i] = given.elements[i];
    if (!straighten(out)) throw new RangeError(`${name}.rotation must only turn; its columns are not unit axes.`);
  } else if (given?.w !== undefined) {
    readQuaternion(given, out, name);
  } else {
    throw badType(
      `${name}.rotation`,
      rotation,
      `${flat ? "radians, " : ""}{ x, y, z, w } or { elements } of a 3x3 matrix`,
    );
  }
  for (let i = 0; i < 9; i++) {
    const size = Math.abs(out[i]);
    if (size < NEGLIGIBLE) out[i] = 0;
    else if (Math.abs(size - 1) < NEGLIGIBLE) out[i] = Math.sign(out[i]);
  }
  if (flat && Math.abs(out[8]) !== 1) throw new RangeError(`${name}.rotation must turn about z in 2D.`);
  if (flat) out[2] = out[5] = out[6] = out[7] = 0;
}

/** Engines disagree on `Math.sin`, so this sums the Taylor series about the nearest quarter turn. */
function expandAngle(out: Float64Array): void {
  const angle = out[0] % (2 * Math.PI);
  const quarters = Math.round(angle / (Math.PI / 2));
  const rest = angle - quarters * (Math.PI / 2);
  let sin = 1;
  let cos = 1;
  for (let n = 16; n > 0; n -= 2) {
    sin = 1 - sin * ((rest * rest) / (n * (n + 1)));
    cos = 1 - cos * ((rest * rest) / (n * (n - 1)));
  }
  sin *= rest;
  const sign = quarters & 2 ? -1 : 1;
  out[0] = out[4] = sign * (quarters & 1 ? -sin : cos);
  out[1] = sign * (quarters & 1 ? cos : sin);
  out[3] = -out[1];
  out[8] = 1;
}

function readQuaternion(quaternion: AnyRotation, out: Float64Array, name: string): void {
  const { x, y, z, w } = quaternion;
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z) && Number.isFinite(w))) {
    for (const part of ["x", "y", "z", "w"] as const) checkFinite(`${name}.rotation.${part}`, quaternion[part]);
  }
  const k = 2 / (x * x + y * y + z * z + w * w);
  if (!(k > 0 && k < Infinity)) throw new RangeError(`${name}.rotation must be a quaternion of about unit length.`);
  out[0] = 1 - k * (y * y + z * z);
  out[1] = k * (x * y + z * w);
  out[2] = k * (x * z - y * w);
  out[3] = k * (x * y - z * w);
  out[4] = 1 - k * (x * x + z * z);
  out[5] = k * (y * z + x * w);
  out[6] = k * (x * z + y * w);
  out[7] = k * (y * z - x * w);
  out[8] = 1 - k * (x * x + y * y);
}

/** Makes the columns unit axes, by Gram–Schmidt. False if they were off by more than rounding. */
export function straighten(matrix: Float64Array): boolean {
  for (let a = 0; a < 9; a += 3) {
    for (let b = 0; b <= a; b += 3) {
      const dot = matrix[a] * matrix[b] + matrix[a + 1] * matrix[b + 1] + matrix[a + 2] * matrix[b + 2];
      const skew = Math.abs(a === b ? dot - 1 : dot);
      if (!(skew < MAX_SKEW)) return false;
      if (skew < STRAIGHT) continue;
      for (let i = 0; i < 3; i++) {
        matrix[a + i] = a === b ? matrix[a + i] / Math.sqrt(dot) : matrix[a + i] - dot * matrix[b + i];
      }
    }
  }
  return true;
}
