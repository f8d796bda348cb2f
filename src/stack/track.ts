import { badType, checkPositive } from "../internal/checks.js";
import { sumError } from "./sum-error.js";

/** Where one segment lies on the track, in distance from the track's start. */
export interface Stretch<Design> {
  readonly index: number;
  readonly design: Design;
  readonly length: number;
  readonly start: number;
  readonly end: number;
  /** What rounding has left out of `end`, so that a long sum does not drift. */
  readonly endError: number;
}

type Designs<Design> = readonly Design[] | ((index: number) => Design | undefined);
type Lengths<Design> = number | ((design: Design, index: number) => number);

/** With uneven lengths, every so many segments' start is remembered, for seeking without adding up from 0. */
const MARK_SPACING = 1024;

/** The designs and lengths of a track, laid end to end. It knows nothing of the player or of loading. */
export class Track<Design> {
  /** The distance at which it ends; infinite if it does not, or until a function's end has been seen. */
  end = Infinity;

  readonly #designAt: (index: number) => Design | undefined;
  readonly #lengths: Lengths<Design>;
  readonly #loops: boolean;
  /** The number of designs; infinite until a function has run out. */
  #count = Infinity;
  readonly #marks: { start: number; error: number }[] = [];

  constructor(designs: Designs<Design>, lengths: Lengths<Design>, loops: boolean) {
    if (typeof lengths !== "function") checkPositive("options.segmentLength", lengths);
    this.#lengths = lengths;
    this.#loops = loops;
    if (typeof designs === "function") {
      this.#designAt = designs;
    } else {
      const list = copyDesigns(designs);
      this.#designAt = (index: number): Design => list[index];
      this.#count = list.length;
    }
    if (this.#count === 0 || this.#designAt(0) === undefined) {
      throw new RangeError("options.track is empty; give it at least one segment.");
    }
    // Walking a list to its end checks every length at once, and finds where empty space begins.
    if (this.#count < Infinity && !loops) {
      let stretch: Stretch<Design> | undefined = this.before(0, 0);
      while (stretch) stretch = this.after(stretch);
    }
  }

  /** The number of segments in `distance`, if that is known without walking it; otherwise 0. */
  countIn(distance: number): number {
    return typeof this.#lengths === "number" ? distance / this.#lengths : 0;
  }

  /** The next segment, or undefined at the end. */
  after(stretch: Stretch<Design>): Stretch<Design> | undefined {
    const next = this.#lay(stretch.index + 1, stretch.end, stretch.endError);
    if (next === undefined) this.end = stretch.end;
    return next;
  }

  /** A segment that starts at or before `distance`, and `spare` segments or more before it if lengths are even. */
  before(distance: number, spare: number): Stretch<Design> {
    const lengths = this.#lengths;
    if (typeof lengths === "number") {
      let index = Math.max(Math.floor(distance / lengths) - 1 - spare, 0);
      if (this.#design(index) === undefined) index = Math.max(this.#count - 1 - spare, 0);
      return this.#lay(index, index * lengths, 0) as Stretch<Design>;
    }
    let mark = Math.max(this.#marks.length - 1, 0);
    while (mark > 0 && this.#marks[mark].start > distance) mark--;
    mark = Math.max(mark - Math.ceil(spare / MARK_SPACING), 0);
    const { start, error } = this.#marks[mark] ?? { start: 0, error: 0 };
    return this.#lay(mark * MARK_SPACING, start, error) as Stretch<Design>;
  }

  #lay(index: number, start: number, startError: number): Stretch<Design> | undefined {
    const design = this.#design(index);
    if (design === undefined) return undefined;
    const lengths = this.#lengths;
    if (typeof lengths === "number") {
      return { index, design, length: lengths, start, end: (index + 1) * lengths, endError: 0 };
    }
    const length = lengths(design, index);
    if (!(Number.isFinite(length) && length > 0)) checkPositive(`options.segmentLength of segment ${index}`, length);
    if (index === this.#marks.length * MARK_SPACING) this.#marks.push({ start, error: startError });
    const step = length + startError;
    const end = start + step;
    return { index, design, length, start, end, endError: sumError(start, step, end) };
  }

  #design(index: number): Design | undefined {
    if (index < this.#count) {
      const design = this.#designAt(index);
      if (design !== undefined) return design;
      this.#count = this.#firstMissing(index);
    }
    return this.#loops ? this.#designAt(index % this.#count) : undefined;
  }

  /** Bisects between 0, which has a design, and `missing`, which has none. */
  #firstMissing(missing: number): number {
    let low = 0;
    let high = missing;
    while (high - low > 1) {
      const middle = low + Math.floor((high - low) / 2);
      if (this.#designAt(middle) === undefined) high = middle;
      else low = middle;
    }
    return high;
  }
}

function copyDesigns<Design>(designs: readonly Design[]): Design[] {
  if (!Array.isArray(designs)) throw badType("options.track", designs, "an array or a function");
  const list = [...designs];
  const hole = list.indexOf(undefined as Design);
  if (hole >= 0) throw badType(`options.track[${hole}]`, undefined, "a design");
  return list;
}
