// Holds the six queries of each subject against a brute force. A failure prints its seed and query.
// PARTITIA_SEED=5 replays one seed; PARTITIA_SEEDS=20 runs twenty times as many.

import { describe, expect, test } from "vitest";
import { boundsOf } from "../support/brute/convex.js";
import { axesOf } from "../support/brute/vector.js";
import { verify } from "./answers.js";
import { expectedOutcomes } from "./checks/index.js";
import { demand } from "./checks/scene.js";
import { METHODS, randomQueries } from "./queries.js";
import { STRUCTURES, SUBJECTS } from "./subjects/index.js";
import { createWorld, explained, replaying, seeds } from "./worlds.js";

const ROUNDS = 3;
/** One for each scale. */
const SEEDS = 7;
/** Further seeds that may be tried in search of a rare outcome. */
const SPARE_SEEDS = 24;

function checkBounds(world) {
  const bounds = world.index.bounds();
  const margin = world.magnitude * 2 ** -38;
  const holds = ({ min, max }) =>
    axesOf(world.site.dimensions).every(
      (axis) => bounds?.min[axis] <= min[axis] + margin && bounds.max[axis] >= max[axis] - margin,
    );
  explained(world, { bounds }, () => {
    for (const item of world.landmarks.filter(({ optional }) => !optional)) {
      demand(item.pieces.map(boundsOf).every(holds), "leaves out an item", item);
    }
  });
}

describe.each(SUBJECTS)("$name", (subject) => {
  const outcomes = Object.fromEntries(METHODS.map((method) => [method, new Set()]));
  const unseen = (method) =>
    expectedOutcomes(method, subject.traits).filter((outcome) => !outcomes[method].has(outcome));

  /** Checks the seed's world as it is built, and again after each batch of moves and deletes. */
  function checkWorld(seed) {
    const world = createWorld(subject, seed);
    // Views hold several structures, so each of their queries takes longer to check.
    const perMethod = STRUCTURES.includes(subject) ? 12 : 4;
    for (let round = 0; round < ROUNDS; round++) {
      if (round > 0) world.edit();
      checkBounds(world);
      for (const query of randomQueries(world, perMethod)) verify(world, query, outcomes[query.method]);
    }
  }

  test("every query agrees with the brute force", { timeout: 0 }, () => {
    // A view is slower to check, so each takes every other scale unless more seeds are asked for.
    const half =
      STRUCTURES.includes(subject) || process.env.PARTITIA_SEEDS || replaying ? -1 : SUBJECTS.indexOf(subject) % 2;
    const planned = seeds(SEEDS).filter((seed) => seed % 2 !== half);
    for (const seed of planned) checkWorld(seed);
    if (replaying) return;

    const missing = () => METHODS.flatMap((method) => unseen(method).map((outcome) => `${method}: ${outcome}`));
    for (let i = 0; i < SPARE_SEEDS && missing().length > 0; i++) checkWorld(planned.at(-1) + 1 + i);
    expect(missing(), "outcomes that no query produced").toEqual([]);
  });
});
