import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import type { WalkerBody } from "../walkers/floors.js";
import { SIDE, TALL_SHIFT } from "./runs.js";
import { type Door, type Lease, type Region, Sector } from "./sector.js";
import type { Survey } from "./survey.js";
import { Surveyor } from "./surveyor.js";

// Work counts in nodes that are expanded for the first time. A survey takes one for so many runs, and each doubt so many.
const RUNS_PER_NODE = 8;
const DOUBT_WORK = 4;
/** Enough for the sectors around a goal, which edits there have surveyed again and again. */
const MAX_KEPT_NODES = 65_536;
/** A sweep is due once they have grown by this much. */
const BYTES_PER_SWEEP = 25_000_000;

/** Writes the sectors that hold some cells. */
export function sectorsOf({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Block): Block {
  const first = (min: number): number => Math.floor(min / SIDE);
  const end = (max: number): number => Math.ceil(max / SIDE);
  out.set(first(minX), minY >> TALL_SHIFT, first(minZ), end(maxX), ((maxY - 1) >> TALL_SHIFT) + 1, end(maxZ));
  return out;
}

/** Writes the cells of some sectors. */
export function cellsOf({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Block): Block {
  out.set(minX * SIDE, minY << TALL_SHIFT, minZ * SIDE, maxX * SIDE, maxY << TALL_SHIFT, maxZ * SIDE);
  return out;
}

interface Kept extends Vec3 {
  readonly window: Block;
  readonly lease: Lease;
  content: Survey | Sector;
  bytes: number;
}

/** The sectors that have been asked for. Each is kept until an edit in it, or until it goes unused between two sweeps. */
export class Sectors {
  /** The work done so far, in nodes. */
  work = 0;
  /** About how much memory they take. */
  bytes = 0;
  /** The fewest `bytes` that `sweep` has seen since the last one. */
  #least = 0;
  readonly #graph: VoxelGraph;
  readonly #surveyor: Surveyor;
  readonly #kept = new Map<string, Kept>();
  readonly #range = new Block();

  /** The graph must be its own: a survey may ask it about more cells than searches could keep. */
  constructor(graph: VoxelGraph, body: WalkerBody) {
    this.#graph = graph;
    this.#surveyor = new Surveyor(graph, body);
  }

  /** The sector at these coordinates of sectors. If it is not ready, this does one more piece of the work. */
  ready(x: number, y: number, z: number): Sector | undefined {
    const key = `${x},${y},${z}`;
    let kept = this.#kept.get(key);
    if (kept === undefined) {
      const window = new Block();
      window.set(x, y, z, x + 1, y + 1, z + 1);
      const content = this.#surveyor.survey(cellsOf(window, window));
      kept = { x, y, z, window, lease: { isUsed: true, isDropped: false }, content, bytes: content.bytes };
      this.#kept.set(key, kept);
      this.bytes += kept.bytes;
      // Open air and water share one survey.
      if (!content.isDone) this.work += content.runs.count / RUNS_PER_NODE;
    }
    kept.lease.isUsed = true;
    if (kept.content instanceof Sector) return kept.content;
    const isShared = kept.content.isDone;
    if (this.#graph.nodes.size > MAX_KEPT_NODES) this.#graph.clear();
    const found = kept.content.advance(this.#graph, kept.window);
    this.work += DOUBT_WORK;
    if (found === undefined) return;
    kept.content = new Sector(kept.window, ...found, kept.lease, isShared);
    this.bytes += kept.content.bytes - kept.bytes;
    kept.bytes = kept.content.bytes;
    return kept.content;
  }

  /** The region that a door leads to, likewise. */
  behind(door: Door): Region | undefined {
    if (door.region === undefined || door.region.lease.isDropped) {
      const sector = this.ready(Math.floor(door.x / SIDE), door.y >> TALL_SHIFT, Math.floor(door.z / SIDE));
      door.region = sector?.regionAt(door);
    } else door.region.lease.isUsed = true;
    return door.region;
  }

  /** After an edit of `cells`, with what is affected by them. */
  invalidate(cells: Block, around: Block): void {
    const kept = this.#kept;
    this.#graph.invalidate(cells, around);
    if (kept.size === 0) return;
    const range = sectorsOf(around, this.#range);
    if (range.volume < kept.size) range.visit(this.#drop);
    else for (const { x, y, z } of kept.values()) if (range.has(x, y, z)) this.#drop(x, y, z);
  }

  /**
   * If one is due, drops those that have not been used since the last, and returns true. A fixed limit would have a goal
   * that needs more surveyed anew for every query.
   */
  sweep(): boolean {
    this.#least = Math.min(this.#least, this.bytes);
    if (this.bytes - this.#least < BYTES_PER_SWEEP) return false;
    for (const { x, y, z, lease } of this.#kept.values()) {
      if (!lease.isUsed) this.#drop(x, y, z);
      lease.isUsed = false;
    }
    this.#least = this.bytes;
    return true;
  }

  /** Searches under way must start over. */
  clear(): void {
    this.#kept.clear();
    this.#graph.clear();
    this.bytes = 0;
  }

  readonly #drop = (x: number, y: number, z: number): void => {
    const key = `${x},${y},${z}`;
    const kept = this.#kept.get(key);
    if (kept === undefined) return;
    this.#kept.delete(key);
    this.bytes -= kept.bytes;
    kept.lease.isDropped = true;
    if (kept.content instanceof Sector) kept.content.drop();
  };
}
