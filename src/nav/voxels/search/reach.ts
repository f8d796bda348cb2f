import type { Vec3 } from "../../../query/types.js";
import { NOT_LOADED } from "../../search/cell-costs.js";
import { X, Y, Z } from "../graph/node-table.js";
import { NearbyRegions } from "../regions/nearby-regions.js";
import { RegionFlood } from "../regions/region-flood.js";
import type { Door, NearbyRegion, Region } from "../regions/sector.js";
import type { VoxelNavigator } from "../voxel-navigator.js";
import type { Aim, AStar } from "./a-star.js";

/** What is shut off is mostly around the goal, so the flood from there takes this many regions for each of the start's. */
const BACK_PER_FORWARD = 4;
/** A search is stuck when it has been no nearer for this many nodes, and for much of its time. */
export const PATIENCE = 256;

/** What a search has shown of a goal that was out of reach. It spares a crowd the work, until the next edit. */
export interface Approach {
  readonly aim: Aim;
  readonly isSealed: boolean;
  /** It holds for a start that is in none of the first, and in one of the second if there are any. */
  readonly shutOff: ReadonlySet<Region>;
  readonly within: ReadonlySet<Region> | undefined;
  /** No place that such a start has a way to is nearer than this, squared. */
  readonly distance: number;
  /** The nodes at just that distance. */
  readonly ties: readonly number[];
}

/**
 * Works beside a search, to show that its goal cannot be reached, and then that no place is nearer than one that it
 * has found. The search then ends early with just the path that it would have ended with. So what is cached, and how
 * the two share their time, changes no answer.
 */
export class Reach {
  readonly #navigator: VoxelNavigator;
  readonly #aim: Aim;
  readonly #search: AStar;
  readonly #start: Door;
  readonly #forward: RegionFlood;
  /** From the goal, if the agent can be there. */
  readonly #back: RegionFlood | undefined = undefined;
  /** From a region that is nearer than the search has come. */
  #trial: RegionFlood | undefined = undefined;
  /** The regions of those that ended without meeting `#forward`. */
  readonly #shutOff = new Set<Region>();
  #nearby: NearbyRegions | undefined = undefined;
  /** A region that is nearer than the search has come, and that it may yet come to. */
  #awaited: NearbyRegion | undefined = undefined;
  /** The nodes that are as near as the search's nearest. */
  #ties: number[] = [];
  /** The last search's, while it is yet to be seen whether it holds for this start; and while it is relied on. */
  #offered: Approach | undefined = undefined;
  #known: Approach | undefined = undefined;
  /** What it has relied on of that. */
  readonly #borrowed: ReadonlySet<Region>[] = [];

  /**
   * "sealed" if there is no way to the goal, "unloaded" if none in what is loaded, and "open" if there is one or both
   * sides are too large to tell.
   */
  verdict: "sealed" | "unloaded" | "open" | undefined = undefined;

  constructor(navigator: VoxelNavigator, aim: Aim, search: AStar) {
    const { nodes } = navigator.graph;
    const cellOf = (node: number): Vec3 => ({ x: nodes.cell(node, X), y: nodes.cell(node, Y), z: nodes.cell(node, Z) });
    this.#navigator = navigator;
    this.#aim = aim;
    this.#search = search;
    this.#start = { ...cellOf(aim.start), region: undefined };
    this.#forward = new RegionFlood(this.#start, true, aim.place);
    if (aim.goal >= 0) this.#back = new RegionFlood(cellOf(aim.goal), false, this.#start);
    else this.verdict = aim.goal === -NOT_LOADED ? "unloaded" : "sealed";
    if (isFor(navigator.approach, aim)) this.#offered = navigator.approach;
  }

  /** Whether the search will find nothing better than its nearest node. */
  get isSettled(): boolean {
    const search = this.#search;
    const ties =
      this.#known?.distance === search.distance ? this.#known.ties : this.#hasAllTies() ? this.#ties : undefined;
    return ties?.every((node) => search.hasPassed(node)) ?? false;
  }

