// What a game writes by hand for bodies of one size in a bounded square: a counting sort into cells as wide as the
// widest, then each body against the half of its neighbours that comes after it.

import { addPair } from "./shared.js";

/** Returns `sort(xs, ys, stride)` with the arrays that it fills. There is a spare cell all round. */
function cellsOf(count, from, to, cellSize) {
  const columns = Math.ceil((to - from) / cellSize) + 3;
  const perCell = 1 / cellSize;
  const starts = new Int32Array(columns * columns + 2);
  const [keys, order] = [new Int32Array(count), new Int32Array(count)];
  function sort(xs, ys, stride) {
    starts.fill(0);
    for (let id = 0; id < count; id++) {
      const column = ((xs[id * stride] - from) * perCell + 1) | 0;
      const row = ((ys[id * stride] - from) * perCell + 1) | 0;
      keys[id] = column + row * columns;
      starts[keys[id]]++;
    }
    for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
    for (let id = 0; id < count; id++) order[--starts[keys[id]]] = id;
  }
  return { columns, starts, keys, order, sort };
}

/** Returns what counts and sums the pairs of circles. */
export function plainCirclePairs({ x, y, radius }, from, to) {
  const { columns, starts, keys, order, sort } = cellsOf(x.length, from, to, 2 * radius);
  const reach = 4 * radius * radius;
  return () => {
    sort(x, y, 1);
    let [count, sum] = [0, 0];
    for (let i = 0; i < order.length; i++) {
      const a = order[i];
      const key = keys[a];
      const ax = x[a];
      const ay = y[a];
      for (let row = 0; row < 2; row++) {
        const end = starts[key + row * columns + 2];
        for (let j = row === 0 ? i + 1 : starts[key + columns - 1]; j < end; j++) {
          const b = order[j];
          const dx = x[b] - ax;
          const dy = y[b] - ay;
          if (dx * dx + dy * dy >= reach) continue;
          count++;
          sum = a < b ? addPair(sum, a, b) : addPair(sum, b, a);
        }
      }
    }
    return [count, sum];
  };
}

/** The same for boxes. */
export function plainBoxPairs(boxes, widest, from, to) {
  const { columns, starts, keys, order, sort } = cellsOf(boxes.length / 4, from, to, widest);
  const ys = boxes.subarray(1);
  return () => {
    sort(boxes, ys, 4);
    let [count, sum] = [0, 0];
    for (let i = 0; i < order.length; i++) {
      const a = order[i];
      const key = keys[a];
      const minX = boxes[4 * a];
      const minY = boxes[4 * a + 1];
      const maxX = boxes[4 * a + 2];
      const maxY = boxes[4 * a + 3];
      for (let row = 0; row < 2; row++) {
        const end = starts[key + row * columns + 2];
        for (let j = row === 0 ? i + 1 : starts[key + columns - 1]; j < end; j++) {
          const b = order[j];
          const at = 4 * b;
          if (boxes[at] >= maxX || boxes[at + 2] <= minX || boxes[at + 1] >= maxY || boxes[at + 3] <= minY) continue;
          count++;
          sum = a < b ? addPair(sum, a, b) : addPair(sum, b, a);
        }
      }
    }
    return [count, sum];
  };
}
