import type { Block } from "../../cells/block.js";
import { cellOnAxis, MAX_CELL } from "../../cells/lattice.js";
import type { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Vec3 } from "../../query/types.js";
import { FORBIDDEN, FREE } from "../search/cell-costs.js";
import type { Metric } from "../search/metric.js";
import type { Navigator, PathQuery, PathSearch } from "../search/navigator.js";
import { CostPages } from "./cost-pages.js";
import { JumpPointSearch } from "./jump-point-search.js";
import { nearestCells } from "./nearest-cells.js";
import { PatchReader } from "./patch-reader.js";
import { type Region, Regions } from "./regions.js";
import type { TileArea } from "./tile-area.js";
import { TileLine } from "./tile-line.js";
import { TileMap } from "./tile-map.js";
import { TileSearch } from "./tile-search.js";
import { WeightedJumps } from "./weighted-jumps.js";

const MIN_EDITS_TO_REPLAY = 256;

/** One kind of agent on tiles, with the caches that all its searches and fields share. */
export class TileNavigator implements Navigator {
  readonly metric: Metric;
  readonly area: Block;
  readonly editsToReplay: number;
  readonly map: TileMap;
  readonly pages: CostPages;
  readonly line: TileLine;
  /** Only for square tiles that do not wrap. */
  readonly evenJumps: JumpPointSearch | undefined;
  /** A search that has ended, for the next to use. */
  spare: TileSearch | undefined = undefined;
  #weightedJumps: WeightedJumps | undefined = undefined;
  readonly #regions: Regions;
  readonly #tiles: TileGrid;
  /** Whether the body's middle lies between cells. */
  readonly #isEvenWidth: boolean;

  constructor(tiles: TileGrid, area: TileArea, metric: Metric, size: number, mask: number) {
    const isSquare = tiles.layout === undefined;
    this.metric = metric;
    this.area = area.block;
    this.editsToReplay = Math.max(area.patches, MIN_EDITS_TO_REPLAY);
    this.map = new TileMap(area, new PatchReader(tiles.footprint, area, size, mask));
    this.pages = new CostPages(this.map);
    this.line = new TileLine(this.map, this.pages, metric);
    this.evenJumps = isSquare && !area.wraps ? new JumpPointSearch(this.map, metric) : undefined;
    this.#regions = new Regions(this.map);
    this.#tiles = tiles;
    this.#isEvenWidth = isSquare && size % 2 === 0;
  }

  leastCost(): number {
    return this.map.minCellCost;
  }

  get weightedJumps(): WeightedJumps {
    this.#weightedJumps ??= new WeightedJumps(this.map.area, this.pages);
    return this.#weightedJumps;
  }

  changed(cells: Block): void {
    this.map.changed(cells);
  }

  refresh(): void {
    this.map.refresh();
    this.pages.refresh();
    this.evenJumps?.table.trim();
  }

  clear(): void {
    this.pages.clear();
    this.#regions.clear();
    this.evenJumps?.table.clear();
    this.spare = undefined;
  }

  locate(point: Vec3, cell: Vec3, name: string): number {
    const { field, layout } = this.#tiles;
    const { origin, size } = field.lattice;
    // A crowd comes here for each unit, and the point has been checked but for its range.
    cell.x = cellOnAxis(point.x, origin.x, size.x) + 0;
    cell.y = cellOnAxis(point.y, origin.y, size.y) + 0;
    cell.z = 0;
    if (!(Math.abs(cell.x) < MAX_CELL && Math.abs(cell.y) < MAX_CELL)) field.lattice.cellAt(point, cell, name);
    if (layout !== undefined) {
      const { topology } = this.map.area;
      layout.locate(point, cell);
      const { x, y } = cell;
      cell.x = topology.placeX(x, y);
      cell.y = topology.placeY(x, y);
    }
    if (this.map.isFree(this.map.area.cellOf(cell))) return FREE;
    if (!this.#isEvenWidth) return FORBIDDEN;
    // The point may be the middle of the body, which lies half a cell beyond the middle of its cell.
    const backX = +(point.x < origin.x + (cell.x + 0.5) * size.x);
    const backY = +(point.y < origin.y + (cell.y + 0.5) * size.y);
    for (let back = 1; back < 4; back++) {
      const x = cell.x - (back & backX);
      const y = cell.y - ((back >> 1) & backY);
      if (!this.#fits(x, y)) continue;
      cell.x = x;
      cell.y = y;
      return FREE;
    }
    return FORBIDDEN;
  }

  costNear({ x, y }: Vec3): number {
    return this.#fits(x, y) ? this.pages.costOf(this.map.area.cellNear(x, y)) : 1;
  }

  search(query: PathQuery): PathSearch {
    const search = this.spare ?? new TileSearch(this);
    this.spare = undefined;
    search.begin(query);
    return search;
  }

  /** The goal's cell if it can be reached from a free cell, and otherwise the nearest that can. */
  targetsOf(start: number, goal: Vec3): number[] {
    const { area } = this.map;
    const regions = this.#regions;
    regions.refresh();
    const from = regions.regionOf(start) as Region;
    const cell = area.cellNear(goal.x, goal.y);
    const to = cell < 0 ? undefined : regions.regionOf(cell);
    return to !== undefined && regions.connects(from, to) ? [cell] : nearestCells(area, regions, from, goal);
  }

  #fits(u: number, v: number): boolean {
    return this.map.isFree(this.map.area.cellNear(u, v));
  }
}
