import type { SpatialQuery } from "./spatial-query.js";

// Input types may widen and output types may gain fields, so no type serves as both.

/** Input vector. 2D structures ignore `z`; 3D structures throw when it is missing. */
export interface Vec {
  /** Along the first axis; finite. */
  readonly x: number;
  /** Along the second axis; finite. */
  readonly y: number;
  /** Along the third axis; finite, and required in 3D. */
  readonly z?: number;
}

/** Output vector. `z` is 0 in 2D. */
export interface Vec3 {
  /** Along the first axis. */
  x: number;
  /** Along the second axis. */
  y: number;
  /** Along the third axis; 0 in 2D. */
  z: number;
}

/** An axis-aligned box, such as three.js's `Box3` or `Box2`. It may be flat, but not inverted. */
export interface Box {
  /** The lowest corner, in world units. */
  readonly min: Vec;
  /** The highest corner; below `min` on no axis. */
  readonly max: Vec;
}

/** A sphere, or in 2D a circle. */
export interface Sphere {
  /** In world units. */
  readonly center: Vec;
  /** In world units, 0 or more. */
  readonly radius: number;
}

/** Everything within `radius` of the segment from `start` to `end`. */
export interface Capsule {
  /** The centre of one cap, in world units. */
  readonly start: Vec;
  /** The centre of the other cap; it may equal `start`. */
  readonly end: Vec;
  /** In world units, 0 or more. */
  readonly radius: number;
}

/**
 * A quaternion or a column-major 3×3 matrix, as three.js has them; in 2D, radians from +x towards +y.
 * A quaternion need not be of unit length, and a matrix may have been rounded.
 */
export type Rotation =
  | number
  | {
      /** The quaternion's axis along x, times the sine of half its angle. */
      readonly x: number;
      /** The same along y. */
      readonly y: number;
      /** The same along z. */
      readonly z: number;
      /** The cosine of half its angle. */
      readonly w: number;
    }
  | {
      /** Nine numbers: where the x axis points, then y, then z. */
      readonly elements: ArrayLike<number>;
    };

/** A box that is turned about its centre. three.js's `OBB` fits. */
export interface OrientedBox {
  /** In world units. */
  readonly center: Vec;
  /** Half its size along each of its own axes, 0 or more. */
  readonly halfSize: Vec;
  /** From its own axes to the world's. */
  readonly rotation: Rotation;
}

/** 2D only; `x` and `y` are the minimum corner. */
export interface Rect {
  /** The least x, in world units. */
  readonly x: number;
  /** The least y, in world units. */
  readonly y: number;
  /** The size along x, 0 or more. */
  readonly width: number;
  /** The size along y, 0 or more. */
  readonly height: number;
}

/** 2D only; `x` and `y` are the centre. */
export interface Circle {
  /** The centre's x, in world units. */
  readonly x: number;
  /** The centre's y, in world units. */
  readonly y: number;
  /** In world units, 0 or more. */
  readonly radius: number;
}

/** 2D only; convex, with some area, in either winding. */
export interface Polygon {
  /** Three corners or more, in order around the outline. */
  readonly points: readonly Vec[];
}

/**
 * Shapes are told apart by their fields, so three.js and Pixi geometry passes as it is.
 * An object that fits no shape, or several, is a `TypeError`. So is an instance whose fields mean something else,
 * such as a sprite, which has a transform of its own.
 */
export type Shape = Box | Sphere | Capsule | OrientedBox | Rect | Circle | Polygon;

/** An axis-aligned box that the library returns. */
export interface Bounds {
  /** The lowest corner, in world units. */
  min: Vec3;
  /** The highest corner, in world units. */
  max: Vec3;
}

/** A shape that the library returns: a `Rect` comes back as a box, and a `Circle` as a sphere. */
export type StoredShape =
  | Bounds
  | {
      /** The centre of a sphere or circle. */
      center: Vec3;
      /** In world units. */
      radius: number;
    }
  | {
      /** The centre of one cap of a capsule. */
      start: Vec3;
      /** The centre of its other cap. */
      end: Vec3;
      /** In world units. */
      radius: number;
    }
  | {
      /** The corners of a convex polygon, in order around it. */
      points: Vec3[];
    };

