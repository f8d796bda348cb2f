import type { Vec3 } from "../../../query/types.js";
import { NOT_LOADED } from "../../search/cell-costs.js";
import { NONE } from "../graph/node-table.js";
import type { VoxelNavigator } from "../voxel-navigator.js";
import type { Aim, AStar } from "./a-star.js";
import type { BackFlood } from "./back-flood.js";
import { type Enclosure, isAgainst, LEAST_KEPT_SIZE, separates } from "./enclosures.js";
import { NearbyPlaces } from "./nearby-places.js";

/** A search is stuck when it has been no nearer for this many nodes, and for much of its time. */
export const PATIENCE = 512;
/** Each approach inherits the enclosures of the one before, up to so many. */
const MAX_RELIED_ON = 16;

/** What a search has shown of the places around a goal that was out of reach. It holds until the next edit. */
export interface Approach {
  readonly place: Vec3;
  /** Every node that is nearer than this, squared, is shut off by one of `enclosures`. */
  readonly distance: number;
  readonly enclosures: readonly Enclosure[];
  /** The others at just that distance. */
  readonly ties: readonly number[];
}

/**
 * Works beside a search, to show that its goal cannot be reached, and then that no place is nearer than one that it
 * has found. The search then ends early with just the path that it would have ended with. So what is cached, and how
 * the two share their time, changes no answer.
 */
export class Reach {
  /**
   * What the places that have a way to the goal are like: "sealed" off from the start, "unloaded" if only as far as is
   * loaded, and "open" if they hold the start or are too many.
   */
  verdict: "sealed" | "unloaded" | "open" | undefined = undefined;

  readonly #navigator: VoxelNavigator;
  readonly #aim: Aim;
  readonly #search: AStar;
  readonly #flood: BackFlood;
  /** What earlier searches found, and this one relies on. */
  readonly #enclosures: Enclosure[];
  /** How much of the flood is kept for later searches. */
  #kept = 0;
  #places: NearbyPlaces | undefined = undefined;
  /** A node that is nearer than the search's nearest, and that it will come to. */
  #awaited = NONE;
  /** The nodes that are as near as the search's nearest. */
  #ties: number[] = [];
  /** An earlier search's, which spares this one the work if it gets as near. */
  #approach: Approach | undefined = undefined;

  constructor(navigator: VoxelNavigator, aim: Aim, search: AStar, flood: BackFlood) {
    const { start, goal, place, maxNodes, maxFlood } = aim;
    this.#navigator = navigator;
    this.#aim = aim;
    this.#search = search;
    this.#flood = flood;
    flood.clear();
    this.#enclosures = navigator.enclosures.against(start);
    // One that this search could not have found for itself must not change its answer.
    const isSmall = ({ size, isShutTo }: Enclosure): boolean => size <= (isShutTo === "entering" ? maxFlood : maxNodes);
    const known =
      goal >= 0 && this.#enclosures.find((one) => one.isSealed && isSmall(one) && separates(one, start, goal));
    if (known) navigator.enclosures.add(known);
    const { approach } = navigator;
    const isSameGoal = approach?.place.x === place.x && approach.place.y === place.y && approach.place.z === place.z;
    if (isSameGoal && approach.enclosures.every((enclosure) => isAgainst(enclosure, start))) {
      this.#approach = approach;
      for (const one of approach.enclosures) if (!this.#enclosures.includes(one)) this.#enclosures.push(one);
    }
    if (goal === -NOT_LOADED) this.verdict = "unloaded";
    else if (goal < 0 || known) this.verdict = "sealed";
    else this.#flood.begin(goal);
  }

  /** How many nodes it holds. */
  get size(): number {
    return this.#flood.size;
  }

  /** Whether the search will find nothing better than its nearest node. */
  get isSettled(): boolean {
    const search = this.#search;
    const isKnown = this.#approach?.distance === search.distance;
    const ties = isKnown ? this.#approach?.ties : this.#hasAllTies() ? this.#ties : undefined;
    if (ties === undefined) return false;
    for (const node of ties) if (!search.hasPassed(node)) return false;
    return true;
  }

  /** Whether the answer may hang on this node's moves. */
  dependsOn(node: number): boolean {
    return this.#flood.nodes.has(node) || this.#enclosures.some(({ nodes }) => nodes.has(node));
  }

  /** After an edit that may have added or removed places near the goal. */
  forgetPlaces(): void {
    this.#places = this.#approach = undefined;
    this.#awaited = NONE;
    this.#ties = [];
  }

  /** Does one piece of work, if it has any. Returns about how many nodes' worth that was. */
  advance(): number {
    const flood = this.#flood;
    if (this.verdict === undefined) {
      const { maxNodes, maxFlood } = this.#aim;
      if (!flood.advance(this.#search, flood.metUnloaded ? maxNodes : maxFlood)) this.verdict = "open";
      else if (!flood.isUnderWay) this.verdict = flood.metUnloaded ? "unloaded" : "sealed";
      if (this.verdict !== undefined) this.#keepFlood();
      return 1;
    }
    if (this.verdict === "open") return 0;
    if (!flood.isUnderWay) return this.#advancePlaces();
    if (flood.advance(this.#search, Infinity) && !flood.isUnderWay) this.#awaited = NONE;
    return 1;
  }

  /** Leaves what it has found to later searches. */
  finish(): void {
    if (this.#flood.isUnderWay) return;
    this.#keepFlood();
    if (!this.#hasAllTies() || this.#enclosures.length > MAX_RELIED_ON) return;
    const enclosures = [...this.#enclosures, this.#flood.toEnclosure()];
    const { distance } = this.#search;
    this.#navigator.approach = { place: { ...this.#aim.place }, distance, enclosures, ties: this.#ties };
  }

  #hasAllTies(): boolean {
    return this.#places !== undefined && this.#places.distance > this.#search.distance;
  }

  #advancePlaces(): number {
    const { graph, patches } = this.#navigator;
    const search = this.#search;
    if (this.#approach !== undefined) {
      // From another start, the same places may be out of reach.
      const isStuck = search.expanded > PATIENCE + 2 * search.nearerAt;
      if (search.distance === this.#approach.distance || !isStuck) return 0;
    }
    this.#places ??= new NearbyPlaces(graph, patches, this.#aim.place, search.distance);
    const places = this.#places;
    const { node, distance } = places;
    if (distance > search.distance) return 0;
    if (node !== NONE && !this.#isShutOff(node)) {
      if (distance === search.distance) {
        this.#ties.push(node);
      } else if (node === this.#awaited) {
        return 0;
      } else {
        this.#awaited = node;
        this.#flood.begin(node);
        return 1;
      }
    }
    const before = patches.work;
    places.advance(this.#isShutOff);
    return 1 + patches.work - before;
  }

  readonly #isShutOff = (node: number): boolean => {
    if (this.#flood.nodes.has(node)) return true;
    for (const enclosure of this.#enclosures) if (separates(enclosure, this.#aim.start, node)) return true;
    return false;
  };

  #keepFlood(): void {
    if (this.size < this.#kept + LEAST_KEPT_SIZE) return;
    this.#kept = this.size;
    this.#navigator.enclosures.add(this.#flood.toEnclosure());
  }
}
