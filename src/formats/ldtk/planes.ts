import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Place } from "../files/place.js";
import { checkStart } from "../limits.js";
import { point } from "../shapes/affine.js";
import { StorageMeter } from "../storage-meter.js";

/** One tile of a layer. Lengths are the layer's pixels. */
export interface Stamp {
  readonly id: number;
  readonly flip: number;
  readonly opacity: number;
  /** The top-left corner of its cell, which may lie off the grid. */
  readonly at: Vec3;
  /** From there to that of its picture, where the two differ in size. */
  readonly inset: Vec3;
}

/** Tiles that share a grid, an opacity and an inset, one to a cell. */
export interface Plane {
  readonly tiles: TileGrid;
  readonly opacity: number;
  /** Of its pictures, from standing on the bottom left of their cells. */
  readonly offset: Vec3;
  readonly meter: StorageMeter;
  /** The cell that is drawn last, going by rows. */
  last: Vec3;
}

/**
 * LDtk stacks tiles in a cell, shifts them off the grid and fades them one by one, none of which a grid can hold.
 * So they are dealt into planes that, drawn in order and each by rows, give the same picture.
 */
export class Planes {
  readonly list: Plane[] = [];
  readonly #cellSize: number;
  readonly #pictureSize: number;
  readonly #origin: Vec3;
  readonly #budget: Budget;
  /** The indices of the planes with each shift, opacity and inset, in order. */
  readonly #alike = new Map<string, number[]>();
  /** For each square of the layer, the index of the highest plane that draws in it. */
  readonly #tops = new TileGrid();
  readonly #topsMeter: StorageMeter;

  constructor(cellSize: number, pictureSize: number, origin: Vec3, budget: Budget) {
    this.#cellSize = cellSize;
    this.#pictureSize = pictureSize;
    this.#origin = origin;
    this.#budget = budget;
    this.#topsMeter = new StorageMeter(this.#tops, budget);
  }

  /** Lays a tile over all the earlier ones, in the lowest plane that can take it. */
  add(stamp: Stamp, place: Place): void {
    const { at, inset, opacity } = stamp;
    const size = this.#cellSize;
    const cell = point(Math.floor(at.x / size), Math.floor(at.y / size));
    checkStart(cell.x, place);
    checkStart(cell.y, place);
    const shift = point(at.x - cell.x * size, at.y - cell.y * size);
    const squares = this.#squaresUnder(at.x + inset.x, at.y + inset.y, place);
    const top = squares.reduce((highest, { x, y }) => Math.max(highest, this.#tops.get(x, y)), 0);

    const key = `${shift.x} ${shift.y} ${opacity} ${inset.x} ${inset.y}`;
    const candidates = this.#alike.get(key) ?? [];
    this.#budget.spend("step", candidates.length, place);
    let index = candidates.find((it) => it >= top && this.#canTake(this.list[it], cell, it === top));
    if (index === undefined) {
      this.#budget.spend("layer", 1, place);
      const tiles = new TileGrid({ tileSize: size, origin: point(this.#origin.x + shift.x, this.#origin.y + shift.y) });
      const offset = point(inset.x + 0, inset.y + this.#pictureSize - size);
      index = this.list.push({ tiles, opacity, offset, meter: new StorageMeter(tiles, this.#budget), last: cell }) - 1;
      candidates.push(index);
      this.#alike.set(key, candidates);
    }
    const plane = this.list[index];
    plane.tiles.set(cell.x, cell.y, stamp.id, stamp.flip);
    plane.meter.pay(cell.x, cell.y, 0, place);
    if (follows(cell, plane.last)) plane.last = cell;
    if (index === 0) return;
    for (const { x, y } of squares) {
      this.#tops.set(x, y, index);
      this.#topsMeter.pay(x, y, 0, place);
    }
  }

  /** Pictures that are larger than their cells overlap within a plane, where only the order of cells puts one on top. */
  #canTake({ tiles, last }: Plane, cell: Vec3, mayOverlap: boolean): boolean {
    if (mayOverlap && this.#pictureSize > this.#cellSize) return follows(cell, last);
    return tiles.get(cell.x, cell.y) === 0;
  }

  /** Squares are no smaller than pictures, so these are four at most. */
  #squaresUnder(left: number, top: number, place: Place): Vec3[] {
    const side = Math.max(this.#cellSize, this.#pictureSize);
    const first = point(Math.floor(left / side), Math.floor(top / side));
    checkStart(first.x, place);
    checkStart(first.y, place);
    const squares = [first];
    if (left + this.#pictureSize > (first.x + 1) * side) squares.push(point(first.x + 1, first.y));
    if (top + this.#pictureSize > (first.y + 1) * side) squares.push(...squares.map(({ x, y }) => point(x, y + 1)));
    return squares;
  }
}

function follows(cell: Vec3, other: Vec3): boolean {
  return cell.y > other.y || (cell.y === other.y && cell.x > other.x);
}
