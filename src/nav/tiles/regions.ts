import type { Block } from "../../cells/block.js";
import { PATCH, type TileArea } from "./tile-area.js";
import type { TileMap } from "./tile-map.js";

/** Regions that a flood has found to be connected. */
interface Island {
  /** The version of the walls that it holds for. */
  readonly version: number;
  /** The island that it has been merged into. */
  parent: Island | null;
  /** Its regions whose neighbours are yet to be visited. Once there are none, it is whole. */
  readonly shore: Region[];
}

/** The cells of one patch that are connected within it. */
export interface Region {
  readonly patch: number;
  neighbors: Region[] | null;
  island: Island | null;
}

interface PatchRegions {
  /** Each cell's index in `regions` plus 1, or 0 if it is blocked. Null if there is nothing to tell apart. */
  readonly labels: Uint8Array | null;
  readonly regions: readonly Region[];
}

const SOLID_PATCH: PatchRegions = { labels: null, regions: [] };
const pending = /* @__PURE__ */ new Int32Array(256);
const rows = /* @__PURE__ */ new Int32Array(PATCH);
/** The cells of a patch's outer ring. */
const RIM = /* @__PURE__ */ Array.from({ length: 256 }, (_, cell) => cell).filter(
  (cell) => ((cell + 1) & 15) < 2 || (((cell >> 4) + 1) & 15) < 2,
);

/**
 * Tells which cells are connected. Patches are labelled as they are met, and their graph is flooded from both ends, so
 * the answer costs by the smaller side. An edit drops the labels of its own patch, and the floods.
 */
export class Regions {
  readonly #map: TileMap;
  readonly #area: TileArea;
  /** A move past a corner joins nothing that the others do not. */
  readonly #stride: number = 0;
  #patches: (PatchRegions | undefined)[] = [];
  #changesSeen = 0;
  #wallsSeen = 0;

  constructor(map: TileMap) {
    this.#map = map;
    this.#area = map.area;
    this.#stride = map.area.topology.moves.length === 8 ? 2 : 1;
    this.clear();
  }

  refresh(): void {
    const { changes, walls } = this.#map;
    if (walls.version !== this.#wallsSeen && !changes.replay(this.#changesSeen, this)) this.clear();
    this.#changesSeen = changes.count;
    this.#wallsSeen = walls.version;
  }

  changed(cells: Block): void {
    const patch = this.#area.cellAt(cells.minX, cells.minY) >> 8;
    if (this.#map.walls.versions[patch] <= this.#wallsSeen) return;
    this.#patches[patch] = undefined;
    this.#map.forEachAround(cells, (other) => {
      for (const region of this.#patches[other]?.regions ?? []) region.neighbors = null;
    });
  }

  clear(): void {
    this.#patches = new Array(this.#area.patches).fill(undefined);
  }

  /** Undefined for a blocked cell. */
  regionOf(cell: number): Region | undefined {
    const { labels, regions } = this.#label(cell >> 8);
    const label = labels === null ? regions.length : labels[cell & 255];
    return label === 0 ? undefined : regions[label - 1];
  }

  /** Whether any cell of a patch can be reached from a region. */
  reachesPatch(from: Region, patch: number): boolean {
    // A whole island has had all its patches labelled.
    if (this.#patches[patch] === undefined && this.#islandOf(from).shore.length === 0) return false;
    return this.#label(patch).regions.some((region) => this.connects(from, region));
  }

  connects(a: Region, b: Region): boolean {
    for (let turn = 0; ; turn ^= 1) {
      const island = this.#islandOf(turn ? b : a);
      const other = this.#islandOf(turn ? a : b);
      if (island === other) return true;
      if (island.shore.length === 0 || other.shore.length === 0) return false;
      this.#spread(island, (turn ? a : b).patch);
    }
  }

  #islandOf(region: Region): Island {
    let { island } = region;
    if (island?.version !== this.#wallsSeen) island = { version: this.#wallsSeen, parent: null, shore: [region] };
    while (island.parent !== null) island = island.parent;
    region.island = island;
    return island;
  }

  /** Visits the neighbours of one region of the shore, and leaves the one nearest to a patch to be next. */
  #spread(first: Island, towards: number): void {
    let island = first;
    const region = island.shore.pop() as Region;
    region.neighbors ??= this.#listNeighbors(region);
    let nearest = Infinity;
    for (const next of region.neighbors) {
      if (next.island?.version === this.#wallsSeen) {
        island = merge(island, this.#islandOf(next));
        continue;
      }
      next.island = island;
      const { shore } = island;
      const distance = this.#distance(next.patch, towards);
      if (distance < nearest) shore.push(next);
      else shore[shore.push(shore[shore.length - 1]) - 2] = next;
      nearest = Math.min(nearest, distance);
    }
  }

  #distance(a: number, b: number): number {
    const area = this.#area;
    const x = area.xOf(a << 8) - area.xOf(b << 8);
    const y = area.yOf(a << 8) - area.yOf(b << 8);
    return x * x + y * y;
  }

  #listNeighbors(region: Region): Region[] {
    const area = this.#area;
    const { patch } = region;
    const { isOpen } = this.#map;
    const row = 1 << area.rowShift;
    // Among open patches, those at the corners are met through those at the sides.
    const isAmongOpen = (middle: number): number => isOpen[middle - 1] & isOpen[middle] & isOpen[middle + 1];
    if (area.isInner(patch) && isAmongOpen(patch - row) & isAmongOpen(patch) & isAmongOpen(patch + row)) {
      return [
        this.#onlyRegion(patch - row),
        this.#onlyRegion(patch - 1),
        this.#onlyRegion(patch + 1),
        this.#onlyRegion(patch + row),
      ];
    }
    const neighbors: Region[] = [];
    const { labels, regions } = this.#label(patch);
    const label = regions.indexOf(region) + 1;
    // A seam may run through a patch that the area cuts short.
    const hasSeam = area.wraps && !area.isInner(patch);
    for (let i = 0; i < (hasSeam ? 256 : RIM.length); i++) {
      const cell = (patch << 8) | (hasSeam ? i : RIM[i]);
      if (labels !== null && labels[cell & 255] !== label) continue;
      const first = area.stepsOf(cell);
      for (let move = 0; move < area.topology.moves.length; move += this.#stride) {
        const next = cell + area.steps[first | move];
        const other = next < 0 || (next >> 8 === patch && !hasSeam) ? undefined : this.regionOf(next);
        if (other !== undefined && other !== region && !neighbors.includes(other)) neighbors.push(other);
      }
    }
    return neighbors;
  }

