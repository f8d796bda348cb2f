import { HeightField } from "partitia";
import { triangle } from "../../support/brute/convex.js";
import { add, scale, vec } from "../../support/brute/vector.js";
import { createItem } from "./item.js";
import { lend } from "./lend.js";
import { amount } from "./site.js";
import { structure } from "./subject.js";

/** Plains, hills, cliffs and holes. */
export function terrain(site, random, history) {
  const { unit, centre, radius } = site;
  const [columns, rows] = [random.pick([2, 6, 10]), random.pick([3, 5, 7])];
  const cellSize = random.pick([1, 1.5, 0.7]) * unit;
  const origin = scale(add(centre, vec(-radius, 0, -radius)), unit);
  const round = random.pick([Math.fround, (height) => height]);
  const height = () =>
    random.chance(0.05) ? Number.NaN : random.chance(0.5) ? 0 : round(amount(random, random.chance(0.7), -2, 2) * unit);
  const heights = Array.from({ length: columns * rows }, height);

  const late = history.int(0, heights.length - 1);
  const first = (round === Math.fround ? Float32Array : Array).from(heights.with(late, 9 * unit));
  const index = lend([{ heights: first, columns, cellSize, origin }], (options) => new HeightField(options));
  const store = (at) => index.setHeight(at % columns, Math.floor(at / columns), heights[at]);
  store(late);

  const sample = (i, j) => add(origin, vec(i * cellSize, heights[i + j * columns], j * cellSize));
  function list() {
    const all = [];
    for (let j = 0; j + 1 < rows; j++) {
      for (let i = 0; i + 1 < columns; i++) {
        const [a, b, c, d] = [sample(i, j), sample(i, j + 1), sample(i + 1, j + 1), sample(i + 1, j)];
        all.push([a, b, d], [b, c, d]);
      }
    }
    return all.flatMap((corners, id) =>
      corners.some(({ y }) => Number.isNaN(y))
        ? []
        : createItem({ family: "triangle", source: index, id, pieces: [triangle(corners)] }),
    );
  }
  function edit() {
    for (let i = 0; i < 4; i++) {
      const at = random.int(0, heights.length - 1);
      heights[at] = height();
      store(at);
    }
  }
  return structure(site, { index, list, edit, writes: [() => index.setHeight(0, 0, unit)] });
}
