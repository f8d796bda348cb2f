import { resized } from "../../internal/arrays.js";
import { badType } from "../../internal/checks.js";
import { UNLOADED } from "../constants.js";
import type { Hit, Match, Vec3 } from "../types.js";
import { checkHit, createHit, createMatch } from "./hit.js";
import { byItem, sortRows } from "./row-order.js";
import { CONTACT_STRIDE, DISTANCE, ID, ITEM_STRIDE, Rows } from "./rows.js";

/**
 * The items that `overlap` or `overlapPoint` found, in no set order. A reusable list; a query empties it first.
 * Iteration and `at(i)` without `out` make new objects. An index outside the list is a `RangeError`.
 */
export class Matches implements Iterable<Match> {
  /** @internal */
  readonly matchRows = new Rows();

  /** The number of items. */
  get length(): number {
    return this.matchRows.length;
  }

  /** Part of the searched space may not have been loaded. */
  get incomplete(): boolean {
    return this.matchRows.incomplete;
  }

  /** The id of item `i`, without making an object. */
  idAt(i: number): number {
    const rows = this.matchRows;
    return rows.items[rows.rowAt(i) * ITEM_STRIDE + ID] >>> 0;
  }

  /** Item `i`. Only the fields of a `Match` are written to `out`. */
  at(i: number, out?: Hit): Match {
    const match = out === undefined ? createMatch() : checkHit(out);
    this.matchRows.readMatch(this.matchRows.rowAt(i), match);
    return match;
  }

  /** An order that depends only on the contents, for lockstep and rollback: by part, then cell (z, y, x) or id. */
  sort(): this {
    sortRows(this.matchRows, byItem);
    return this;
  }

  /** Each item, as a new object. */
  *[Symbol.iterator](): Iterator<Match> {
    for (let i = 0; i < this.length; i++) yield this.at(i);
  }
}

/** The hits that `raycastAll` or `nearest` found. As {@link Matches}, nearest first. */
export class Hits implements Iterable<Hit> {
  /** @internal */
  hitRows = new Rows();

  /** The number of hits. */
  get length(): number {
    return this.hitRows.length;
  }

  /** Part of the searched space may not have been loaded. */
  get incomplete(): boolean {
    return this.hitRows.incomplete;
  }

  /** The id of hit `i`, without making an object. */
  idAt(i: number): number {
    const rows = this.hitRows;
    const row = rows.rowAt(i);
    return rows.isUnloaded(row) ? UNLOADED : rows.items[row * ITEM_STRIDE + ID] >>> 0;
  }

  /** The distance of hit `i` in world units, without making an object. */
  distanceAt(i: number): number {
    const rows = this.hitRows;
    return rows.contacts[rows.rowAt(i) * CONTACT_STRIDE + DISTANCE];
  }

  /** Hit `i`. */
  at(i: number, out: Hit = createHit()): Hit {
    this.hitRows.readHit(this.hitRows.rowAt(i), checkHit(out));
    return out;
  }

  /** Each hit, as a new object. */
  *[Symbol.iterator](): Iterator<Hit> {
    for (let i = 0; i < this.length; i++) yield this.at(i);
  }
}

// The lists are told by their fields: the ESM and CJS builds each have their own classes.
export function rowsOfMatches(out: Matches): Rows {
  const rows = out?.matchRows;
  if (rows === undefined) throw badType("out", out, "a Matches list");
  return rows;
}

export function rowsOfHits(out: Hits): Rows {
  const rows = out?.hitRows;
  if (rows === undefined) throw badType("out", out, "a Hits list");
  return rows;
}

/** For a shortcut that goes without a search, and adds cells of one structure that no view has moved. */
export type CellList = Pick<Rows, "clear" | "addUnmoved">;

export function clearHits(list: Hits): void {
  list.hitRows.clear();
}

/** The copy can be read, but not added to. */
export function copyHits({ hitRows: from }: Hits, { hitRows: to }: Hits): void {
  to.clear();
  to.items = copyInto(to.items, from.items);
  to.contacts = copyInto(to.contacts, from.contacts);
  to.places = copyInto(to.places, from.places);
  to.order = copyInto(to.order, from.order);
  for (let i = 0; i < from.placeCount; i++) to.sources[i] = from.sources[i];
  to.placeCount = from.placeCount;
  to.count = from.count;
  to.kept = from.kept;
  to.ordered = from.ordered;
}

/** It grows no more than it must, or two lists that are copied to and fro would outgrow each other for ever. */
function copyInto<Numbers extends Int32Array | Float64Array>(to: Numbers, from: Numbers): Numbers {
  if (to.length < from.length) return resized(from, from.length);
  to.set(from);
  return to;
}

/** Makes a hit on a face, in a structure that no view has moved, all that the list holds. */
export function holdOnly(list: Hits, hit: Hit): void {
  list.hitRows.holdOnly(hit);
}

/** Moves the point of the hit from `holdOnly`. False if a query has been given the list since. */
export function moveOnlyPoint({ hitRows: rows }: Hits, point: Vec3): boolean {
  // A query leaves its list ordered or empty.
  if (rows.count !== 1 || rows.ordered) return false;
  rows.setPoint(0, point);
  return true;
}
