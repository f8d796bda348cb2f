import { badType, isGiven } from "../internal/checks.js";
import { UNLOADED } from "./constants.js";
import { createVec3 } from "./read-vec.js";
import { byItem, sortRows } from "./row-order.js";
import { CONTACT_STRIDE, DISTANCE, ID, ITEM_STRIDE, Rows } from "./rows.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { Hit, Match } from "./types.js";

/** Stands in until a query fills the object. */
export const NO_SOURCE = null as unknown as SpatialQuery;

export function createMatch(): Match {
  return { source: NO_SOURCE, id: 0, cell: createVec3(), offset: createVec3(), segment: -1 };
}

/** The only way to make an `out` hit, so that hits can gain fields. Its values mean nothing until a query fills it. */
export function createHit(): Hit {
  return {
    source: NO_SOURCE,
    id: 0,
    cell: createVec3(),
    offset: createVec3(),
    segment: -1,
    distance: 0,
    t: 0,
    point: createVec3(),
    normal: createVec3(),
    inside: false,
    depth: 0,
    unloaded: false,
  };
}

export function checkHit(out: Hit): Hit {
  if (out === null || !(isGiven(out.cell) && isGiven(out.offset) && isGiven(out.point) && isGiven(out.normal))) {
    throw badType("out", out, "a hit from createHit()");
  }
  return out;
}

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
