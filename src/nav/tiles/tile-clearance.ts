import { Block } from "../../cells/block.js";
import { ID_MASK } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { CellCosts, FORBIDDEN, FREE } from "../search/cell-costs.js";
import { CellReader } from "../search/cell-reader.js";
import { FOUR_CONNECTED, type Metric, wrapCell } from "../search/metric.js";
import type { Clearance } from "../search/moves.js";
import { NodeTable } from "../search/node-table.js";
import { WallBitmap } from "./wall-bitmap.js";

/** The area is read in patches of `1 << PATCH_SHIFT` tiles a side. */
const PATCH_SHIFT = 4;
const PATCH = 1 << PATCH_SHIFT;
const MIN_EDITS_TO_REPLAY = 256;

/** Where an agent fits among tiles, as a bit for each cell of the area. Edited patches are read again at the next query. */
export class TileClearance implements Clearance {
  readonly nodes: NodeTable;
  readonly area: Block;
  readonly walls: WallBitmap;
  minCellCost = 0.5;
  /** Whether every tile that can be entered costs the same. */
  isUniform = true;

  readonly #tiles: CellReader;
  readonly #metric: Metric;
  readonly #costs: CellCosts;
  readonly #size: number = 0;
  readonly #patchesAcross: number = 0;
  readonly #isStale: Uint8Array;
  #stale: number[] = [];
  /** The least and the greatest cost in each patch; 0 where it has none. */
  readonly #extremes: Float64Array;
  /** How often each cost is among the extremes. */
  readonly #costCounts = new Map<number, number>();
  /** For each column of a patch, how many consecutive rows are free over the agent's width. */
  readonly #freeRows = new Int32Array(PATCH);

  constructor(field: CellField, area: Block, metric: Metric, size: number, mask: number) {
    this.nodes = new NodeTable(metric.movement === FOUR_CONNECTED ? 4 : 8);
    this.area = area;
    this.walls = new WallBitmap(area);
    this.#tiles = new CellReader(field.store);
    this.#metric = metric;
    this.#costs = new CellCosts(field.kinds, mask);
    this.#size = size;
    this.#patchesAcross = Math.ceil((area.maxX - area.minX) / PATCH);
    this.#isStale = new Uint8Array(this.#patchesAcross * Math.ceil((area.maxY - area.minY) / PATCH));
    this.#extremes = new Float64Array(2 * this.#isStale.length);
  }

  get editsToReplay(): number {
    return Math.max(this.#isStale.length, MIN_EDITS_TO_REPLAY);
  }

  changed(cells: Block): void {
    const { area } = this;
    this.#tiles.invalidate();
    const part = new Block();
    if (!part.setIntersection(cells, area)) return;
    this.#forEachImage(part, this.#size >> 1, (_, around) => {
      if (!around.setIntersection(around, area)) return;
      for (let y = (around.minY - area.minY) >> PATCH_SHIFT; y * PATCH < around.maxY - area.minY; y++) {
        for (let x = (around.minX - area.minX) >> PATCH_SHIFT; x * PATCH < around.maxX - area.minX; x++) {
          const patch = x + y * this.#patchesAcross;
          if (this.#isStale[patch] === 0) this.#stale.push(patch);
          this.#isStale[patch] = 1;
        }
      }
    });
  }

  refresh(): void {
    if (this.#costs.refresh()) this.changed(this.area);
    if (this.#stale.length === 0) return;
    for (const patch of this.#stale) this.#readPatch(patch);
    this.#stale = [];
    this.isUniform = this.#costCounts.size <= 1;
    this.minCellCost = Infinity;
    for (const cost of this.#costCounts.keys()) this.minCellCost = Math.min(this.minCellCost, cost);
  }

  stateAt(x: number, y: number): number {
    const column = this.#wrapX(x);
    const row = this.#wrapY(y);
    return this.area.has(column, row, 0) && !this.walls.has(column, row) ? FREE : FORBIDDEN;
  }

  costAt(x: number, y: number): number {
    return this.isUniform ? this.minCellCost : this.#costs.costOf(this.#idAt(this.#wrapX(x), this.#wrapY(y)));
  }

  #wrapX(x: number): number {
    return wrapCell(x, this.area.minX, this.#metric.periodX);
  }

  #wrapY(y: number): number {
    return wrapCell(y, this.area.minY, this.#metric.periodY);
  }

  #idAt(x: number, y: number): number {
    return this.#tiles.get(x, y, 0) & ID_MASK;
  }

  #readPatch(patch: number): void {
    const { area } = this;
    const size = this.#size;
    const costs = this.#costs;
    const freeRows = this.#freeRows.fill(0);
    const before = (size - 1) >> 1;
    const after = size >> 1;
    const minX = area.minX + (patch % this.#patchesAcross) * PATCH;
    const minY = area.minY + Math.floor(patch / this.#patchesAcross) * PATCH;
    const maxX = Math.min(minX + PATCH, area.maxX);
    const maxY = Math.min(minY + PATCH, area.maxY);
    let least = Infinity;
    let greatest = 0;
    let lastFree = -1;
    // The tile at (x, y) is the last of those under an agent at (x - after, y - after).
    for (let y = minY - before; y < maxY + after; y++) {
      const row = this.#wrapY(y);
      for (let x = minX - before, freeColumns = 0; x < maxX + after; x++) {
        const column = this.#wrapX(x);
        const id = this.#idAt(column, row);
        const free = this.area.has(column, row, 0) && costs.stateOf(id) === FREE;
        freeColumns = free ? freeColumns + 1 : 0;
        if (free && id !== lastFree) {
          lastFree = id;
          least = Math.min(least, costs.costOf(id));
          greatest = Math.max(greatest, costs.costOf(id));
        }
        const offset = x - after - minX;
        if (offset < 0) continue;
        freeRows[offset] = freeColumns >= size ? freeRows[offset] + 1 : 0;
        if (y - after >= minY) this.walls.set(x - after, y - after, freeRows[offset] < size);
      }
    }
    this.#isStale[patch] = 0;
    this.#setExtreme(2 * patch, Math.min(least, greatest));
    this.#setExtreme(2 * patch + 1, greatest);
    if (this.nodes.size === 0) return;
    const cells = new Block();
    cells.set(minX, minY, 0, maxX, maxY, 1);
    this.#forEachImage(cells, 1, (image, around) => this.nodes.invalidate(image, around));
  }

  #setExtreme(at: number, cost: number): void {
    const costCounts = this.#costCounts;
    const old = this.#extremes[at];
    const others = (costCounts.get(old) ?? 1) - 1;
    if (others > 0) costCounts.set(old, others);
    else costCounts.delete(old);
    if (cost > 0) costCounts.set(cost, (costCounts.get(cost) ?? 0) + 1);
    this.#extremes[at] = cost;
  }

  /** Visits a block, and its copies across the seams, each beside itself grown by `margin`. */
  #forEachImage(cells: Block, margin: number, visit: (image: Block, around: Block) => void): void {
    const { periodX, periodY } = this.#metric;
    const image = new Block();
    const around = new Block();
    for (let y = 0 - periodY; y <= periodY; y += periodY || 1) {
      for (let x = 0 - periodX; x <= periodX; x += periodX || 1) {
        image.set(cells.minX + x, cells.minY + y, 0, cells.maxX + x, cells.maxY + y, 1);
        around.set(image.minX - margin, image.minY - margin, 0, image.maxX + margin, image.maxY + margin, 1);
        visit(image, around);
      }
    }
  }
}
