import type { SpatialQuery } from "./spatial-query.js";

// Input types may widen and output types may gain fields, so no type serves as both.

/** Input vector. 2D structures ignore `z`; 3D structures throw when it is missing. */
export interface Vec {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

/** Output vector. `z` is 0 in 2D. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** An axis-aligned box, such as three.js's `Box3` or `Box2`. It may be flat, but not inverted. */
export interface Box {
  readonly min: Vec;
  readonly max: Vec;
}

/** A sphere, or in 2D a circle. */
export interface Sphere {
  readonly center: Vec;
  readonly radius: number;
}

/** Everything within `radius` of the segment from `start` to `end`. */
export interface Capsule {
  readonly start: Vec;
  readonly end: Vec;
  readonly radius: number;
}

/** 2D only; `x` and `y` are the minimum corner. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** 2D only; `x` and `y` are the centre. */
export interface Circle {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

/** 2D only; convex, with some area, in either winding. */
export interface Polygon {
  readonly points: readonly Vec[];
}

/**
 * Shapes are told apart by their fields, so three.js, Pixi and Phaser geometry passes as it is.
 * An object that fits no shape, or several, is a `TypeError`.
 */
export type Shape = Box | Sphere | Capsule | Rect | Circle | Polygon;

/** An axis-aligned box that the library returns. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A shape that the library returns: a `Rect` comes back as a box, and a `Circle` as a sphere. */
export type StoredShape =
  Bounds | { center: Vec3; radius: number } | { start: Vec3; end: Vec3; radius: number } | { points: Vec3[] };

/** A block of cells, `to` excluded. Never world units. Arrays over it run along x, then y, then z. */
export interface CellRange {
  readonly from: Vec;
  readonly to: Vec;
}

/** A block of cells that the library returns, `to` excluded. */
export interface Cells {
  readonly from: Vec3;
  readonly to: Vec3;
}

/** Inside is where `normal · p + constant >= 0` for every plane. three.js's `Frustum` fits. */
export interface Frustum {
  readonly planes: readonly { readonly normal: Vec; readonly constant: number }[];
}

/** A frustum that the library returns. */
export interface Planes {
  planes: { normal: Vec3; constant: number }[];
}

/** `direction` has any length but zero. `length`, as Babylon's rays have it, is the default `maxDistance`. */
export interface Ray {
  readonly origin: Vec;
  readonly direction: Vec;
  readonly length?: number;
}

/** What every query takes. */
export interface QueryOptions {
  /** Only items with a layer in this 32-bit mask, signed or not. Default: all. */
  mask?: number;
  /** Only items for which this returns true. `item` is borrowed for the call. */
  filter?: (item: Readonly<Match>) => boolean;
  /** How space that is not loaded answers. Default "solid": rays and sweeps stop there. */
  unloaded?: "solid" | "empty";
}

/** What `raycast` and `raycastAll` take. */
export interface RayOptions extends QueryOptions {
  /** In world units, inclusive. Default: no limit. */
  maxDistance?: number;
}

/** What `nearest` takes. */
export interface NearestOptions extends RayOptions {
  /** How many items to find at most; `Infinity` finds all within `maxDistance`. Default 1. */
  count?: number;
}

/** An item that a query found. */
export interface Match {
  /** The structure that holds the item, never a view over it. */
  source: SpatialQuery;
  /** Body id, tile id, voxel value or triangle index. */
  id: number;
  /** The cell of a tile or voxel; zero otherwise. */
  cell: Vec3;
  /** What views (translate, wrapAround, a segment stream) added to the source's coordinates. */
  offset: Vec3;
  /** The index of the stream segment that it lies in; -1 otherwise. */
  segment: number;
}

/** An item that a query found, and where. */
export interface Hit extends Match {
  /** Always world units. */
  distance: number;
  /** `distance` as a multiple of the ray's `direction` or the sweep's `delta`; 0 for `nearest`. */
  t: number;
  /** The contact, on the item. When `inside`, any point of it. */
  point: Vec3;
  /** Unit length, pointing from the item towards the query. */
  normal: Vec3;
  /** The query began inside the item: `distance` is 0, and for a sweep `normal * depth` leads out of it. */
  inside: boolean;
  /** How far the query began inside, in world units. Always 0 for rays. */
  depth: number;
  /** The query stopped where loaded space ends; `id` is `UNLOADED`. */
  unloaded: boolean;
}

/** How an item takes part in queries. */
export interface ItemKind {
  /** The layers that it is on, as 32 bits. Default `SOLID`. */
  layers?: number;
  /** The side that blocks: rays and sweeps hit only when they come from it. Other queries ignore this. */
  oneWay?: Vec;
}

/** What a tile id or voxel value means. An undeclared non-zero value is a solid full cell. */
export interface CellKind extends ItemKind {
  /** Where the cell is 0 to 1 on each axis: slopes, slabs, stairs. Default: the full cell. */
  shape?: Shape | readonly Shape[];
  /** Path cost per unit of distance, above 0. Default 1. */
  cost?: number;
}
