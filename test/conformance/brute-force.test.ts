// Holds the six queries of each subject against a brute force. A failure prints its seed and query.
// PARTITIA_SEED=5 replays one seed; PARTITIA_SEEDS=20 runs twenty times as many.

import { describe, expect, test } from "vitest";
import { boundsOf } from "../support/brute/convex.js";
import { axesOf } from "../support/brute/vector.js";
import { verify } from "./answers.js";
import { expectedOutcomes } from "./checks/index.js";
import { demand } from "./checks/scene.js";
import { METHODS, randomQueries } from "./queries.js";
import { SUBJECTS } from "./subjects/index.js";
import { createWorld, explained, replaying, seeds } from "./worlds.js";

const ROUNDS = 3;
const QUERIES_A_ROUND = 12;

/** Each seed's world as it is built, and again after each batch of moves and deletes. */
function* stagesOf(subject, seedCount) {
  for (const seed of seeds(seedCount)) {
    const world = createWorld(subject, seed);
    for (let round = 0; round < ROUNDS; round++) {
      if (round > 0) world.edit();
      yield world;
    }
  }
}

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
  test("every query agrees with the brute force", { timeout: 0 }, () => {
    const outcomes = Object.fromEntries(METHODS.map((method) => [method, new Set()]));
    for (const world of stagesOf(subject, 7)) {
      checkBounds(world);
      for (const query of randomQueries(world, QUERIES_A_ROUND)) verify(world, query, outcomes[query.method]);
    }
    const unseen = METHODS.flatMap((method) =>
      expectedOutcomes(method, subject.traits)
        .filter((outcome) => !outcomes[method].has(outcome))
        .map((outcome) => `${method}: ${outcome}`),
    );
    if (!replaying) expect(unseen, "outcomes that no query produced").toEqual([]);
  });
});
