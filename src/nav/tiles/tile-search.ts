import type { Block } from "../../cells/block.js";
import { createVec3 } from "../../query/input/read-vec.js";
import { nearestImage } from "../search/metric.js";
import type { PathQuery, PathSearch } from "../search/navigator.js";
import type { PathBuilder } from "../search/path-builder.js";
import type { Path } from "../types.js";
import { AStar, type Jumper } from "./a-star.js";
import { REACH } from "./tile-area.js";
import type { TileNavigator } from "./tile-navigator.js";

const legStart = /* @__PURE__ */ createVec3();
const legEnd = /* @__PURE__ */ createVec3();

/**
 * One search on tiles, for the goal or else the nearest cells that can be reached. Where it may, it first jumps as if
 * all ground were the cheapest: a path so found that touches no other ground cannot be beaten.
 */
export class TileSearch implements PathSearch {
  readonly #navigator: TileNavigator;
  readonly #aStar: AStar;
  #query!: PathQuery;
  #start = 0;
  #isReachable = false;
  #jumper!: Jumper;
  // What it began with.
  #minCellCost = 0.5;
  #epoch = 0;
  #changesSeen = 0;
  #isTouched = false;

  constructor(navigator: TileNavigator) {
    this.#navigator = navigator;
    this.#aStar = new AStar(navigator.map.area);
  }

  begin(query: PathQuery): void {
    const navigator = this.#navigator;
    const { map, evenJumps } = navigator;
    const { start, goal } = query;
    this.#query = query;
    this.#start = map.area.cellNear(start.x, start.y);
    const targets = navigator.targetsOf(this.#start, goal);
    this.#isReachable = targets[0] === map.area.cellNear(goal.x, goal.y);
    this.#minCellCost = map.minCellCost;
    this.#epoch = evenJumps?.table.epoch ?? 0;
    this.#changesSeen = map.changes.count;
    this.#isTouched = false;
    const isHopeful = map.isEven || targets.some((cell) => navigator.pages.costOf(cell) === map.minCellCost);
    this.#use(evenJumps !== undefined && isHopeful ? evenJumps : navigator.weightedJumps, targets);
  }

  step(nodes: number, builder: PathBuilder): Path["status"] | undefined {
    const navigator = this.#navigator;
    const aStar = this.#aStar;
    const { expanded } = aStar;
    const { maxNodes } = this.#query;
    const isOver = this.#jumper.expand(aStar, Math.min(nodes, maxNodes - expanded));
    if (!isOver && aStar.expanded < maxNodes) return;

    const mustBeEven = isOver && this.#jumper === navigator.evenJumps;
    const last = aStar.best < Infinity ? undefined : this.#nearestNode();
    if (this.#write(this.#jumper.trace(aStar, last), mustBeEven ? this.#minCellCost : Infinity, builder)) {
      if (!this.#isReachable) return "unreachable";
      return isOver && last === undefined ? "found" : "budget";
    }
    const left = nodes - (aStar.expanded - expanded);
    this.#use(navigator.weightedJumps, aStar.targets);
    return left > 0 ? this.step(left, builder) : undefined;
  }

  isSpoiled(): boolean {
    const navigator = this.#navigator;
    const { map, evenJumps } = navigator;
    if (this.#jumper === evenJumps && evenJumps.table.epoch !== this.#epoch) return true;
    if (map.changes.count === this.#changesSeen) return false;
    if (!map.changes.replay(this.#changesSeen, this) || this.#isTouched || map.minCellCost !== this.#minCellCost)
      return true;
    this.#changesSeen = map.changes.count;
    // An edit anywhere may open or close the way.
    return `${navigator.targetsOf(this.#start, this.#query.goal)}` !== `${this.#aStar.targets}`;
  }

  changed({ minX, minY, maxX, maxY }: Block): void {
    const { area } = this.#navigator.map;
    const { shiftX, shiftY } = area.topology;
    const { minU, minV, maxU, maxV } = this.#aStar;
    // Across a seam, what it has looked at is not one box.
    const meetsX = area.periodX > 0 || (minX - REACH <= maxU >> shiftX && maxX + REACH > minU >> shiftX);
    const meetsY = area.periodY > 0 || (minY - REACH <= maxV >> shiftY && maxY + REACH > minV >> shiftY);
    this.#isTouched ||= meetsX && meetsY;
  }

  release(): void {
    this.#aStar.labels.clear();
    this.#navigator.spare = this;
  }

  #use(jumper: Jumper, targets: readonly number[]): void {
    this.#jumper = jumper;
    this.#aStar.reset(targets, jumper === this.#navigator.evenJumps ? 1 : this.#minCellCost);
    jumper.begin(this.#aStar, this.#start);
  }

  /** Writes the path of some legs. False if it enters a cell that costs more than `maxCellCost`. */
  #write(legs: number[], maxCellCost: number, builder: PathBuilder): boolean {
    const { line } = this.#navigator;
    const { start } = this.#query;
    line.maxCellCost = maxCellCost;
    builder.begin(start);
    legEnd.x = start.x;
    legEnd.y = start.y;
    for (let at = legs.length - 2; at >= 0; at -= 2) {
      legStart.x = legEnd.x;
      legStart.y = legEnd.y;
      legEnd.x += legs[at + 1];
      legEnd.y += legs[at];
      if (!line.price(legStart, legEnd)) return false;
      builder.cost += line.cost;
      builder.go(legs[at + 1], legs[at], 0);
    }
    return true;
  }

  /** The node reached that is nearest to the goal as the crow flies; the cheaper of equals, and then the first cell. */
  #nearestNode(): number {
    const { metric, map } = this.#navigator;
    const { area } = map;
    const { labels } = this.#aStar;
    const { goal } = this.#query;
    let best = { node: 0, cell: 0, distance: Infinity, cost: 0 };
    labels.forEach((node, slot) => {
      const cell = this.#jumper.cellOf(node);
      const dx = nearestImage(area.minU + area.uOf(cell) - goal.x, metric.periodX);
      const distance = metric.length(dx, nearestImage(area.minV + area.vOf(cell) - goal.y, metric.periodY), 0);
      const cost = labels.costs[slot];
      if ((distance - best.distance || cost - best.cost || cell - best.cell) < 0) best = { node, cell, distance, cost };
    });
    return best.node;
  }
}
