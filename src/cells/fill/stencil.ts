import { type Convex, createBox, TRIANGLE } from "../../geometry/convex.js";
import { normalOfFace } from "../../geometry/distance/closest-point.js";
import { overlaps } from "../../geometry/overlap.js";
import { Point } from "../../geometry/point.js";
import { QueryShape } from "../../geometry/query-shape.js";
import { Block } from "../block.js";
import { clamp } from "../compare.js";
import { type Lattice, MAX_CELL } from "../lattice.js";
import { checkChunkCount, fillCells, fillMarked } from "../store/bulk.js";
import { indexInChunk } from "../store/chunk.js";
import type { ChunkStore } from "../store/chunk-store.js";
import type { Rasteriser } from "./rasterise.js";

/** The tolerances by which a triangle on a border is sunk into the cell behind it. */
const SINKING = 4;
/** Within this many, trying each chunk beats finding out which the shape overlaps. */
const FEW_CHUNKS = 4;

// Adding a shape never calls out, so all stencils can share these.
const query = /* @__PURE__ */ new QueryShape();
const box = /* @__PURE__ */ createBox();
const normal = /* @__PURE__ */ new Point();
const reach = /* @__PURE__ */ new Block();
const chunks = /* @__PURE__ */ new Block();
const whole = /* @__PURE__ */ new Block();
const part = /* @__PURE__ */ new Block();
const row = /* @__PURE__ */ new Block();

/** A chunk, and a bit for each of its cells that is to be filled; null for all of them. */
interface Marks {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  words: Int32Array | null;
}

/** The cells that a fill will reach, gathered and checked shape by shape before any is changed. */
export class Stencil {
  /** Around all of them. */
  readonly bounds = new Block();
  readonly #chunks = new Map<string, Marks>();
  readonly #lattice: Lattice;
  readonly #store: ChunkStore;
  readonly #rasterise: Rasteriser;
  readonly #value: number;

  constructor(lattice: Lattice, store: ChunkStore, rasterise: Rasteriser, value: number) {
    this.#lattice = lattice;
    this.#store = store;
    this.#rasterise = rasterise;
    this.#value = value;
  }

  /** Adds the cells that `shape` overlaps, or throws if they cannot be filled. Its `tolerance` must be set. */
  add(shape: Convex): void {
    const lattice = this.#lattice;
    const store = this.#store;
    // The second term is the rounding of the borders themselves.
    const tolerance = shape.tolerance + 2 * Number.EPSILON * lattice.reach;
    const thickness = Math.min(shape.maxX - shape.minX, shape.maxY - shape.minY, shape.maxZ - shape.minZ);
    if (shape.kind === TRIANGLE && thickness <= tolerance && normalOfFace(shape, normal)) {
      normal.setScaled(normal, -SINKING * tolerance);
      shape.setMoved(shape, normal);
    }
    shape.tolerance = tolerance;
    query.flat = lattice.flat;
    query.shape = shape;
    query.tolerance = tolerance;
    const isInRange = lattice.cellsAround(shape, reach);
    if (this.#value === 0 && store.keeper === null) {
      const isMet = (cells: Block): boolean => {
        lattice.boxOfBlock(cells, box);
        return overlaps(query, box);
      };
      for (const { x, y, z } of store.tree.list(reach, isMet)) this.#addInChunk(x, y, z);
      return;
    }
    if (!isInRange) throw new RangeError(`region must lie within ${MAX_CELL} cells of the origin.`);
    if (reach.empty) return;
    if (store.chunksOfCells(reach, chunks).volume <= FEW_CHUNKS) {
      chunks.visit((x, y, z) => this.#addInChunk(x, y, z));
      return;
    }
    // Counting whole rows of chunks first refuses a vast shape quickly.
    checkChunkCount(
      "region",
      Math.max(chunks.maxX - chunks.minX, chunks.maxY - chunks.minY, chunks.maxZ - chunks.minZ),
    );
    const rows: number[] = [];
    let count = 0;
    this.#rasterise(lattice, query, 1 << store.shift, chunks, (minX, maxX, y, z) => {
      count += maxX - minX;
      checkChunkCount("region", count);
      rows.push(minX, maxX, y, z);
    });
    for (let at = 0; at < rows.length; at += 4) {
      for (let x = rows[at]; x < rows[at + 1]; x++) this.#addInChunk(x, rows[at + 2], rows[at + 3]);
    }
  }

  /** Returns whether any cell changed. */
  apply(): boolean {
    const store = this.#store;
    const before = store.changes;
    for (const { x, y, z, words } of this.#chunks.values()) {
      const isWhole = words === null || words.every((bits) => bits === -1);
      if (isWhole) fillCells(store, store.cellsOfChunk(x, y, z, whole), this.#value);
      else fillMarked(store, x, y, z, words, this.#value);
    }
    return store.changes !== before;
  }

  #addInChunk(chunkX: number, chunkY: number, chunkZ: number): void {
    const store = this.#store;
    const key = `${chunkX},${chunkY},${chunkZ}`;
    let marks = this.#chunks.get(key);
    if (marks?.words === null || !part.setIntersection(reach, store.cellsOfChunk(chunkX, chunkY, chunkZ, whole)))
      return;
    const open = (words: Int32Array | null): Marks => {
      store.keeper?.checkWritable(part);
      marks = { x: chunkX, y: chunkY, z: chunkZ, words };
      this.#chunks.set(key, marks);
      if (this.#value !== 0) checkChunkCount("region", this.#chunks.size);
      return marks;
    };
    const addRow = (minX: number, maxX: number, y: number, z: number): void => {
      const words = (marks ?? open(new Int32Array(store.chunkVolume >> 5))).words as Int32Array;
      const start = indexInChunk(minX, y, z, store.shift);
      for (let at = start, end = start + maxX - minX; at < end; at = (at | 31) + 1) {
        words[at >> 5] |= (-1 >>> (32 - clamp(end - at, 1, 32))) << at;
      }
      row.set(minX, y, z, maxX, y + 1, z + 1);
      this.bounds.include(row);
    };
    // Tiles need not be boxes, and a chunk of them has few rows.
    if (!query.flat && part.equals(whole) && this.#coversChunk()) {
      open(null);
      this.bounds.include(whole);
    } else {
      this.#rasterise(this.#lattice, query, 1, part, addRow);
    }
  }

  /** A convex shape that overlaps the corner cells of `whole` overlaps all that are between them. */
  #coversChunk(): boolean {
    const { minX, minY, minZ, maxX, maxY, maxZ } = whole;
    for (let corner = 0; corner < 8; corner++) {
      const x = corner & 1 ? maxX - 1 : minX;
      const y = corner & 2 ? maxY - 1 : minY;
      this.#lattice.boxOfCell(x, y, corner & 4 ? maxZ - 1 : minZ, box);
      if (!overlaps(query, box)) return false;
    }
    return true;
  }
}
