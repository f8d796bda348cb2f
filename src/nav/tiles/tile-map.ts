import { Block } from "../../cells/block.js";
import { EditLog } from "../../cells/store/edit-log.js";
import { MIXED, type PatchReader } from "./patch-reader.js";
import { PATCH, REACH, type TileArea } from "./tile-area.js";
import { WallBitmap } from "./wall-bitmap.js";

/** What misses more changed patches than this starts over. */
const CHANGES_KEPT = 1024;

const costs = /* @__PURE__ */ new Float64Array(256);
const rows = /* @__PURE__ */ new Int32Array(PATCH);
const cells = /* @__PURE__ */ new Block();

/** Where an agent fits among tiles, and a summary of each patch. Edited patches are read again at the next query. */
export class TileMap {
  readonly area: TileArea;
  readonly reader: PatchReader;
  readonly walls: WallBitmap;
  /** The patches whose walls or costs may have changed, in the area's coordinates. All other caches follow this. */
  readonly changes = new EditLog();
  /** Of each patch: the least and the greatest cost where the agent fits, or 0 if that is nowhere. */
  readonly least: Float64Array;
  readonly greatest: Float64Array;
  /** 1 for a patch in which it fits everywhere. */
  readonly isOpen: Uint8Array;
  minCellCost = Infinity;

  readonly #isStale: Uint8Array;
  #stale: number[] = [];
  /** How often each cost is a patch's least or greatest. */
  readonly #costCounts = new Map<number, { count: number }>();

  constructor(area: TileArea, reader: PatchReader) {
    this.area = area;
    this.reader = reader;
    this.walls = new WallBitmap(area);
    this.least = new Float64Array(area.patches);
    this.greatest = new Float64Array(area.patches);
    this.isOpen = new Uint8Array(area.patches);
    this.#isStale = new Uint8Array(area.patches);
    this.changes.reserve(Math.min(4 * area.patches, CHANGES_KEPT));
  }

  /** Whether every cell that can be entered costs the same. */
  get isEven(): boolean {
    return this.#costCounts.size <= 1;
  }

  isFree(cell: number): boolean {
    return cell >= 0 && !this.walls.has(this.area.xOf(cell), this.area.yOf(cell));
  }

  /** What every cell of a patch costs, or 0 if they differ or any is blocked. */
  plainCost(patch: number): number {
    return this.isOpen[patch] === 1 && this.least[patch] === this.greatest[patch] ? this.least[patch] : 0;
  }

  /** Takes note that tiles have changed. */
  changed(tiles: Block): void {
    const { block } = this.area;
    const { margin } = this.reader;
    if (!cells.setIntersection(tiles, block)) return;
    this.area.forEachPatch(
      cells.minX - block.minX - margin,
      cells.minY - block.minY - margin,
      cells.maxX - block.minX + margin,
      cells.maxY - block.minY + margin,
      (patch) => {
        if (this.#isStale[patch] === 0) this.#stale.push(patch);
        this.#isStale[patch] = 1;
      },
    );
  }

  refresh(): void {
    if (this.reader.kinds.refresh()) this.#startOver();
    if (this.#stale.length === 0) return;
    for (const patch of this.#stale) this.#readPatch(patch);
    this.#stale = [];
    if (this.#costCounts.has(this.minCellCost)) return;
    this.minCellCost = Infinity;
    for (const cost of this.#costCounts.keys()) this.minCellCost = Math.min(this.minCellCost, cost);
  }

  /** Visits each patch that holds a cell of a block from `changes`, or a neighbour of one. */
  forEachAround({ minX, minY, maxX, maxY }: Block, visit: (patch: number) => void): void {
    this.area.forEachPatch(minX - REACH, minY - REACH, maxX + REACH, maxY + REACH, visit);
  }

  /** Has every patch read again. A new map that is mostly empty is taken for that, and only read where it is not. */
  #startOver(): void {
    const { block, width, height, rowShift, patches } = this.area;
    const isNew = this.changes.count === 0 && this.#costCounts.size === 0;
    const blocks = isNew ? this.reader.sparseBlocks() : undefined;
    for (const tiles of blocks ?? [block]) this.changed(tiles);
    if (blocks === undefined) return;

    for (const [x, y] of [
      [1, height],
      [width, 1],
    ]) {
      const edge = new Block();
      edge.set(block.minX, block.minY, 0, block.minX + x, block.minY + y, 1);
      this.changed(edge);
      edge.set(block.maxX - x, block.maxY - y, 0, block.maxX, block.maxY, 1);
      this.changed(edge);
    }
    // Empty cells cost 1.
    for (const summary of [this.least, this.greatest, this.isOpen]) summary.fill(1);
    this.#costCounts.set(1, { count: 2 * Math.ceil(width / PATCH) * (patches >> rowShift) });
    this.minCellCost = 1;
  }

  #readPatch(patch: number): void {
    const { area, reader } = this;
    let least = reader.evenCost(patch);
    let greatest = least < Infinity ? least : 0;
    let blocked = least < Infinity ? 0 : 0xffff;
    if (least === MIXED) {
      reader.read(patch, costs, 0);
      least = Infinity;
      greatest = 0;
      for (let y = 0; y < PATCH; y++) {
        let row = 0;
        for (let x = 0; x < PATCH; x++) {
          const cost = costs[y * PATCH + x];
          if (cost < least) least = cost;
          if (cost === Infinity) row |= 1 << x;
          else if (cost > greatest) greatest = cost;
        }
        rows[y] = row;
        blocked |= row;
      }
    } else {
      for (let y = 0; y < PATCH; y++) rows[y] = blocked;
    }
    least = Math.min(least, greatest);
    this.#isStale[patch] = 0;
    this.isOpen[patch] = +(blocked === 0);
    const sameCosts = least === greatest && this.least[patch] === least && this.greatest[patch] === greatest;
    const neverHadWalls = blocked === 0 && this.walls.versions[patch] === 0;
    if ((neverHadWalls || !this.walls.setPatch(patch, rows)) && sameCosts) return;

    this.#setExtreme(this.least, patch, least);
    this.#setExtreme(this.greatest, patch, greatest);
    if (least > 0) this.minCellCost = Math.min(this.minCellCost, least);
    const x = area.xOf(patch << 8);
    const y = area.yOf(patch << 8);
    cells.set(x, y, 0, Math.min(x + PATCH, area.width), Math.min(y + PATCH, area.height), 1);
    this.changes.add(cells);
  }

  #setExtreme(extremes: Float64Array, patch: number, cost: number): void {
    const counts = this.#costCounts;
    const old = extremes[patch];
    if (old === cost) return;
    extremes[patch] = cost;
    if (old > 0 && --(counts.get(old) as { count: number }).count === 0) counts.delete(old);
    const counter = counts.get(cost);
    if (counter !== undefined) counter.count++;
    else if (cost > 0) counts.set(cost, { count: 1 });
  }
}
