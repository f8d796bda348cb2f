import { Convex } from "../geometry/convex.js";
import { readShape } from "./read-shape.js";
import type { Bounds, Shape } from "./types.js";

const scratch = /* @__PURE__ */ new Convex();

/** Checks a caller's shape and writes its bounding box. */
export function readShapeBounds(shape: Shape, flat: boolean, { min, max }: Bounds, name: string): void {
  readShape(shape, flat, scratch, name);
  const { radius } = scratch;
  min.x = scratch.minX - radius;
  min.y = scratch.minY - radius;
  min.z = flat ? 0 : scratch.minZ - radius;
  max.x = scratch.maxX + radius;
  max.y = scratch.maxY + radius;
  max.z = flat ? 0 : scratch.maxZ + radius;
}
