import { Block } from "../../cells/block.js";
import { ID_MASK } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { CellCosts, FREE } from "../search/cell-costs.js";
import { wrapCell } from "../search/metric.js";
import { PATCH, type TileArea } from "./tile-area.js";

/** What `evenCost` returns for a patch that must be read cell by cell. */
export const MIXED = -1;

const window = /* @__PURE__ */ new Block();
const common = /* @__PURE__ */ new Block();

/** Works out what each cell of a patch costs an agent to enter: infinite where it does not fit. */
export class PatchReader {
  readonly kinds: CellCosts;
  readonly #store: ChunkStore;
  readonly #area: TileArea;
  readonly #size: number = 0;
  /** How many cells the agent may reach beyond its own. It is even, so that staggered lines keep their shifts. */
  readonly margin: number = 0;
  /** The costs of a patch and its margin, and then two copies of where the agent fits so far. */
  readonly #window: Float64Array;
  #fits: Uint8Array;
  #fitted: Uint8Array;

  constructor(field: CellField, area: TileArea, size: number, mask: number) {
    const { shiftX, shiftY } = area.topology;
    this.kinds = new CellCosts(field.kinds, mask);
    this.#store = field.store;
    this.#area = area;
    this.#size = shiftX | shiftY ? size | 1 : size;
    this.margin = shiftX | shiftY ? size & ~1 : ((size >> 1) + 1) & ~1;
    const side = PATCH + 2 * this.margin;
    this.#window = new Float64Array(side * side);
    this.#fits = new Uint8Array(side * side);
    this.#fitted = new Uint8Array(side * side);
  }

  /** Blocks around all the tiles of the area, if they are few. */
  sparseBlocks(): Block[] | undefined {
    const store = this.#store;
    if (8 * store.table.size > this.#area.patches) return;
    return store.table.list(store.chunksOfCells(this.#area.block, new Block())).map((chunk) => chunk.bounds);
  }

  /** The cost of all its cells, if whole chunks tell that at a glance; otherwise `MIXED`. */
  evenCost(patch: number): number {
    const { margin } = this;
    const area = this.#area;
    const { shift, table } = this.#store;
    const x = area.xOf(patch << 8) - margin;
    const y = area.yOf(patch << 8) - margin;
    const last = PATCH + 2 * margin - 1;
    if (x < 0 || y < 0 || x + last >= area.width || y + last >= area.height) return MIXED;
    const minX = x + area.block.minX;
    const minY = y + area.block.minY;
    window.set(minX, minY, 0, minX + last + 1, minY + last + 1, 1);
    let value = MIXED;
    for (let row = minY >> shift; row <= (minY + last) >> shift; row++) {
      for (let column = minX >> shift; column <= (minX + last) >> shift; column++) {
        const chunk = table.find(column, row, 0);
        const isAir = chunk === null || !common.setIntersection(window, chunk.bounds);
        if (!isAir && chunk.bits > 0) return MIXED;
        const next = isAir ? 0 : chunk.valueAt(0);
        if (value !== MIXED && next !== value) return MIXED;
        value = next;
      }
    }
    return this.#costOf(value);
  }

  /** Writes its 256 costs from `at` on. */
  read(patch: number, out: Float64Array, at: number): void {
    const { margin } = this;
    const x = this.#area.xOf(patch << 8);
    const y = this.#area.yOf(patch << 8);
    if (margin === 0) {
      for (let row = 0; row < PATCH; row++) this.#readRow(x, y + row, PATCH, out, at + row * PATCH);
    } else {
      const side = PATCH + 2 * margin;
      const costs = this.#window;
      for (let row = 0; row < side; row++) this.#readRow(x - margin, y - margin + row, side, costs, row * side);
      const fits = this.#erode(side);
      for (let cell = 0; cell < 256; cell++) {
        const from = ((cell >> 4) + margin) * side + (cell & 15) + margin;
        out[at + cell] = fits[from] === 1 ? costs[from] : Infinity;
      }
    }
    // Past a seam lie cells that have numbers of their own.
    const columns = this.#area.width - x;
    const rows = this.#area.height - y;
    if (columns >= PATCH && rows >= PATCH) return;
    for (let cell = 0; cell < 256; cell++) if ((cell & 15) >= columns || cell >> 4 >= rows) out[at + cell] = Infinity;
  }

  #readRow(x: number, y: number, count: number, out: Float64Array, at: number): void {
    const { width, height, periodX, periodY, block } = this.#area;
    const { shift, table } = this.#store;
    const row = wrapCell(y, 0, periodY);
    for (let done = 0; done < count; ) {
      const column = wrapCell(x + done, 0, periodX);
      if (row < 0 || row >= height || column < 0 || column >= width) {
        out[at + done++] = Infinity;
        continue;
      }
      const tileX = column + block.minX;
      const tileY = row + block.minY;
      const end = Math.min(count, done + width - column, done + (1 << shift) - (tileX & ~(-1 << shift)));
      const chunk = table.find(tileX >> shift, tileY >> shift, 0);
      if (chunk === null || tileY < chunk.bounds.minY || tileY >= chunk.bounds.maxY) {
        for (const air = this.#costOf(0); done < end; done++) out[at + done] = air;
        continue;
      }
      const { bits, data } = chunk;
      let bit = (chunk.slotsStart << 5) + chunk.indexOf(tileX, tileY, 0) * bits;
      for (let lastSlot = -1, cost = 0.5; done < end; done++, bit += bits) {
        const slot = (data[bit >>> 5] >> bit) & ~(-1 << bits);
        if (slot !== lastSlot) cost = this.#costOf(chunk.valueOfSlot(slot));
        lastSlot = slot;
        out[at + done] = cost;
      }
    }
  }

  #costOf(value: number): number {
    return this.kinds.stateOf(value & ID_MASK) === FREE ? this.kinds.costOf(value & ID_MASK) : Infinity;
  }

  /**
   * Morphological erosion of the window by the body, which is a sum of one segment along every other neighbour: a square,
   * a diamond or a hexagon. Each pass doubles a segment.
   */
  #erode(side: number): Uint8Array {
    const area = this.#area;
    const { around, shiftX, shiftY } = area.topology;
    for (let i = 0; i < side * side; i++) this.#fits[i] = +(this.#window[i] < Infinity);
    for (let direction = 0; direction < around.length; direction += 2) {
      const step = around[direction];
      const reach = (step.x + step.y > 0 ? this.#size : this.#size - 1) >> 1;
      for (let done = 0; done < reach; done += Math.min(done + 1, reach - done)) {
        const [fits, fitted] = [this.#fits, this.#fitted];
        const count = Math.min(done + 1, reach - done);
        for (let y = 0; y < side; y++) {
          const dx = (count * step.x + (area.shiftOf(y) & shiftX)) >> shiftX;
          for (let x = 0; x < side; x++) {
            // What this reads from a wrong row only spoils the margin.
            const other = (y + ((count * step.y + (area.shiftOf(x) & shiftY)) >> shiftY)) * side + x + dx;
            fitted[y * side + x] = other >= 0 && other < fits.length ? fits[y * side + x] & fits[other] : 0;
          }
        }
        [this.#fits, this.#fitted] = [fitted, fits];
      }
    }
    return this.#fits;
  }
}
