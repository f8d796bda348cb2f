import { Convex } from "../geometry/convex.js";
import { badType, checkInteger, checkObject, tagOf } from "../internal/checks.js";
import { Listeners } from "../internal/events.js";
import type { Extent } from "../query/extent.js";
import { readShape } from "../query/input/read-shape.js";
import { createVec3 } from "../query/input/read-vec.js";
import { forEachItem } from "../query/search/each-item.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Bounds, CellKind, CellRange, Cells, Shape } from "../query/types.js";
import { Block } from "./block.js";
import { FLIP_SHIFT } from "./cell-collider.js";
import type { CellSpace } from "./cell-space.js";
import type { RayLoop } from "./fast/cell-ray.js";
import { type Rasteriser, rasterise } from "./fill/rasterise.js";
import { Stencil } from "./fill/stencil.js";
import { Kinds } from "./kinds.js";
import { checkCell, type Lattice, readRange, toCells } from "./lattice.js";
import { checkChunkCount, fillCells, readCells, writeCells } from "./store/bulk.js";
import type { Chunk } from "./store/chunk.js";
import { ChunkStore } from "./store/chunk-store.js";
import type { EditLog } from "./store/edit-log.js";

/** 2^28, in one read or write. */
export const MAX_BULK_CELLS = 268_435_456;

const box = /* @__PURE__ */ new Convex();
const toRead = /* @__PURE__ */ new Block();
const oneCell = /* @__PURE__ */ new Block();

/** How tiles and voxels differ, beyond their lattice. Each bundles only its own loops. */
export interface GridType<Ids> {
  /** What arguments and errors call an id. */
  readonly name: string;
  /** One less than a power of two. */
  readonly max: number;
  /** The same with any flip, as `write` takes it. */
  readonly maxValue: number;
  readonly ArrayType: new (length: number) => Ids;
  /** A `RowReader`. */
  readRows(chunk: Chunk, part: Block, cells: Block, out: Ids): void;
  readonly stepRay: RayLoop;
}

/** All that tiles and voxels have in common. It checks the caller's arguments, and only then edits. */
export class CellField<Ids extends Uint16Array | Uint32Array = Uint16Array | Uint32Array> implements CellSpace {
  readonly lattice: Lattice;
  readonly store: ChunkStore;
  readonly kinds: Kinds;
  readonly changes = new Listeners<[Cells]>();
  /** For caches, the first of which makes it. An edit is in it before any listener of the caller's runs. */
  edits: EditLog | null = null;
  // Those of its type, unless the grid has a loop of its own, or more flips.
  stepRay: RayLoop;
  maxValue: number;
  // A grid whose cells are not boxes puts its own here: a lattice with an overhang, and its way of filling.
  cover: Lattice;
  rasterise: Rasteriser = rasterise;
  readonly #type: GridType<Ids>;

  constructor(lattice: Lattice, chunkSize: number, type: GridType<Ids>, kinds: Record<number, CellKind> | undefined) {
    this.lattice = lattice;
    this.cover = lattice;
    this.store = new ChunkStore(lattice.flat, chunkSize);
    this.kinds = new Kinds(lattice.flat, type.max, kinds);
    this.#type = type;
    this.stepRay = type.stepRay;
    this.maxValue = type.maxValue;
  }

  /** The id with its flip. */
  get(x: number, y: number, z: number): number {
    checkCell(x, y, z);
    return this.store.get(x, y, z);
  }

