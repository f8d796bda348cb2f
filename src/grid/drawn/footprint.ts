import { Block } from "../../cells/block.js";
import { ID_MASK } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { MAX_CELL } from "../../cells/lattice.js";
import { fillCells } from "../../cells/store/bulk.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import type { Vec } from "../../query/types.js";
import { TileGrid } from "../tiles/tile-grid.js";

/** The steps from a tile to the cells that it covers, as x, y. */
type Coverage = (value: number, x: number, y: number) => readonly number[];

/**
 * A grid as paths and sight take it, where tiles reach into other cells: each cell is full, with the layers of all the
 * tiles that cover it and the highest cost that one of them declares.
 */
export class Footprint {
  readonly field: CellField<Uint32Array>;
  readonly #tiles: CellField;
  readonly #spill: Readonly<Vec>;
  readonly #coverage: Coverage;
  /** Its own ids stand for these, from 0. */
  readonly #kinds: { layers: number; cost?: number }[] = [{ layers: 0 }];

  constructor(tiles: CellField, spill: Readonly<Vec>, coverage: Coverage) {
    this.field = new TileGrid({ tileSize: tiles.lattice.size, origin: tiles.lattice.origin }).field;
    this.#tiles = tiles;
    this.#spill = spill;
    this.#coverage = coverage;
    const { root } = tiles.store.tree;
    if (root !== null) this.update(root.bounds);
  }

  /** Follows a change to a block of the tiles. */
  update(changed: Block): void {
    const { store, edits } = this.field;
    const { kinds } = this.#tiles;
    const stale = this.#withinReach(changed);
    fillCells(store, stale, 0);
    const cover = (x: number, y: number, layers: number, cost: number | undefined): void => {
      if (stale.has(x, y, 0)) store.set(x, y, 0, this.#merge(store.get(x, y, 0), layers, cost));
    };
    forEachTile(this.#tiles.store, this.#withinReach(stale), (x, y, value) => {
      const { layers } = kinds.colliderOf(value);
      const cost = kinds.kindOf(value & ID_MASK)?.cost;
      // Its cost holds in its own cell, whether a shape lies there or not.
      if (cost !== undefined) cover(x, y, 0, cost);
      const steps = this.#coverage(value, x, y);
      for (let at = 0; at < steps.length; at += 2) cover(x + steps[at], y + steps[at + 1], layers, cost);
    });
    edits?.add(stale);
  }

  /** The id of a cell that had `id`, once one more tile covers it. */
  #merge(id: number, addedLayers: number, addedCost: number | undefined): number {
    const had = this.#kinds[id];
    const layers = had.layers | addedLayers;
    const cost = addedCost === undefined ? had.cost : Math.max(addedCost, had.cost ?? 0);
    const known = this.#kinds.findIndex((kind) => kind.layers === layers && kind.cost === cost);
    if (known >= 0) return known;
    this.field.kinds.define(this.#kinds.length, { layers: layers >>> 0, cost }, "kind");
    return this.#kinds.push({ layers, cost }) - 1;
  }

  /** Staggered cells may lie half a cell apart, and their boxes overlap. */
  #withinReach({ minX, minY, maxX, maxY }: Block): Block {
    const { size } = this.#tiles.lattice;
    const [x, y] = [Math.ceil((2 * this.#spill.x) / size.x) + 1, Math.ceil((2 * this.#spill.y) / size.y) + 1];
    const block = new Block();
    const [first, end] = [-MAX_CELL, MAX_CELL + 1];
    block.set(
      Math.max(minX - x, first),
      Math.max(minY - y, first),
      0,
      Math.min(maxX + x, end),
      Math.min(maxY + y, end),
      1,
    );
    return block;
  }
}

/** Visits the cells of a block that are not empty, at a cost that goes by what is stored. */
export function forEachTile(
  store: ChunkStore,
  cells: Block,
  visit: (x: number, y: number, value: number) => void,
): void {
  const part = new Block();
  for (const chunk of store.tree.list(cells)) {
    if (!part.setIntersection(cells, chunk.bounds)) continue;
    part.visit((x, y) => {
      const value = chunk.valueAt(chunk.indexOf(x, y, 0));
      if (value !== 0) visit(x, y, value);
    });
  }
}
