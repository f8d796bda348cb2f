import type { Block } from "../../../cells/block.js";
import { FREE } from "../../search/cell-costs.js";
import { WALKING } from "../../search/metric.js";
import type { PathQuery, PathSearch } from "../../search/navigator.js";
import type { PathBuilder } from "../../search/path-builder.js";
import type { Path } from "../../types.js";
import { Bookmark } from "../graph/node-history.js";
import type { NodeSet } from "../graph/node-set.js";
import { SECTOR_REACH } from "../regions/runs.js";
import type { VoxelNavigator } from "../voxel-navigator.js";
import type { Aim, AStar } from "./a-star.js";
import { isFor, PATIENCE, Reach } from "./reach.js";

/** The nodes that A* expands in its first turn. Later ones are longer. */
const TURN = 32;
/** The work of `Reach` for each of them, once the search is stuck. */
const SHARE_WHILE_STUCK = 4;
/** A flood may take one region for so many nodes of the caller's budget, within these limits. */
const NODES_PER_REGION = 16;
const MIN_REGIONS = 16;
const MAX_REGIONS = 16_384;
/** Open air has no end, so floods there run to their limit wherever the way round is long. */
const MAX_FLYING_REGIONS = 2048;
/** For a goal that is further than the default budget could lead. All of that would take a flyer seconds. */
const FAR_GOAL_NODES = 4096;

/** One search among voxels: A* and `Reach` take turns. */
export class VoxelSearch implements PathSearch {
  readonly #navigator: VoxelNavigator;
  readonly #query: PathQuery;
  readonly #aim: Aim;
  readonly #aStar: AStar;
  /** Made once it is due some work, which most searches never are. */
  #reach: Reach | undefined = undefined;
  readonly #bookmark = new Bookmark();
  #editsSeen = 0;
  #prunes: boolean;
  /** Where a first pass with `prune` has looked. */
  #pruned: NodeSet | undefined = undefined;
  /** The work that `Reach` is due. */
  #due = 0;

  constructor(navigator: VoxelNavigator, query: PathQuery, aStar: AStar) {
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
    this.#aStar = aStar;
    this.#prunes = prune && goalState === FREE;
    aStar.begin(this.#aim, this.#prunes);
    if (isFor(navigator.approach, this.#aim)) this.#due = 1;
  }

  step(nodes: number, builder: PathBuilder): Path["status"] | undefined {
    const aStar = this.#aStar;
    let status: Path["status"] | undefined;
    for (let left = nodes; left > 0 && status === undefined; status = this.#conclude()) {
      if (this.#due >= 1 || aStar.end !== undefined) {
        this.#reach ??= new Reach(this.#navigator, this.#aim, aStar);
        const work = this.#reach.advance();
        left -= work;
        this.#due = work === 0 ? 0 : this.#due - work;
      } else {
        const count = Math.min(left, TURN + (aStar.expanded >> 3));
        aStar.advance(count);
        left -= count;
        if (this.#isStuck()) this.#due += count * SHARE_WHILE_STUCK;
      }
    }
    if (status === undefined) {
      this.#navigator.history.mark(this.#bookmark, aStar.labels.size);
      this.#editsSeen = this.#navigator.edits.count;
      return;
    }
    aStar.write(this.#query.start, builder);
    this.#reach?.finish();
    return status;
  }

  isSpoiled(): boolean {
    const { history, edits } = this.#navigator;
    const { start, goal, goalState } = this.#query;
    const aStar = this.#aStar;
    const isAside = (node: number): boolean => !(node === this.#aim.goal || aStar.has(node) || this.#pruned?.has(node));
    if (!history.every(this.#bookmark, isAside)) return true;
    if (edits.count === this.#editsSeen) return false;
    if (this.#reach?.renew() === false) {
      // If the goal could be reached, little is lost. Otherwise the planner must know, or edits could hold it off.
      if (this.#reach.verdict !== "open") return true;
      this.#reach = undefined;
    }
    const reach = this.#reach;
    const radius = Math.sqrt(aStar.distance) + SECTOR_REACH;
    const changed = ({ minX, minY, minZ, maxX, maxY, maxZ }: Block): void => {
      const { x, y, z } = goal;
      if (Math.max(minX - x, x - maxX, minY - y, y - maxY, minZ - z, z - maxZ) < radius) reach?.forgetPlaces();
    };
    if (!edits.replay(this.#editsSeen, { changed })) reach?.forgetPlaces();
    return !this.#navigator.boundFor(start, goal, goalState).equals(this.#aim.bound);
  }

  release(): void {
    if (this.#bookmark.held > 0) this.#navigator.history.mark(this.#bookmark, 0);
    this.#navigator.spare = this.#aStar;
  }

  /** It takes longer to tell while the search may just be getting round something. */
  #isStuck(): boolean {
    const { expanded, nearerAt } = this.#aStar;
    // In air and water there is a third axis to try.
    const patience = this.#navigator.metric.movement === WALKING ? PATIENCE : 3 * PATIENCE;
    const isDecided = this.#aim.goal < 0 || this.#reach?.verdict !== undefined;
    return expanded - nearerAt > (isDecided ? TURN / 2 : Math.max(patience, expanded / 3));
  }

  #conclude(): Path["status"] | undefined {
    const aStar = this.#aStar;
    const { end, metUnloaded } = aStar;
    const verdict = this.#reach?.verdict;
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
    // A goal that is not loaded tells nothing of the start's side.
    const isUnloaded = verdict === "unloaded" && (metUnloaded || this.#aim.goal >= 0);
    const status = verdict === "sealed" ? "unreachable" : isUnloaded ? verdict : undefined;
    if (end === undefined) return status !== undefined && this.#reach?.isSettled ? status : undefined;
    return status ?? (end === "exhausted" ? "unloaded" : end);
  }
}

function limitsOf(query: PathQuery, walks: boolean): Pick<Aim, "maxNodes" | "maxRegions"> {
  const { start, goal, maxNodes, hasBudget } = query;
  const most = walks ? MAX_REGIONS : MAX_FLYING_REGIONS;
  const span = Math.max(Math.abs(goal.x - start.x), Math.abs(goal.y - start.y), Math.abs(goal.z - start.z));
  if (!hasBudget && span <= maxNodes) return { maxNodes, maxRegions: most };
  const nodes = hasBudget ? maxNodes : FAR_GOAL_NODES;
  return { maxNodes: nodes, maxRegions: Math.min(Math.max(nodes / NODES_PER_REGION, MIN_REGIONS), most) };
}