  /** Keeps the regions that it has flooded through the next sweep. False if one has been dropped. */
  renew(): boolean {
    const floods = [this.#forward, this.#back, this.#trial].map((flood) => flood?.regions ?? []);
    for (const regions of [...floods, this.#shutOff, ...this.#borrowed]) {
      for (const { lease } of regions) {
        if (lease.isDropped) return false;
        lease.isUsed = true;
      }
    }
    return true;
  }

  /** After an edit that may have changed the regions near the goal. */
  forgetPlaces(): void {
    this.#nearby = this.#trial = this.#awaited = this.#known = undefined;
    this.#ties = [];
  }

  /** Does one piece of work, if it has any. Returns about how many nodes' worth that was. */
  advance(): number {
    const { sectors } = this.#navigator;
    const before = sectors.work;
    if (this.#offered !== undefined) this.#consider(this.#offered);
    else if (this.verdict === undefined) this.verdict = this.#judge(this.#back as RegionFlood);
    else if (this.verdict === "open" || !this.#approach()) return 0;
    return 1 + sectors.work - before;
  }

  /** Leaves what it has found to later searches. */
  finish(): void {
    if (!this.#hasAllTies()) return;
    const { isOver, regions } = this.#forward;
    this.#navigator.approach = {
      aim: { ...this.#aim, place: { ...this.#aim.place } },
      // What it took over from the last one is not among its own regions.
      isSealed: this.verdict === "sealed" && this.#borrowed.length === 0,
      shutOff: this.#shutOff,
      within: isOver ? regions : undefined,
      distance: this.#search.distance,
      ties: this.#ties,
    };
  }

  #hasAllTies(): boolean {
    return this.#nearby !== undefined && this.#nearby.distance > this.#search.distance;
  }

  #consider(approach: Approach): void {
    const { shutOff, within, isSealed } = approach;
    const region = this.#navigator.sectors.behind(this.#start);
    if (region === undefined) return;
    this.#offered = undefined;
    if (approach !== this.#navigator.approach || shutOff.has(region) || within?.has(region) === false) return;
    this.#known = approach;
    this.#borrowed.push(shutOff, within ?? shutOff);
    if (isSealed) this.verdict = "sealed";
  }

  /** The verdict depends only on what each flood finds by its end or its limit, and not on which gets there first. */
  #judge(back: RegionFlood): Reach["verdict"] {
    const forward = this.#forward;
    if (this.#flood(back)) return "open";
    if (forward.regions.size === 0) return;
    const isOver = back.isOver || forward.isOver;
    const isSealed = (back.isOver && !back.metUnloaded) || (forward.isOver && !forward.metUnloaded);
    // Either might yet end sealed, until it meets unloaded space.
    if (isSealed || (isOver && back.metUnloaded && forward.metUnloaded)) {
      if (back.isOver) this.#noteShutOff(back);
      return isSealed ? "sealed" : "unloaded";
    }
    return this.#canGoOn(back) || this.#canGoOn(forward) ? undefined : "open";
  }

  /** Works through the regions that are as near to the goal as the search has come. Returns false if it must wait. */
  #approach(): boolean {
    const { graph, sectors } = this.#navigator;
    const search = this.#search;
    const { distance: nearest, expanded, nearerAt } = search;
    if (this.#known !== undefined && (nearest === this.#known.distance || expanded < PATIENCE + 2 * nearerAt))
      return false;
    this.#nearby ??= new NearbyRegions(graph, sectors, this.#aim.place, nearest);
    const { next, distance } = this.#nearby;
    if (distance > nearest) return false;
    if (next !== undefined && !this.#isShutOff(next.region)) {
      if (distance < nearest) return next !== this.#awaited && this.#test(next);
      for (const { x, y, z } of next.cells) this.#ties.push(graph.nodeAt(x, y, z));
    }
    this.#trial = undefined;
    this.#nearby.advance();
    return true;
  }

  /** Works at whether the start has a way to a region. */
  #test(nearby: NearbyRegion): boolean {
    this.#trial ??= new RegionFlood(nearby.cells[0], false, this.#start);
    const trial = this.#trial;
    if (this.#canGoOn(trial) || this.#forward.regions.size === 0) {
      if (this.#flood(trial)) this.#awaited = nearby;
    } else if (trial.isOver) this.#noteShutOff(trial);
    else this.#awaited = nearby;
    return true;
  }

  /** Takes one flood further, and returns whether they have met. Each first takes the region that it begins in. */
  #flood(back: RegionFlood): boolean {
    const forward = this.#forward;
    const { sectors } = this.#navigator;
    const isDue = back.regions.size > BACK_PER_FORWARD * forward.regions.size || !this.#canGoOn(back);
    const isForward = isDue && this.#canGoOn(forward);
    const region = isForward ? forward.advance(sectors) : back.advance(sectors, this.#shutOff);
    return region !== undefined && (isForward ? back : forward).regions.has(region);
  }

  #canGoOn({ isOver, regions }: RegionFlood): boolean {
    return !isOver && regions.size <= this.#aim.maxRegions;
  }

  #noteShutOff({ regions }: RegionFlood): void {
    for (const region of regions) this.#shutOff.add(region);
  }

  #isShutOff(region: Region): boolean {
    return this.#forward.isOver ? !this.#forward.regions.has(region) : this.#shutOff.has(region);
  }
}

/** Whether an approach was to the same goal, within the same limits. */
export function isFor(approach: Approach | undefined, { goal, place, maxRegions }: Aim): boolean {
  if (approach === undefined || approach.aim.goal !== goal || approach.aim.maxRegions !== maxRegions) return false;
  const { x, y, z } = approach.aim.place;
  return place.x === x && place.y === y && place.z === z;
}
