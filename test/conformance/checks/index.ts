import { checkNearest } from "./nearest.js";
import { checkOverlap, checkOverlapPoint } from "./overlap.js";
import { checkRaycast, checkRaycastAll } from "./ray.js";
import { checkSweep } from "./sweep.js";

const CHECKS = {
  overlapPoint: checkOverlapPoint,
  overlap: checkOverlap,
  raycast: checkRaycast,
  raycastAll: checkRaycastAll,
  sweep: checkSweep,
  nearest: checkNearest,
};

/** Throws unless the rules allow `answer`. Adds to `outcomes` the kinds of case that it met. */
export function checkAnswer(world, query, answer, outcomes = new Set()) {
  CHECKS[query.method](world, query, answer, outcomes);
}

/** The outcomes without which a run of `method` on a subject with these traits has proved too little. */
export function expectedOutcomes(method, traits) {
  const has = (trait) => traits.includes(trait);
  const moves = method === "raycast" || method === "sweep";
  const lists = method.startsWith("overlap");
  // Nothing is inside a triangle, and so no point overlaps one.
  const meetsPoints = has("solid") || method !== "overlapPoint";
  return Object.entries({
    miss: true,
    hidden: true,
    hit: meetsPoints,
    // A stretch leaves no coordinate exact.
    touch: has("solid") || (method === "overlap" && !has("stretched")) || method === "sweep",
    inside: !lists && (has("solid") || method === "sweep"),
    frustum: method === "overlap",
    slide: method === "sweep",
    tie: method === "nearest" || (method === "raycastAll" && has("copies")) || (method === "sweep" && has("ties")),
    joint: method === "raycast" && has("joints"),
    "one-way hit": moves && has("oneWay"),
    "one-way pass": moves && has("oneWay"),
    unloaded: has("unloaded"),
  })
    .filter(([, expected]) => expected)
    .map(([outcome]) => outcome);
}
