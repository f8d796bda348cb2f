import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120 } from "partitia";
import { readLdtk, readTiled } from "partitia/formats";
import { D, H, R, V } from "./tiled-files.js";

export const vec = (x, y, z = 0) => ({ x, y, z });
export const box = (x0, y0, x1, y1) => ({ min: vec(x0, y0), max: vec(x1, y1) });

/** Reads the first of some files, with the others as its companions. */
export function readFiles(files, options = {}) {
  const [name] = Object.keys(files);
  const read = name.endsWith(".ldtk") ? readLdtk : readTiled;
  return read(files[name], { resolve: (path) => files[path], ...options });
}

export const mapFiles = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, file]) => [name, change(file, name)]));

export const textOf = (file) => (typeof file === "string" ? file : JSON.stringify(file, null, 1));

/** [x, y, GID with its flips] of each tile, by y, then x. */
export function cellsOf(tiles) {
  const { from, to } = tiles.extent() ?? { from: vec(0, 0), to: vec(0, 0) };
  const cells = [];
  for (let y = from.y; y < to.y; y++) {
    for (let x = from.x; x < to.x; x++) {
      const [id, flip] = [tiles.get(x, y), tiles.flipAt(x, y)];
      const flags = (flip & FLIP_X && H) + (flip & FLIP_Y && V) + (flip & FLIP_DIAGONAL && D) + (flip & TURN_120 && R);
      if (id) cells.push([x, y, id + flags]);
    }
  }
  return cells;
}

/** [x, y, z, value] of each voxel. */
export function voxelsOf(store) {
  const side = store.chunkSize;
  const voxels = [];
  for (const cells of store.chunks()) {
    const { x, y, z } = cells.from;
    store.read(cells).forEach((value, i) => {
      if (value) voxels.push([x + (i % side), y + (Math.floor(i / side) % side), z + Math.floor(i / side ** 2), value]);
    });
  }
  return voxels;
}

/** All that a level shows, as plain data. */
export function snapshot(level) {
  if (Array.isArray(level)) return level.map(snapshot);
  const ids = Array.from({ length: 12 }, (_, id) => id);
  const layers = level.layers.map(({ tiles, ...layer }) => ({
    ...layer,
    tile: ids.map((id) => layer.tile(id)),
    firstCell: tiles.cellBox(0, 0),
    cells: cellsOf(tiles),
    kinds: ids.map((id) => tiles.kindOf(id)),
  }));
  const [toScreen, toWorld] = [level.toScreen(vec(3, 5)), level.toWorld(vec(3, 5))];
  return { ...level, layers, toScreen, toWorld, tile: ids.map((id) => level.tile(id)) };
}
