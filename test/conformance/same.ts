import { deepStrictEqual } from "node:assert";
import { answerTo } from "./answers.js";
import { randomQueries } from "./queries.js";
import { explained, show } from "./worlds.js";

/** Equal to the last bit, the sign of a zero included. */
export function expectSame(world, query, actual, expected) {
  const { frustum: _, ...asked } = query;
  explained(world, asked, () => deepStrictEqual(actual, expected, `Got ${show(actual)}\nnot ${show(expected)}`));
}

/** Notes how `world` answers now. Returns a function that checks that it still does. */
export function remember(world) {
  const queries = randomQueries(world, 3);
  const before = queries.map((query) => answerTo(world, query));
  const bounds = world.index.bounds();
  return () => {
    for (const [i, query] of queries.entries()) expectSame(world, query, answerTo(world, query), before[i]);
    expectSame(world, { method: "bounds" }, world.index.bounds(), bounds);
  };
}
