import { Block } from "../block.js";
import type { Chunk } from "./chunk.js";

export type TreeNode = Branch | Chunk;

const scratch = /* @__PURE__ */ new Block();

/** Two to eight nodes whose chunk coordinates agree above bit `level`, and differ in it. */
export class Branch {
  // The coordinates of any chunk that belongs below.
  x = 0;
  y = 0;
  z = 0;
  level = 0;
  /** Exactly around the cells below. */
  readonly bounds = new Block();
  parent: Branch | null = null;
  readonly children: TreeNode[];

  constructor(first: TreeNode, second: TreeNode) {
    this.x = first.x;
    this.y = first.y;
    this.z = first.z;
    this.level = levelBetween(first, second);
    this.children = [first, second];
  }
}

/**
 * An octree over the chunks that hold something. It has no branch with one child, so two chunks cost one
 * branch however far apart they are, and an edit visits at most one branch for each bit of a coordinate.
 */
export class ChunkTree {
  root: TreeNode | null = null;

  /** Adds, refits or removes a chunk, going by its bounds. */
  update(chunk: Chunk): void {
    const held = chunk.parent !== null || chunk === this.root;
    if (chunk.bounds.empty) {
      if (held) this.#remove(chunk);
    } else {
      if (!held) this.#insert(chunk);
      refit(chunk.parent);
    }
  }

  /** The chunks whose bounds reach into `block`, or all of them. `isMet` can rule out any bounds on the way. */
  list(block?: Block, isMet?: (bounds: Block) => boolean): Chunk[] {
    const found: Chunk[] = [];
    const pending = this.root === null ? [] : [this.root];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (block !== undefined && !scratch.setIntersection(block, node.bounds)) continue;
      if (isMet?.(node.bounds) === false) continue;
      if (node.children === null) found.push(node);
      else pending.push(...node.children);
    }
    return found;
  }

  #insert(chunk: Chunk): void {
    let node = this.root;
    if (node === null) {
      this.root = chunk;
      return;
    }
    while (node.children !== null && levelBetween(node, chunk) <= node.level) {
      const { level }: Branch = node;
      const child: TreeNode | undefined = node.children.find((other) => levelBetween(other, chunk) < level);
      if (child === undefined) {
        node.children.push(chunk);
        chunk.parent = node;
        return;
      }
      node = child;
    }
    const branch = new Branch(node, chunk);
    this.#replace(node, branch);
    node.parent = branch;
    chunk.parent = branch;
  }

  #remove(chunk: Chunk): void {
    const { parent } = chunk;
    chunk.parent = null;
    if (parent === null) {
      this.root = null;
      return;
    }
    const { children } = parent;
    children.splice(children.indexOf(chunk), 1);
    if (children.length === 1) this.#replace(parent, children[0]);
    refit(children[0].parent);
  }

  #replace(old: TreeNode, node: TreeNode): void {
    const { parent } = old;
    node.parent = parent;
    if (parent === null) this.root = node;
    else parent.children[parent.children.indexOf(old)] = node;
  }
}

/** The highest bit in which two nodes' coordinates differ; -1 if they do not. */
function levelBetween(a: TreeNode, b: TreeNode): number {
  return 31 - Math.clz32((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z));
}

function refit(lowest: Branch | null): void {
  for (let branch = lowest; branch !== null; branch = branch.parent) {
    const { children, bounds } = branch;
    scratch.copy(children[0].bounds);
    for (let i = 1; i < children.length; i++) scratch.include(children[i].bounds);
    if (scratch.equals(bounds)) return;
    bounds.copy(scratch);
  }
}
