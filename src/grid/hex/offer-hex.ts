import { selectCell } from "../../cells/search/offer-cell.js";
import { anyPartAnswers, leaveEveryPart, shrinkToParts } from "../../cells/search/parts.js";
import { Convex, POINT } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import { AT_POINT, NEAREST, OVERLAP, PATH, RAY, SWEEP } from "../../query/search/search.js";
import { enterByExposedSide, leaveByExposedSide } from "./exposed-sides.js";
import { APART, MEETS, UNCLEAR } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";

// Only used between calls of the filter.
const point = /* @__PURE__ */ new Point();
const reach = /* @__PURE__ */ new Convex();

/** Tests a cell that is not air, and reports it, once, if it answers the query. */
export function offerHex(space: HexSpace, search: Search, x: number, y: number, value: number): void {
  const { layers, oneWay, parts } = space.kinds.colliderOf(value);
  if ((layers & search.mask) === 0) return;
  const { layout, field } = space;
  const { item, mode, contact } = search;
  search.oneWay = oneWay;
  if (parts !== null) {
    layout.boxOf(x, y, x, y, item);
    if (!anyPartAnswers(field, search, parts)) return;
    if (mode === SWEEP && contact.inside && parts.length > 1) leaveEveryPart(field, search, parts);
    if (search.screened) shrinkToParts(field, search, parts);
  } else {
    const verdict = testQuickly(space, search, x, y);
    if (verdict === APART) return;
    if (verdict === UNCLEAR || (mode === RAY && oneWay !== null)) {
      layout.outlineOf(x, y, item);
      if (!search.test(item)) return;
      if (search.walk === PATH && oneWay === null && !exposeContact(space, search, x, y)) return;
    } else if (search.screened) {
      layout.outlineOf(x, y, item);
    }
  }
  selectCell(search, x, y, 0, value);
  search.report(item);
}

/** Turns the contact with a plain cell away from its covered sides. False if a neighbour is to answer instead. */
function exposeContact(space: HexSpace, search: Search, x: number, y: number): boolean {
  const { contact, shape } = search;
  if (contact.inside) return search.mode === RAY || leaveByExposedSide(space, search, x, y);
  if (shape.kind === POINT && shape.radius === 0) enterByExposedSide(space, search, x, y);
  return true;
}

/** Decides what is clear about a full cell. For a ray that it `MEETS`, it fills the contact. */
function testQuickly(space: HexSpace, search: Search, x: number, y: number): number {
  const { mode, shape, contact } = search;
  point.set(shape.minX, shape.minY, 0);
  if (mode === AT_POINT) {
    space.layout.locate(point, point);
    return point.x === x && point.y === y ? MEETS : APART;
  }
  const hex = space.shapeAt(x, y, search);
  switch (mode) {
    case OVERLAP:
      return hex.meets(shape);
    case RAY: {
      const verdict = hex.enter(point, search.direction, contact);
      return verdict === MEETS && search.oneWay === null && contact.distance > search.limit ? APART : verdict;
    }
    case SWEEP:
      point.setScaled(search.direction, search.limit);
      return hex.isOffTrail(shape, point) ? APART : UNCLEAR;
    case NEAREST:
      reach.setPoint(point);
      reach.radius = search.limit;
      return hex.meets(reach) === APART ? APART : UNCLEAR;
    default:
      return UNCLEAR;
  }
}
