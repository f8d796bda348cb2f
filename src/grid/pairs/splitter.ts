import { Contact } from "../../geometry/contact.js";
import type { Convex } from "../../geometry/convex.js";
import { measureDepth } from "../../geometry/overlap.js";
import { ensureCapacity, NO_INTEGERS } from "../../internal/arrays.js";
import type { BoxList } from "../bodies/box-list.js";
import type { PairFinder } from "./pair-finder.js";
import type { PairTest } from "./pair-test.js";
import { CUT } from "./pieces.js";

/** Groups are split while their pairs outnumber their bodies this many times. */
const PAIRS_PER_BODY = 2;
const MAX_DEPTH = 48;

// The parts of a group, in order.
const BELOW = 0;
const ACROSS = 1;
const ABOVE = 2;

/** Its `normal` and `distance` are the splitting plane. */
const plane = /* @__PURE__ */ new Contact();
const shadow = /* @__PURE__ */ new Float64Array(2);

/**
 * Finds pairs where bounding boxes tell little, as among long bodies on a slant. It is a randomised binary space
 * partition, each plane of which parts two of the bodies. Those wholly on opposite sides are never tested.
 */
export class Splitter {
  readonly #test: PairTest;
  readonly #finder: PairFinder;
  /** The slots of one list, then those of the other. A group is a range of them. */
  #order = NO_INTEGERS;
  /** For each depth, and each of its two groups: where its parts start, and where it ends. */
  readonly #starts = new Int32Array(8 * (MAX_DEPTH + 1));
  #seed = 0;

  constructor(test: PairTest, finder: PairFinder) {
    this.#test = test;
    this.#finder = finder;
  }

  /** The lists may be the same. */
  find(one: BoxList, other: BoxList): void {
    const from = one === other ? 0 : one.count;
    this.#order = ensureCapacity(this.#order, from + other.count);
    for (let i = 0; i < from + other.count; i++) this.#order[i] = i < from ? i : i - from;
    this.#split(one, 0, one.count, other, from, from + other.count, 0);
    this.#finder.flush(one, other);
  }

  #split(one: BoxList, a: number, aEnd: number, other: BoxList, b: number, bEnd: number, depth: number): void {
    const order = this.#order;
    const test = this.#test;
    const { shape, item } = test;
    if (depth === MAX_DEPTH || (aEnd - a) * (bEnd - b) <= PAIRS_PER_BODY * (aEnd - a + (bEnd - b))) {
      for (let i = a; i < aEnd; i++) this.#finder.findListed(one, order[i], other, order, a === b ? i + 1 : b, bEnd);
      return;
    }
    this.#load(one, order[this.#pick(a, aEnd)], shape);
    this.#load(other, order[this.#pick(b, bEnd)], item);
    test.tolerance = 0;
    measureDepth(test, shape, item, plane);
    item.project(plane.normal, shadow);
    plane.distance = shadow[1] + item.radius - plane.depth / 2;

    const starts = this.#starts;
    const p = 8 * depth;
    const q = a === b ? p : p + 4;
    this.#partition(one, a, aEnd, p);
    if (q !== p) this.#partition(other, b, bEnd, q);
    for (let i = BELOW; i <= ABOVE; i++) {
      for (let j = q === p ? i : BELOW; j <= ABOVE; j++) {
        if (i !== ACROSS && j === ABOVE - i) continue;
        if (starts[p + i] === starts[p + i + 1] || starts[q + j] === starts[q + j + 1]) continue;
        this.#split(one, starts[p + i], starts[p + i + 1], other, starts[q + j], starts[q + j + 1], depth + 1);
      }
    }
  }

  /** Sorts a group into its three parts, as in Dijkstra's flag problem, and writes their limits to `#starts`. */
  #partition(list: BoxList, from: number, to: number, at: number): void {
    const order = this.#order;
    const { item, within } = this.#test;
    let below = from;
    let above = to;
    for (let i = from; i < above; ) {
      const slot = order[i];
      this.#load(list, slot, item);
      item.project(plane.normal, shadow);
      // A piece at a seam does not lie where its shape does.
      const margin = list.shapeKinds[slot] === CUT ? Infinity : item.radius + within / 2 + 2 * item.measure().tolerance;
      const target = shadow[1] + margin < plane.distance ? below++ : shadow[0] - margin > plane.distance ? --above : i;
      order[i] = order[target];
      order[target] = slot;
      if (target < above) i++;
    }
    const starts = this.#starts;
    starts[at + BELOW] = from;
    starts[at + ACROSS] = below;
    starts[at + ABOVE] = above;
    starts[at + ABOVE + 1] = to;
  }

  #load(list: BoxList, slot: number, out: Convex): void {
    const { store } = this.#test;
    store.load(store.slotOf(list.ids[slot]), out);
  }

  #pick(from: number, to: number): number {
    this.#seed = (Math.imul(this.#seed, 0x2c9277b5) + 1) & 0x3fff_ffff;
    return from + ((this.#seed >> 6) % (to - from));
  }
}
