import { Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { QueryOptions, Vec3 } from "./types.js";

/**
 * Most moves meet nothing, or nothing but the flat floor that a box already rests on. A world that can see this at a
 * glance spares the mover its sweeps, and gives just what they would.
 */
export class FreeMove {
  /** Where the move ends. */
  readonly position = new Point();
  /** Around the shape there. */
  readonly end = new Convex();
  /** Around the shape all the way. */
  readonly path = new Convex();
  tolerance = 0;
  /** Nothing further than this from the path can matter. */
  margin = 0;
  mask = -1;
  /** The mover knows that the body grids have nothing on the way. */
  avoidsBodies = false;
  /** The mover asks it about the floor itself. */
  filter: QueryOptions["filter"] = undefined;
  /** 1 or -1 if the box rests on a floor that faces that way along y; 0 in the air. */
  up = 0;

  // The floor under `end`: its structure, once there is one, and its cell.
  floor: SpatialQuery | null = null;
  id = 0;
  readonly cell = { x: 0, y: 0, z: 0 };
  readonly point = new Point();

  readonly #surroundings = new Convex();

  /** `shape` is around `from`. On a floor, the part of `delta` that presses on it is left out. */
  aim(shape: Convex, flat: boolean, from: Readonly<Vec3>, delta: Point): void {
    const { position, end, path } = this;
    const { x, z } = delta;
    const y = this.up === 0 ? delta.y : 0;
    const atX = from.x + x;
    const atY = from.y + y;
    const atZ = from.z + z;
    position.x = atX;
    position.y = atY;
    position.z = atZ;
    const { radius } = shape;
    const radiusZ = flat ? 0 : radius;
    const minX = shape.minX + atX - radius;
    const minY = shape.minY + atY - radius;
    const minZ = shape.minZ + atZ - radiusZ;
    const maxX = shape.maxX + atX + radius;
    const maxY = shape.maxY + atY + radius;
    const maxZ = shape.maxZ + atZ + radiusZ;
    end.minX = minX;
    end.minY = minY;
    end.minZ = minZ;
    end.maxX = maxX;
    end.maxY = maxY;
    end.maxZ = maxZ;
    // As `end.measure()`, but without the branches of `Math.max`, which the processor guesses wrong.
    const farX = Math.abs(maxX + minX) + (maxX - minX);
    const farY = Math.abs(maxY + minY) + (maxY - minY);
    const farZ = Math.abs(maxZ + minZ) + (maxZ - minZ);
    const farXY = farX + forwardPart(farY - farX);
    this.tolerance = (farXY + forwardPart(farZ - farXY)) * (RELATIVE_TOLERANCE / 2);
    path.minX = minX - forwardPart(x);
    path.minY = minY - forwardPart(y);
    path.minZ = minZ - forwardPart(z);
    path.maxX = maxX + forwardPart(-x);
    path.maxY = maxY + forwardPart(-y);
    path.maxZ = maxZ + forwardPart(-z);
  }

  /** The path grown by the margin; in 2D, z stays 0. */
  surroundings(): Convex {
    const { path, margin } = this;
    const box = this.#surroundings;
    const marginZ = path.minZ === path.maxZ ? 0 : margin;
    box.minX = path.minX - margin;
    box.minY = path.minY - margin;
    box.minZ = path.minZ - marginZ;
    box.maxX = path.maxX + margin;
    box.maxY = path.maxY + margin;
    box.maxZ = path.maxZ + marginZ;
    return box;
  }
}

/** The cells that a mover last read. It stays among them for several moves, which then need no look-up. */
export class CellCache {
  /** The storage that they were read from, and its count of changes at the time. */
  store: object | null = null;
  changes = -1;
  // A block of air.
  fromX = 0;
  fromY = 0;
  fromZ = 0;
  toX = 0;
  toY = 0;
  toZ = 0;
  // A cell of floor, unless its value is 0.
  floorX = 0;
  floorY = 0;
  floorZ = 0;
  floorValue = 0;
}

/** `Math.max(move, 0)`, without a branch that the processor would guess wrong. */
export function forwardPart(move: number): number {
  return (move + Math.abs(move)) / 2;
}
