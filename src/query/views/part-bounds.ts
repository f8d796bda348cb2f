import { Convex } from "../../geometry/convex.js";
import type { Capable } from "../capabilities.js";
import type { Extent } from "../extent.js";
import type { View } from "./view.js";

/** A part is measured once this many queries have come since its last edit. */
const LEAST_WAIT = 8;
/** 2^20. The wait doubles up to this while measuring saves nothing, as for a crowd that moves in every frame. */
const MOST_WAIT = 1_048_576;

/** A part of a view, and its bounds for as long as it is not edited. It only affects speed. */
export class PartBounds {
  readonly part: Capable;
  /** Whether it has `allowsFreeMove`. Asking a part would be slow, since they are of so many classes. */
  readonly judgesMoves: boolean;
  readonly hasBodies: boolean;
  readonly #box = new Convex();
  /** That of the part when it was last looked at. */
  #version = -1;
  #isMeasured = false;
  #wait = LEAST_WAIT;
  #waited = 0;

  constructor(part: Capable) {
    this.part = part;
    this.judgesMoves = part.allowsFreeMove !== undefined;
    this.hasBodies = part.loadBody !== undefined;
    // These change without an edit of their own.
    if (part.isVolatile || (part as View).parts !== undefined) this.#wait = Infinity;
  }

  /** Around all that can answer in the part, or null if that is not known. `extent` is scratch. */
  box(extent: Extent): Convex | null {
    const { version } = this.part;
    if (version !== this.#version) {
      this.#version = version;
      this.#isMeasured = false;
      this.#waited = 0;
    }
    if (!this.#isMeasured && ++this.#waited >= this.#wait) this.#measure(extent);
    return this.#isMeasured ? this.#box : null;
  }

  /** The box has ruled the part out. */
  noteSaving(): void {
    this.#wait = LEAST_WAIT;
  }

  #measure(extent: Extent): void {
    const box = this.#box;
    this.part.measure(extent);
    this.#isMeasured = !extent.mayBeUnloaded;
    this.#wait = extent.mayBeUnloaded ? Infinity : Math.min(2 * this.#wait, MOST_WAIT);
    box.setCorners(extent.min, extent.max);
    box.tolerance = extent.empty ? 0 : 8 * box.measure().tolerance;
    box.growByTolerance();
  }
}
