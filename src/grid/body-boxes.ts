import { BOX, type Convex } from "../geometry/convex.js";

export const NO_INTEGERS: Int32Array = /* @__PURE__ */ new Int32Array(0);
export const NO_REALS: Float64Array = /* @__PURE__ */ new Float64Array(0);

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

/** Makes `out` the box at `index`. */
export function loadBox(boxes: Float64Array, index: number, dimensions: number, out: Convex): void {
  const min = 2 * dimensions * index;
  const max = min + dimensions;
  out.kind = BOX;
  out.radius = 0;
  out.minX = boxes[min];
  out.minY = boxes[min + 1];
  out.minZ = dimensions === 3 ? boxes[min + 2] : 0;
  out.maxX = boxes[max];
  out.maxY = boxes[max + 1];
  out.maxZ = dimensions === 3 ? boxes[max + 2] : 0;
}

/** Writes the bounds of `shape`'s core as the box at `index`. */
export function saveBox(boxes: Float64Array, index: number, dimensions: number, shape: Convex): void {
  const min = 2 * dimensions * index;
  const max = min + dimensions;
  boxes[min] = shape.minX;
  boxes[min + 1] = shape.minY;
  boxes[max] = shape.maxX;
  boxes[max + 1] = shape.maxY;
  if (dimensions === 2) return;
  boxes[min + 2] = shape.minZ;
  boxes[max + 2] = shape.maxZ;
}

export function copyBox(from: Float64Array, source: number, to: Float64Array, target: number, stride: number): void {
  const read = Math.imul(source, stride);
  const write = Math.imul(target, stride);
  to[write] = from[read];
  to[write + 1] = from[read + 1];
  to[write + 2] = from[read + 2];
  to[write + 3] = from[read + 3];
  if (stride === 4) return;
  to[write + 4] = from[read + 4];
  to[write + 5] = from[read + 5];
}

/** The least power of two that is `count` or more. */
export function powerOfTwoFor(count: number): number {
  return count <= 1 ? 1 : 1 << (32 - Math.clz32(count - 1));
}
