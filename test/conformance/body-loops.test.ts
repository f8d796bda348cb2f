// A `BodyGrid` answers from a scan, from its cells or from its tree, by what it has been asked of late. This puts it in
// each of those states before each query, on each make-up that has loops of its own.

import { expect, test } from "vitest";
import { verify } from "./answers.js";
import { frustumAt } from "./frustums.js";
import { ask, randomQueries } from "./queries.js";
import { crowd } from "./subjects/crowd.js";
import { pointIn } from "./subjects/site.js";
import { createWorld, explained, seeds } from "./worlds.js";

/** More than any index waits for. */
const MANY = 50;
const EVERYWHERE = { planes: [] };

function repeat(query) {
  for (let i = 0; i < MANY; i++) query();
}

/** Leaves both indexes out of date, and little wanted. */
function forget({ index, rewrite, site, random }) {
  rewrite();
  index.overlapPoint(pointIn(site, random, false));
  index.overlap(EVERYWHERE, { mask: 0 });
  rewrite();
}

const STATES = {
  cells: ({ index, site, random }) => repeat(() => index.overlapPoint(pointIn(site, random, false))),
  scan: forget,
  tree(world) {
    forget(world);
    repeat(() => world.index.overlap(EVERYWHERE, { mask: 0 }));
  },
};

function frustumQuery({ site, random }) {
  const { shape, ...frustum } = frustumAt(site, random, pointIn(site, random, true), {
    snapped: true,
    mayBeOpen: true,
  });
  return { method: "overlap", inputs: [shape], frustum };
}

function answerOf(index, query) {
  const answer = ask(index, query);
  const items = answer?.[Symbol.iterator] ? [...(answer.sort?.() ?? answer)] : [answer];
  return JSON.stringify(items.map((item) => ({ ...item, source: null })));
}

const CROWDS = ["boxes", "spheres", "points", "shapes"].flatMap((makeUp) =>
  [2, 3].map((dimensions) => ({ name: `${dimensions}D ${makeUp}`, dimensions, make: crowd(makeUp) })),
);

test.each(CROWDS)(
  "a scan, the cells and the tree of $name give the brute force's answer",
  { timeout: 0 },
  (subject) => {
    for (const seed of seeds(2)) {
      const world = createWorld(subject, seed);
      for (const query of [...randomQueries(world, 4), frustumQuery(world), frustumQuery(world)]) {
        const answers = Object.values(STATES).map((enter) => {
          enter(world);
          return answerOf(world.index, query);
        });
        explained(world, query, () => expect(answers).toEqual(answers.map(() => answers[0])));
        verify(world, query, new Set());
      }
      // With both indexes built, a few edits leave holes and strays in them.
      STATES.cells(world);
      world.edit();
      for (const query of [...randomQueries(world, 4), frustumQuery(world)]) verify(world, query, new Set());
    }
  },
);
