import { UNLOADED } from "partitia";
import { box, moved, pointAt } from "../../support/brute/convex.js";
import { gap, signedDistance } from "../../support/brute/distance.js";
import { dot, equal, length, ZERO } from "../../support/brute/vector.js";
import { demand } from "./scene.js";

/** What holds for every hit. `step` is the length that `t` counts in; Infinity makes it 0. */
export function checkFields(scene, hit, { limit, step }) {
  const { distance, t, depth, point, normal } = hit;
  const numbers = [distance, t, depth, ...Object.values(point), ...Object.values(normal)];
  demand(numbers.every(Number.isFinite), "holds a number that is not finite");
  scene.widen(distance);
  demand(distance >= 0 && distance <= limit + scene.slack, "lies outside the distance asked");
  demand(step === 0 ? t === 0 : Math.abs(t - distance / step) <= t * 1e-12, "has a t that does not match its distance");
  demand(Math.abs(length(normal) - 1) < 1e-9, "has a normal that is not of unit length");
  demand(scene.dimensions === 3 || (point.z === 0 && normal.z === 0), "has a z in 2D");
  demand(
    hit.inside === true ? distance === 0 : hit.inside === false && depth === 0,
    "has inside, depth and distance at odds",
  );
  demand(hit.unloaded === (hit.id === UNLOADED), "has unloaded and id at odds");
}

export function checkPointOnItem(scene, hit, item) {
  const away = scene.gapTo(pointAt(scene.dimensions, hit.point), item, Infinity);
  demand(away <= scene.loose, `has a point ${away} off the item`, item);
}

/** `shape` touches `item` as `hit` says. Returns the pieces that it can mean. The normal may be `tilt` radians off. */
export function checkContact(scene, hit, item, shape, tilt = 0) {
  const distances = item.pieces.map((piece) => signedDistance(shape, piece));
  const touching = item.pieces.filter((_, i) => Math.abs(distances[i]) <= scene.slack);
  demand(touching.length > 0, `stops ${Math.min(...distances)} from the item`, item);

  const facing = touching.filter((piece) => gap(shape, piece, hit.normal) >= -scene.loose - 8 * scene.unit * tilt);
  demand(facing.length > 0, "has a normal that does not part the shapes", item);

  const point = pointAt(scene.dimensions, hit.point);
  checkPointOnItem(scene, hit, { ...item, pieces: facing });
  demand(signedDistance(point, shape) <= scene.loose, "has a point that is not where the shapes meet", item);
  return facing;
}

/** A ray or sweep meets `item` as `hit` says, and the item lets it stop there. */
export function checkArrival(path, hit, item, tilt = 0) {
  const pieces = checkContact(path, hit, item, path.shapeAt(hit.distance), tilt);
  demand(dot(hit.normal, path.direction) <= 1e-5, "has a normal that points along the motion", item);
  if (item.oneWay) {
    demand(dot(path.direction, item.oneWay) < 1e-12, "hits a one-way item while moving its way", item);
    demand(dot(hit.normal, item.oneWay) > 0, "hits a one-way item on an open side", item);
    demand(path.gapTo(path.shape, item) >= -path.slack, "hits a one-way item from within", item);
    path.saw("one-way hit");
  }
  return pieces;
}

/** Nothing stops the shape before `travelled`. */
export function checkClear(path, travelled) {
  for (const item of path.required) {
    demand(!path.isBlockedBy(item, travelled), "passes through an item", item);
    path.saw("one-way pass", item.oneWay && item.pieces.some((piece) => path.sinks(piece, travelled) > path.slack));
  }
  demand(!path.isBlockedByUnloaded(travelled), "passes through unloaded space");
}

export function checkUnloadedHit(path, hit) {
  demand(path.stopsAtUnloaded, "stops at unloaded space that was to count as empty");
  const shape = path.shapeAt(hit.distance);
  const reached = path.unloaded.filter((space) => signedDistance(shape, space) <= path.slack);
  demand(reached.length > 0, "stops at unloaded space where there is none");
  if (hit.distance > 0) {
    const faces = reached.some((space) => gap(shape, space, hit.normal) >= -path.loose);
    demand(faces, "has a normal that does not point out of unloaded space");
  }
  checkUnloadedCell(path, hit, shape);
  path.saw("unloaded");
  return reached;
}

function checkUnloadedCell(path, { source, cell, offset, instance, point, inside }, shape) {
  if (instance >= 0) return;
  if (!source.cellBox) return demand(equal(cell, ZERO), "names a cell of a track");
  demand(source.get(cell.x, cell.y, cell.z) === UNLOADED, "names a cell that is loaded");
  const named = moved(box(3, source.cellBox(cell.x, cell.y, cell.z)), offset);
  demand(signedDistance(pointAt(3, point), named) <= path.loose, "names a cell that is not at its point");
  demand(inside || signedDistance(shape, named) <= path.loose, "names a cell that it does not reach");
}
