import { TileGrid, VoxelStore } from "partitia";
import { add, perAxis, scale, vec, ZERO } from "../../support/brute/vector.js";
import { createItem, LAYERS } from "./item.js";
import { kindsFor, placeKind, UNDECLARED } from "./kinds.js";
import { lend } from "./lend.js";
import { structure } from "./subject.js";

const ONE = vec(1, 1, 1);

/** With `plain`, every tile is a full solid square, as in the worlds that the fastest loops serve. */
export function tiles(site, random, history, { plain = false } = {}) {
  const stretch = plain ? vec(1, 1) : random.pick([vec(1, 1), vec(1, 1), vec(2, 1), vec(0.5, 1.5)]);
  const shift = plain ? ZERO : random.pick([ZERO, vec(0.25, -3), vec(-1.5, 0.5)]);
  const size = scale(stretch, site.unit);
  const origin = scale(shift, site.unit);
  const kinds = plain ? {} : kindsFor(2, size.x === size.y);
  const index = lend(
    [{ tileSize: size.x === size.y ? size.x : size, origin, kinds }],
    (options) => new TileGrid(options),
  );
  const middle = perAxis(2, (axis) => Math.round((site.centre[axis] - shift[axis]) / stretch[axis]));
  const set = ({ x, y }, id, flip) => index.set(x, y, id, flip);
  return cells(site, random, history, { index, size, origin, kinds, middle, set, flips: plain ? 0 : 7 });
}

export function voxels(site, random, history, { plain = false } = {}) {
  const kinds = plain ? {} : kindsFor(3, true);
  const chunkSize = history.pick([4, 8, 16, 32]);
  const index = lend([{ voxelSize: site.unit, chunkSize, kinds }], (options) => new VoxelStore(options));
  const set = ({ x, y, z }, id) => index.set(x, y, z, id);
  const middle = perAxis(3, (axis) => Math.round(site.centre[axis]));
  return cells(site, random, history, { index, size: scale(ONE, site.unit), origin: ZERO, kinds, middle, set });
}

export const plainTiles = (site, random, history) => tiles(site, random, history, { plain: true });
export const plainVoxels = (site, random, history) => voxels(site, random, history, { plain: true });

/** `flips` is the largest flip. `place` gives the fields of an item whose cell is not a box. */
export function cells(site, random, history, { index, size, origin, kinds, middle, set, flips = 0, place }) {
  const { dimensions, radius } = site;
  const declared = Object.keys(kinds).map(Number);
  const held = new Map();

  const anyId = (source) => source.pick(declared.length > 0 && source.chance(0.55) ? declared : [1, 1, UNDECLARED]);
  const anyCell = (source) => perAxis(dimensions, (axis) => middle[axis] + source.int(-radius, radius - 1));
  const cornerOf = (cell) => perAxis(dimensions, (axis) => origin[axis] + cell[axis] * size[axis]);

  function paint(range, id, flip = 0) {
    const covered = cellsOf(range);
    for (const cell of covered) {
      const key = `${cell.x},${cell.y},${cell.z}`;
      if (id === 0) held.delete(key);
      else held.set(key, { cell, id, flip });
    }
    if (history.chance(0.3)) index.fill(range, anyId(history));
    const way = flip === 0 ? history.pick(["fill", "write", "set"]) : "set";
    if (way === "fill") index.fill(range, id);
    else if (way === "write") index.write(range, new Array(covered.length).fill(id));
    else for (const cell of history.shuffled(covered)) set(cell, id, flip);
  }

  function scatter(count, idOf) {
    for (let i = 0; i < count; i++) {
      const from = anyCell(random);
      // Blocks make floors and walls, with flush joints and buried cells.
      const extent = random.chance(0.3) ? perAxis(dimensions, () => random.int(1, 3)) : ONE;
      const id = idOf();
      paint({ from, to: add(from, extent) }, id, flips && id !== 0 && random.chance(0.5) ? random.int(0, flips) : 0);
    }
  }

  if (history.chance(0.5)) {
    const range = { from: add(middle, scale(ONE, -9)), to: add(middle, scale(ONE, 17)) };
    index.fill(range, anyId(history));
    index.fill(range, 0);
  }
  if (random.chance(0.25)) {
    // Enough to fill a small chunk, which is then stored as one value.
    paint({ from: perAxis(dimensions, (axis) => middle[axis] - 4), to: middle }, anyId(random));
  }
  scatter(random.int(15, 32), () => anyId(random));

  const spot = { from: middle, to: add(middle, ONE) };
  return structure(site, {
    index,
    edit() {
      scatter(10, () => 0);
      scatter(6, () => anyId(random));
      if (declared.length === 0) return;
      const id = random.pick(declared);
      const change = random.chance(0.5) ? { layers: random.pick(LAYERS) } : { shape: kinds[5].shape };
      kinds[id] = { ...kinds[id], ...change };
      lend([change], (copy) => index.define(id, copy));
    },
    list: () =>
      [...held.values()].map(({ cell, id, flip }) => {
        const bounds = { min: cornerOf(cell), max: cornerOf(add(cell, ONE)) };
        return createItem({
          family: "cell",
          source: index,
          id,
          cell,
          ...(place ? place(cell, kinds[id], flip) : placeKind(dimensions, kinds[id], flip, bounds)),
        });
      }),
    writes: [
      () => set(middle, 77, 0),
      () => index.fill(spot, 77),
      () => index.write(spot, [77]),
      () => index.define(1, { layers: 8 }),
    ],
  });
}

function cellsOf({ from, to }) {
  const found = [];
  // A range of tiles is one layer deep, whatever its z.
  for (let z = from.z; z < Math.max(to.z, from.z + 1); z++) {
    for (let y = from.y; y < to.y; y++) {
      for (let x = from.x; x < to.x; x++) found.push(vec(x, y, z));
    }
  }
  return found;
}
