import { Block } from "../../../cells/block.js";
import type { TreeNode } from "../../../cells/store/chunk-tree.js";
import type { VoxelClearance } from "./voxel-clearance.js";
import { SHAPED } from "./voxel-kinds.js";

/** Keeps a clearance's `hasShapes` true to what the world holds. Whole voxels alone allow simpler moves. */
export class ShapeWatch {
  readonly #clearance: VoxelClearance;
  /** The bounds of one chunk that holds a shape, while there is one. */
  readonly #witness = new Block();
  readonly #common = new Block();

  constructor(clearance: VoxelClearance) {
    this.#clearance = clearance;
  }

  /** Looks at the whole world. */
  reset(): void {
    const clearance = this.#clearance;
    const { root } = clearance.store.tree;
    clearance.hasShapes = clearance.kinds.hasShapes && root !== null && this.#find(root.bounds, root);
  }

  /** Follows a change to some cells. Returns whether the first shape has come, or the last has gone. */
  changed(cells: Block): boolean {
    const clearance = this.#clearance;
    const { kinds, store, hasShapes } = clearance;
    if (!kinds.hasShapes) return false;
    // That stands for edits that were missed, which may lie outside it.
    if (cells === clearance.area) this.reset();
    else if (!hasShapes) clearance.hasShapes = this.#find(cells, store.tree.root);
    else if (this.#common.setIntersection(cells, this.#witness) && !this.#find(cells, store.tree.root)) this.reset();
    return clearance.hasShapes !== hasShapes;
  }

  /** Goes by the palettes of the chunks that meet `cells`, in which a vacant slot is negative. */
  #find(cells: Block, node: TreeNode | null): boolean {
    if (node === null || !this.#common.setIntersection(cells, node.bounds)) return false;
    if (node.children !== null) return node.children.some((child) => this.#find(cells, child));
    for (let slot = 0; slot < Math.max(node.capacity, 1); slot++) {
      const value = node.valueOfSlot(slot);
      if (value < 0 || (this.#clearance.kinds.stateOf(value) & SHAPED) === 0) continue;
      this.#witness.copy(node.bounds);
      return true;
    }
    return false;
  }
}
