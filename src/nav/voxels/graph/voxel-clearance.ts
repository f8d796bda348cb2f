import { Block } from "../../../cells/block.js";
import type { ChunkStore } from "../../../cells/store/chunk-store.js";
import type { TreeNode } from "../../../cells/store/chunk-tree.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import { HEIGHT_SHIFT, ROUNDING, type Surface, VOXEL } from "../walkers/surface.js";
import { CellReader } from "./cell-reader.js";
import { PLATFORM, SHAPED, type VoxelKinds } from "./voxel-kinds.js";

const common = /* @__PURE__ */ new Block();

/** Where a body fits among voxels. It reads the store itself, and keeps no copy. */
export class VoxelClearance {
  readonly store: ChunkStore;
  readonly voxels: CellReader;
  readonly kinds: VoxelKinds;
  readonly area: Block;
  /** How far the body reaches from its cell, towards the negative and the positive axes. */
  readonly before: number = 0;
  readonly after: number = 0;
  /** Whether the world holds a voxel that is `SHAPED` to a walker. */
  hasShapes = false;
  /** The bits of all that `layer` has read since this was reset. */
  met = FREE;
  /** The lowest top that the last `#unite` met. */
  #least = 0;

  constructor(store: ChunkStore, kinds: VoxelKinds, area: Block, width: number) {
    this.store = store;
    this.voxels = new CellReader(store);
    this.kinds = kinds;
    this.area = area;
    this.before = (width - 1) >> 1;
    this.after = width >> 1;
  }

  /** Whether the area holds the feet of a body at this cell. */
  inArea(x: number, y: number, z: number): boolean {
    const { minX, minY, minZ, maxX, maxY, maxZ } = this.area;
    const { before, after } = this;
    return x - before >= minX && x + after < maxX && y >= minY && y < maxY && z - before >= minZ && z + after < maxZ;
  }

  /** The state of the body's whole width at one height. */
  layer(x: number, y: number, z: number): number {
    const state = this.after === 0 ? this.kinds.stateOf(this.voxels.get(x, y, z)) : this.#wideLayer(x, y, z);
    this.met |= state;
    return state;
  }

  /** What a walker meets in a layer that bears it, whose state is `state`. */
  surface(x: number, y: number, z: number, state: number): Surface {
    return state & SHAPED ? this.#unite(x, y, z, state & BLOCKED || PLATFORM) : this.kinds.whole;
  }

  /** What is in a walker's way between two heights, which count from `y`: `FREE`, `NOT_LOADED`, or other bits. */
  between(x: number, y: number, z: number, from: number, to: number): number {
    let found = FREE;
    for (let up = (from + ROUNDING) >> HEIGHT_SHIFT; up * VOXEL < to - ROUNDING; up++) {
      let state = this.layer(x, y + up, z);
      if (state === FREE) continue;
      if (state & SHAPED && state & BLOCKED) {
        const { top, bottom } = this.surface(x, y + up, z, state);
        if (up * VOXEL + top <= from + ROUNDING || up * VOXEL + bottom >= to - ROUNDING) state &= ~BLOCKED;
      }
      found |= state & ~(SHAPED | PLATFORM);
      if (found & ~NOT_LOADED) break;
    }
    return found;
  }

  /** Whether a whole voxel that blocks is among so many from this one up, so that no body has its middle there. */
  isBuried(x: number, y: number, z: number, count: number): boolean {
    for (let up = 0; up < count; up++) {
      if ((this.kinds.stateOf(this.voxels.get(x, y + up, z)) & (BLOCKED | SHAPED)) === BLOCKED) return true;
    }
    return false;
  }

  /** Grows `out` to hold all that is not air in a block. */
  includeContents(cells: Block, out: Block, node: TreeNode | null = this.store.tree.root): void {
    if (node === null || !common.setIntersection(cells, node.bounds)) return;
    if (node.children === null || common.equals(node.bounds)) out.include(common);
    else for (const child of node.children) this.includeContents(cells, out, child);
  }

  /** What a walker pays on a layer. A wide one whose middle is over a hollow pays for the dearest voxel that bears it. */
  costOn(x: number, y: number, z: number): number {
    const { kinds, voxels, before, after } = this;
    const middle = voxels.get(x, y, z);
    if (after === 0 || kinds.isPaidFor(middle)) return kinds.costOf(middle);
    let greatest = 0;
    for (let k = z - before; k <= z + after; k++) {
      for (let i = x - before; i <= x + after; i++) {
        const value = voxels.get(i, y, k);
        if (kinds.isPaidFor(value)) greatest = Math.max(greatest, kinds.costOf(value));
      }
    }
    return greatest;
  }

  #wideLayer(x: number, y: number, z: number): number {
    const { kinds, voxels, before, after } = this;
    let state = FREE;
    for (let k = z - before; k <= z + after; k++) {
      for (let i = x - before; i <= x + after; i++) state |= kinds.stateOf(voxels.get(i, y, k));
    }
    if ((state & PLATFORM) === 0) return state;
    // A platform above something else in the layer would make two floors of it, of which a node can name only one.
    const platforms = this.#unite(x, y, z, PLATFORM);
    const isAbove = state & BLOCKED ? platforms.top > this.#unite(x, y, z, BLOCKED).low : this.#least < platforms.top;
    return isAbove ? state | FORBIDDEN : state;
  }

  /** The surface of a layer's voxels that have this bit. There must be one. */
  #unite(x: number, y: number, z: number, bit: number): Surface {
    const { kinds, voxels, before, after } = this;
    let all: Surface | undefined;
    this.#least = VOXEL;
    for (let k = z - before; k <= z + after; k++) {
      for (let i = x - before; i <= x + after; i++) {
        const value = voxels.get(i, y, k);
        if ((kinds.stateOf(value) & bit) === 0) continue;
        const surface = kinds.surfaceOf(value);
        this.#least = Math.min(this.#least, surface.top);
        all = all?.union(surface) ?? surface;
      }
    }
    return all as Surface;
  }
}
