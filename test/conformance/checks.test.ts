// The suite is worth no more than its brute force and its checks, so they are tested too.

import { describe, expect, test } from "vitest";
import { fromShape, pointAt, triangle } from "../support/brute/convex.js";
import { firstContact, signedDistance } from "../support/brute/distance.js";
import { along, scale, UNIT, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";
import { snapshot } from "./answers.js";
import { checkAnswer } from "./checks/index.js";
import { ask, randomQuery } from "./queries.js";
import { SUBJECTS } from "./subjects/index.js";
import { createWorld } from "./worlds.js";

const cube = (x, y, z) => fromShape(3, { min: vec(x, y, z), max: vec(x + 1, y + 1, z + 1) });
const ball = (x, y, z, radius) => fromShape(3, { center: vec(x, y, z), radius });
const rod = (start, end, radius) => fromShape(3, { start, end, radius });
const slope = fromShape(2, { points: [vec(0, 0), vec(1, 0), vec(1, 1)] });
const sail = triangle([vec(0, 0, 0), vec(4, 0, 0), vec(0, 4, 0)]);

describe("the brute force", () => {
  test.each([
    ["cubes, corner to corner", cube(0, 0, 0), cube(2, 3, 3), 3],
    ["cubes, edge to edge", cube(0, 0, 0), cube(4, 5, 0.5), 5],
    ["cubes that overlap", cube(0, 0, 0), cube(0.5, 0.75, 0), -0.25],
    ["balls with one centre", ball(1, 1, 1, 2), ball(1, 1, 1, 3), -5],
    ["a ball within a cube", ball(0.5, 0.25, 0.5, 1), cube(0, 0, 0), -1.25],
    ["skew rods", rod(vec(-1, -1, 0), vec(1, 1, 0), 0.5), rod(vec(-1, 1, 3), vec(1, -1, 3), 1), 1.5],
    ["rods in line", rod(vec(0, 0, 0), vec(1, 2, 2), 0), rod(vec(2, 4, 4), vec(3, 6, 6), 1), 2],
    ["a point beside a triangle, in its plane", pointAt(3, vec(3, 3, 0)), sail, Math.SQRT2],
    ["a rod through a triangle", rod(vec(1, 1, -0.5), vec(1, 1, 9), 0), sail, -0.5],
    ["a point within a slope", pointAt(2, vec(0.5, 0.4)), slope, -0.1 * Math.SQRT1_2],
  ])("knows the distance of %s", (_, a, b, expected) => {
    expect(signedDistance(a, b)).toBeCloseTo(expected, 12);
    expect(signedDistance(b, a)).toBeCloseTo(expected, 12);
  });

  test("knows when shapes first meet", () => {
    expect(firstContact(ball(-9, 4, 0.5, 5), cube(0, 0, 0), UNIT.x, 1e-13)).toBeCloseTo(5, 11);
    expect(firstContact(ball(-9, 7, 0.5, 5), cube(0, 0, 0), UNIT.x, 1e-13)).toBe(Infinity);
  });
});

const hitSpoilers = {
  "no hit": () => null,
  "a late hit": (hit) => ({ ...hit, distance: hit.distance * (1 + 1e-6), t: hit.t * (1 + 1e-6) }),
  "an early hit": (hit) => ({ ...hit, distance: hit.distance * (1 - 1e-6), t: hit.t * (1 - 1e-6) }),
  "a wrong t": (hit) => ({ ...hit, t: hit.t * 1.001 }),
  "a reversed normal": (hit) => ({ ...hit, normal: scale(hit.normal, -1) }),
  "a point off the item": (hit) => ({ ...hit, point: along(hit.point, hit.normal, 1e-4) }),
  "a wrong id": (hit) => ({ ...hit, id: hit.id + 1000 }),
  "a false inside": (hit) => ({ ...hit, inside: true, distance: 0, t: 0 }),
};
const listSpoilers = {
  "a missing item": (list) => ({ ...list, matches: list.matches.slice(1) }),
  "an item twice": (list) => ({ ...list, matches: [list.matches[0], ...list.matches] }),
  "a false incomplete": (list) => ({ ...list, incomplete: true }),
};

describe.each(SUBJECTS.filter(({ name }) => name.startsWith("combined")))("on $name the checks reject", (subject) => {
  let world: ReturnType<typeof createWorld>;
  const cases = (methods, spoilers) =>
    methods.flatMap((method) => Object.entries(spoilers).map((entry) => [method, ...entry]));

  test.each([
    ...cases(["raycast", "sweep"], hitSpoilers),
    ...cases(["overlapPoint", "overlap", "raycastAll", "nearest"], listSpoilers),
  ])("%s with %s", (method, _, spoil) => {
    world ??= createWorld(subject, 0);
    // Afresh, so that each test asks the same queries whichever others run.
    world.random = new Random(0);
    const verdicts = [];
    for (let attempt = 0; attempt < 1000 && verdicts.length < 10; attempt++) {
      const query = randomQuery(world, method);
      const answer = snapshot(ask(world.index, query));
      if (query.frustum || !(answer?.distance > 0.01 || answer?.matches?.length > 0)) continue;
      if (rejects(() => checkAnswer(world, query, answer))) continue;
      verdicts.push(rejects(() => checkAnswer(world, query, spoil(answer))));
    }
    // Some spoilt answers are still right, as when a ray only grazed the item that was dropped.
    expect(verdicts.filter(Boolean).length).toBeGreaterThanOrEqual(6);
  });
});

function rejects(check) {
  try {
    check();
    return false;
  } catch (error) {
    if (!error.message.startsWith("The answer")) throw error;
    return true;
  }
}
