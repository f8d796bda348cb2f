import { checkIndex, SpatialQuery } from "./spatial-query.js";

/** A world that holds no items itself and shows those of its parts. */
export abstract class View extends SpatialQuery {
  /** @internal */
  readonly parts: SpatialQuery[];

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

  /**
   * Checks a part before it is added.
   * @internal
   */
  checkPart(name: string, part: SpatialQuery): void {
    checkIndex(name, part, this.dimensions);
    if (shows(part, this)) throw new RangeError(`${name} contains the world that it would be a part of.`);
  }
}

function shows(index: SpatialQuery, target: SpatialQuery): boolean {
  return index === target || ((index as View).parts?.some((part) => shows(part, target)) ?? false);
}
