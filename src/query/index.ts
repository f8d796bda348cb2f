export { FormatError } from "../internal/format-error.js";
export { SOLID, UNLOADED } from "./constants.js";
export { defineStructure } from "./define-structure.js";
export { frustumFromMatrix } from "./input/frustum.js";
export { createHit } from "./results/hit.js";
export { Hits, Matches } from "./results/lists.js";
export { SpatialQuery } from "./spatial-query.js";
export type {
  Bounds,
  Box,
  Capsule,
  CellKind,
  CellRange,
  Cells,
  Circle,
  Frustum,
  Hit,
  ItemKind,
  Match,
  NearestOptions,
  OrientedBox,
  Planes,
  Polygon,
  QueryOptions,
  Ray,
  RayOptions,
  Rect,
  Rotation,
  Search,
  Shape,
  Sphere,
  StoredOrientedBox,
  StoredShape,
  Vec,
  Vec3,
} from "./types.js";
export { type Combined, combine } from "./views/combine.js";
export { translate } from "./views/translate.js";
