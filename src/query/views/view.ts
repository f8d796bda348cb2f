import type { Extent } from "../extent.js";
import type { Frames, MovedPose } from "../search/frames.js";
import { checkIndex, SpatialQuery } from "../spatial-query.js";

/** A world that holds no items itself and shows those of its parts. */
export abstract class View extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  /** @internal */
  parts: SpatialQuery[];

  /** @internal */
  constructor(dimensions: 2 | 3, parts: SpatialQuery[]) {
    super(dimensions);
    this.parts = parts;
  }

  /** @internal */
  override hold(change: 1 | -1): void {
    super.hold(change);
    const { parts } = this;
    for (let i = 0; i < parts.length; i++) parts[i].hold(change);
  }
}

/** Checks a part before it is added to a view. */
export function checkPart(name: string, part: SpatialQuery, view: SpatialQuery): void {
  checkIndex(name, part, view.dimensions);
  if (shows(part, view)) throw new RangeError(`${name} contains the world that it would be a part of.`);
}

function shows(index: SpatialQuery, target: SpatialQuery): boolean {
  return index === target || ((index as View).parts?.some((part) => shows(part, target)) ?? false);
}

/** False if the query surely finds nothing in `part` at `pose`, so that a view can skip it. `extent` is scratch. */
export function mayReach(frames: Frames, part: SpatialQuery, pose: MovedPose, extent: Extent): boolean {
  part.measure(extent);
  if (extent.mayBeUnloaded) return true;
  if (extent.empty) return false;
  const { item } = frames;
  item.setCorners(extent.min, extent.max);
  const inOwnFrame = item.measure().tolerance;
  item.setMoved(item, pose.position);
  item.tolerance = 4 * (inOwnFrame + item.measure().tolerance);
  item.growByTolerance();
  return frames.reaches(item);
}
