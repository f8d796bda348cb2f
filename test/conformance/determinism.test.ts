import { describe, test } from "vitest";
import { answerTo } from "./answers.js";
import { randomQueries } from "./queries.js";
import { expectSame } from "./same.js";
import { STRUCTURES, SUBJECTS } from "./subjects/index.js";
import { createWorld, seeds } from "./worlds.js";

describe.each(SUBJECTS)("$name", (subject) => {
  test("the same contents by another history give the same bits", () => {
    for (const seed of seeds(STRUCTURES.includes(subject) ? 7 : 2)) {
      const [world, twin] = [0, 1].map((history) => createWorld(subject, seed, history));
      for (let round = 0; round < 2; round++) {
        for (const query of randomQueries(world, 15)) {
          expectSame(world, query, answerTo(twin, query), answerTo(world, query));
        }
        world.edit();
        twin.edit();
      }
    }
  }, 0);
});
