import { Block } from "../cells/block.js";
import { CellField, checkChunkSpan, type GridType } from "../cells/cell-field.js";
import { sweepDirectly } from "../cells/fast/direct.js";
import { allowsFreeMove } from "../cells/fast/free-move.js";
import { castAtVoxels } from "../cells/fast/short-ray.js";
import { stepVoxelRay } from "../cells/fast/step-voxel-ray.js";
import { checkCell, Lattice, readRange } from "../cells/lattice.js";
import { searchCells } from "../cells/search/search-cells.js";
import { readVoxelRows } from "../cells/store/read-rows.js";
import { checkChoice, checkInteger, checkObject, checkPositive } from "../internal/checks.js";
import { subscribe } from "../internal/events.js";
import type { Extent } from "../query/extent.js";
import type { CellCache, FreeMove } from "../query/free-move.js";
import { createVec3 } from "../query/input/read-vec.js";
import type { Search } from "../query/search/search.js";
import { SpatialQuery } from "../query/spatial-query.js";
import type {
  Bounds,
  CellKind,
  CellRange,
  Cells,
  Hit,
  QueryOptions,
  Ray,
  RayOptions,
  Shape,
  Vec,
  Vec3,
} from "../query/types.js";
import { cellsOf } from "./cells-of.js";
import { readLimit, readLimits, readSignal } from "./options.js";
import { searchResident } from "./search-resident.js";
import { ChunkAnchor } from "./streaming/anchors.js";
import { byCoordinates } from "./streaming/eviction-queue.js";
import { Residency } from "./streaming/residency.js";
import { StoreEvents } from "./streaming/store-events.js";
import type { Anchor, Signal, VoxelOptions, VoxelStats } from "./types.js";

const CHUNK_SIZES = [4, 8, 16, 32, 64];
const VOXELS: GridType<Uint16Array> = {
  name: "value",
  max: 0xffff,
  maxValue: 0xffff,
  ArrayType: Uint16Array,
  readRows: readVoxelRows,
  stepRay: stepVoxelRay,
};
const NO_OPTIONS = {};

/**
 * A 3D grid of voxels, unbounded and stored sparsely in palette-packed chunks. Values are 16-bit, and 0 is air.
 *
 * Cell coordinates are integers within ±2^30. Any method throws a `RangeError` or `TypeError`, and changes
 * nothing, if a cell, a range or a value is not valid; one that returns a promise rejects instead.
 *
 * With `storage` or `generate`, only some chunks are resident, and the rest of space is unloaded. A write then
 * throws, changing nothing, where a chunk is not resident or would take the unsaved bytes further past
 * `maxDirtyBytes`. Without either, all of space counts as loaded, and of the methods of residency only `reset`
 * changes anything: it clears chunks to air.
 */
