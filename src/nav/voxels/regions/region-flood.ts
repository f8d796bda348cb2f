import type { Vec3 } from "../../../query/types.js";
import { IN_FROM_UNLOADED, OUT_TO_UNLOADED } from "../graph/node-table.js";
import { NearestFirst } from "./nearest-first.js";
import type { Door, Region } from "./sector.js";
import type { Sectors } from "./sectors.js";

/** Floods the regions that a cell has a way to, or those that have a way to it. It heads for where it may meet another. */
export class RegionFlood {
  readonly regions = new Set<Region>();
  /** Whether the ways may go on where the world is not loaded. */
  metUnloaded = false;
  readonly #isForward: boolean;
  readonly #towards: Vec3;
  readonly #doors = new NearestFirst<Door>();

  constructor({ x, y, z }: Vec3, isForward: boolean, towards: Vec3) {
    this.#isForward = isForward;
    this.#towards = towards;
    this.#doors.add({ x, y, z, region: undefined }, 0);
  }

  get isOver(): boolean {
    return this.#doors.distance === Infinity;
  }

  /** Tries one door. Returns the region behind it if that is new, and not among `skipped`. */
  advance(sectors: Sectors, skipped?: ReadonlySet<Region>): Region | undefined {
    const doors = this.#doors;
    const region = sectors.behind(doors.first);
    if (region === undefined) return;
    doors.removeFirst();
    if (this.regions.has(region) || skipped?.has(region)) return;
    this.regions.add(region);
    if (region.marks & (this.#isForward ? OUT_TO_UNLOADED : IN_FROM_UNLOADED)) this.metUnloaded = true;
    const { x, y, z } = this.#towards;
    for (const door of this.#isForward ? region.exits : region.entrances) {
      doors.add(door, Math.abs(door.x - x) + Math.abs(door.y - y) + Math.abs(door.z - z));
    }
    return region;
  }
}
