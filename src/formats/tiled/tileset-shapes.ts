import { TURN_60 } from "../../grid/hex/hex-turns.js";
import { TILE_CHUNK_SIZE } from "../../grid/tiles/tile-grid.js";
import type { StoredShape, Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Place } from "../files/place.js";
import { type Affine, apply, inOrder, point, scale, shift } from "../shapes/affine.js";
import { coreOf, liesIn, shapesInCell } from "../shapes/cell-shapes.js";
import { boundsOf, cornerCountOf, cornersOf, shapesOf } from "../shapes/outline.js";
import { coveredCells } from "./covered-cells.js";
import type { Layout } from "./layout.js";
import type { Tileset } from "./tileset.js";

/** How many cells away from its own a tile's shapes may lie. */
const MAX_REACH = 256;
const FLIPS = 16;
const ROUNDING = 1e-9;

/**
 * The collision shapes of a tileset in the cells of one layout, each made when it is first needed. They lie where the
 * editor draws them. A tile whose picture keeps to its cell is cut off there; any other stays whole.
 */
export class TilesetShapes {
  /** Whether any tile can reach out of its cell. */
  mayOverhang = false;
  readonly #tileset: Tileset;
  readonly #layout: Layout;
  // By `FLIPS * id + flip`; the last also by the cell's parity.
  readonly #shapes = new Map<number, StoredShape[]>();
  readonly #areas = new Map<number, number>();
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
        this.mayOverhang = true;
        this.#checkReach(id, flip);
      }
      this.#payForCovering(id, 0, budget, tileset.place);
    }
  }

  payFor(id: number, flip: number, budget: Budget, place: Place): void {
    if (flip === 0 || !this.#tileset.colliders.has(id) || this.#shapes.has(FLIPS * id + flip)) return;
    budget.spend("object", 8, place);
    this.#pay(id, budget, place);
    this.#payForCovering(id, flip, budget, place);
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

  /** About how many cells a tile reaches over, or 0 if its shapes keep to its own. */
  areaOf(id: number, flip: number): number {
    const shapes = this.mayOverhang ? this.shapesOf(id, flip) : undefined;
    if (shapes === undefined) return 0;
    let area = this.#areas.get(FLIPS * id + flip);
    if (area !== undefined) return area;
    const { outline } = this.#layout;
    area = 0;
    if (!this.#isCut(id, flip) && !shapes.every((shape) => liesIn(shape, outline))) {
      const { x, y } = this.#cellsAround([...outline, ...this.#cornersOf(id, flip).flat()]);
      // A long one reaches into many chunks, however thin it is, and every query near it looks that far all round.
      const side = Math.max(x, y);
      area = side > TILE_CHUNK_SIZE ? side * side : Math.max(1, this.coveredBy(id, flip, 0, 0).length / 2);
    }
    this.#areas.set(FLIPS * id + flip, area);
    return area;
  }

  /** The steps from cell (x, y) to those that a tile in it covers, as x, y. */
  coveredBy(id: number, flip: number, x: number, y: number): number[] {
    const parity = this.#layout.parityOf(x, y);
    const key = 2 * (FLIPS * id + flip) + parity;
    const steps = this.#covered.get(key) ?? coveredCells(this.#cornersOf(id, flip), this.#layout, parity, parity);
    this.#covered.set(key, steps);
    return steps;
  }

  /** Those of each convex part in cell units, with curves as polygons. */
  #cornersOf(id: number, flip: number): Vec3[][] {
    const toCell = this.#imageToCell(id, flip);
    return (this.#tileset.colliders.get(id) ?? [])
      .flatMap(({ outline, toImage }) => shapesOf(outline, inOrder(toImage, toCell), false))
      .map(coreOf);
  }

  /** The sides of the block of cells around some corners. Staggered lines may lie twice as close. */
  #cellsAround(corners: Vec3[]): Vec3 {
    const { min, max } = boundsOf(corners);
    const along = (axis: "x" | "y", parity: number): number => (Math.ceil(max[axis]) - Math.floor(min[axis])) << parity;
    return point(along("x", this.#layout.parityOf(1, 0)), along("y", this.#layout.parityOf(0, 1)));
  }

  /** `coveredBy` tests each part against the cells around it, and on a staggered map does so for both parities. */
  #payForCovering(id: number, flip: number, budget: Budget, place: Place): void {
    if (this.#isCut(id, flip)) return;
    const times = 1 + this.#layout.parityOf(1, 1);
    for (const corners of this.#cornersOf(id, flip)) {
      const { x, y } = this.#cellsAround(corners);
      const { length } = corners;
      budget.spend("step", times * (2000 + ((x + 2) * (y + 2) + 2 * length) * (length + 24)), place);
      budget.spend("byte", times * 24 * x * y, place);
    }
  }

  #checkReach(id: number, flip: number): void {
    const toCell = this.#imageToCell(id, flip);
    const picture = cornersOf({ min: point(0, 0), max: this.#tileset.sizeOf(id) }).map((at) => apply(toCell, at));
    const { min, max } = boundsOf([picture, ...this.#cornersOf(id, flip)].flat());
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
