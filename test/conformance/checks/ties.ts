import { moved, sameShape } from "../../support/brute/convex.js";
import { gap, signedDistance } from "../../support/brute/distance.js";
import { distance, dot, equal, scale, sideways } from "../../support/brute/vector.js";
import { nameOf, precedes } from "../subjects/item.js";
import { demand } from "./scene.js";

/** Any query treats the two alike, to the last bit. */
export const areCopies = (a, b) =>
  a.family === "body" &&
  a.source === b.source &&
  equal(a.offset, b.offset) &&
  !a.oneWay &&
  !b.oneWay &&
  sameShape(a.pieces[0], b.pieces[0]);

/** Boxes on the exact lattice, between which no rounding can break a tie. */
export const areExactBoxes = (scene, shapes) => shapes.every(({ type }) => type === "box") && scene.isExact(...shapes);

/** The normals of those faces of `item` that the shape runs into at `travelled`, well away from their rims. */
export function facesMet(path, item, travelled, margin = path.noise) {
  const shape = path.shapeAt(travelled);
  return item.pieces.flatMap((piece) => {
    const staysInContact = (side) =>
      signedDistance(moved(shape, scale(side, path.unit / 256)), piece, margin) <= margin;
    return piece.faces
      .flatMap((face) => [face, scale(face, -1)])
      .filter((normal) => dot(normal, path.direction) < -0.01 && Math.abs(gap(shape, piece, normal)) <= margin)
      .filter((normal) => sideways(normal, path.dimensions, 8).every(staysInContact));
  });
}

export const isAmong = (normals, normal) => normals.some((other) => distance(other, normal) < 1e-6);

/** No item that is hit just as `item` is comes before it. */
export function checkTie(path, hit, item) {
  const meetsFace = (other) => isAmong(facesMet(path, other, hit.distance), hit.normal);
  for (const other of path.required) {
    if (nameOf(other) === nameOf(item) || other.oneWay) continue;
    const level =
      areExactBoxes(path, [path.shape, ...item.pieces, ...other.pieces]) && meetsFace(item) && meetsFace(other);
    if (!(level || areCopies(item, other)) || !path.isBlockedBy(other)) continue;
    demand(!precedes(other, item), "gives a tie to the later item", item, other);
    path.saw("tie");
  }
}

/** Nearest first, and equal hits in the order of their items, but for those that `mayYield` to a face. */
export function checkOrder(scene, hits, items, mayYield = (_hit, _item) => false) {
  for (let i = 1; i < hits.length; i++) {
    const [a, b] = [hits[i - 1], hits[i]];
    demand(a.distance <= b.distance, "is not sorted by distance");
    if (a.distance !== b.distance || a.inside !== b.inside || mayYield(b, items[i])) continue;
    demand(!precedes(items[i], items[i - 1]), "lists a tie in the wrong order", items[i - 1], items[i]);
    scene.saw("tie");
  }
}
