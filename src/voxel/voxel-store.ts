import { Block } from "../cells/block.js";
import { CellField, type IdRules } from "../cells/cell-field.js";
import { Lattice, toCells } from "../cells/lattice.js";
import { searchCells } from "../cells/search.js";
import { checkChoice, checkObject, checkPositive } from "../internal/checks.js";
import { subscribe } from "../internal/events.js";
import type { Extent } from "../query/extent.js";
import type { Probe } from "../query/probe.js";
import { createVec3 } from "../query/read-vec.js";
import { SpatialQuery } from "../query/spatial-query.js";
import type { Bounds, CellKind, CellRange, Cells, Vec, Vec3 } from "../query/types.js";

const CHUNK_SIZES = [4, 8, 16, 32, 64];
const VOXEL_VALUES: IdRules = { name: "value", max: 0xffff, ArrayType: Uint16Array };

/**
 * A 3D grid of voxels, unbounded and stored sparsely in palette-packed chunks. Values are 16-bit, and 0 is air.
 *
 * Cell coordinates are integers within ±2^30. Any method throws a `RangeError` or `TypeError`, and changes
 * nothing, if a cell, a range or a value is not valid.
 */
export class VoxelStore extends SpatialQuery {
  /** The side of a voxel in world units. Cell (0, 0, 0) begins at the world's origin. */
  readonly voxelSize: number = 0;
  /** The side of a chunk in voxels. */
  readonly chunkSize: number = 0;
  /** @internal */
  readonly field: CellField;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(
    options: {
      /** In world units, above 0. Default 1. */
      voxelSize?: number;
      /** A power of two from 4 to 64. Default 16. */
      chunkSize?: number;
      /** What values mean, as `define` takes it. */
      kinds?: Record<number, CellKind>;
    } = {},
  ) {
    super(3);
    checkObject("options", options);
    const { voxelSize = 1, chunkSize = 16, kinds } = options;
    this.voxelSize = checkPositive("options.voxelSize", voxelSize);
    this.chunkSize = checkChoice("options.chunkSize", chunkSize, CHUNK_SIZES);
    const lattice = new Lattice(false, { x: voxelSize, y: voxelSize, z: voxelSize }, createVec3());
    this.field = new CellField(lattice, chunkSize, VOXEL_VALUES, kinds);
  }

  /** The value of a voxel. */
  get(x: number, y: number, z: number): number {
    return this.field.get(x, y, z);
  }

  /** Gives a voxel a value from 0 to 65535. */
  set(x: number, y: number, z: number, value: number): void {
    this.checkEditable();
    this.field.set(x, y, z, value, 0);
  }

  /**
   * Gives every voxel of a block one value.
   * @throws `RangeError` past 2^20 chunks, unless `value` is 0.
   */
  fill(cells: CellRange, value: number): void {
    this.checkEditable();
    this.field.fill(cells, value);
  }

  /**
   * Gives each voxel of a block its own value. `values` runs along x, then y, then z.
   * @throws `RangeError` past 2^28 cells, or unless there is exactly one value for each.
   */
  write(cells: CellRange, values: ArrayLike<number>): void {
    this.checkEditable();
    this.field.write(cells, values);
  }

  /**
   * The values of a block, along x, then y, then z.
   * @throws `RangeError` past 2^28 cells, or if `out` is too short.
   */
  read(cells: CellRange, out?: Uint16Array): Uint16Array {
    return this.field.read(cells, out);
  }

  /**
   * Says what a value above 0 means, for the voxels that have it already too. Changes the fields given and
   * keeps the rest. `kind` is copied.
   * @throws `RangeError` or `TypeError` if a field is not valid, or a shape leaves its cell.
   */
  define(value: number, kind: CellKind): void {
    this.checkEditable();
    this.field.define(value, kind);
  }

  /** The fields that have been defined for a value, frozen; undefined if it is undeclared. */
  kindOf(value: number): Readonly<CellKind> | undefined {
    return this.field.kindOf(value);
  }

  /**
   * The cell that holds a point given in world units. A border belongs to the cell above it.
   * @throws `RangeError` if that cell is past ±2^30.
   */
  cellAt(point: Vec, out: Vec3 = createVec3()): Vec3 {
    return this.field.lattice.cellAt(point, out);
  }

  /** Where a cell lies, in world units. */
  cellBox(x: number, y: number, z: number, out?: Bounds): Bounds {
    return this.field.cellBox(x, y, z, out);
  }

  /** The cells of each chunk that is not all air, ordered by z, y, then x. Later edits do not change the list. */
  chunks(): Iterable<Cells> {
    const { store } = this.field;
    const block = new Block();
    return store.tree
      .list()
      .sort((a, b) => a.z - b.z || a.y - b.y || a.x - b.x)
      .map(({ x, y, z }) => toCells(store.cellsOfChunk(x, y, z, block), false));
  }

  /**
   * Calls `listener` once each edit is whole, with a block that holds every cell that it changed.
   * Returns the function that removes the listener.
   */
  on(event: "change", listener: (cells: Cells) => void): () => void {
    return subscribe({ change: this.field.changes }, event, listener);
  }

  /** @internal */
  search(probe: Probe): void {
    probe.enter(this);
    searchCells(this.field, probe);
  }

  /** @internal */
  measure(out: Extent): void {
    this.field.measure(out);
  }
}
