import type { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import { lowestOf } from "./runs.js";
import type { Crossing, Layout } from "./survey.js";

// What V8 takes for each, about.
const SECTOR_BYTES = 1500;
const RUN_BYTES = 10;
const REGION_BYTES = 300;
const DOOR_BYTES = 70;

/** A cell of another region, and that region once it has been looked up. */
export interface Door extends Vec3 {
  region: Region | undefined;
}

/** Whether a sector is still kept. Its regions share this, so that one that is dropped holds nothing else. */
export interface Lease {
  /** Since the last sweep. */
  isUsed: boolean;
  /** By an edit in it, or by a sweep. */
  isDropped: boolean;
}

/** Places of one sector that all have ways to each other. */
export interface Region {
  /** For the regions that have a move into it, and that it has a move to. One may have several. */
  entrances: Door[];
  exits: Door[];
  /** Its nodes' `IN_FROM_UNLOADED` and `OUT_TO_UNLOADED`. */
  readonly marks: number;
  readonly lease: Lease;
}

/** A region, those of its cells that are nearest to a place, and their squared distance. */
export interface NearbyRegion {
  readonly region: Region;
  readonly cells: Vec3[];
  distance: number;
}

/** The regions of one block of cells. */
export class Sector {
  readonly bytes: number;
  readonly #window: Block;
  readonly #layout: Layout;
  readonly #regions: Region[];

  constructor(window: Block, layout: Layout, crossings: readonly Crossing[], lease: Lease, sharesLayout: boolean) {
    const { minX, minY, minZ } = window;
    const layoutBytes = sharesLayout ? 0 : RUN_BYTES * layout.runs.count + (layout.floors?.byteLength ?? 0);
    this.bytes = SECTOR_BYTES + layoutBytes + REGION_BYTES * layout.marks.length + DOOR_BYTES * crossings.length;
    this.#window = window;
    this.#layout = layout;
    this.#regions = layout.marks.map((marks) => ({ entrances: [], exits: [], marks, lease }));
    for (const { region, isExit, x, y, z } of crossings) {
      const { exits, entrances } = this.#regions[region];
      (isExit ? exits : entrances).push({ x: minX + x, y: minY + y, z: minZ + z, region: undefined });
    }
  }

  /** Their neighbours still refer to its regions, and must not keep all that those once led to. */
  drop(): void {
    for (const region of this.#regions) region.entrances = region.exits = [];
  }

  /** For a place of its own. */
  regionAt({ x, y, z }: Vec3): Region {
    const { minX, minY, minZ } = this.#window;
    const { runs } = this.#layout;
    return this.#regions[runs.tags[runs.find(x - minX, y - minY, z - minZ)]];
  }

  /** For a place with a whole x. */
  regionsNear(place: Vec3): NearbyRegion[] {
    const { minX, minY, minZ } = this.#window;
    const { runs, floors } = this.#layout;
    const nearby = this.#regions.map((region): NearbyRegion => ({ region, cells: [], distance: Infinity }));
    for (let run = 0; run < runs.count; run++) {
      const bits = runs.bits[run];
      const x = Math.min(Math.max(place.x, minX + lowestOf(bits)), minX + 31 - Math.clz32(bits));
      const y = minY + runs.yOf(run);
      const z = minZ + runs.zOf(run);
      const dx = x - place.x;
      const floor = floors?.[run] ?? NaN;
      const dy = (Number.isNaN(floor) ? y : floor) - place.y;
      const dz = z - place.z;
      const distance = dx * dx + dy * dy + dz * dz;
      const best = nearby[runs.tags[run]];
      if (distance > best.distance) continue;
      if (distance < best.distance) best.cells.length = 0;
      best.distance = distance;
      best.cells.push({ x, y, z });
    }
    return nearby;
  }
}
