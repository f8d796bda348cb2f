import { BodyGrid } from "partitia";
import { fromShape } from "../../support/brute/convex.js";
import { axesOf, normalize } from "../../support/brute/vector.js";
import { createItem, LAYERS } from "./item.js";
import { lend } from "./lend.js";
import { shapeAt } from "./shapes.js";
import { latticeStep, pointIn } from "./site.js";
import { structure } from "./subject.js";

const IDS = [...Array.from({ length: 44 }, (_, id) => id), 70_000, 2 ** 31, 2 ** 32 - 1];
/** Above every id in `IDS` but the last two. */
const FIRST_SPARE_ID = 100_000;

export function bodies(site, random, history) {
  const { dimensions, unit } = site;
  const index = new BodyGrid({ dimensions, cellSize: history.pick([undefined, undefined, unit, unit / 2, 3 * unit]) });
  const held = new Map();

  const anyShape = (source) => {
    const snapped = source.chance(0.75);
    return shapeAt(site, source, pointIn(site, source, snapped), { snapped, largest: source.chance(0.05) ? 7 : 2 });
  };

  function put(id, { shape, kind }, isNew) {
    // Omitting the kind of a body that is there keeps it.
    const given = isNew || history.chance(0.5) ? kind : undefined;
    if (history.chance(0.3)) index.set(id, anyShape(history), given);
    if (shape.min && !isNew && history.chance(0.5)) {
      const corners = [shape.min, shape.max].flatMap((corner) => axesOf(dimensions).map((axis) => corner[axis]));
      index.setBoxes(Float64Array.from(corners), [id]);
    } else lend([shape, given], (...copies) => index.set(id, ...copies));
  }

  function change(ids) {
    const steps = ids.map((id) => {
      const before = held.get(id);
      if (before && random.chance(0.35)) {
        held.delete(id);
        return () => index.delete(id);
      }
      // A copy of another body makes certain ties.
      const shape = held.size > 0 && random.chance(0.15) ? random.pick([...held.values()]).shape : anyShape(random);
      const oneWay = random.chance(0.3) ? normalize(latticeStep(site, random)) : undefined;
      const body = { shape, kind: before?.kind ?? { layers: random.pick(LAYERS), oneWay } };
      held.set(id, body);
      return () => put(id, body, !before);
    });
    // A crowd that comes and goes makes a self-tuning grid choose again.
    const crowd = Array.from({ length: history.pick([0, 5, 150]) }, (_, i) => FIRST_SPARE_ID + i);
    for (const id of crowd) index.set(id, anyShape(history));
    for (const step of history.shuffled(steps)) {
      step();
      if (history.chance(0.2)) index.overlap(anyShape(history));
    }
    for (const id of history.shuffled(crowd)) index.delete(id);
  }

  if (history.chance(0.3)) {
    for (const id of IDS) index.set(id, anyShape(history), { layers: 8 });
    index.clear();
  }
  change(random.shuffled(IDS).slice(0, random.int(12, 32)));

  const spare = anyShape(history);
  return structure(site, {
    index,
    edit: () => change(random.shuffled(IDS).slice(0, 16)),
    list: () =>
      [...held].map(([id, { shape, kind }]) =>
        createItem({ family: "body", source: index, id, ...kind, pieces: [fromShape(dimensions, shape)] }),
      ),
    writes: [
      () => index.set(FIRST_SPARE_ID, spare),
      () => index.set([...held.keys()][0], spare),
      () => index.setBoxes(new Float64Array(2 * dimensions)),
      () => index.delete([...held.keys()][0]),
      () => index.clear(),
    ],
  });
}
