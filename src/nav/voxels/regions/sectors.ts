import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import type { WalkerBody } from "../walkers/floors.js";
import { SIDE, TALL_SHIFT } from "./runs.js";
import { type Door, type Region, Sector } from "./sector.js";
import type { Survey } from "./survey.js";
import { Surveyor } from "./surveyor.js";

// Work counts in nodes that are expanded for the first time. A survey takes one for so many runs, and each doubt so many.
const RUNS_PER_NODE = 8;
const DOUBT_WORK = 4;
/** Enough for the sectors around a goal, which edits there have surveyed again and again. */
const MAX_KEPT_NODES = 65_536;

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
  content: Survey | Sector;
}

/** The sectors that have been asked for. Each is kept until an edit in it. */
export class Sectors {
  /** The work done so far, in nodes. */
  work = 0;
  /** About how much memory they take. */
  bytes = 0;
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
      kept = { x, y, z, window, content };
      this.#kept.set(key, kept);
      // Open air and water share one survey.
      if (!content.isDone) this.work += content.runs.count / RUNS_PER_NODE;
    }
    if (kept.content instanceof Sector) return kept.content;
    const isShared = kept.content.isDone;
    if (this.#graph.nodes.size > MAX_KEPT_NODES) this.#graph.clear();
    const found = kept.content.advance(this.#graph, kept.window);
    this.work += DOUBT_WORK;
    if (found === undefined) return;
    kept.content = new Sector(kept.window, ...found, isShared);
    this.bytes += kept.content.bytes;
    return kept.content;
  }

  /** The region that a door leads to, likewise. */
  behind(door: Door): Region | undefined {
    if (door.region === undefined || door.region.isDropped) {
      door.region = this.ready(Math.floor(door.x / SIDE), door.y >> TALL_SHIFT, Math.floor(door.z / SIDE))?.regionAt(
        door,
      );
    }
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

  /** Searches under way must start over. */
  clear(): void {
    this.#kept.clear();
    this.#graph.clear();
    this.bytes = 0;
  }

  readonly #drop = (x: number, y: number, z: number): void => {
    const key = `${x},${y},${z}`;
    const content = this.#kept.get(key)?.content;
    this.#kept.delete(key);
    if (!(content instanceof Sector)) return;
    this.bytes -= content.bytes;
    content.drop();
  };
}
