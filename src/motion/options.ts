import type { Hit, QueryOptions, Shape, Vec } from "../query/types.js";

/**
 * What a {@link Mover} is made from. Distances are in world units.
 * @inline
 */
export interface MoverOptions extends QueryOptions {
  /** Around `position`. It needs some size on every axis. */
  shape: Shape;
  /** Default: the origin. */
  position?: Vec;
  /** Default +y. Maps with y down pass `{ x: 0, y: -1 }`, and 2D maps seen from above `{ x: 0, y: 0, z: 1 }`. */
  up?: Vec;
  /** The highest step climbed. Default 0. */
  stepHeight?: number;
  /** Rise over run of the steepest ground. Default 1. */
  maxSlope?: number;
  /**
   * How far a grounded mover is pulled down to stay on descending ground; 0 turns that off. Default: as far as keeps it
   * on any slope up to `maxSlope` and any step up to `stepHeight`, at any speed, and on a sinking lift.
   */
  snapDistance?: number;
  /** The gap kept from slanted, rounded and triangle surfaces. Default: 1/1024 of the shape's least width. */
  skin?: number;
  /**
   * True: it rides whatever it stands on, as that body, instance or `translate` view moves and turns. A function
   * returns how far the item underfoot carries it this step, as for a conveyor. Default false.
   */
  carry?: boolean | ((ground: Readonly<Hit>) => Vec | undefined);
}
