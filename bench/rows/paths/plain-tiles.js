// What a game writes by hand: typed arrays and a binary heap, on a map with a blocked border so that nothing is checked.

export class Heap {
  keys;
  cells;
  size = 0;

  constructor(capacity) {
    this.keys = new Float64Array(capacity);
    this.cells = new Int32Array(capacity);
  }

  push(cell, key) {
    const { keys, cells } = this;
    let hole = this.size++;
    for (let parent = (hole - 1) >> 1; hole > 0 && keys[parent] > key; parent = (hole - 1) >> 1) {
      keys[hole] = keys[parent];
      cells[hole] = cells[parent];
      hole = parent;
    }
    keys[hole] = key;
    cells[hole] = cell;
  }

  pop() {
    const { keys, cells } = this;
    const top = cells[0];
    const last = --this.size;
    const key = keys[last];
    let hole = 0;
    for (let child = 1; child < last; child = 2 * hole + 1) {
      if (keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[hole] = keys[child];
      cells[hole] = cells[child];
      hole = child;
    }
    keys[hole] = key;
    cells[hole] = cells[last];
    return top;
  }
}

const DX = Int32Array.of(1, 0, -1, 0, 1, -1, -1, 1);
const DY = Int32Array.of(0, 1, 0, -1, 1, 1, -1, -1);
const LENGTHS = Float64Array.from(DX, (dx, i) => Math.hypot(dx, DY[i]));

export class PlainTiles {
  /** `rates` has each cell's cost, along x and then y, and 0 for a wall. */
  constructor(width, height, rates) {
    this.stride = width + 2;
    const cells = this.stride * (height + 2);
    this.rates = new Float64Array(cells);
    for (let y = 0; y < height; y++)
      this.rates.set(rates.subarray(y * width, (y + 1) * width), (y + 1) * this.stride + 1);
    this.cheapest = rates.reduce((least, rate) => (rate > 0 && rate < least ? rate : least), Infinity);
    this.costs = new Float64Array(cells);
    this.parents = new Int32Array(cells);
    /** Twice the number of the search that reached a cell, plus 1 once it is closed. */
    this.stamps = new Int32Array(cells);
    this.stamp = 0;
    this.heap = new Heap(4 * cells);
  }

  cellOf({ x, y }) {
    return (Math.floor(y) + 1) * this.stride + Math.floor(x) + 1;
  }

  /** A* to the goal, or else to the nearest cell. */
  findPath(from, to) {
    const { stride, rates, costs, parents, stamps, heap, cheapest } = this;
    const [start, goal] = [this.cellOf(from), this.cellOf(to)];
    const [goalX, goalY] = [goal % stride, (goal / stride) | 0];
    this.stamp += 2;
    const { stamp } = this;
    let [best, nearest] = [start, Infinity];
    heap.size = costs[start] = 0;
    stamps[start] = stamp;
    heap.push(start, 0);
    while (heap.size > 0 && nearest > 0) {
      const cell = heap.pop();
      if (stamps[cell] !== stamp) continue;
      stamps[cell]++;
      const y = ((cell / stride) | 0) - goalY;
      const x = cell - (y + goalY) * stride - goalX;
      const gap = x * x + y * y;
      if (gap < nearest || (gap === nearest && costs[cell] < costs[best])) [best, nearest] = [cell, gap];
      for (let move = 0; move < 8; move++) {
        const down = DY[move] * stride;
        const next = cell + DX[move] + down;
        if (rates[next] === 0 || stamps[next] > stamp) continue;
        if (move > 3 && (rates[cell + DX[move]] === 0 || rates[cell + down] === 0)) continue;
        const cost = costs[cell] + LENGTHS[move] * rates[next];
        if (stamps[next] === stamp && cost >= costs[next]) continue;
        stamps[next] = stamp;
        costs[next] = cost;
        parents[next] = cell;
        const across = Math.abs(x + DX[move]);
        const along = Math.abs(y + DY[move]);
        heap.push(next, cost + cheapest * (across + along + (Math.SQRT2 - 2) * Math.min(across, along)));
      }
    }
    const cells = [best];
    while (cells.at(-1) !== start) cells.push(parents[cells.at(-1)]);
    return { cells: cells.reverse(), cost: costs[best] };
  }

  /** Dijkstra from the goal, into `costs` and `parents`. */
  spread(to) {
    const { stride, rates, costs, parents, stamps, heap } = this;
    this.stamp += 2;
    const { stamp } = this;
    costs.fill(Infinity);
    heap.size = costs[this.cellOf(to)] = 0;
    heap.push(this.cellOf(to), 0);
    while (heap.size > 0) {
      const cell = heap.pop();
      if (stamps[cell] === stamp) continue;
      stamps[cell] = stamp;
      for (let move = 0; move < 8; move++) {
        const down = DY[move] * stride;
        const next = cell + DX[move] + down;
        const cost = costs[cell] + LENGTHS[move] * rates[cell];
        if (cost >= costs[next] || rates[next] === 0) continue;
        if (move > 3 && (rates[cell + DX[move]] === 0 || rates[cell + down] === 0)) continue;
        costs[next] = cost;
        parents[next] = cell;
        heap.push(next, cost);
      }
    }
  }
}
