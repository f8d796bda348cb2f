import { BodyGrid } from "partitia";
import { fromShape } from "../../support/brute/convex.js";
import { add, axesOf, perAxis, scale } from "../../support/brute/vector.js";
import { createItem, LAYERS } from "./item.js";
import { shapeAt } from "./shapes.js";
import { amount, pointIn } from "./site.js";
import { structure } from "./subject.js";

const COUNT = 400;

/**
 * Bodies of very mixed sizes that all move at once: enough of them to need every part of the index.
 * They are "boxes" alone, "spheres" alone, "points" alone, or "shapes" of every kind.
 */
export const crowd = (makeUp) => (site, random, history) => {
  const { dimensions, unit, radius } = site;
  const index = new BodyGrid({ dimensions, cellSize: history.pick([undefined, undefined, unit]) });
  const axes = axesOf(dimensions);
  const layers = Array.from({ length: COUNT }, () => random.pick(LAYERS));
  const held = new Map();

  function anyShape() {
    const snapped = random.chance(0.7);
    const largest = random.chance(0.03) ? 8 : 1;
    const at = pointIn(site, random, snapped, (dimensions === 2 ? 3 : 2) * radius);
    if (makeUp === "points") return { center: at, radius: 0 };
    if (makeUp !== "boxes")
      return shapeAt(site, random, at, { snapped, largest, name: makeUp === "spheres" ? "sphere" : undefined });
    const size = perAxis(dimensions, () => amount(random, snapped, 0.25, largest));
    return { min: at, max: add(at, scale(size, unit)) };
  }

  function put(id) {
    held.set(id, anyShape());
    index.set(id, held.get(id), { layers: layers[id] });
  }

  /** Sets every body to what it is already, which leaves each index out of date. */
  function rewrite() {
    const ids = history.shuffled(held.keys());
    if (makeUp === "shapes" || history.chance(0.3)) {
      for (const id of ids) index.set(id, held.get(id));
    } else if (makeUp === "boxes") {
      const corners = ids.flatMap((id) => [held.get(id).min, held.get(id).max]);
      index.setBoxes(Float64Array.from(corners.flatMap((at) => axes.map((axis) => at[axis]))), ids);
    } else {
      const column = (read) => layers.map((_, id) => (held.has(id) ? read(held.get(id)) : Number.NaN));
      const [x, y, z] = axes.map((axis) => column(({ center }) => center[axis]));
      index.setSpheres({ x, y, z, radius: column((sphere) => sphere.radius) }, ids);
    }
  }

  function change(share) {
    for (let id = 0; id < COUNT; id++) {
      if (!random.chance(share)) continue;
      if (random.chance(0.2)) {
        held.delete(id);
        index.delete(id);
      } else put(id);
    }
  }

  for (let id = 0; id < COUNT; id++) put(id);
  rewrite();

  return {
    ...structure(site, {
      index,
      // A few changes are patched in, and many make the grid start again.
      edit: () => change(random.pick([0.03, 1])),
      list: () =>
        [...held].map(([id, shape]) =>
          createItem({ family: "body", source: index, id, layers: layers[id], pieces: [fromShape(dimensions, shape)] }),
        ),
      writes: [() => index.clear(), () => index.setSpheres({ x: [0], y: [0], z: [0], radius: 1 })],
    }),
    rewrite,
  };
};
