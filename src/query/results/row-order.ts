import { sortIndices } from "../../internal/sort.js";
import {
  CELL,
  CONTACT_STRIDE,
  DEPTH,
  DISTANCE,
  ID,
  ITEM_STRIDE,
  KEY_COUNT,
  KEYS,
  OFFSET,
  PLACE,
  RANK,
  type Rows,
} from "./rows.js";

// Every comparison gives -1, 0 or 1: a fractional result would be allocated on its way out.
type RowOrder = (rows: Rows, a: number, b: number) => number;

function compareAt(values: Float64Array, a: number, b: number): number {
  if (values[a] === values[b]) return 0;
  return values[a] < values[b] ? -1 : 1;
}

/** By the outermost view in which the two places have different keys. */
function byKeys(places: Float64Array, a: number, b: number): number {
  if (a === b) return 0;
  const shared = Math.min(places[a + KEY_COUNT], places[b + KEY_COUNT]);
  for (let key = KEYS; key < KEYS + shared; key++) {
    if (places[a + key] !== places[b + key]) return compareAt(places, a + key, b + key);
  }
  return 0;
}

/** The earlier part, then the lower cell (by z, y, x), then the lower id. Zero for images of one item. */
export function byItem({ items, places }: Rows, a: number, b: number): number {
  const first = a * ITEM_STRIDE;
  const second = b * ITEM_STRIDE;
  const part = byKeys(places, items[first + PLACE], items[second + PLACE]);
  if (part !== 0) return part;
  for (let field = CELL + 2; field >= CELL; field--) {
    if (items[first + field] !== items[second + field]) return items[first + field] < items[second + field] ? -1 : 1;
  }
  if (items[first + ID] === items[second + ID]) return 0;
  return items[first + ID] >>> 0 < items[second + ID] >>> 0 ? -1 : 1;
}

function byImage({ items, places }: Rows, a: number, b: number): number {
  const first = items[a * ITEM_STRIDE + PLACE] + OFFSET;
  const second = items[b * ITEM_STRIDE + PLACE] + OFFSET;
  return (
    compareAt(places, first + 2, second + 2) ||
    compareAt(places, first + 1, second + 1) ||
    compareAt(places, first, second)
  );
}

function byField(rows: Rows, a: number, b: number, field: number): number {
  return compareAt(rows.contacts, a * CONTACT_STRIDE + field, b * CONTACT_STRIDE + field);
}

/** For `nearest`. */
export function byDistance(rows: Rows, a: number, b: number): number {
  return byField(rows, a, b, DISTANCE) || byItem(rows, a, b) || byImage(rows, a, b);
}

/** For hits that count as simultaneous. */
export function byRank(rows: Rows, a: number, b: number): number {
  return byField(rows, a, b, RANK) || byField(rows, b, a, DEPTH) || byItem(rows, a, b) || byImage(rows, a, b);
}

/** For hits along a ray. */
export function byArrival(rows: Rows, a: number, b: number): number {
  return byField(rows, a, b, DISTANCE) || byRank(rows, a, b);
}

function byItemThenArrival(rows: Rows, a: number, b: number): number {
  return byItem(rows, a, b) || byArrival(rows, a, b);
}

export function sortRows(rows: Rows, order: RowOrder): void {
  rows.startOrder();
  sortIndices(rows.order, rows.kept, order, rows);
}

/** Keeps each item once, at its nearest image. */
export function dropFurtherImages(rows: Rows): void {
  if (rows.placeCount < 2) return;
  sortRows(rows, byItemThenArrival);
  const { order } = rows;
  let kept = 0;
  for (let i = 0; i < rows.kept; i++) {
    if (kept === 0 || byItem(rows, order[kept - 1], order[i]) !== 0) order[kept++] = order[i];
  }
  rows.kept = kept;
}
