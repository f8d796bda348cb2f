import { boundsOfPoints, boundsWithin, moveBounds } from "../../support/brute/bounds.js";
import { boundsOf, moved } from "../../support/brute/convex.js";
import { add, equal, ZERO } from "../../support/brute/vector.js";

/** The top bit is there because it makes a mask negative. */
export const LAYERS = [1, 1, 1, 2, 3, 4, 2 ** 31];

/** What the brute force knows of a body, a cell or a triangle. Given an item, it makes a copy. */
export function createItem(fields) {
  return {
    /** "body", "cell" or "triangle". */
    family: fields.family,
    source: fields.source,
    id: fields.id,
    cell: fields.cell ?? ZERO,
    layers: fields.layers ?? 1,
    oneWay: fields.oneWay,
    /** Convex shapes, in the coordinates of the query. */
    pieces: fields.pieces,
    bounds: fields.bounds ?? boundsOfPoints(fields.pieces.map(boundsOf).flatMap(({ min, max }) => [min, max])),
    /** A cell that its kind fills. */
    full: fields.full ?? false,
    /** For a cell that is not a box, lists the `normal` of each side, and the `cell` beyond it. */
    sides: fields.sides,
    offset: fields.offset ?? ZERO,
    segment: fields.segment ?? -1,
    instance: fields.instance ?? -1,
    /** Its place in each enclosing `combine` or stream, outermost first. */
    parts: fields.parts ?? [],
    /** A view moved it, so the library may round its coordinates differently. */
    shifted: fields.shifted ?? false,
    /** The rules do not say whether queries see it. */
    optional: fields.optional ?? false,
  };
}

export function shiftItem(item, offset) {
  const image = createItem(item);
  image.pieces = item.pieces.map((piece) => moved(piece, offset));
  image.bounds = moveBounds(item.bounds, offset);
  image.offset = add(item.offset, offset);
  image.shifted = true;
  return image;
}

/** `item` as the part with this place in a `combine` or stream holds it. */
export const inPart = (item, part, segment = item.segment) =>
  Object.assign(createItem(item), { parts: [part, ...item.parts], segment });

export const itemsWithin = (items, region, reach) => items.filter((item) => boundsWithin(item.bounds, region, reach));

/** The same for all images of one item, and different for any other. */
export const nameOf = ({ family, parts, id, cell }) =>
  `${parts.map((part) => `part ${part}, `).join("")}${family} ${id}${family === "cell" ? ` at ${cell.x},${cell.y},${cell.z}` : ""}`;

/** Both lie in the same image of one structure. */
export const areSiblings = (a, b) => equal(a.offset, b.offset) && `${a.parts}` === `${b.parts}`;

/** `a` wins a tie with `b`. Cells are ordered only where every order of the axes agrees. */
export function precedes(a, b) {
  const level = a.parts.findIndex((part, i) => part !== b.parts[i]);
  if (level >= 0) return a.parts[level] < b.parts[level];
  if (a.family !== "cell") return a.id < b.id;
  const steps = ["x", "y", "z"].map((axis) => b.cell[axis] - a.cell[axis]);
  return Math.min(...steps) >= 0 && Math.max(...steps) > 0;
}
