import type { NodeSet } from "../graph/node-set.js";
import { IN_FROM_UNLOADED, OUT_TO_UNLOADED, X, Y, Z } from "../graph/node-table.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";

const MAX_KEPT = 8;
/** One with fewer nodes is found again as quickly as it is kept. */
export const LEAST_KEPT_SIZE = 16;
/** Mending is not sliced. One with more stale nodes than this is dropped. */
const MAX_STALE = 1024;
/** One that gains more nodes than this, beyond as many as went stale, is taken to have been opened. */
const MAX_GAIN = 64;

/** Nodes that no move enters from outside, or that none leaves. */
export interface Enclosure {
  readonly nodes: NodeSet;
  readonly size: number;
  readonly isShutTo: "entering" | "leaving";
  /** False if it may be open where the world is not loaded. */
  readonly isSealed: boolean;
}

/** Whether an enclosure shows that there is no way from one node to another. */
export function separates({ nodes, isShutTo }: Enclosure, from: number, to: number): boolean {
  const holdsEnd = isShutTo === "entering";
  return nodes.has(to) === holdsEnd && nodes.has(from) !== holdsEnd;
}

/** Whether it might keep an agent at `start` from somewhere. */
export function isAgainst({ nodes, isShutTo }: Enclosure, start: number): boolean {
  return nodes.has(start) === (isShutTo === "leaving");
}

interface Kept {
  enclosure: Enclosure;
  /** Those of its nodes that edits have made stale. */
  readonly stale: Set<number>;
}

/** The enclosures that searches have lately found. After an edit, one is mended at the cost of the edit's size. */
export class Enclosures {
  readonly #graph: VoxelGraph;
  /** The last to be used comes first. */
  #kept: Kept[] = [];

  constructor(graph: VoxelGraph) {
    this.#graph = graph;
  }

  add(enclosure: Enclosure): void {
    if (this.#kept[0]?.enclosure === enclosure) return;
    const others = this.#kept.filter((other) => other.enclosure !== enclosure);
    this.#kept = [{ enclosure, stale: new Set<number>() }, ...others].slice(0, MAX_KEPT);
  }

  against(start: number): Enclosure[] {
    const kept = this.#kept;
    const found: Enclosure[] = [];
    for (let i = 0; i < kept.length; i++) {
      if (kept[i].stale.size > 0 && !this.#mend(kept[i])) kept.splice(i--, 1);
      else if (isAgainst(kept[i].enclosure, start)) found.push(kept[i].enclosure);
    }
    return found;
  }

  invalidate(node: number): void {
    const kept = this.#kept;
    for (let i = kept.length - 1; i >= 0; i--) {
      if (kept[i].enclosure.nodes.has(node) && kept[i].stale.add(node).size > MAX_STALE) kept.splice(i, 1);
    }
  }

  clear(): void {
    this.#kept = [];
  }

  /**
   * Floods from the stale nodes alone, until the set is shut again. It may then hold more than a new flood would, which
   * shows no less of those that it holds. Searches under way still need the old one, so it makes a copy.
   */
  #mend(kept: Kept): boolean {
    const graph = this.#graph;
    const table = graph.nodes;
    const { enclosure, stale } = kept;
    const { isShutTo, size } = enclosure;
    const nodes = enclosure.nodes.copy();
    const list: number[] = [];
    const meet = (node: number): void => {
      if (node < 0 || nodes.has(node)) return;
      nodes.add(node);
      list.push(node);
    };
    for (const node of stale) nodes.delete(node);
    for (const node of stale) meet(graph.nodeAt(table.cell(node, X), table.cell(node, Y), table.cell(node, Z)));
    let { isSealed } = enclosure;
    for (const node of list) {
      if (list.length > 2 * stale.size + MAX_GAIN) return false;
      if (isShutTo === "entering") graph.forEachSource(node, meet);
      else graph.forEachTarget(node, meet);
      if (table.marks[node] & (isShutTo === "entering" ? IN_FROM_UNLOADED : OUT_TO_UNLOADED)) isSealed = false;
    }
    kept.enclosure = { nodes, size: size - stale.size + list.length, isShutTo, isSealed };
    stale.clear();
    return true;
  }
}