/** An oriented box that the library returns. */
export interface StoredOrientedBox {
  /** In world units. */
  center: Vec3;
  /** Half its size along each of its own axes. */
  halfSize: Vec3;
  /** As a column-major 3×3 matrix. */
  rotation: {
    /** Where its x axis points, then y, then z. */
    elements: number[];
  };
}

/** A block of cells, `to` excluded. Never world units. Arrays over it run along x, then y, then z. */
export interface CellRange {
  /** The lowest cell, in whole numbers within ±2^30. */
  readonly from: Vec;
  /** One past the highest cell on each axis. */
  readonly to: Vec;
}

/** A block of cells that the library returns, `to` excluded. */
export interface Cells {
  /** The lowest cell. */
  readonly from: Vec3;
  /** One past the highest cell on each axis. */
  readonly to: Vec3;
}

/** Inside is where `normal · p + constant >= 0` for every plane. three.js's `Frustum` fits. */
export interface Frustum {
  /** The planes that bound it. */
  readonly planes: readonly {
    /** Points inwards. */
    readonly normal: Vec;
    /** With a unit `normal`, how far inside the plane the origin lies. */
    readonly constant: number;
  }[];
}

/** A frustum that the library returns. */
export interface Planes {
  /** Left, right, bottom, top, near and far. */
  planes: {
    /** Unit length, pointing inwards; zero for a far plane at infinity. */
    normal: Vec3;
    /** How far inside the plane the origin lies, in world units. */
    constant: number;
  }[];
}

/** `direction` has any length but zero. `length`, as Babylon's rays have it, is the default `maxDistance`. */
export interface Ray {
  /** Where it starts, in world units. */
  readonly origin: Vec;
  /** Where it points. A hit's `t` is a multiple of it. */
  readonly direction: Vec;
  /** In world units: the `maxDistance` of a query that gives none. Default: no limit. */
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
  /** In world units, inclusive. Default: a ray's `length`, else no limit, or under `wrapAround` 64 periods. */
  maxDistance?: number;
  /** For rays: nothing nearer is seen, as with three.js's `near`. Distances still count from the origin. Default 0. */
  minDistance?: number;
}

/** What `nearest` takes. */
export interface NearestOptions extends Omit<RayOptions, "minDistance"> {
  /** How many items to find at most; `Infinity` finds all within `maxDistance`. Default 1. */
  count?: number;
}

/** An item that a query found. */
export interface Match {
  /** The structure that holds the item, never a view over it. For unloaded track, it is the stream. */
  source: SpatialQuery;
  /** Body id, tile id, voxel value or triangle index. */
  id: number;
  /** The cell of a tile or voxel, or the unloaded one where a hit stopped. Zero if `source` has no cells. */
  cell: Vec3;
  /** What views (translate, wrapAround, a segment stream) added to the source's coordinates, or to its instance's. */
  offset: Vec3;
  /** The index of the stream segment that it lies in; -1 otherwise. */
  segment: number;
  /** The id of the outermost instance that it lies in; -1 otherwise. */
  instance: number;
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
  /** The side that blocks: rays and sweeps hit only when they come from it. Other queries ignore this. `null` takes it away. */
  oneWay?: Vec | null;
}

/** What a tile id or voxel value means. An undeclared non-zero value is a solid full cell. */
export interface CellKind extends ItemKind {
  /** Where the cell is 0 to 1 on each axis: slopes, slabs, stairs. Default: the full cell. */
  shape?: Shape | readonly Shape[];
  /** Path cost per unit of distance, above 0. Default 1. */
  cost?: number;
}

/** One query, as a structure of your own sees it: in that structure's coordinates, and only during the call. */
export interface Search {
  /** The layers asked for, as 32 bits. `offer` checks them, so this is only for skipping whole branches. */
  readonly mask: number;
  /** Around all that the query may still reach. It may be infinite, and shrinks as hits are found. Borrowed. */
  readonly region: Readonly<Bounds>;
  /**
   * How soon the query reaches `box`, for visiting nearer things first. `Infinity`: nothing in it can matter.
   * The box may be infinite. An inverted one is empty.
   */
  entry(box: Box): number;
  /**
   * Tests an item, and keeps it if it answers. Offer each item at most once, in any order.
   * @param id An integer from 0 to 2^32 - 1. Ties go to the lower.
   * @throws `RangeError` or `TypeError`, which names the id, for a bad shape or kind.
   */
  offer(id: number, shape: Shape, kind?: ItemKind): void;
}
