import { BOX, POINT } from "../../geometry/convex.js";
import { NO_INTEGERS, NO_REALS } from "../../internal/arrays.js";

/** Bounding boxes for a loop to read: those of a list, or the sorted copies that an index holds. */
export interface Entries {
  readonly list: BoxList;
  /** Each box is its min then its max, so it takes twice `dimensions` numbers. */
  readonly boxes: Float64Array;
  /** As signed integers. */
  readonly ids: Int32Array;
  /** Each entry's slot in the list. Null for the list itself. */
  readonly slots: Int32Array | null;
}

export function slotAt({ slots }: Entries, entry: number): number {
  return slots === null ? entry : slots[entry];
}

/** The `soleKind` of a list that has several. */
export const MIXED = 255;

/** An index never helps with so few bodies. */
const FEW = 8;

/** Bounding boxes in slots 0 to `count`, and a record of which have changed. */
export class BoxList implements Entries {
  readonly dimensions: number = 0;
  count = 0;
  boxes = NO_REALS;
  ids = NO_INTEGERS;
  readonly list: BoxList = this;
  readonly slots = null;
  /** The kind of each core. The bounding box of a `BOX` is the body; any other's is slightly too large. */
  shapeKinds: Uint8Array = new Uint8Array(0);
  /** While all are a `BOX`, or all a `POINT`, hot loops skip a look-up. */
  boxCount = 0;
  sphereCount = 0;

  /** A ring, a power of two long, of the slots last edited. */
  journal = new Int32Array(1);
  /** How many have ever been noted. */
  edits = 0;

  constructor(dimensions: number) {
    this.dimensions = dimensions;
  }

  get soleKind(): number {
    return this.boxCount === this.count ? BOX : this.sphereCount === this.count ? POINT : MIXED;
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
  // How many searches have wanted it since `list.edits` was `#countedFrom`, and in the spell before.
  #wanted = 0;
  #wantedBefore = 0;
  #countedFrom = 0;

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

  /**
   * Whether a search should catch up and use this, rather than scan the list. A rebuild costs `price` scans, so as in
   * the ski rental problem it waits until scans have cost as much, unless they did after the last batch of edits.
   */
  repays(price: number): boolean {
    const { edits, journal, count } = this.list;
    if (edits - this.#countedFrom > journal.length) {
      this.#countedFrom = edits;
      this.#wantedBefore = this.#wanted;
      this.#wanted = 0;
    }
    if (this.#wanted <= price) this.#wanted++;
    return count > FEW && (edits - this.#seen <= journal.length || this.#wanted > price || this.#wantedBefore > price);
  }

  /** Returns whether there was anything to take in. */
  catchUp(): boolean {
    const { edits, journal } = this.list;
    if (edits === this.#seen) return false;
    let patched = edits - this.#seen <= journal.length;
    for (let edit = this.#seen; patched && edit < edits; edit++) {
      patched = this.patch(journal[edit & (journal.length - 1)]);
    }
    if (!patched) this.rebuild();
    this.#seen = edits;
    return true;
  }
}
