import type { BodyGrid, Box } from "partitia";
import type { Random } from "../support/random.js";

export type Corners = { min: number[]; max: number[] };

export const square = (from: number, to: number): Box => ({ min: { x: from, y: from }, max: { x: to, y: to } });
export const vecOf = ([x, y, z = 0]: number[]) => ({ x, y, z });
export const boxOf = ({ min, max }: Corners) => ({ min: vecOf(min), max: vecOf(max) });
export const idsOf = (list: Iterable<{ id: number }>) => [...list].map(({ id }) => id);
export const ascending = (ids: number[]) => ids.sort((a, b) => a - b);
export const overlapIds = (grid: BodyGrid, box: Box) => ascending(idsOf(grid.overlap(box)));

/** Exact, which suits the layouts below: their boxes touch exactly or are clear of the tolerance. */
export function boxesOverlap(a: Corners, b: Corners) {
  for (let axis = 0; axis < a.min.length; axis++) {
    if (a.min[axis] >= b.max[axis] || b.min[axis] >= a.max[axis]) return false;
  }
  return true;
}

type Side = (axis: number) => [min: number, size: number];

/** Each draws a box, side by side, from a world that strains the grid in its own way. */
const SIDES: Record<string, (random: Random) => Side> = {
  even: (random) => () => [random.float(-20, 20), random.float(0.5, 1.5)],
  "on a lattice": (random) => () => [random.int(-12, 12), random.int(0, 2)],
  "in heaps a billion apart": (random) => () => [random.int(-1, 1) * 1e9 + random.int(0, 40) / 4, random.int(1, 4) / 4],
  "on a line": (random) => (axis) => [axis === 1 ? random.float(-900, 900) : 0, 1],
  "at one point": (random) => {
    const size = random.chance(0.05) ? 1 : 0;
    return () => [7 - size / 2, size];
  },
  "as dust": (random) => () => [random.float(0, 1) * (random.chance(0.6) ? 1e-4 : 100), 1e-6],
  "as planks": (random) => {
    const long = random.int(0, 1);
    return (axis) => [random.float(-200, 200), axis === long ? random.float(1, 90) : 0.25];
  },
  "from 1e-6 to 1e6 wide": (random) => {
    const scale = 10 ** random.int(-6, 6);
    return () => [scale * random.float(3, 15), scale * random.float(0.5, 2)];
  },
  "with a few giants": (random) => {
    const scale = random.chance(0.02) ? 30 : 1;
    return () => [random.float(-60, 60), scale * random.float(0.5, 1.5)];
  },
};

export const LAYOUTS = Object.keys(SIDES).flatMap((layout) =>
  ([2, 3] as const).map((dimensions) => ({ layout, dimensions })),
);

export function drawBox(layout: string, dimensions: number, random: Random): Corners {
  const side = SIDES[layout](random);
  const sides = Array.from({ length: dimensions }, (_, axis) => side(axis));
  return { min: sides.map(([min]) => min), max: sides.map(([min, size]) => min + size) };
}

/** A grid and a plain record of its boxes, edited together. */
export class Mirror {
  readonly boxes = new Map<number, Corners>();

  constructor(
    readonly grid: BodyGrid,
    readonly layout: string,
    readonly random: Random,
  ) {}

  draw() {
    return drawBox(this.layout, this.grid.dimensions, this.random);
  }

  /** Adds, moves and deletes, singly and in bulk. */
  churn(edits: number, deleting: number) {
    const { grid, boxes, random } = this;
    const known = [...boxes.keys()];
    const bulk: [number, Corners][] = [];
    for (let i = 0; i < edits; i++) {
      const fresh = random.chance(0.5) ? random.uint32() : random.int(0, 999);
      const id = known.length > 0 && random.chance(0.4 + deleting) ? random.pick(known) : fresh;
      if (random.chance(deleting)) {
        if (grid.delete(id) !== boxes.delete(id)) throw new Error(`delete(${id}) gave the wrong answer`);
      } else if (random.chance(0.3)) {
        bulk.push([id, this.draw()]);
      } else {
        const box = this.draw();
        boxes.set(id, box);
        grid.set(id, boxOf(box));
      }
    }
    for (const [id, box] of bulk) boxes.set(id, box);
    grid.setBoxes(
      Float64Array.from(bulk.flatMap(([, { min, max }]) => [...min, ...max])),
      bulk.map(([id]) => id),
    );
  }
}

/** Edits per round and the share of them that delete: growth, small patches, near emptying, and regrowth. */
export const ROUNDS = [
  [700, 0],
  [1, 0],
  [9, 0.3],
  [25, 0.1],
  [25, 0.1],
  [25, 0.5],
  [300, 0.2],
  [2000, 1],
  [3, 0],
  [200, 0],
];
