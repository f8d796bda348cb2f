import { FLIP_X, FLIP_Y } from "partitia";
import { readLdtk } from "partitia/formats";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { layer, level, project, tile } from "./ldtk-files.js";

const [WIDTH, HEIGHT, CELL] = [24, 16, 4];

async function readTiles(type, entries, side, [tilePivotX, tilePivotY] = [0, 0], [x, y] = [0, 0]) {
  const tiles = layer(type, {
    __gridSize: CELL,
    gridTiles: entries,
    autoLayerTiles: entries,
    __pxTotalOffsetX: x,
    __pxTotalOffsetY: y,
  });
  const defs = {
    layers: [{ uid: 1, tilePivotX, tilePivotY }],
    tilesets: [{ uid: 7, __cWid: 99, __cHei: 1, tileGridSize: side }],
  };
  const place = { worldX: 0, worldY: 0, pxWid: WIDTH, pxHei: HEIGHT };
  return (await readLdtk(project({ defs, levels: [level("A", [tiles], place)] })))[0].layers;
}

/** For each pixel of the level, all that is drawn over it, in order. */
function paint(squares) {
  return Array.from({ length: WIDTH * HEIGHT }, (_, i) => {
    const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)];
    const over = squares.filter(({ left, top, side }) => x >= left && x < left + side && y >= top && y < top + side);
    return over.map(({ look }) => look).join();
  });
}

/** As a game draws them: layer by layer, row by row, each picture standing on its cell's bottom left. */
function squaresOf(layers) {
  return layers.flatMap(({ tiles, tile: lookOf, opacity }) => {
    const { from, to } = tiles.extent() ?? { from: {}, to: {} };
    const squares = [];
    for (let y = from.y; y < to.y; y++) {
      for (let x = from.x; x < to.x; x++) {
        if (tiles.get(x, y) === 0) continue;
        const { frame, offset = { x: 0, y: 0 } } = lookOf(tiles.get(x, y));
        const [{ min, max }, side] = [tiles.cellBox(x, y), frame.width];
        const look = `${frame.x / side} ${tiles.flipAt(x, y)} ${opacity}`;
        squares.push({ left: min.x + offset.x, top: max.y - side + offset.y, side, look });
      }
    }
    return squares;
  });
}

test.each([2, 4, 6, 12])("pictures of %d pixels in cells of 4 are drawn as the file lists them", async (side) => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = new Random(seed);
    const [type, offset] = [seed % 2 ? "Tiles" : "AutoLayer", [random.int(-3, 3), random.int(-3, 3)]];
    const pivot = type === "Tiles" ? [random.int(0, 2) / 2, random.int(0, 2) / 2] : [0, 0];
    const along = (cells) => CELL * random.int(-3, cells + 2) + (random.int(0, 3) === 0 ? random.int(1, 2) : 0);
    const entries = Array.from({ length: 99 }, (_, t) =>
      tile(along(6), along(4), t, { f: random.int(0, 3), a: random.int(0, 4) ? 1 : 0.5 }),
    );
    const listed = entries.map(({ px, t, f, a }) => {
      const [left, top] = [FLIP_X, FLIP_Y].map((bit, axis) => {
        const inset = (CELL - side) * pivot[axis];
        return offset[axis] + px[axis] + (f & bit ? CELL - side - inset : inset);
      });
      return { left, top, side, look: `${t} ${f} ${a}` };
    });
    const drawn = squaresOf(await readTiles(type, entries, side, pivot, offset));
    const picture = paint(listed);
    expect(paint(drawn), `seed ${seed}`).toEqual(picture);
    // Whatever shows nowhere is left out.
    expect(drawn.length, `seed ${seed}`).toBe(new Set(picture.join().split(",").filter(Boolean)).size);
  }
});

test.each([
  ["shifted alike", 4, 1],
  ["larger than their cells", 12, 0],
])("a level full of tiles that are %s takes one layer", async (_, side, shift) => {
  const entries = Array.from({ length: 24 }, (_, i) =>
    tile(CELL * (i % 6) + shift, CELL * Math.floor(i / 6) + shift, i),
  );
  expect((await readTiles("AutoLayer", entries, side)).map(({ tiles }) => tiles.size)).toEqual([24]);
});
