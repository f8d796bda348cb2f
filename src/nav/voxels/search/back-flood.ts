import { NodeSet } from "../graph/node-set.js";
import { IN_FROM_UNLOADED } from "../graph/node-table.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import type { AStar } from "./a-star.js";
import type { Enclosure } from "./enclosures.js";

/** Floods against the moves, from one node after another, to find the places that a search's start has no way to. */
export class BackFlood {
  /** Those of all the floods that were shut off, and of the one under way. */
  readonly nodes = new NodeSet();
  metUnloaded = false;
  readonly #graph: VoxelGraph;
  /** The same in the order met. The flood under way begins at `#first`, and has expanded those before `#next`. */
  readonly #list: number[] = [];
  #first = 0;
  #next = 0;

  constructor(graph: VoxelGraph) {
    this.#graph = graph;
  }

  get size(): number {
    return this.#list.length;
  }

  get isUnderWay(): boolean {
    return this.#next < this.#list.length;
  }

  clear(): void {
    this.#first = 0;
    this.#takeBack();
    this.metUnloaded = false;
  }

  begin(node: number): void {
    this.#first = this.#next;
    this.#meet(node);
  }

  /** Expands one node. Returns false, and takes the flood back, if it meets the search or grows past `limit` nodes. */
  advance(search: AStar, limit: number): boolean {
    const graph = this.#graph;
    const list = this.#list;
    const node = list[this.#next++];
    if (search.has(node) || list.length > limit) {
      this.#takeBack();
      return false;
    }
    graph.forEachSource(node, this.#meet);
    if (graph.nodes.marks[node] & IN_FROM_UNLOADED) this.metUnloaded = true;
    return true;
  }

  /** While none is under way. */
  toEnclosure(): Enclosure {
    return { nodes: this.nodes.copy(), size: this.size, isShutTo: "entering", isSealed: !this.metUnloaded };
  }

  readonly #meet = (node: number): void => {
    if (this.nodes.has(node)) return;
    this.nodes.add(node);
    this.#list.push(node);
  };

  #takeBack(): void {
    const list = this.#list;
    while (list.length > this.#first) this.nodes.delete(list.pop() as number);
    this.#next = this.#first;
  }
}