export class VoxelStore extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  /** The side of a voxel in world units. Cell (0, 0, 0) begins at the world's origin. */
  readonly voxelSize: number = 0;
  /** The side of a chunk in voxels. */
  readonly chunkSize: number = 0;
  /** @internal */
  readonly field: CellField<Uint16Array>;
  readonly #events = new StoreEvents();
  /** Null where all of space counts as loaded. */
  readonly #residency: Residency | null = null;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(options: VoxelOptions = {}) {
    super(3);
    checkObject("options", options);
    const { voxelSize = 1, chunkSize = 16, kinds, storage, generate } = options;
    this.voxelSize = checkPositive("options.voxelSize", voxelSize);
    this.chunkSize = checkChoice("options.chunkSize", chunkSize, CHUNK_SIZES);
    const limits = readLimits(options);
    const lattice = new Lattice(false, { x: voxelSize, y: voxelSize, z: voxelSize }, createVec3());
    this.field = new CellField(lattice, chunkSize, VOXELS, kinds);
    if (storage || generate) this.#residency = new Residency(this.field, this.#events, limits, options);
  }

  /** What is in memory and in flight, as a new object. */
  get stats(): VoxelStats {
    const { table, bytes } = this.field.store;
    const { chunks, loads, saver, arrivals = 0, evictions = 0 }: Partial<Residency> = this.#residency ?? {};
    return {
      chunks: table.size,
      bytes,
      dirty: chunks?.dirty.size ?? 0,
      loading: loads?.running.size ?? 0,
      saving: saver?.saves.running.size ?? 0,
      failed: (loads?.pauses.size ?? 0) + (saver?.saves.pauses.size ?? 0),
      loads: arrivals,
      evictions,
      overBudget: chunks?.overBudget ?? false,
    };
  }

  /** The value of a voxel, or `UNLOADED` where its chunk is not resident. */
  get(x: number, y: number, z: number): number {
    const residency = this.#residency;
    if (residency === null) return this.field.get(x, y, z);
    checkCell(x, y, z);
    return residency.chunks.use(x, y, z);
  }

  /** Gives a voxel a value from 0 to 65535. */
  set(x: number, y: number, z: number, value: number): void {
    this.checkEditable();
    this.field.set(x, y, z, value, 0);
  }

  /**
   * Gives one value to every voxel of a block, or to every voxel that a shape or a structure overlaps: for a crater, or
   * for voxelising a level's mesh. A triangle that lies on a border fills the voxel behind it.
   * @throws `RangeError` for an endless structure, and past 2^20 chunks unless `value` is 0.
   */
  fill(region: CellRange | Shape | SpatialQuery, value: number): void {
    this.field.fill(this, region, value);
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
   * @param options `unloaded` is the value, from 0 to 65535, to give where a chunk is not resident.
   * @throws `RangeError` past 2^28 cells, or if `out` is too short.
   * @throws `Error` where a chunk is not resident, unless `unloaded` is given.
   */
  read(cells: CellRange, out?: Uint16Array, options: { unloaded?: number } = NO_OPTIONS): Uint16Array {
    checkObject("options", options);
    const { unloaded } = options;
    if (unloaded !== undefined) checkInteger("options.unloaded", unloaded, 0, VOXELS.max);
    const chunks = this.#residency?.chunks;
    if (chunks === undefined) return this.field.read(cells, out);
    return this.field.read(cells, out, (block) => {
      if (unloaded === undefined) chunks.checkResident(block, ", or give options.unloaded");
      return unloaded ?? 0;
    });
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

  /**
   * Keeps the chunks around a point, given in world units, from going, and has `update` and `settle` load them.
   * @param radius In chunks, an integer from 0 to 32, for all axes or each. The default, 1, holds 27 chunks.
   */
  anchor(point: Vec, radius: number | Vec = 1): Anchor {
    return new ChunkAnchor(this.#residency, this.field.lattice, this.field.store.shift, point, radius);
  }

  /**
   * Call it once a frame. It takes in finished loads, starts loads (nearest to an anchor first) and
   * evicts. A chunk that failed is tried again after a pause that doubles, from 1 update to 1,024.
   * @param options `maxLoads` is the most loads to start. Default 48, or as many as keep up with the anchors.
   * @throws After its work, the error of a failed load or save if there is no "error" listener, or of a listener.
   */
  update(options: { maxLoads?: number } = NO_OPTIONS): void {
    checkObject("options", options);
    const maxLoads = readLimit("options.maxLoads", options.maxLoads, undefined);
    this.checkEditable();
    this.#residency?.update(maxLoads);
  }

  /**
   * Updates until every anchor is ready and the budget holds as far as it can. Tries each chunk once, then rejects
   * with the first error. An aborted `signal` makes it reject with the reason.
   */
  async settle(options: { signal?: Signal } = NO_OPTIONS): Promise<void> {
    const signal = readSignal(options);
    await this.#residency?.settle(signal);
  }

  /**
   * Makes all of `cells` resident, whatever the budget, at least until the next `update`, `settle` or `load`.
   * Rejects with the first error, with the reason of an aborted `signal`, or with a `RangeError` past 2^20 chunks.
   */
  async load(cells: CellRange, options: { signal?: Signal } = NO_OPTIONS): Promise<void> {
    const chunks = this.#readChunks(cells);
    checkChunkSpan(chunks);
    const signal = readSignal(options);
    const finish = await this.#residency?.load(chunks, signal);
    // This runs just before the caller resumes. Any sooner, and another caller's `load` could let the chunks go.
    Promise.resolve().then(finish);
  }

  /**
   * Saves the chunks that `cells` reaches into and drops them, except those that an anchor, an unfinished `load` or
   * a later `load` asks for. Loading them again brings other writers' edits. Edits that are to be kept and have no
   * `storage` stay. If a save fails, that chunk stays and it rejects.
   */
  async unload(cells: CellRange): Promise<void> {
    const chunks = this.#readChunks(cells);
    await this.#residency?.unload(chunks);
  }

  /**
   * Replaces the whole of each chunk that `cells` reaches into with a generated one, as an edit, over any load in
   * flight: the way past a damaged chunk. Rejects with the first error, and with a `RangeError` past 2^20 chunks.
   */
  async reset(cells: CellRange): Promise<void> {
    const chunks = this.#readChunks(cells);
    checkChunkSpan(chunks);
    if (this.#residency !== null) return this.#residency.reset(chunks);
    const { store } = this.field;
    const { from } = cellsOf(store, { x: chunks.minX, y: chunks.minY, z: chunks.minZ });
    const { to } = cellsOf(store, { x: chunks.maxX - 1, y: chunks.maxY - 1, z: chunks.maxZ - 1 });
    this.fill({ from, to }, 0);
  }

  /**
   * Resolves once every earlier edit is in storage; at once if there is no storage. Edits are saved without it too.
   * Rejects with the first error if one could not be saved, and the edit stays in memory.
   */
  async flush(): Promise<void> {
    await this.#residency?.flush();
  }

  /** The cells of each resident chunk that is not all air, ordered by z, y, then x. Later edits do not change the list. */
  chunks(): Iterable<Cells> {
    const { store } = this.field;
    return store.tree
      .list()
      .sort(byCoordinates)
      .map((chunk) => cellsOf(store, chunk));
  }

  /**
   * Calls `listener` with a chunk's cells once it has arrived ("load") or gone ("evict"), or once an edit is whole
   * with a block that holds every cell that it changed ("change"). Returns the function that removes the listener.
   */
  on(event: "load" | "evict" | "change", listener: (cells: Cells) => void): () => void;
  /** Calls `listener` for each failure of a load, a save or another listener that no call reports. */
  on(event: "error", listener: (error: unknown, cells: Cells) => void): () => void;
  on(event: string, listener: unknown): () => void {
    const { load, evict, error } = this.#events;
    return subscribe({ load, evict, change: this.field.changes, error }, event, listener);
  }

  /** @internal */
  override raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    const hit = castAtVoxels(this, this.field, ray, options, out);
    return hit === undefined ? super.raycast(ray, options, out) : this.#noteUse(hit);
  }

  /** @internal */
  override sweep(shape: Shape, delta: Vec, options?: QueryOptions, out?: Hit): Hit | null {
    const hit = sweepDirectly(this, this.field, shape, delta, options, out);
    return hit === undefined ? super.sweep(shape, delta, options, out) : this.#noteUse(hit);
  }

  #noteUse(hit: Hit | null): Hit | null {
    if (hit !== null) this.#residency?.chunks.use(hit.cell.x, hit.cell.y, hit.cell.z);
    return hit;
  }

  /** @internal */
  search(search: Search): void {
    const residency = this.#residency;
    if (residency === null) searchCells(this.field, search);
    else searchResident(this.field, residency.chunks, search);
  }

  /** @internal */
  allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    if (!allowsFreeMove(this, this.field, move, cache)) return false;
    if (move.floor === this) this.#residency?.chunks.use(move.cell.x, move.cell.y, move.cell.z);
    return true;
  }

  /** @internal */
  measure(out: Extent): void {
    this.field.measure(out);
  }

  /** The chunks that a caller's range reaches into. */
  #readChunks(range: CellRange): Block {
    const cells = readRange(range, false);
    return cells.empty ? new Block() : this.field.store.chunksOfCells(cells, new Block());
  }
}
