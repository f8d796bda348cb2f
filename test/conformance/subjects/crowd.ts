import { BodyGrid } from "partitia";
import { box } from "../../support/brute/convex.js";
import { add, axesOf, perAxis, scale } from "../../support/brute/vector.js";
import { createItem } from "./item.js";
import { amount, pointIn } from "./site.js";
import { structure } from "./subject.js";

const COUNT = 400;

/** Plain boxes of very mixed sizes that all move at once: enough of them to need every part of the index. */
export function crowd(site, random, history) {
  const { dimensions, unit, radius } = site;
  const index = new BodyGrid({ dimensions, cellSize: history.pick([undefined, undefined, unit]) });
  const held = new Map();

  function anyBox() {
    const snapped = random.chance(0.7);
    const largest = random.chance(0.03) ? 8 : 1;
    const min = pointIn(site, random, snapped, (dimensions === 2 ? 3 : 2) * radius);
    const size = perAxis(dimensions, () => amount(random, snapped, 0.25, largest));
    return { min, max: add(min, scale(size, unit)) };
  }

  function store() {
    const ids = history.shuffled(held.keys());
    const corners = ids.flatMap((id) => [held.get(id).min, held.get(id).max]);
    if (history.chance(0.5)) for (const id of ids) index.set(id, held.get(id));
    else index.setBoxes(Float64Array.from(corners.flatMap((at) => axesOf(dimensions).map((axis) => at[axis]))), ids);
  }

  for (let id = 0; id < COUNT; id++) held.set(id, anyBox());
  store();

  return structure(site, {
    index,
    edit() {
      // A few changes are patched in, and many make the grid start again.
      const share = random.pick([0.03, 1]);
      for (let id = 0; id < COUNT; id++) {
        if (!random.chance(share)) continue;
        if (random.chance(0.2)) {
          held.delete(id);
          index.delete(id);
          continue;
        }
        held.set(id, anyBox());
        if (share < 1) index.set(id, held.get(id));
      }
      if (share === 1) store();
    },
    list: () =>
      [...held].map(([id, bounds]) =>
        createItem({ family: "body", source: index, id, bounds, pieces: [box(dimensions, bounds)] }),
      ),
    writes: [() => index.clear()],
  });
}
