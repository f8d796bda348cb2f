// Contents chosen to defeat a partition. The cost of building, and of a query, may grow only as the contents do.

import { BodyGrid, BspTree, createHit, Hits, Matches, TileGrid, VoxelStore } from "../library.js";
import { race } from "../measure.js";
import { formatTime } from "../table.js";
import { Random } from "../worlds/random.js";

const [FEW, MANY] = [4000, 40_000];
const QUERIES = 20;
/** The least ratio of the time per item among few to that among many. Quadratic growth gives 0.1. */
const FLOOR = 0.4;
/** With a chunk for each item, the time per item climbs about 2.5 times between these counts, then levels off. */
const CELL_FLOOR = 0.25;

/** Each gives a corner and a size. */
const LAYOUTS = {
  "at one point": () => [1, 1, 1, 1],
  "on one line": (random) => [...Array(3).fill(random.between(0, 1000)), 1],
  "a billion apart": (random) => [0, 1, 2].map(() => random.pick([-1e9, 0, 1e9]) + random.between(0, 30)).concat(1),
  "of all sizes": (random) => [0, 1, 2].map(() => random.between(0, 1000)).concat(10 ** random.between(-6, 6)),
};

/** Cells have one size and cannot share a place. What hurts them is a chunk each. */
const CELL_LAYOUTS = {
  "on one line": (random) => [...Array(3).fill(Math.floor(random.between(0, 1e8))), 1],
  "a billion apart": (random) => [0, 1, 2].map(() => Math.floor(random.between(-1e9, 1e9))).concat(1),
};

function cellsOf(Structure) {
  return (items) => {
    const cells = new Structure();
    for (const item of items) cells.set(...item.slice(0, cells.dimensions), 1);
    return cells;
  };
}

function bodiesOf(dimensions) {
  return (items) => {
    const bodies = new BodyGrid({ dimensions });
    for (const [id, [x, y, z, size]] of items.entries()) {
      bodies.set(id, { min: { x, y, z }, max: { x: x + size, y: y + size, z: z + size } });
    }
    return bodies;
  };
}

const STRUCTURES = {
  "2D bodies": bodiesOf(2),
  "3D bodies": bodiesOf(3),
  triangles: (items) =>
    new BspTree({ positions: items.flatMap(([x, y, z, size]) => [x + size, y, z, x, y + size, z, x, y, z + size]) }),
};

/** Builds, then asks each kind of query at some of the items. Returns how many of them found nothing. */
function workOn(build, items) {
  const [hit, matches, hits] = [createHit(), new Matches(), new Hits()];
  const direction = { x: 1, y: 1, z: 1 };
  return () => {
    const index = build(items);
    let missed = 0;
    for (const [x, y, z, size] of items.slice(0, QUERIES)) {
      const origin = { x: x - size, y: y - size, z: z - size };
      const reach = { x: 2 * size, y: 2 * size, z: 2 * size };
      missed += index.overlap({ center: { x, y, z }, radius: size }, undefined, matches).length === 0;
      missed += index.nearest(origin, { count: 8 }, hits).length !== 8;
      missed += index.raycast({ origin, direction }, undefined, hit) === null;
      missed += index.sweep({ center: origin, radius: size / 4 }, reach, undefined, hit) === null;
    }
    return missed;
  };
}

function hostileRow(name, build, place, floor) {
  async function measure() {
    const random = new Random(10);
    const [few, many] = [FEW, MANY].map((length) =>
      workOn(
        build,
        Array.from({ length }, () => place(random)),
      ),
    );
    const failure = few() + many() > 0 ? "A query missed the item that it was aimed at." : undefined;
    const times = race({ long: true, ours: many, peers: { few } });
    const [ours, theirs] = [times.ours / MANY, times.theirs / FEW];
    const verdict = { ratio: theirs / ours, floor: `≥ ${floor}`, holds: theirs / ours >= floor, failure };
    return {
      unit: "item",
      ours: formatTime(ours),
      theirs: formatTime(theirs),
      peer: "ourselves on a tenth",
      samples: times.samples,
      ...verdict,
    };
  }
  return { name, measure };
}

function rowsOf(structures, layouts, floor) {
  return Object.entries(structures).flatMap(([structure, build]) =>
    Object.entries(layouts).map(([layout, place]) =>
      hostileRow(`hostile: ${structure} ${layout}`, build, place, floor),
    ),
  );
}

export const hostileRows = [
  ...rowsOf(STRUCTURES, LAYOUTS, FLOOR),
  ...rowsOf({ tiles: cellsOf(TileGrid), voxels: cellsOf(VoxelStore) }, CELL_LAYOUTS, CELL_FLOOR),
];
