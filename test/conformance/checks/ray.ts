import { pointAt, swept } from "../../support/brute/convex.js";
import { firstContact, signedDistance } from "../../support/brute/distance.js";
import { add, along, length, normalize, sideways } from "../../support/brute/vector.js";
import { areSiblings, nameOf } from "../subjects/item.js";
import { checkArrival, checkClear, checkFields, checkPointOnItem, checkUnloadedHit } from "./contact.js";
import { Path } from "./path.js";
import { demand } from "./scene.js";
import { checkOrder, checkTie, facesMet } from "./ties.js";

export function checkRaycast(world, query, hit, outcomes) {
  const path = rayPath(world, query, outcomes);
  path.saw(
    "hidden",
    path.nearby.some((item) => !path.sees(item)),
  );
  if (hit) {
    checkFields(path, hit, { limit: path.limit, step: length(query.inputs[0].direction) });
    if (hit.unloaded) checkUnloadedHit(path, hit);
    else {
      const item = path.itemOf(hit);
      checkRayHit(path, hit, item);
      if (!hit.inside) checkTie(path, hit, item);
    }
  } else path.saw("miss");
  if (hit?.inside || (hit?.unloaded && hit.distance === 0)) return;
  checkClear(path, hit?.distance ?? path.limit);
  checkNoLeak(path, hit?.distance ?? path.limit);
}

export function checkRaycastAll(world, query, answer, outcomes) {
  const path = rayPath(world, query, outcomes);
  for (const hit of answer.matches)
    checkFields(path, hit, { limit: path.limit, step: length(query.inputs[0].direction) });
  for (const hit of answer.matches.filter(({ unloaded }) => unloaded)) checkUnloadedHit(path, hit);
  const hits = answer.matches.filter(({ unloaded }) => !unloaded);
  const items = path.itemsOf(hits);
  for (const [i, hit] of hits.entries()) checkRayHit(path, hit, items[i]);
  demand(
    hits.length === 0 || !path.isBlockedByUnloaded(hits.at(-1).distance) || hits.at(-1).distance === 0,
    "goes on past unloaded space",
  );
  checkOrder(path, hits, items, (hit, item) => !hit.inside && facesMet(path, item, hit.distance).length === 0);

  const reported = new Map(items.map((item, i) => [nameOf(item), hits[i]]));
  const end = endOfLoaded(path);
  for (const item of end < 0 ? [] : path.required) {
    const hit = reported.get(nameOf(item));
    if (!hit) demand(!path.isBlockedBy(item, end), "lacks an item that the ray enters", item);
    else if (!hit.inside) demand(!path.isBlockedBy(item, hit.distance), "is past where the ray enters an item", item);
  }
  if (end >= 0) checkNoLeak(path, Math.min(end, hits[0]?.distance ?? end));

  const trail = (travelled) => swept(path.shape, path.direction, Math.min(path.limit, travelled * path.unit));
  path.checkIncomplete(answer, trail(2 ** 20), trail(2 ** 100));
  path.saw("miss", hits.length === 0);
  path.saw(
    "hidden",
    path.nearby.some((item) => !path.sees(item)),
  );
}

function rayPath(world, query, outcomes) {
  const [ray] = query.inputs;
  return new Path(world, query, outcomes, {
    shape: pointAt(world.site.dimensions, ray.origin),
    direction: normalize(ray.direction),
    limit: query.options?.maxDistance ?? ray.length ?? Infinity,
  });
}

function checkRayHit(path, hit, item) {
  const start = path.gapTo(path.shape, item);
  if (hit.inside) {
    // A joint between two solids is not a surface.
    const onJoint = item.family === "cell" && touchingAtStart(path, item) > 1;
    demand(
      start < -path.noise || (start <= path.slack && onJoint),
      "is inside an item that it starts on or outside",
      item,
    );
    demand(!item.oneWay, "is inside a one-way item", item);
    demand(
      hit.depth === 0 && length(add(hit.normal, path.direction)) < 1e-9,
      "lacks depth 0 and the reversed direction",
    );
    checkPointOnItem(path, hit, item);
    path.saw("inside");
    return;
  }
  // A ray that starts on a face and runs along it crosses no face, so its reversed direction will do.
  const skims = hit.distance <= path.slack && length(add(hit.normal, path.direction)) < 1e-9;
  const grazed = (piece) => Math.abs(path.sinks(piece)) <= path.slack;
  const pieces = checkArrival(path, hit, item, skims && item.pieces.some(grazed) ? Infinity : 0);
  demand(!pieces.every((piece) => leaves(path, piece)), "hits a surface that it starts on and points away from", item);
  path.saw("hit");
  path.saw(
    "joint",
    pieces.every((piece) => path.sinks(piece) <= path.slack),
  );
  path.saw("touch", Math.abs(start) <= path.noise);
}

function touchingAtStart(path, { source }) {
  const pieces = path.nearby.filter((item) => item.source === source).flatMap((item) => item.pieces);
  return pieces.filter((piece) => signedDistance(path.shape, piece, path.slack) <= path.slack).length;
}

/** The ray starts on `piece` and draws away from it at once. */
function leaves(path, piece) {
  if (Math.abs(signedDistance(path.shape, piece)) > path.noise || path.sinks(piece) > path.noise) return false;
  // So short that a tangent to a round surface does not count, nor running along a face to its end.
  const step = 2 * path.slack;
  return signedDistance(path.shapeAt(step), piece) > step / 100;
}

/** How far the ray surely stays in loaded space; negative if it may start outside it. */
function endOfLoaded(path) {
  let end = path.limit;
  for (const space of path.stopsAtUnloaded ? path.unloaded : []) {
    if (signedDistance(path.shape, space) <= path.slack) return -1;
    end = Math.min(end, firstContact(path.shape, space, path.direction, path.slack));
  }
  return end;
}

/**
 * A ray may slip past a lone item that it grazes. But where cells or triangles that touch each other
 * stop every parallel ray just beside it, they leave it no way through.
 */
function checkNoLeak(path, travelled) {
  const { dimensions, direction, origin, slack } = path;
  const margin = path.unit * 2 ** -8;
  if (travelled < 4 * margin) return;
  const grazed = path.touched(travelled).filter((item) => item.family !== "body" && !item.oneWay && !item.optional);
  const stops = (piece, side) => {
    // A round shape has no face, edge or corner to share.
    if (piece.radius > 0) return false;
    const start = pointAt(dimensions, along(along(origin, direction, margin), side, 256 * slack));
    return signedDistance(swept(start, direction, path.within(piece, travelled) - 2 * margin), piece, 0) < -slack;
  };

  for (const item of grazed) {
    const siblings = grazed.filter((other) => areSiblings(item, other));
    for (const piece of item.pieces) {
      const joined = siblings
        .flatMap(({ pieces }) => pieces)
        .filter((other) => signedDistance(piece, other, slack) <= slack);
      const sealed =
        joined.length > 1 &&
        sideways(direction, dimensions, 48).every((side) => joined.some((other) => stops(other, side)));
      demand(!sealed, "leaks through a joint", ...siblings);
    }
  }
}
