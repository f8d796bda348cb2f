import { BOX, type Convex } from "../../geometry/convex.js";
import { badNumber, badType, isGiven } from "../../internal/checks.js";
import type { Box } from "../types.js";

/** Checks a caller's box, which may be infinite, and copies it. False if it is inverted, as empty ones often are. */
export function readLooseBox(box: Box, flat: boolean, out: Convex, name: string): boolean {
  if (!(isGiven(box) && isGiven(box.min) && isGiven(box.max))) throw badType(name, box, "a box, { min, max }");
  const { x: minX, y: minY } = box.min;
  const { x: maxX, y: maxY } = box.max;
  const minZ = flat ? 0 : (box.min.z as number);
  const maxZ = flat ? 0 : (box.max.z as number);
  if (!(isOrdered(minX, maxX) && isOrdered(minY, maxY) && isOrdered(minZ, maxZ))) {
    checkCorners(box, flat, name);
    return false;
  }
  out.kind = BOX;
  out.radius = 0;
  out.minX = minX;
  out.minY = minY;
  out.minZ = minZ;
  out.maxX = maxX;
  out.maxY = maxY;
  out.maxZ = maxZ;
  return true;
}

function isOrdered(min: number, max: number): boolean {
  return typeof min === "number" && typeof max === "number" && min <= max;
}

function checkCorners(box: Box, flat: boolean, name: string): void {
  for (const corner of ["min", "max"] as const) {
    for (const axis of flat ? (["x", "y"] as const) : (["x", "y", "z"] as const)) {
      const value = box[corner][axis];
      if (typeof value !== "number" || Number.isNaN(value))
        throw badNumber(`${name}.${corner}.${axis}`, value, "a number");
    }
  }
}
