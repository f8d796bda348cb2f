import { Block } from "../../cells/block.js";
import { larger, smaller } from "../../cells/compare.js";
import type { CellRay } from "../../cells/fast/cell-ray.js";
import { TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import type { Lattice } from "../../cells/lattice.js";
import type { Chunk } from "../../cells/store/chunk.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import type { TreeNode } from "../../cells/store/chunk-tree.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { fitReach } from "../../query/search/reach.js";
import { PATH, type Search } from "../../query/search/search.js";

/** In cells. It covers the tolerance of the furthest. */
const SLACK = 0.01;
/** Within this many on each axis, looking each chunk up beats descending the tree. */
const FEW_CELLS = 48;
const STILL = /* @__PURE__ */ new Point();
// No test calls out, so all can share these.
const start = /* @__PURE__ */ new Convex();
const reach = /* @__PURE__ */ new Convex();
const range = /* @__PURE__ */ new Block();
const part = /* @__PURE__ */ new Block();

/** Tells quickly whether a query comes near any tile of a store. It errs towards yes. */
export class Proximity {
  readonly #store: ChunkStore;
  readonly #lattice: Lattice;
  // The strip that a path sweeps holds the places in cells where |x · acrossX + y · acrossY + offset| ≤ halfWidth.
  #acrossX = 0.5;
  #acrossY = 0.5;
  #offset = 0.5;
  #halfWidth = 0.5;

  /** The `overhang` of `lattice` covers the tiles' shapes. */
  constructor(store: ChunkStore, lattice: Lattice) {
    this.#store = store;
    this.#lattice = lattice;
  }

  ofBox(box: Convex): boolean {
    return this.#test(box, STILL, box);
  }

  ofSearch(search: Search): boolean {
    start.copyBounds(search);
    fitReach(search, reach);
    return this.#test(start, search.walk === PATH ? search.direction : STILL, reach);
  }

  /** As far as its `limit`. */
  ofRay(ray: CellRay): boolean {
    const { x, y } = ray.start;
    const { direction } = ray;
    const endX = direction.x === 0 ? x : x + (direction.x * ray.limit) / ray.length;
    const endY = direction.y === 0 ? y : y + (direction.y * ray.limit) / ray.length;
    start.minX = start.maxX = x;
    start.minY = start.maxY = y;
    reach.minX = Math.min(x, endX);
    reach.minY = Math.min(y, endY);
    reach.maxX = Math.max(x, endX);
    reach.maxY = Math.max(y, endY);
    return this.#test(start, direction, reach);
  }

  /** For a box that moves along `way`, and stays within `all`. */
  #test(box: Convex, way: Readonly<Point>, all: Convex): boolean {
    const store = this.#store;
    const { root } = store.tree;
    if (root === null) return false;
    const { origin, size, overhang, cellsPerUnit: scale } = this.#lattice;
    const { bounds } = root;
    const far = Math.abs(box.minX) + Math.abs(box.minY) + Math.abs(box.maxX) + Math.abs(box.maxY) + this.#lattice.reach;
    // This also takes a frustum without an end.
    if (!(far < Infinity)) return true;
    const padX = overhang.x + SLACK * size.x + 4 * RELATIVE_TOLERANCE * far;
    const padY = overhang.y + SLACK * size.y + 4 * RELATIVE_TOLERANCE * far;
    const minX = larger(bounds.minX, (all.minX - padX - origin.x) * scale.x);
    const minY = larger(bounds.minY, (all.minY - padY - origin.y) * scale.y);
    const maxX = smaller(bounds.maxX - 0.5, (all.maxX + padX - origin.x) * scale.x);
    const maxY = smaller(bounds.maxY - 0.5, (all.maxY + padY - origin.y) * scale.y);
    if (minX >= bounds.maxX || minY >= bounds.maxY || maxX < bounds.minX || maxY < bounds.minY) return false;
    const fromX = Math.floor(minX) | 0;
    const fromY = Math.floor(minY) | 0;
    const lastX = Math.floor(maxX) | 0;
    const lastY = Math.floor(maxY) | 0;

    // Most queries lie within a few chunks, of which at most one holds any tile.
    let node: TreeNode | null = root;
    if (lastX - fromX < FEW_CELLS && lastY - fromY < FEW_CELLS) {
      node = null;
      for (let y = fromY >> TILE_SHIFT; y <= lastY >> TILE_SHIFT; y++) {
        for (let x = fromX >> TILE_SHIFT; x <= lastX >> TILE_SHIFT; x++) {
          const chunk = store.table.find(x, y, 0);
          if (chunk !== null) node = node === null ? chunk : root;
        }
      }
      if (node === null) return false;
    }
    range.set(fromX, fromY, 0, lastX + 1, lastY + 1, 1);
    this.#acrossX = way.y * size.x;
    this.#acrossY = -way.x * size.y;
    this.#offset = way.y * (origin.x - (box.minX + box.maxX) / 2) - way.x * (origin.y - (box.minY + box.maxY) / 2);
    this.#halfWidth =
      Math.abs(way.y) * (padX + (box.maxX - box.minX) / 2) + Math.abs(way.x) * (padY + (box.maxY - box.minY) / 2);
    return this.#visit(node);
  }

  #visit(node: TreeNode): boolean {
    if (!part.setIntersection(range, node.bounds) || !this.#crosses(part.minX, part.minY, part.maxX, part.maxY)) {
      return false;
    }
    if (node.children === null) return this.#scan(node);
    for (const child of node.children) if (this.#visit(child)) return true;
    return false;
  }

  #scan(chunk: Chunk): boolean {
    const { minX, minY, maxX, maxY } = part;
    for (let y = minY; y < maxY; y++) {
      const row = chunk.indexOf(minX, y, 0) - minX;
      for (
        let at = chunk.findSolid(row + minX, row + maxX);
        at < row + maxX;
        at = chunk.findSolid(at + 1, row + maxX)
      ) {
        if (this.#crosses(at - row, y, at - row + 1, y + 1)) return true;
      }
    }
    return false;
  }

  /** Whether the strip meets a block of cells. */
  #crosses(minX: number, minY: number, maxX: number, maxY: number): boolean {
    const x = this.#acrossX / 2;
    const y = this.#acrossY / 2;
    const apart = Math.abs(x * (minX + maxX) + y * (minY + maxY) + this.#offset);
    return !(apart > Math.abs(x) * (maxX - minX) + Math.abs(y) * (maxY - minY) + this.#halfWidth);
  }
}