  #onlyRegion(patch: number): Region {
    return this.#label(patch).regions[0];
  }

  #label(patch: number): PatchRegions {
    this.#patches[patch] ??= this.#floodPatch(patch);
    return this.#patches[patch];
  }

  #floodPatch(patch: number): PatchRegions {
    const { walls, isOpen, greatest } = this.#map;
    if (isOpen[patch] === 1) return { labels: null, regions: [{ patch, neighbors: null, island: null }] };
    if (greatest[patch] === 0) return SOLID_PATCH;

    const area = this.#area;
    const { steps, width, height } = area;
    const count = area.topology.moves.length;
    const x = area.xOf(patch << 8);
    const y = area.yOf(patch << 8);
    // The cells that are free and not labelled yet.
    for (let i = 0; i < PATCH; i++)
      rows[i] = y + i < height ? ~walls.row(x, y + i) & ~(-1 << Math.min(PATCH, width - x)) : 0;
    const labels = new Uint8Array(256);
    const regions: Region[] = [];
    for (let row = 0; row < PATCH; row++) {
      while (rows[row] !== 0) {
        const label = regions.push({ patch, neighbors: null, island: null });
        pending[0] = (row << 4) | (31 - Math.clz32(rows[row]));
        rows[row] ^= 1 << (pending[0] & 15);
        for (let left = 1; left > 0; ) {
          const cell = pending[--left];
          labels[cell] = label;
          for (let move = 0; move < count; move += this.#stride) {
            const next = cell + steps[(cell << 3) | move];
            if (next >> 8 !== 0 || ((rows[next >> 4] >> (next & 15)) & 1) === 0) continue;
            rows[next >> 4] ^= 1 << (next & 15);
            pending[left++] = next;
          }
        }
      }
    }
    return { labels, regions };
  }
}

/** Union by size, of the shores. */
function merge(a: Island, b: Island): Island {
  if (a === b) return a;
  const [kept, gone] = a.shore.length >= b.shore.length ? [a, b] : [b, a];
  gone.parent = kept;
  while (gone.shore.length > 0) kept.shore.push(gone.shore.pop() as Region);
  return kept;
}
