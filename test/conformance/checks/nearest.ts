import { boundsDistance } from "../../support/brute/bounds.js";
import { boundsOf, fromShape, pointAt } from "../../support/brute/convex.js";
import { along, distance } from "../../support/brute/vector.js";
import { nameOf, precedes } from "../subjects/item.js";
import { checkContact, checkFields, checkPointOnItem } from "./contact.js";
import { demand, Scene } from "./scene.js";
import { areCopies, areExactBoxes, checkOrder } from "./ties.js";

export function checkNearest(world, query, answer, outcomes) {
  const [point] = query.inputs;
  const { count = 1, maxDistance = Infinity } = query.options ?? {};
  const hits = answer.matches;
  demand(hits.length <= count, "holds more items than were asked for");
  // Everything nearer than this must be in the answer.
  const reach = hits.length === count ? hits.at(-1).distance : maxDistance;

  const probe = pointAt(world.site.dimensions, point);
  const scene = new Scene(world, query, outcomes, boundsOf(probe), reach);
  for (const hit of hits) checkFields(scene, hit, { limit: maxDistance, step: Infinity });
  const items = scene.itemsOf(hits);
  for (const [i, hit] of hits.entries()) checkHit(scene, probe, hit, items[i]);
  checkOrder(scene, hits, items);

  const reported = new Map(items.map((item, i) => [nameOf(item), hits[i].distance]));
  for (const item of scene.required) {
    const bound = reported.get(nameOf(item)) ?? reach;
    if (boundsDistance(item.bounds, boundsOf(probe)) > bound + scene.slack) continue;
    const gap = scene.gapTo(probe, item, bound + scene.slack);
    demand(Math.max(0, gap) >= bound - scene.slack, "passes over a nearer item or image", item);
    if (hits.length === count && !reported.has(nameOf(item))) checkCutOff(scene, probe, items.at(-1), item);
  }

  const ball = (radius) =>
    fromShape(scene.dimensions, { center: point, radius: Math.min(radius, scene.unit * 2 ** 60) });
  scene.checkIncomplete(answer, ball(reach), ball(maxDistance));
  scene.saw("miss", hits.length === 0);
  scene.saw("hidden", scene.visible.length < scene.nearby.length);
}

function checkHit(scene, probe, hit, item) {
  const [point] = probe.vertices;
  const gap = scene.gapTo(probe, item, Infinity);
  demand(Math.abs(hit.distance - Math.max(0, gap)) <= scene.slack, `has the wrong distance for ${gap}`, item);
  if (Math.abs(gap) > scene.slack) demand(hit.inside === gap < 0, "has inside wrong", item);
  demand(!hit.inside || item.family !== "triangle", "is inside a triangle", item);
  scene.saw(hit.inside ? "inside" : "hit");
  scene.saw("touch", Math.abs(gap) <= scene.noise);

  if (hit.inside) return checkPointOnItem(scene, hit, item);
  // The direction between two points a hair apart is only as good as their rounding.
  const tilt = hit.distance > scene.noise ? scene.noise / hit.distance : 0;
  // The ball that reaches the item touches it just as a swept shape would.
  checkContact(scene, hit, item, { ...probe, radius: hit.distance }, tilt);
  demand(
    distance(along(hit.point, hit.normal, hit.distance), point) <= scene.loose,
    "has a normal that misses the point",
    item,
  );
}

/** A tie for the last place goes to the earlier item. */
function checkCutOff(scene, probe, last, omitted) {
  const [point] = probe.vertices;
  const away = (item) =>
    Math.min(...item.pieces.map((piece) => boundsDistance(boundsOf(piece), { min: point, max: point })));
  const level =
    areExactBoxes(scene, [probe, ...last.pieces, ...omitted.pieces]) && away(last) > 0 && away(last) === away(omitted);
  if (level || areCopies(last, omitted))
    demand(!precedes(omitted, last), "gives a tie to the later item", last, omitted);
}
