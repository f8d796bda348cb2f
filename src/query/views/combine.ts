import type { Capabilities, Capable, CellCache, FreeMove } from "../capabilities.js";
import { Extent } from "../extent.js";
import type { Frames } from "../search/frames.js";
import { isClear } from "../search/run.js";
import { checkIndex, type SpatialQuery } from "../spatial-query.js";
import { checkPart, View } from "./view.js";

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

class CombinedView extends View implements Combined, Capabilities {
  readonly #partExtent = new Extent();

  add(part: SpatialQuery): void {
    this.checkEditable();
    checkPart("part", part, this);
    // A new array, since a caller's own structure may edit this from its search.
    if (!this.parts.includes(part)) this.parts = [...this.parts, part];
  }

  remove(part: SpatialQuery): boolean {
    this.checkEditable();
    const { parts } = this;
    this.parts = parts.filter((other) => other !== part);
    return this.parts.length < parts.length;
  }

  search(frames: Frames): void {
    const { parts } = this;
    for (let i = 0; i < parts.length; i++) frames.descend(parts[i], null, i);
  }

  /** The parts that can tell at a glance go first. Only then does it pay to ask the others a query. */
  allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    const parts: Capable[] = this.parts;
    let unsure = 0;
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (part.allowsFreeMove === undefined) unsure++;
      else if (!part.allowsFreeMove(move, cache)) return false;
    }
    if (unsure === 0) return true;
    if (unsure === parts.length || (move.up !== 0 && move.floor === null)) return false;
    for (let i = 0; i < parts.length; i++) {
      if (parts[i].allowsFreeMove === undefined && !isClear(parts[i], move.surroundings(), move.mask)) return false;
    }
    return true;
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
