import { describe, expect, test } from "vitest";
import { answerTo } from "./answers.js";
import { ask, createOut, METHODS, randomQueries, randomQuery, withOptions } from "./queries.js";
import { expectSame, remember } from "./same.js";
import { SUBJECTS } from "./subjects/index.js";
import { explained, worldsOf } from "./worlds.js";

/** For each method, a query that has an item in its answer, and so must call its filter. */
function queriesThatFind(world) {
  return METHODS.flatMap((method) => {
    for (let attempt = 0; attempt < 200; attempt++) {
      const query = withOptions(randomQuery(world, method), { filter: undefined, unloaded: "empty" });
      const answer = answerTo(world, query);
      if (answer && answer.matches?.length !== 0) return [query];
    }
    return [];
  });
}

/** The query, with a filter that runs `action` and accepts every item. */
const during = (query, action) =>
  withOptions(query, {
    filter(item) {
      action(item);
      return true;
    },
  });

describe.each(SUBJECTS)("$name", (subject) => {
  function forEachQuery(check) {
    for (const world of worldsOf(subject, 2)) {
      const unchanged = remember(world);
      const queries = queriesThatFind(world);
      // No point overlaps a triangle.
      expect(queries.length).toBeGreaterThanOrEqual(METHODS.length - 1);
      for (const query of queries) check(world, query);
      unchanged();
      explained(world, "editing afterwards", () => world.edit());
    }
  }

  test("a filter may query, and so may the filter of that query", () => {
    forEachQuery((world, query) => {
      const others = [query, ...randomQueries(world, 1)];
      const expected = others.map((other) => answerTo(world, other));
      let calls = 0;
      const askOthers = (item) => {
        if (calls++ >= 3) return;
        const describeItem = () => ({ ...item, cell: { ...item.cell }, offset: { ...item.offset } });
        const borrowed = describeItem();
        const deeper = during(query, () => ask(world.index, others.at(-1)));
        for (const [i, other] of [deeper, ...others.slice(1)].entries()) {
          expectSame(world, other, answerTo(world, other), expected[i]);
        }
        expectSame(world, query, describeItem(), borrowed);
      };
      expectSame(world, query, answerTo(world, during(query, askOthers)), expected[0]);
      expect(calls).toBeGreaterThan(0);
    });
  });

  test("a filter may throw", () => {
    forEachQuery((world, query) => {
      const expected = answerTo(world, query);
      const out = createOut(query.method);
      const failing = during(query, () => {
        throw new Error("from the filter");
      });
      explained(world, query, () => expect(() => ask(world.index, failing, out)).toThrow("from the filter"));
      expectSame(world, query, answerTo(world, query, out), expected);
    });
  });

  test("reusing out from inside its query throws", () => {
    forEachQuery((world, query) => {
      const out = createOut(query.method);
      const nested = during(query, () => ask(world.index, query, out));
      explained(world, query, () => expect(() => ask(world.index, nested, out)).toThrow(/\bout\b/));
    });
  });

  test("editing a structure from inside its query throws and changes nothing", () => {
    forEachQuery((world, query) => {
      const expected = answerTo(world, query);
      const tried = new Set();
      const tryWrites = ({ source }) => {
        if (tried.has(source)) return;
        tried.add(source);
        const { writes } = world.sources.find(({ index }) => index === source);
        for (const write of [...writes, ...world.viewWrites])
          explained(world, `${query.method}: ${write}`, () => expect(write).toThrow(/quer/));
      };
      expectSame(world, query, answerTo(world, during(query, tryWrites)), expected);
    });
  });
});