  set(x: number, y: number, z: number, id: number, flip: number): void {
    checkCell(x, y, z);
    if (!(typeof id === "number" && (id & this.#type.max) === id)) this.#checkId(id, 0);
    const { store } = this;
    store.keeper?.checkWritable(blockOf(x, y, z));
    // `| 0` turns -0 into 0.
    if (!store.set(x | 0, y | 0, z | 0, id === 0 ? 0 : id | (flip << FLIP_SHIFT))) return;
    if (this.edits !== null || this.changes.active) this.#announce(blockOf(x, y, z));
  }

  /** `grid` is the structure whose cells these are. */
  fill(grid: SpatialQuery, region: CellRange | Shape | SpatialQuery, id: number): void {
    grid.checkEditable();
    checkObject("region", region, "{ from, to }, a shape or a structure");
    if ("from" in region || "to" in region) {
      this.#fillRange(region as CellRange, id);
      return;
    }
    const stencil = new Stencil(this.cover, this.store, this.rasterise, this.#checkId(id, 0) | 0);
    // A caller's own structure runs the caller's code.
    grid.hold(1);
    try {
      if ("search" in region) {
        checkIndex("region", region, grid.dimensions);
        forEachItem(region, "region", (item) => stencil.add(item));
      } else {
        const shape = new Convex();
        readShape(region, this.lattice.flat, shape, "region");
        stencil.add(shape.measure());
      }
    } finally {
      grid.hold(-1);
    }
    // A view of the grid itself has taken its bounds since the first call.
    grid.checkEditable();
    if (stencil.apply()) this.#announce(stencil.bounds);
  }

  #fillRange(range: CellRange, id: number): void {
    const cells = readRange(range, this.lattice.flat);
    this.#checkId(id, 0);
    if (cells.empty) return;
    if (id !== 0) checkChunkSpan(this.store.chunksOfCells(cells, new Block()));
    this.store.keeper?.checkWritable(cells);
    if (fillCells(this.store, cells, id | 0)) this.#announce(cells);
  }

  write(range: CellRange, ids: ArrayLike<number>): void {
    const cells = readRange(range, this.lattice.flat);
    checkSpan(cells);
    const { volume } = cells;
    const max = this.maxValue;
    const name = `${this.#type.name}s`;
    checkObject(name, ids, "an array of numbers");
    if (ids.length !== volume) {
      throw new RangeError(
        `${name} must hold one number for each of ${volume} cells, but its length is ${ids.length}.`,
      );
    }
    const areNarrow = tagOf(ids) === "Uint8Array" || tagOf(ids) === "Uint16Array";
    for (let i = 0; i < volume && !areNarrow; i++) {
      const id = ids[i];
      if (typeof id !== "number" || (id & max) !== id) checkInteger(`${name}[${i}]`, id, 0, max);
    }
    if (cells.empty) return;
    this.store.keeper?.checkWritable(cells);
    if (writeCells(this.store, cells, ids, areNarrow)) this.#announce(cells);
  }

  /** `absentId` gives the id for the cells that no chunk holds, or throws. */
  read(range: CellRange, out: Ids | undefined, absentId?: (cells: Block) => number): Ids {
    const cells = readRange(range, this.lattice.flat, "cells", toRead);
    checkSpan(cells);
    const absent = cells.empty ? 0 : (absentId?.(cells) ?? 0);
    const { ArrayType, readRows } = this.#type;
    const ids = out ?? new ArrayType(cells.volume);
    if (tagOf(ids) !== ArrayType.name) throw badType("out", out, `a ${ArrayType.name}`);
    if (ids.length < cells.volume) {
      throw new RangeError(`out must have room for ${cells.volume} cells, but its length is ${ids.length}.`);
    }
    if (!cells.empty) readCells(this.store, cells, absent, ids, readRows);
    return ids;
  }

  define(id: number, kind: CellKind): void {
    this.kinds.define(this.#checkId(id, 1), kind, "kind");
    const { root } = this.store.tree;
    if (root !== null) this.#announce(root.bounds);
  }

  kindOf(id: number): Readonly<CellKind> | undefined {
    return this.kinds.kindOf(this.#checkId(id, 0));
  }

  cellBox(x: number, y: number, z: number, out: Bounds = { min: createVec3(), max: createVec3() }): Bounds {
    checkCell(x, y, z);
    if (!(out?.min && out.max)) throw badType("out", out, "{ min, max }");
    this.lattice.boxOfCell(x, y, z, box);
    const { min, max } = out;
    min.x = box.minX;
    min.y = box.minY;
    min.z = box.minZ;
    max.x = box.maxX;
    max.y = box.maxY;
    max.z = box.maxZ;
    return out;
  }

  extent(): Cells | null {
    const { root } = this.store.tree;
    return root === null ? null : toCells(root.bounds, this.lattice.flat);
  }

  measure(out: Extent): void {
    out.clear();
    out.mayBeUnloaded = this.store.keeper !== null;
    const { root } = this.store.tree;
    if (root === null) return;
    this.cover.boxOfBlock(root.bounds, box);
    out.min.set(box.minX, box.minY, box.minZ);
    out.max.set(box.maxX, box.maxY, box.maxZ);
    out.itemSize.copy(this.lattice.size);
    out.shapeSize.copy(this.lattice.size);
  }

  #announce(cells: Block): void {
    this.edits?.add(cells);
    if (this.changes.active) this.changes.emit(toCells(cells, this.lattice.flat));
  }

  #checkId(id: number, min: number): number {
    return checkInteger(this.#type.name, id, min, this.#type.max);
  }
}

function blockOf(x: number, y: number, z: number): Block {
  oneCell.set(x, y, z, x + 1, y + 1, z + 1);
  return oneCell;
}

export function checkChunkSpan(chunks: Block): void {
  checkChunkCount("cells.from to cells.to", chunks.volume);
}

function checkSpan({ volume }: Block): void {
  if (volume <= MAX_BULK_CELLS) return;
  throw new RangeError(`cells.from to cells.to spans ${volume} cells, but the limit is ${MAX_BULK_CELLS}; split it.`);
}
