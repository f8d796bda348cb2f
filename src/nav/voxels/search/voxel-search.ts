import type { Block } from "../../../cells/block.js";
import { FREE } from "../../search/cell-costs.js";
import { WALKING } from "../../search/metric.js";
import type { PathQuery, PathSearch } from "../../search/navigator.js";
import type { PathBuilder } from "../../search/path-builder.js";
import type { Path } from "../../types.js";
import { Bookmark } from "../graph/node-history.js";
import type { NodeSet } from "../graph/node-set.js";
import type { VoxelNavigator } from "../voxel-navigator.js";
import type { Aim, AStar } from "./a-star.js";
import type { BackFlood } from "./back-flood.js";
import { LEAST_KEPT_SIZE } from "./enclosures.js";
import { PATIENCE, Reach } from "./reach.js";

/** The nodes that A* expands in its first turn. Later ones are longer. */
const TURN = 32;
// The work of `Reach` for each of them: while they get nearer to the goal, once they do not, and if it is also out of reach.
const SHARE_WHILE_NEARING = 1 / 32;
const SHARE_WHILE_STUCK = 1;
const SHARE_OUT_OF_REACH = 4;
/** 512², for walkers. A flood is cheaper than a search and is kept, so it may go further. Flyers' caches hold too few. */
const DEFAULT_MAX_FLOOD = 262_144;
/** For a goal that is further than the default budget could lead. All of that would take a flyer seconds. */
const FAR_GOAL_NODES = 4096;

/** What one search leaves to the next, to spare it the allocation. */
export interface SearchMemory {
  readonly aStar: AStar;
  readonly flood: BackFlood;
}

/** One search among voxels: A* and `Reach` take turns. */
export class VoxelSearch implements PathSearch {
  readonly #navigator: VoxelNavigator;
  readonly #query: PathQuery;
  readonly #aim: Aim;
  readonly #memory: SearchMemory;
  readonly #aStar: AStar;
  readonly #reach: Reach;
  readonly #bookmark = new Bookmark();
  #editsSeen = 0;
  #prunes: boolean;
  /** Where a first pass with `prune` has looked. */
  #pruned: NodeSet | undefined = undefined;
  /** The work that `Reach` is due. */
  #due = 0;

  constructor(navigator: VoxelNavigator, query: PathQuery, memory: SearchMemory) {
    const { aStar, flood } = memory;
    const { graph } = navigator;
    const { start, goal, goalState, prune } = query;
    const bound = navigator.boundFor(start, goal, goalState);
    this.#navigator = navigator;
    this.#query = query;
    this.#aim = {
      start: graph.nodeOf(start),
      goal: goalState === FREE ? graph.nodeOf(goal) : -goalState,
      place: goal,
      bound,
      rate: bound.leastCost(start),
      ...limitsOf(query, graph.metric.movement === WALKING),
    };
    this.#memory = memory;
    this.#aStar = aStar;
    this.#prunes = prune && goalState === FREE;
    aStar.begin(this.#aim, this.#prunes);
    this.#reach = new Reach(navigator, this.#aim, aStar, flood);
  }

  step(nodes: number, builder: PathBuilder): Path["status"] | undefined {
    const aStar = this.#aStar;
    const reach = this.#reach;
    let status: Path["status"] | undefined;
    for (let left = nodes; left > 0 && status === undefined; status = this.#conclude()) {
      if (this.#due >= 1 || aStar.end !== undefined) {
        const work = reach.advance();
        left -= work;
        this.#due = work === 0 ? 0 : this.#due - work;
      } else {
        const count = Math.min(left, TURN + (aStar.expanded >> 3));
        aStar.advance(count);
        left -= count;
        this.#due += count * this.#share();
      }
    }
    if (status === undefined) {
      this.#navigator.history.mark(this.#bookmark, aStar.labels.size + reach.size);
      this.#editsSeen = this.#navigator.edits.count;
      return;
    }
    aStar.write(this.#query.start, builder);
    reach.finish();
    // Listing the nodes is more work than a slice may do.
    if (nodes === Infinity) this.#keepDeadEnd();
    return status;
  }

  isSpoiled(): boolean {
    const { history, edits } = this.#navigator;
    const { start, goal, goalState } = this.#query;
    const aStar = this.#aStar;
    const reach = this.#reach;
    const isAside = (node: number): boolean =>
      !(node === this.#aim.goal || aStar.has(node) || this.#pruned?.has(node) || reach.dependsOn(node));
    if (!history.every(this.#bookmark, isAside)) return true;
    if (edits.count === this.#editsSeen) return false;
    const radius = Math.sqrt(aStar.distance) + 2;
    const changed = ({ minX, minY, minZ, maxX, maxY, maxZ }: Block): void => {
      const { x, y, z } = goal;
      if (Math.max(minX - x, x - maxX, minY - y, y - maxY, minZ - z, z - maxZ) < radius) reach.forgetPlaces();
    };
    if (!edits.replay(this.#editsSeen, { changed })) reach.forgetPlaces();
    return !this.#navigator.boundFor(start, goal, goalState).equals(this.#aim.bound);
  }

  release(): void {
    this.#navigator.spare = this.#memory;
  }

  #share(): number {
    const { expanded, nearerAt } = this.#aStar;
    const stuckFor = expanded - nearerAt;
    if (this.#reach.verdict !== undefined) return stuckFor > TURN / 2 ? SHARE_OUT_OF_REACH : SHARE_WHILE_NEARING;
    return stuckFor > Math.max(PATIENCE, expanded / 3) ? SHARE_WHILE_STUCK : SHARE_WHILE_NEARING;
  }

  #conclude(): Path["status"] | undefined {
    const aStar = this.#aStar;
    const { end, metUnloaded } = aStar;
    const { verdict } = this.#reach;
    if (end === "found") return end;
    if (this.#prunes) {
      if (end === undefined && (verdict === undefined || verdict === "open")) return;
      // Each pass has the whole budget, so that pruning loses no path.
      this.#prunes = false;
      this.#pruned = aStar.reached();
      aStar.begin(this.#aim, false);
      return;
    }
    if (end === "exhausted" && !metUnloaded) return "unreachable";
    if (verdict === undefined) return;
    const status = verdict === "sealed" ? "unreachable" : verdict === "unloaded" && metUnloaded ? verdict : undefined;
    if (end === undefined) return status !== undefined && this.#reach.isSettled ? status : undefined;
    return status ?? (end === "exhausted" ? "unloaded" : end);
  }

  /** Leaves all that the start has a way to, if that is known, to later searches. */
  #keepDeadEnd(): void {
    const { end, metUnloaded, expanded } = this.#aStar;
    if (end !== "exhausted" || metUnloaded || expanded < LEAST_KEPT_SIZE) return;
    const nodes = this.#aStar.reached();
    this.#navigator.enclosures.add({ nodes, size: expanded, isShutTo: "leaving", isSealed: true });
  }
}

function limitsOf(query: PathQuery, walks: boolean): Pick<Aim, "maxNodes" | "maxFlood"> {
  const { start, goal, maxNodes, hasBudget } = query;
  if (hasBudget) return { maxNodes, maxFlood: maxNodes };
  const span = Math.max(Math.abs(goal.x - start.x), Math.abs(goal.y - start.y), Math.abs(goal.z - start.z));
  if (span > maxNodes) return { maxNodes: FAR_GOAL_NODES, maxFlood: FAR_GOAL_NODES };
  return { maxNodes, maxFlood: walks ? Math.max(maxNodes, DEFAULT_MAX_FLOOD) : maxNodes };
}
