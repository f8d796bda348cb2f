import { defineStructure } from "partitia";
import { blocksOf } from "../../docs/blocks.js";
import { boundsOfPoints } from "../../support/brute/bounds.js";
import { boundsOf, fromShape } from "../../support/brute/convex.js";
import { normalize, scale } from "../../support/brute/vector.js";
import { createItem, LAYERS } from "./item.js";
import { shapeAt } from "./shapes.js";
import { latticeStep, pointIn } from "./site.js";
import { structure } from "./subject.js";

// The class in the guide, without the import before it and the example after it.
const { code } = blocksOf("docs/own-structures.md").find(({ code }) => code.includes("class Quadtree"));
const Quadtree = new Function(`${code.replace(/^import .*|^\/\/ In use[\s\S]*/gm, "")} return Quadtree;`)();

const IDS = [...Array.from({ length: 44 }, (_, id) => id), 2 ** 31, 2 ** 32 - 1];

export function quadtree(site, random, history) {
  // Another area puts the same items in other squares.
  const tree = new Quadtree(boundsOfPoints([scale(site.centre, site.unit)], history.pick([24, 29]) * site.unit));
  const index = defineStructure(tree);
  const held = new Map();

  function change(ids) {
    for (const id of ids) {
      if (held.has(id) && random.chance(0.35)) {
        held.delete(id);
        continue;
      }
      const snapped = random.chance(0.75);
      const fresh = shapeAt(site, random, pointIn(site, random, snapped), { snapped, largest: 2 });
      // A copy of another item makes certain ties.
      const shape = held.size > 0 && random.chance(0.15) ? random.pick([...held.values()]).shape : fresh;
      const oneWay = random.chance(0.3) ? normalize(latticeStep(site, random)) : undefined;
      held.set(id, { shape, kind: { layers: random.pick(LAYERS), oneWay }, piece: fromShape(2, shape) });
    }
    for (const id of history.shuffled(ids)) {
      const item = held.get(id);
      if (item) tree.set(id, boundsOf(item.piece), item.shape, item.kind);
      else tree.delete(id);
    }
  }
  change(random.shuffled(IDS).slice(0, random.int(12, 32)));

  return structure(site, {
    index,
    edit: () => change(random.shuffled(IDS).slice(0, 16)),
    list: () =>
      [...held].map(([id, { kind, piece }]) =>
        createItem({ family: "body", source: index, id, ...kind, pieces: [piece] }),
      ),
    // The library never sees its edits.
    writes: [],
  });
}
