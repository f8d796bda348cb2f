import { Block } from "../../cells/block.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { BLOCKED, type CellCosts, FORBIDDEN, FREE, NOT_LOADED } from "../search/cell-costs.js";
import { CellReader } from "../search/cell-reader.js";
import type { Clearance } from "../search/moves.js";
import type { NodeTable } from "../search/node-table.js";

/** An agent's measures in voxels. Only a walker has `stepUp` and `maxDrop`. */
export interface AgentBody {
  readonly walks: boolean;
  readonly width: number;
  readonly height: number;
  readonly stepUp: number;
  readonly maxDrop: number;
}

/** Where a body fits among voxels. It reads the store itself, and keeps no copy. */
export class VoxelClearance implements Clearance {
  readonly nodes: NodeTable;
  readonly area: Block;
  readonly body: AgentBody;
  readonly editsToReplay = 4096;
  minCellCost = 0.5;
  readonly #voxels: CellReader;
  readonly #costs: CellCosts;
  /** How far the body reaches from its cell, towards the negative and the positive axes. */
  readonly #before: number = 0;
  readonly #after: number = 0;
  readonly #around = new Block();

  constructor(store: ChunkStore, area: Block, body: AgentBody, costs: CellCosts, nodes: NodeTable) {
    this.nodes = nodes;
    this.area = area;
    this.body = body;
    this.#voxels = new CellReader(store);
    this.#costs = costs;
    this.#before = (body.width - 1) >> 1;
    this.#after = body.width >> 1;
  }

  changed(cells: Block): void {
    this.#voxels.invalidate();
    if (this.nodes.size === 0) return;
    const { height, stepUp, maxDrop } = this.body;
    const side = this.#after + 1;
    const { minX, minY, minZ, maxX, maxY, maxZ } = cells;
    this.#around.set(minX - side, minY - height - stepUp, minZ - side, maxX + side, maxY + maxDrop + 1, maxZ + side);
    this.nodes.invalidate(cells, this.#around);
  }

  refresh(): void {
    if (!this.#costs.refresh()) return;
    this.minCellCost = this.#costs.minCellCost(this.body.walks ? BLOCKED : FREE);
    this.nodes.clear();
  }

  stateAt(x: number, y: number, z: number): number {
    return this.inArea(x, y, z) ? this.column(x, z, y, y + this.body.height) : FORBIDDEN;
  }

  /** Whether the area holds the feet of a body at this cell. */
  inArea(x: number, y: number, z: number): boolean {
    const { minX, minY, minZ, maxX, maxY, maxZ } = this.area;
    const before = this.#before;
    const after = this.#after;
    return x - before >= minX && x + after < maxX && y >= minY && y < maxY && z - before >= minZ && z + after < maxZ;
  }

  /** The state of the body's whole width from height `from` up to, but not including, `to`. */
  column(x: number, z: number, from: number, to: number): number {
    let state = FREE;
    for (let y = from; y < to && (state === FREE || state === NOT_LOADED); y++) state |= this.layer(x, y, z);
    return state;
  }

  /** The state of the body's whole width at one height. */
  layer(x: number, y: number, z: number): number {
    if (this.#after === 0) return this.#costs.stateOf(this.#voxels.get(x, y, z));
    let state = FREE;
    for (let k = z - this.#before; k <= z + this.#after; k++) {
      for (let i = x - this.#before; i <= x + this.#after; i++) state |= this.#costs.stateOf(this.#voxels.get(i, y, k));
    }
    return state;
  }

  /** Whether the voxel itself blocks all through, so that no point in it can be a walker's feet. */
  isBuried(x: number, y: number, z: number): boolean {
    const value = this.#voxels.get(x, y, z);
    return (this.#costs.stateOf(value) & BLOCKED) !== 0 && !this.#costs.isShaped(value);
  }

  costAt(x: number, y: number, z: number): number {
    const costs = this.#costs;
    const { walks } = this.body;
    const center = this.#voxels.get(x, walks ? y - 1 : y, z);
    if (!walks || costs.stateOf(center) === BLOCKED) return costs.costOf(center);
    // A wide walker whose middle is over a hollow pays for the dearest voxel that bears it.
    let greatest = 0;
    for (let k = z - this.#before; k <= z + this.#after; k++) {
      for (let i = x - this.#before; i <= x + this.#after; i++) {
        const value = this.#voxels.get(i, y - 1, k);
        if (costs.stateOf(value) === BLOCKED) greatest = Math.max(greatest, costs.costOf(value));
      }
    }
    return greatest;
  }
}
