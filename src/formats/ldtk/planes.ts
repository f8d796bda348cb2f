import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Fields } from "../files/fields.js";
import { checkStart } from "../limits.js";
import { point } from "../shapes/affine.js";
import { StorageMeter } from "../storage-meter.js";

/** Tiles that share a grid and an opacity, one to a cell. */
interface Plane {
  readonly tiles: TileGrid;
  readonly opacity: number;
  readonly meter: StorageMeter;
}

/**
 * LDtk stacks tiles in a cell, shifts them off the grid and fades them one by one, none of which a grid can hold.
 * So this deals them into planes that, drawn in order, give the same picture.
 */
export function dealTiles(
  entries: Fields[],
  { firstId, count }: { firstId: number; count: number },
  tileSize: number,
  origin: Vec3,
  budget: Budget,
): Plane[] {
  const planes: Plane[] = [];
  /** The indices of the planes with each shift and opacity, in order. */
  const alike = new Map<string, number[]>();
  /** For each cell of the layer's own grid, one more than the index of the highest plane that draws in it. */
  const heights = new TileGrid();
  const heightsMeter = new StorageMeter(heights, budget);

  for (const entry of entries) {
    const [left, top] = entry.pair("px");
    const [x, y] = [Math.floor(left / tileSize), Math.floor(top / tileSize)];
    checkStart(x, entry);
    checkStart(y, entry);
    const shift = point(left - x * tileSize, top - y * tileSize);
    const opacity = entry.number("a", 1);
    const covered = [point(x, y)];
    if (shift.x > 0) covered.push(point(x + 1, y));
    if (shift.y > 0) covered.push(...covered.map((cell) => point(cell.x, y + 1)));
    const lowest = covered.reduce((height, cell) => Math.max(height, heights.get(cell.x, cell.y)), 0);

    const key = `${shift.x} ${shift.y} ${opacity}`;
    const candidates = alike.get(key) ?? [];
    budget.spend("step", candidates.length, entry);
    let index = candidates.find((candidate) => candidate >= lowest);
    if (index === undefined) {
      budget.spend("layer", 1, entry);
      const tiles = new TileGrid({ tileSize, origin: point(origin.x + shift.x, origin.y + shift.y) });
      index = planes.push({ tiles, opacity, meter: new StorageMeter(tiles, budget) }) - 1;
      candidates.push(index);
      alike.set(key, candidates);
    }
    // LDtk's two flip bits are the grid's.
    planes[index].tiles.set(x, y, firstId + entry.integer("t", 0, count - 1), entry.integer("f", 0, 3, 0));
    planes[index].meter.pay(x, y, 0, entry);
    for (const cell of covered) {
      heights.set(cell.x, cell.y, index + 1);
      heightsMeter.pay(cell.x, cell.y, 0, entry);
    }
  }
  return planes;
}
