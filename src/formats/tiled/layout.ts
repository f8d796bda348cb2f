import { DrawnShapes, type ShapeSource } from "../../grid/drawn/drawn-shapes.js";
import { OverhangGrid, OverhangHexGrid } from "../../grid/drawn/overhang-grid.js";
import { HexGrid } from "../../grid/hex/hex-grid.js";
import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Bounds, Cells, Vec3 } from "../../query/types.js";
import type { Fields } from "../files/fields.js";
import { MAX_SIDE } from "../limits.js";
import { type Affine, apply, point } from "../shapes/affine.js";
import { SQUARE } from "../shapes/cell-shapes.js";
import { boundsOf } from "../shapes/outline.js";
import { FLAT, isometric, oblique, type Projection } from "./projection.js";

const ORIENTATIONS = ["orthogonal", "isometric", "oblique", "staggered", "hexagonal"] as const;

/** Where the cells of a map lie, in the world and on the editor's screen. */
export class Layout implements Projection {
  readonly orientation: (typeof ORIENTATIONS)[number];
  readonly toScreen: Affine;
  readonly toWorld: Affine;
  /** On the screen, in pixels. */
  readonly tileSize: Vec3;
  /** The box around a cell, in the world. */
  readonly cellSize: Vec3;
  /** A cell's corners, where that box is 0 to 1. */
  readonly outline: readonly Vec3[] = SQUARE;
  /** On the screen, from where that box begins to the bottom left of a tile's picture. */
  readonly foot: Vec3;
  /** Maps with the same key have the same cells. */
  readonly key: string;
  readonly #hex: Pick<HexGrid, "side" | "stagger"> | undefined;

  constructor(map: Fields) {
    if (!map.has("orientation")) throw map.wrong("orientation", "text");
    const orientation = map.choice("orientation", ORIENTATIONS);
    const tileSize = point(map.integer("tilewidth", 1, MAX_SIDE), map.integer("tileheight", 1, MAX_SIDE));
    let projection = FLAT;
    this.cellSize = point(orientation === "isometric" ? tileSize.y : tileSize.x, tileSize.y);
    if (orientation === "isometric") projection = isometric(tileSize);
    else if (orientation === "oblique") projection = oblique(tileSize, readSkew(map, tileSize));
    else if (orientation !== "orthogonal") {
      const stagger = {
        axis: map.choice("staggeraxis", ["y", "x"]),
        index: map.choice("staggerindex", ["odd", "even"]),
      };
      const { axis } = stagger;
      const side = orientation === "hexagonal" ? map.integer("hexsidelength", 0, tileSize[axis], 0) : 0;
      // Tiled keeps half a cell, and a cell's tips, to whole pixels.
      for (const each of ["x", "y"] as const) {
        this.cellSize[each] -= (tileSize[each] - (each === axis ? side : 0)) % 2;
        if (this.cellSize[each] === 0)
          throw map.error(`the tiles of a ${orientation} map must be 2 pixels or more across`);
      }
      this.#hex = { side, stagger };
      this.outline = hexagon(side / this.cellSize[axis], axis);
    }
    this.orientation = orientation;
    this.tileSize = tileSize;
    this.toScreen = projection.toScreen;
    this.toWorld = projection.toWorld;
    const bottomLeft = apply(this.toScreen, point(0, this.cellSize.y));
    this.foot = orientation === "isometric" ? point(bottomLeft.x, tileSize.y) : bottomLeft;
    this.key = JSON.stringify([orientation, tileSize, this.toScreen, this.#hex]);
  }

  /** 1 in the odd lines of a staggered map. Cells of the same parity have their neighbours at the same steps. */
  parityOf(x: number, y: number): number {
    return this.#hex ? (this.#hex.stagger.axis === "x" ? x : y) & 1 : 0;
  }

  /** An empty layer, whose tiles have `shapes`. */
  createGrid(origin: Vec3, shapes?: ShapeSource & { readonly mayOverhang: boolean }): TileGrid {
    const options = { tileSize: this.cellSize, origin };
    const hex = this.#hex && { ...options, ...this.#hex };
    if (shapes?.mayOverhang) return hex ? new OverhangHexGrid(hex, shapes) : new OverhangGrid(options, shapes);
    const tiles = hex ? new HexGrid(hex) : new TileGrid(options);
    if (shapes) new DrawnShapes(tiles.field, shapes);
    return tiles;
  }
}

/** The box around a block of cells. Staggered lines take turns, so the outermost two of each side decide. */
export function boxOfCells(tiles: TileGrid, { from, to }: Cells): Bounds {
  const outermost = (axis: "x" | "y"): number[] =>
    [from[axis], from[axis] + 1, to[axis] - 1].filter((at) => at >= from[axis] && at < to[axis]);
  const boxes = outermost("x").flatMap((x) => outermost("y").map((y) => tiles.cellBox(x, y)));
  if (boxes.length > 0) return boundsOf(boxes.flatMap(({ min, max }) => [min, max]));
  return { min: tiles.cellBox(from.x, from.y).min, max: tiles.cellBox(to.x, to.y).min };
}

function readSkew(map: Fields, tileSize: Vec3): Vec3 {
  const [x, y] = ["skewx", "skewy"].map((key) => map.integer(key, -MAX_SIDE, MAX_SIDE, 0));
  if (x * y === tileSize.x * tileSize.y) throw map.error('"skewx" and "skewy" flatten the map to a line');
  return point(x, y);
}

/** `side` is a share of the box along `axis`; 0 makes a diamond, and 1 the box. */
function hexagon(side: number, axis: "x" | "y"): readonly Vec3[] {
  if (side === 1) return SQUARE;
  const [near, far] = [(1 - side) / 2, (1 + side) / 2];
  const corners = [point(0.5, 0), point(1, near), point(1, far), point(0.5, 1), point(0, far), point(0, near)];
  const distinct = corners.filter((_, i) => side > 0 || i % 3 !== 2);
  return axis === "y" ? distinct : distinct.map(({ x, y }) => point(y, x)).reverse();
}
