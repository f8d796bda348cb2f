import { describe, expect, test } from "vitest";
import { answerTo } from "./answers.js";
import { randomQueries } from "./queries.js";
import { SUBJECTS } from "./subjects/index.js";
import { createWorld, seeds } from "./worlds.js";

describe.each(SUBJECTS.filter(({ name }) => name.includes("wrap")))("$name", (subject) => {
  test("a ray without a length finds what a long one finds", () => {
    let hits = 0;
    for (const seed of seeds(3)) {
      const world = createWorld(subject, seed);
      // Dozens of periods, and within the limit in every world here.
      const maxDistance = 200 * world.site.unit;
      const listOf = (answer) => (answer?.matches ?? [answer]).filter((hit) => hit && hit.distance <= maxDistance);
      for (const query of randomQueries(world, 15).filter(({ method }) => method.startsWith("raycast"))) {
        const { origin, direction } = query.inputs[0];
        const cast = (maxDistance) =>
          answerTo(world, { ...query, inputs: [{ origin, direction }], options: { ...query.options, maxDistance } });
        const expected = listOf(cast(maxDistance));
        expect(listOf(cast(undefined))).toEqual(expected);
        hits += expected.length;
      }
    }
    expect(hits).toBeGreaterThan(10);
  });
});
