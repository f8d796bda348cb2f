import { createHit } from "partitia";
import { describe, expect, test } from "vitest";
import { answerTo, snapshot } from "./answers.js";
import { ask, createOut, METHODS, randomQueries, randomQuery } from "./queries.js";
import { expectSame } from "./same.js";
import { SUBJECTS } from "./subjects/index.js";
import { explained, worldsOf } from "./worlds.js";

function deepFreeze(value) {
  if (value && typeof value === "object") for (const field of Object.values(Object.freeze(value))) deepFreeze(field);
  return value;
}

const vectorsOf = ({ cell, offset, point, normal }) => [cell, offset, point, normal];

describe.each(SUBJECTS)("$name", (subject) => {
  test("a reused out holds the new answer and nothing of the last", () => {
    // Shared by every method of one result type, and by every world.
    const outs = new Map(METHODS.map(createOut).map((out) => [out.constructor, out]));
    for (const world of worldsOf(subject, 1)) {
      for (const query of world.random.shuffled(randomQueries(world, 6))) {
        const out = outs.get(createOut(query.method).constructor);
        const vectors = vectorsOf(out);
        expectSame(world, query, answerTo(world, query, out), answerTo(world, query));
        explained(world, query, () => {
          expect([out, null].includes(ask(world.index, query, out)), "returns out itself").toBe(true);
          expect(
            vectorsOf(out).every((vector, i) => vector === vectors[i]),
            "keeps the vectors of out",
          ).toBe(true);
        });
      }
    }
  });

  test("later queries and edits leave a result as it was", () => {
    for (const world of worldsOf(subject, 1)) {
      const queries = randomQueries(world, 6);
      const kept = queries.map((query) => {
        const result = ask(world.index, query);
        return { result, first: snapshot(result) };
      });
      world.edit();
      for (const query of queries) ask(world.index, query);
      for (const [i, { result, first }] of kept.entries()) expectSame(world, queries[i], snapshot(result), first);
    }
  });

  test("changing a result changes no later answer", () => {
    for (const world of worldsOf(subject, 1)) {
      for (const query of randomQueries(world, 6)) {
        const before = answerTo(world, query);
        const result = ask(world.index, query) ?? [];
        const vectors = (Symbol.iterator in result ? [...result] : [result]).flatMap(vectorsOf);
        for (const vector of [...vectors, ...Object.values(world.index.bounds() ?? {})]) {
          if (vector) Object.assign(vector, { x: Number.NaN, y: Number.NaN, z: Number.NaN });
        }
        expectSame(world, query, answerTo(world, query), before);
      }
    }
  });

  test("inputs may be frozen", () => {
    for (const world of worldsOf(subject, 1)) {
      for (const query of randomQueries(world, 6)) {
        const before = answerTo(world, query);
        const frozen = deepFreeze({ ...query, inputs: structuredClone(query.inputs) });
        expectSame(world, query, answerTo(world, frozen), before);
      }
    }
  });

  test("every way of reading a list gives the same entries", () => {
    const out = createHit();
    let entries = 0;
    for (const world of worldsOf(subject, 1)) {
      for (let round = 0; round < 18; round++) {
        const query = randomQuery(world, ["overlap", "raycastAll", "nearest"][round % 3]);
        const list = ask(world.index, query);
        const { matches } = snapshot(list);
        expectSame(world, query, list.length, matches.length);
        for (const [i, match] of matches.entries()) {
          const written = snapshot(list.at(i, out));
          const fields = Object.fromEntries(Object.keys(match).map((key) => [key, written[key]]));
          const read = [snapshot(list.at(i)), fields, list.idAt(i), list.distanceAt?.(i)];
          expectSame(world, query, read, [match, match, match.id, list.distanceAt && match.distance]);
        }
        entries += matches.length;
      }
    }
    expect(entries).toBeGreaterThan(0);
  });
});
