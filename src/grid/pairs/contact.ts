import { Contact } from "../../geometry/contact.js";
import { POINT } from "../../geometry/convex.js";
import { closestToPoint } from "../../geometry/distance/closest-point.js";
import { Point } from "../../geometry/point.js";
import type { Hit } from "../../query/types.js";
import { SIZE_SLACK } from "../bodies/body-boxes.js";
import { CORE_STRIDE, RADIUS } from "../bodies/body-store.js";
import type { PairTest } from "./pair-test.js";
import { isInside, takesPart } from "./seams.js";

const contact = /* @__PURE__ */ new Contact();
const nearest = /* @__PURE__ */ new Contact();
const middle = /* @__PURE__ */ new Point();

/** Whether the bodies in two slots overlap, just as `pairs` has it. If so, `writeContact` can follow. */
export function findContact(test: PairTest, a: number, b: number): boolean {
  const { store, direction: offset } = test;
  const { shapeKinds, cores } = store;
  const isPlain = !test.wraps || (isInside(store, a) && isInside(store, b));
  if (!(isPlain && shapeKinds[a] === POINT && shapeKinds[b] === POINT)) return findAnyContact(test, a, b);

  const p = a * CORE_STRIDE;
  const q = b * CORE_STRIDE;
  const x = cores[p] - cores[q];
  const y = cores[p + 1] - cores[q + 1];
  const z = cores[p + 2] - cores[q + 2];
  const radius = cores[q + RADIUS];
  const reach = cores[p + RADIUS] + radius;
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (distance >= reach) return false;
  const slack = (Math.abs(cores[q]) + Math.abs(cores[q + 1]) + Math.abs(cores[q + 2]) + reach) * SIZE_SLACK;
  if (!(distance > slack && reach - distance > slack)) return findAnyContact(test, a, b);
  const { normal, point } = contact;
  const along = Math.min(distance, radius);
  contact.depth = reach - distance;
  normal.x = x / distance;
  normal.y = y / distance;
  normal.z = z / distance;
  point.x = cores[q] + normal.x * along;
  point.y = cores[q + 1] + normal.y * along;
  point.z = cores[q + 2] + normal.z * along;
  offset.set(0, 0, 0);
  return true;
}

function findAnyContact(test: PairTest, a: number, b: number): boolean {
  const { store, shape, item, direction: offset } = test;
  if (test.wraps && !(takesPart(store, a) && takesPart(store, b))) return false;
  const inOrder = test.load(a, b);
  contact.depth = 0;
  if (!test.meets(contact)) return false;
  if (!inOrder) {
    contact.normal.setOpposite(contact.normal);
    offset.setOpposite(offset);
  }
  const other = inOrder ? item : shape;
  (inOrder ? shape : item).center(middle);
  middle.setDifference(middle, offset);
  closestToPoint(other, middle, nearest);
  contact.point.setAlong(nearest.point, nearest.normal, Math.min(nearest.distance, other.radius));
  contact.point.setAlong(contact.point, offset, 1);
  return true;
}

/** Writes all of the hit but its source and id. Adding zero turns -0 into 0. */
export function writeContact({ direction }: PairTest, hit: Hit): void {
  const { cell, offset, point, normal } = hit;
  cell.x = cell.y = cell.z = hit.distance = hit.t = 0;
  offset.x = direction.x + 0;
  offset.y = direction.y + 0;
  offset.z = direction.z + 0;
  point.x = contact.point.x;
  point.y = contact.point.y;
  point.z = contact.point.z;
  normal.x = contact.normal.x + 0;
  normal.y = contact.normal.y + 0;
  normal.z = contact.normal.z + 0;
  hit.segment = -1;
  hit.instance = -1;
  hit.depth = contact.depth;
  hit.inside = true;
  hit.unloaded = false;
}
