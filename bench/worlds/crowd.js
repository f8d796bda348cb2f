import { Random } from "./random.js";

// The peers count touching boxes as overlapping and we do not. So every min is an even multiple of GRAIN
// and every max an odd one: no boxes touch, and all coordinates are exact in a peer's Float32 too.
const GRAIN = 2 ** -10;
const even = (value) => Math.round(value / (2 * GRAIN)) * 2 * GRAIN;
const odd = (value) => even(value) + GRAIN;

const TOP_SPEED = 0.1;
const FRAMES_BEFORE_TURNING = 32;
const CLUSTERS = 50;
const CLUSTER_SPREAD = 18;

/**
 * Moving boxes about 1 wide, each stored as its min then its max.
 * "uniform": each overlaps one other on average. "clustered": 50 dense heaps, far apart.
 * "mixed": as uniform, with 1% of them 30 times as wide.
 */
export class Crowd {
  #random = new Random(1);
  #velocities;
  #frame = 0;

  constructor(layout, count, dimensions) {
    const random = this.#random;
    this.count = count;
    this.dimensions = dimensions;
    this.side = (layout === "clustered" ? 8 : 2) * count ** (1 / dimensions);
    this.boxes = new Float64Array(2 * dimensions * count);
    this.#velocities = new Float32Array(dimensions * count).map(() => even(random.between(-TOP_SPEED, TOP_SPEED)));

    const clusters = Array.from({ length: CLUSTERS }, () => this.randomPoint());
    for (let id = 0; id < count; id++) {
      const center =
        layout === "clustered"
          ? random.pick(clusters).map((middle) => middle + CLUSTER_SPREAD * random.gaussian())
          : this.randomPoint();
      const scale = layout === "mixed" && id % 100 === 0 ? 30 : 1;
      const sizes = center.map(() => scale * random.between(0.5, 1.5));
      this.boxes.set(boxAround(center, sizes), 2 * dimensions * id);
    }
  }

  randomPoint() {
    const point = [];
    while (point.length < this.dimensions) point.push(this.#random.between(0, this.side));
    return point;
  }

  randomBox(size) {
    return boxAround(this.randomPoint(), [size, size, size]);
  }

  move(id) {
    const { boxes, dimensions } = this;
    for (let axis = 0; axis < dimensions; axis++) {
      const step = this.#velocities[dimensions * id + axis];
      boxes[2 * dimensions * id + axis] += step;
      boxes[2 * dimensions * id + dimensions + axis] += step;
    }
  }

  /** Moves every box. All turn back now and then, so that the layout lasts. */
  moveAll() {
    if (++this.#frame % FRAMES_BEFORE_TURNING === 0) this.#velocities = this.#velocities.map((step) => -step);
    for (let id = 0; id < this.count; id++) this.move(id);
  }
}

function boxAround(center, sizes) {
  const min = center.map((middle, axis) => even(middle - sizes[axis] / 2));
  return min.concat(min.map((low, axis) => low + odd(sizes[axis])));
}
