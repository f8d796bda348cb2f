import { TURN_60 } from "../../grid/hex/hex-turns.js";
import type { StoredShape, Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Place } from "../files/place.js";
import { type Affine, apply, inOrder, point, scale, shift } from "../shapes/affine.js";
import { clip, coreOf, shapesInCell } from "../shapes/cell-shapes.js";
import { boundsOf, cornerCountOf, cornersOf, shapesOf } from "../shapes/outline.js";
import type { Layout } from "./layout.js";
import type { Tileset } from "./tileset.js";

/** How many cells away from its own a tile's shapes may lie. */
const MAX_REACH = 256;
const FLIPS = 16;
/** Shapes are drawn by hand, so one covers another cell only from about this many pixels in. */
const SLIP = 0.99;
const ROUNDING = 1e-9;

/**
 * The collision shapes of a tileset in the cells of one layout, each made when it is first needed. They lie where the
 * editor draws them. A tile whose picture keeps to its cell is cut off there; any other stays whole.
 */
export class TilesetShapes {
  /** Whether any tile can reach out of its cell. */
  overhangs = false;
  readonly #tileset: Tileset;
  readonly #layout: Layout;
  // By `FLIPS * id + flip`; the second also by the cell's parity.
  readonly #shapes = new Map<number, StoredShape[]>();
  readonly #covered = new Map<number, number[]>();

  /** It pays for every tile unflipped, so that any can be set. */
  constructor(tileset: Tileset, layout: Layout, budget: Budget) {
    this.#tileset = tileset;
    this.#layout = layout;
    for (const id of tileset.colliders.keys()) {
      this.#pay(id, budget, tileset.place);
      // Mirrors keep a picture's box, and the bit of this flip is also that of the diagonal one.
      for (const flip of [0, TURN_60]) {
        if (this.#isCut(id, flip)) continue;
        this.overhangs = true;
        this.#checkReach(id, flip);
      }
    }
  }

  payFor(id: number, flip: number, budget: Budget, place: Place): void {
    if (flip === 0 || !this.#tileset.colliders.has(id) || this.#shapes.has(FLIPS * id + flip)) return;
    budget.spend("object", 8, place);
    this.#pay(id, budget, place);
    this.shapesOf(id, flip);
  }

  /** In cell units. */
  shapesOf(id: number, flip: number): StoredShape[] | undefined {
    const key = FLIPS * id + flip;
    const colliders = this.#tileset.colliders.get(id);
    if (colliders === undefined || this.#shapes.has(key)) return this.#shapes.get(key);
    const toCell = this.#imageToCell(id, flip);
    const cell = this.#isCut(id, flip) ? this.#layout.outline : undefined;
    const shapes = colliders.flatMap(({ outline, toImage }) => shapesInCell(outline, inOrder(toImage, toCell), cell));
    this.#shapes.set(key, shapes);
    return shapes;
  }

  /** The steps from cell (x, y) to those that a tile in it covers, as x, y. */
  coveredBy(id: number, flip: number, x: number, y: number): number[] {
    const parity = this.#layout.parityOf(x, y);
    const key = 2 * (FLIPS * id + flip) + parity;
    const steps =
      this.#covered.get(key) ?? (this.#isCut(id, flip) ? [0, 0] : this.#findCovered(id, flip, parity, parity));
    this.#covered.set(key, steps);
    return steps;
  }

  #findCovered(id: number, flip: number, x: number, y: number): number[] {
    const { cellSize, outline } = this.#layout;
    const grid = this.#layout.createGrid(point(0, 0), false);
    const { min: own } = grid.cellBox(x, y);
    const toWorld = inOrder(scale(cellSize.x, cellSize.y), shift(own.x, own.y));
    const covered = new Map<string, number[]>();
    for (const corners of this.#cornersOf(id, flip, toWorld)) {
      const { min, max } = boundsOf(corners);
      const [first, last] = [grid.cellAt(min), grid.cellAt(max)];
      // A staggered cell's box reaches into the next line.
      for (let row = first.y - 1; row <= last.y + 1; row++) {
        for (let column = first.x - 1; column <= last.x + 1; column++) {
          const { min: corner } = grid.cellBox(column, row);
          const slip = column === x && row === y ? ROUNDING : SLIP;
          const inset = point(Math.min(slip, cellSize.x / 8), Math.min(slip, cellSize.y / 8));
          const toInner = inOrder(
            scale(cellSize.x - 2 * inset.x, cellSize.y - 2 * inset.y),
            shift(corner.x + inset.x, corner.y + inset.y),
          );
          const inner = outline.map((at) => apply(toInner, at));
          if (clip(corners, inner).length > 0) covered.set(`${column} ${row}`, [column - x, row - y]);
        }
      }
    }
    return [...covered.values()].flat();
  }

  /** Those of each convex part, with curves as polygons. `then` leads on from cell units. */
  #cornersOf(id: number, flip: number, then: Affine): Vec3[][] {
    const toCell = this.#imageToCell(id, flip);
    return (this.#tileset.colliders.get(id) ?? [])
      .flatMap(({ outline, toImage }) => shapesOf(outline, inOrder(toImage, toCell, then), false))
      .map(coreOf);
  }

  #checkReach(id: number, flip: number): void {
    const toCell = this.#imageToCell(id, flip);
    const picture = cornersOf({ min: point(0, 0), max: this.#tileset.sizeOf(id) }).map((at) => apply(toCell, at));
    const { min, max } = boundsOf([picture, ...this.#cornersOf(id, flip, scale(1, 1))].flat());
    if (Math.max(-min.x, -min.y, max.x - 1, max.y - 1) <= MAX_REACH) return;
    throw this.#tileset.place.error(`a tile with collision shapes reaches over ${MAX_REACH} cells from its own`);
  }

  #pay(id: number, budget: Budget, place: Place): void {
    for (const { outline } of this.#tileset.colliders.get(id) ?? []) {
      budget.spend("tileCorner", 2 + cornerCountOf(outline), place);
    }
  }

  /** From a tile's image to the screen, where the bottom left of its cell's picture is the origin. */
  #imageToFoot(id: number, flip: number): Affine {
    const { tileSize, orientation } = this.#layout;
    const size = this.#tileset.drawnSizeOf(id, tileSize);
    return inOrder(this.#tileset.imageToBox(id, size, flip, orientation === "hexagonal"), shift(0, -size.y));
  }

  #imageToCell(id: number, flip: number): Affine {
    const { foot, toWorld, cellSize } = this.#layout;
    return inOrder(this.#imageToFoot(id, flip), shift(foot.x, foot.y), toWorld, scale(1 / cellSize.x, 1 / cellSize.y));
  }

  #isCut(id: number, flip: number): boolean {
    const { tileSize, orientation } = this.#layout;
    // A hexagon turns within itself, though the box of its picture does not.
    const toFoot = this.#imageToFoot(id, orientation === "hexagonal" ? 0 : flip);
    return [point(0, 0), this.#tileset.sizeOf(id)].every((corner) => {
      const { x, y } = apply(toFoot, corner);
      return Math.min(x, -y, tileSize.x - x, tileSize.y + y) >= -ROUNDING;
    });
  }
}
