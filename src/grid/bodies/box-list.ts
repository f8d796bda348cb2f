import { NO_INTEGERS, NO_REALS } from "../../internal/arrays.js";

/** Bounding boxes in slots 0 to `count`, and a record of which have changed. */
export class BoxList {
  readonly dimensions: number = 0;
  count = 0;
  /** Each box is its min then its max, so it takes twice `dimensions` numbers. */
  boxes = NO_REALS;
  /** As signed integers. */
  ids = NO_INTEGERS;

  /** A ring, a power of two long, of the slots last edited. */
  journal = new Int32Array(1);
  /** How many have ever been noted. */
  edits = 0;

  constructor(dimensions: number) {
    this.dimensions = dimensions;
  }

  /** True only if each id is its slot. */
  get idsAreSlots(): boolean {
    return false;
  }

  noteEdit(slot: number): void {
    this.journal[this.edits++ & (this.journal.length - 1)] = slot;
  }

  /** Leaves every follower further behind than the journal reaches. */
  noteAllEdited(): void {
    this.edits += this.journal.length + 1;
  }
}

/** Something derived from a list of boxes, which catches up with its edits only when it is needed. */
export abstract class Follower<List extends BoxList = BoxList> {
  readonly list: List;
  #seen = -Infinity;

  constructor(list: List) {
    this.list = list;
  }

  /** Takes in all the boxes afresh. */
  abstract rebuild(): void;

  /** Takes in one slot, which may have been vacated. False asks for a rebuild instead. */
  abstract patch(slot: number): boolean;

  /** Makes the next `catchUp` rebuild. */
  invalidate(): void {
    this.#seen = -Infinity;
  }

  catchUp(): void {
    const { edits, journal } = this.list;
    if (edits === this.#seen) return;
    let patched = edits - this.#seen <= journal.length;
    for (let edit = this.#seen; patched && edit < edits; edit++) {
      patched = this.patch(journal[edit & (journal.length - 1)]);
    }
    if (!patched) this.rebuild();
    this.#seen = edits;
  }
}
