import { fromShape, moved } from "../../support/brute/convex.js";
import { add, axesOf, equal, length, normalize, scale, UNIT } from "../../support/brute/vector.js";
import { areSiblings } from "../subjects/item.js";
import { checkArrival, checkClear, checkFields, checkPointOnItem, checkUnloadedHit } from "./contact.js";
import { Path } from "./path.js";
import { demand } from "./scene.js";
import { checkTie, facesMet, isAmong } from "./ties.js";

export function checkSweep(world, query, hit, outcomes) {
  const [shape, delta] = query.inputs;
  const limit = length(delta);
  const path = new Path(world, query, outcomes, {
    shape: fromShape(world.site.dimensions, shape),
    direction: normalize(delta),
    limit,
  });
  path.saw(
    "hidden",
    path.nearby.some((item) => !path.sees(item)),
  );
  if (!hit) {
    checkClear(path, limit);
    path.saw("miss");
    path.saw(
      "slide",
      path.touched().some((item) => !item.oneWay),
    );
    return;
  }

  checkFields(path, hit, { limit, step: limit });
  if (hit.unloaded) {
    checkSinks(path, checkUnloadedHit(path, hit));
    if (hit.distance > 0) checkClear(path, hit.distance);
    return;
  }
  const item = path.itemOf(hit);
  if (hit.inside) return checkInside(world, path, hit, item);

  const pieces = checkArrival(path, hit, item);
  checkSinks(path, pieces, item);
  checkClear(path, hit.distance);
  if (!path.shape.flat) checkFaceWins(path, hit, item, pieces);
  checkTie(path, hit, item);
  path.saw("hit");
  path.saw("touch", hit.distance === 0);
}

/** Only what the shape would sink into stops it. A shape without volume may also stop on a joint. */
function checkSinks(path, pieces, ...items) {
  if (pieces.some((piece) => path.sinks(piece) > path.noise)) return;
  const touched = path.touched().flatMap((item) => item.pieces);
  const open = path.shape.flat && (touched.length > 1 || pieces.some((piece) => piece.flat));
  demand(open, "stops at something that it only touches", ...items);
}

function checkFaceWins(path, hit, item, pieces) {
  if (pieces.some((piece) => piece.radius > 0)) return;
  // A round shape has one normal at any contact, so the rim of a face is as good as its middle.
  const ownFaces = pieces.flatMap((piece) => piece.faces.flatMap((face) => [face, scale(face, -1)]));
  if (path.shape.radius > 0 && isAmong(ownFaces, hit.normal)) return;
  const rivals = path.required.filter(
    (other) => facesMet(path, other, hit.distance).length > 0 && path.isBlockedBy(other),
  );
  if (rivals.length === 0) return;
  // Within the tolerance, the item that was hit may be met on a face of its own.
  const own = facesMet(path, item, hit.distance, path.slack);
  const faces = [...own, ...rivals.flatMap((other) => facesMet(path, other, hit.distance))];
  demand(isAmong(faces, hit.normal), "prefers an edge or corner to a face", item, ...rivals);
}

function checkInside(world, path, hit, item) {
  const { shape, slack } = path;
  const depthIn = (other) => -path.gapTo(shape, other);
  demand(!item.oneWay, "is inside a one-way item", item);
  if (shape.flat && Math.abs(depthIn(item)) <= slack) return checkSinks(path, item.pieces, item);
  demand(depthIn(item) > path.noise, "is inside an item that it at most touches", item);
  checkPointOnItem(path, hit, item);

  const remaining = path.gapTo(moved(shape, scale(hit.normal, hit.depth)), item, Infinity);
  demand(remaining >= -path.loose, `has a way out that ends ${-remaining} deep in the item`, item);
  for (const other of path.required.filter(({ oneWay }) => !oneWay)) {
    demand(depthIn(other) <= hit.depth + slack, "passes over a deeper item", item, other);
  }

  const neighbours = item.full ? neighboursOf(world, path, item) : [];
  if (neighbours.some(({ neighbour }) => neighbour)) checkExposed(hit, item, neighbours);
  else if (item.pieces.length === 1 && !(item.family === "cell" && item.instance >= 0))
    demand(hit.depth <= depthIn(item) + path.loose, "is not the shortest way out", item);
  path.saw("inside");
}

/** The way out of a full cell does not lead into the next one while another face is bare. */
function checkExposed(hit, item, neighbours) {
  // Two sides of a flat-tipped hexagon face the same way.
  const ahead = neighbours.filter(({ side }) => isAmong([side], hit.normal)).map(({ neighbour }) => neighbour);
  const covered = ahead.length > 0 && ahead.every((other) => other?.full && !other.oneWay && !other.optional);
  demand(
    !covered || neighbours.every(({ neighbour }) => neighbour),
    "leads out through a buried face",
    item,
    ...(covered ? ahead : []),
  );
}

function neighboursOf(world, path, item) {
  const around = world
    .items(item.bounds, world.site.unit / 4)
    .filter((other) => areSiblings(item, other) && path.sees(other));
  const sides =
    item.sides?.() ??
    axesOf(world.site.dimensions)
      .flatMap((axis) => [UNIT[axis], scale(UNIT[axis], -1)])
      .map((normal) => ({ normal, cell: add(item.cell, normal) }));
  return sides.map(({ normal, cell }) => ({
    side: normal,
    neighbour: around.find((other) => equal(other.cell, cell)),
  }));
}
