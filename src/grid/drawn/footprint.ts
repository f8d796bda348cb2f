import { Block } from "../../cells/block.js";
import { ID_MASK } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { MAX_CELL } from "../../cells/lattice.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import type { Point } from "../../geometry/point.js";
import { TileGrid } from "../tiles/tile-grid.js";
import { copyTiles } from "./copy-tiles.js";
import type { ShapeSource } from "./drawn-shapes.js";

/** The tiles of a grid that overhang, which `store` holds alone, and how far they reach. */
interface Overhanging {
  readonly store: ChunkStore;
  readonly source: ShapeSource;
  readonly spill: Point;
  readonly lean: Point;
}

/**
 * A grid as paths and sight take it, where tiles reach into other cells: each cell is full, with the layers of all the
 * tiles that cover it and the highest cost that one of them declares.
 */
export class Footprint {
  readonly field: CellField<Uint32Array>;
  readonly #tiles: CellField;
  readonly #overhanging: Overhanging;
  /** An empty shape still blocks sight. */
  readonly #isForSight: boolean;
  /** Its own ids stand for these, from 0. */
  readonly #kinds: { layers: number; cost?: number }[] = [{ layers: 0 }];

  constructor(tiles: CellField, overhanging: Overhanging, isForSight: boolean) {
    this.field = new TileGrid({ tileSize: tiles.lattice.size, origin: tiles.lattice.origin }).field;
    this.#tiles = tiles;
    this.#overhanging = overhanging;
    this.#isForSight = isForSight;
    const { root } = tiles.store.tree;
    if (root !== null) this.update(root.bounds);
  }

  /** Follows a change to a block of the tiles. */
  update(changed: Block): void {
    const { store, edits } = this.field;
    const { kinds } = this.#tiles;
    const stale = this.#withinReach(changed);
    // A tile's cost holds in its own cell, whether a shape lies there or not.
    copyTiles(this.#tiles.store, store, stale, (value) => {
      const { layers, parts } = kinds.colliderOf(value);
      const blocks = !this.#overhangs(value) && (parts?.length !== 0 || this.#isForSight);
      return this.#merge(0, blocks ? layers : 0, kinds.kindOf(value & ID_MASK)?.cost);
    });
    const near = this.#withinReach(stale);
    const part = new Block();
    for (const chunk of this.#overhanging.store.tree.list(near)) {
      part.setIntersection(near, chunk.bounds);
      part.visit((x, y) => this.#spread(chunk.valueAt(chunk.indexOf(x, y, 0)), x, y, stale));
    }
    edits?.add(stale);
  }

  /** A shape that is defined keeps to its cell, and takes the place of one that may not. */
  #overhangs(value: number): boolean {
    return this.#overhanging.source.overhangs(value) && !this.#tiles.kinds.hasOwnShape(value & ID_MASK);
  }

  /** Adds a tile that overhangs to the cells that it covers within a block. */
  #spread(value: number, fromX: number, fromY: number, within: Block): void {
    const { kinds } = this.#tiles;
    if (value === 0 || kinds.hasOwnShape(value & ID_MASK)) return;
    const { store } = this.field;
    const { layers } = kinds.colliderOf(value);
    const cost = kinds.kindOf(value & ID_MASK)?.cost;
    const steps = this.#overhanging.source.coveredBy(value, fromX, fromY);
    for (let at = 0, last = -1, merged = 0; at < steps.length; at += 2) {
      const x = fromX + steps[at];
      const y = fromY + steps[at + 1];
      if (!within.has(x, y, 0)) continue;
      const id = store.get(x, y, 0);
      if (id !== last) merged = this.#merge(id, layers, cost);
      last = id;
      if (merged !== id) store.set(x, y, 0, merged);
    }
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
    const { spill, lean } = this.#overhanging;
    const x = Math.ceil((2 * (spill.x + Math.abs(lean.x))) / size.x) + 1;
    const y = Math.ceil((2 * (spill.y + Math.abs(lean.y))) / size.y) + 1;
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
