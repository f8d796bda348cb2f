export { FormatError } from "../internal/format-error.js";
export { type Combined, combine } from "./combine.js";
export { SOLID, UNLOADED } from "./constants.js";
export { frustumFromMatrix } from "./frustum.js";
export { createHit, Hits, Matches } from "./results.js";
export { SpatialQuery } from "./spatial-query.js";
export { translate } from "./translate.js";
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
  Planes,
  Polygon,
  QueryOptions,
  Ray,
  RayOptions,
  Rect,
  Shape,
  Sphere,
  StoredShape,
  Vec,
  Vec3,
} from "./types.js";
