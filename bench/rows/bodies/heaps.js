// Pairs among bodies whose bounding boxes all meet. The time for each body may grow only slowly with their number.

import { BodyGrid, Pairs } from "../../library.js";
import { race } from "../../measure.js";
import { formatTime } from "../../table.js";

/** The least ratio of the time per body among a tenth to that among all. Quadratic growth gives 0.1. */
const FLOOR = 0.4;
const [BULLET, TARGET] = [2, 4];

/** One body in a hundred is a target, clear of the bullets. */
function bulletsAtOnePoint(grid, id) {
  const isTarget = id % 100 === 0;
  grid.set(id, { center: { x: isTarget ? id + 5 : 0, y: 0 }, radius: 1 }, { layers: isTarget ? TARGET : BULLET });
}

function slantedCapsule(grid, id, count) {
  grid.set(id, { start: { x: id, y: 0 }, end: { x: id + count, y: count }, radius: 0.1 });
}

function heapRow(name, count, place, options) {
  async function measure() {
    const [all, tenth] = [count, count / 10].map((size) => {
      const grid = new BodyGrid({ dimensions: 2 });
      const pairs = new Pairs();
      for (let id = 0; id < size; id++) place(grid, id, size);
      return () => {
        let found = 0;
        for (let done = 0; done < count; done += size) found += grid.pairs(options, pairs).length;
        return found;
      };
    });
    const { ours, theirs, samples } = race({ ours: all, peers: { tenth } });
    return {
      unit: "body",
      ours: formatTime(ours / count),
      theirs: formatTime(theirs / count),
      ratio: theirs / ours,
      floor: `≥ ${FLOOR}`,
      holds: theirs / ours >= FLOOR,
      peer: "ourselves on a tenth",
      failure: all() + tenth() > 0 ? "Bodies that are apart were listed." : undefined,
      samples,
    };
  }
  return { name: `bodies ${name}`, measure };
}

export const heapRows = [
  heapRow("heap, left out by between", 10_000, bulletsAtOnePoint, { between: [BULLET, TARGET] }),
  heapRow("heap of slanted capsules", 3000, slantedCapsule),
];
