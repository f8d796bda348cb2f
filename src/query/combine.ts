import { Extent } from "./extent.js";
import type { Probe } from "./probe.js";
import { checkIndex, type SpatialQuery } from "./spatial-query.js";
import { View } from "./view.js";

/** One world out of several. Ties go to the earlier part. */
export interface Combined extends SpatialQuery {
  /**
   * Appends a part. One that it has already stays where it is.
   * @throws `TypeError` if the dimensions differ, `RangeError` if the part contains this world.
   */
  add(part: SpatialQuery): void;
  /** Returns whether it was a part. */
  remove(part: SpatialQuery): boolean;
}

class CombinedView extends View implements Combined {
  readonly #partExtent = new Extent();

  add(part: SpatialQuery): void {
    this.checkEditable();
    this.checkPart("part", part);
    if (!this.parts.includes(part)) this.parts.push(part);
  }

  remove(part: SpatialQuery): boolean {
    this.checkEditable();
    const at = this.parts.indexOf(part);
    if (at >= 0) this.parts.splice(at, 1);
    return at >= 0;
  }

  search(probe: Probe): void {
    const { parts } = this;
    for (let i = 0; i < parts.length; i++) parts[i].search(probe);
  }

  measure(out: Extent): void {
    const { parts } = this;
    out.clear();
    for (let i = 0; i < parts.length; i++) {
      parts[i].measure(this.#partExtent);
      out.include(this.#partExtent);
    }
  }
}

/**
 * One world out of several of the same dimensions. It follows their edits.
 * @throws `TypeError` if there is no part, or the dimensions differ.
 */
export function combine(...parts: SpatialQuery[]): Combined {
  if (parts.length === 0) throw new TypeError("parts is empty; combine needs at least one, to know its dimensions.");
  for (const [i, part] of parts.entries()) checkIndex(`parts[${i}]`, part, parts[0]?.dimensions);
  return new CombinedView(parts[0].dimensions, [...new Set(parts)]);
}
