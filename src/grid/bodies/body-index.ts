import { Convex } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import { queries } from "../../query/search/depth.js";
import { FRUSTUM, PATH, REGION, ROUNDING_MARGIN, type Search } from "../../query/search/search.js";
import type { BodyStore } from "./body-store.js";
import type { Entries } from "./box-list.js";
import { BodyCells } from "./index/body-cells.js";
import { BodyTree, ROOT } from "./index/body-tree.js";
import { Runs } from "./index/runs.js";
import { BestFirst } from "./search/best-first.js";
import { rankRuns, ranksByBounds, rankTree } from "./search/nearest-boxes.js";
import { ALL_PLANES, matchRuns, walkRegion } from "./search/region-walk.js";

// What it costs to build each index, in scans of all the bodies. The tree's first division of space is the dearest.
const CELLS_PRICE = 6;
const TREE_PRICE = 12;
const NEW_TREE_PRICE = 48;

/** Past this many box tests in the cells, the tree's early stop wins. */
const MAX_PATH_COST = 96;
const MAX_RING_COST = 256;

// A long path is followed through the cells in a few stretches, each this many cells long, then in the tree.
const MAX_STRETCHES = 8;
const STRETCH_CELLS = 3;
/** What is left of a path is taken at once if it costs no more than this. */
const STRETCH_COST = 32;

// The nearest are sought in a few rings of cells, then in the tree.
const MAX_RINGS = 4;
const RING_GROWTH = 1.5;
/** The first ring is this much wider than recent answers were, so that it is usually the only one. */
const RING_MARGIN = 1.25;
/** The weight of the latest answer among the recent ones. */
const LEARNING_RATE = 1 / 8;
/** Searches for more than this many share what they learn. */
const MAX_COUNT_LEARNT = 32;

/** A scan starts with short runs, which draw the limit in, and goes on with what the cache holds. */
const FIRST_RUN = 16;
const LONGEST_RUN = 512;

/** Not read once a filter may have run, so all searches can share it. */
const region = /* @__PURE__ */ new Convex();
const runsByDepth = /* @__PURE__ */ new Pool(() => new Runs());
const queuesByDepth = /* @__PURE__ */ new Pool(() => new BestFirst());

/** Answers each search from the cells, the tree or a plain scan, whichever is cheapest with its building counted. */
export class BodyIndex {
  readonly #store: BodyStore;
  readonly cells: BodyCells;
  readonly #tree: BodyTree;
  /** By the count wanted, about how far away the last of the nearest has been of late. It only affects speed. */
  readonly #usualReach = new Float64Array(MAX_COUNT_LEARNT + 1);

  /** A `cellSize` of 0 leaves the choice to the grid. */
  constructor(store: BodyStore, cellSize: number) {
    this.#store = store;
    this.cells = new BodyCells(store, cellSize);
    this.#tree = new BodyTree(store);
  }

  search(search: Search): void {
    const runs = runsByDepth.at(search.depth);
    if (search.walk === REGION) {
      region.copyBounds(search);
      const maxCost = MAX_PATH_COST + (search.mode === FRUSTUM ? 0 : this.#store.count >> 1);
      if (this.cells.cover(region) > maxCost || !this.#searchCells(search, runs, maxCost, 0))
        this.#searchAll(search, runs);
      return;
    }
    const queue = queuesByDepth.at(search.depth);
    queue.start(search);
    if (!(search.walk === PATH ? this.#followPath(search, runs, queue) : this.#spread(search, runs, queue))) {
      queue.outer = Infinity;
      this.#searchAll(search, runs);
    }
    if (search.walk !== PATH) this.#learn(search);
  }

  /** As `Capabilities.isClear`. It only looks at the bodies' boxes, and only where the cells are the way to them. */
  isClear(box: Convex, mask: number): boolean {
    const { cells } = this;
    const { layers, dimensions } = this.#store;
    const depth = queries.underWay;
    if (cells.cover(box) > STRETCH_COST || !cells.repays(CELLS_PRICE)) return false;
    if (refresh(cells, depth) && cells.cover(box) > STRETCH_COST) return false;
    const runs = runsByDepth.at(depth);
    cells.listRuns(runs);
    if (runs.entryCount === 0) return true;
    runs.find(cells.buckets, dimensions, box);
    for (let i = 0; i < runs.foundCount; i++)
      if ((layers[cells.buckets.slots[runs.found[i]]] & mask) !== 0) return false;
    return true;
  }

  /** Returns whether the cells were enough. */
  #followPath(search: Search, runs: Runs, queue: BestFirst): boolean {
    const { cells } = this;
    for (let stage = 0; stage < MAX_STRETCHES; stage++) {
      queue.outer = search.limit;
      fitStretch(search, queue);
      if (cells.cover(region) > STRETCH_COST) {
        queue.outer = Math.min(
          Math.max(queue.inner, 0) + (STRETCH_CELLS * cells.width) / search.stepLength,
          search.limit,
        );
        fitStretch(search, queue);
        if (cells.cover(region) > MAX_PATH_COST) break;
      }
      if (!this.#searchCells(search, runs, MAX_PATH_COST, stage)) break;
      if (search.limit <= queue.outer) return true;
      queue.inner = queue.outer;
    }
    return false;
  }

  /** Returns whether the cells were enough. */
  #spread(search: Search, runs: Runs, queue: BestFirst): boolean {
    let radius = this.#usualReach[Math.min(search.count, MAX_COUNT_LEARNT)] * RING_MARGIN;
    for (let stage = 0; stage < MAX_RINGS; stage++, radius *= RING_GROWTH) {
      radius = Math.min(radius, search.limit * ROUNDING_MARGIN);
      const margin = radius * ROUNDING_MARGIN;
      region.minX = search.minX - margin;
      region.minY = search.minY - margin;
      region.minZ = search.minZ - margin;
      region.maxX = search.maxX + margin;
      region.maxY = search.maxY + margin;
      region.maxZ = search.maxZ + margin;
      queue.outer = radius * radius;
      if (queue.outer === Infinity || this.cells.cover(region) > MAX_RING_COST) break;
      if (!this.#searchCells(search, runs, MAX_RING_COST, stage)) break;
      if (search.limit * ROUNDING_MARGIN <= radius) return true;
      queue.inner = queue.outer;
    }
    return false;
  }

  #learn({ count, limit }: Search): void {
    const rank = Math.min(count, MAX_COUNT_LEARNT);
    const usual = this.#usualReach[rank];
    if (limit === Infinity) return;
    // Capping each step keeps one distant answer from sending the searches after it to the tree.
    this.#usualReach[rank] = usual === 0 ? limit : usual + (Math.min(limit, 4 * usual) - usual) * LEARNING_RATE;
  }

  /**
   * Searches the cells that cover `region`, unless they are not worth building. They may have been out of date when
   * they were chosen, which still told about how many they would be.
   */
  #searchCells(search: Search, runs: Runs, maxCost: number, stage: number): boolean {
    const { cells } = this;
    if (
      stage === 0 &&
      (!cells.repays(CELLS_PRICE) || (refresh(cells, search.depth) && cells.cover(region) > maxCost))
    ) {
      return false;
    }
    cells.listRuns(runs);
    this.#searchRuns(search, cells.buckets, runs);
    return true;
  }

  #searchAll(search: Search, runs: Runs): void {
    const store = this.#store;
    const tree = this.#tree;
    if (tree.repays(tree.leafCount === 0 ? NEW_TREE_PRICE : TREE_PRICE)) {
      refresh(tree, search.depth);
      if (search.walk === REGION) walkRegion(search, store, tree, runs, ROOT, ALL_PLANES);
      else if (ranksByBounds(search, store)) rankTree(search, store, tree, runs, queuesByDepth.at(search.depth));
      else queuesByDepth.at(search.depth).walk(search, store, tree, runs);
      return;
    }
    for (let from = 0, to = 0; to < store.count; from = to) {
      to = Math.min(from + Math.min(from + FIRST_RUN, LONGEST_RUN), store.count);
      runs.clear();
      runs.add(from, to);
      this.#searchRuns(search, store, runs);
    }
  }

  #searchRuns(search: Search, entries: Entries, runs: Runs): void {
    if (runs.entryCount === 0) return;
    const store = this.#store;
    if (search.walk === REGION) matchRuns(search, store, entries, runs, ALL_PLANES);
    else if (ranksByBounds(search, store)) rankRuns(search, store, entries, runs, queuesByDepth.at(search.depth));
    else queuesByDepth.at(search.depth).offerRuns(search, store, entries, runs);
  }
}

/** Returns whether anything changed. A search from a filter must not tidy, which moves the entries of the one that waits. */
function refresh(index: BodyCells | BodyTree, depth: number): boolean {
  const changed = index.catchUp();
  if (depth > 0 || !index.buckets.worn) return changed;
  index.rebuild();
  return true;
}

/** Makes `region` all that the search's region passes through between the queue's `inner` and `outer`. */
function fitStretch(search: Search, { inner, outer }: BestFirst): void {
  const { x, y, z } = search.direction;
  const from = Math.max(inner, 0);
  const to = Math.min(outer * ROUNDING_MARGIN, Number.MAX_VALUE);
  // The far end of a path has a tolerance of its own, on every axis.
  const slack = to === Number.MAX_VALUE ? 0 : (to - outer) * search.stepLength;
  region.minX = search.minX + x * (x < 0 ? to : from) - slack;
  region.minY = search.minY + y * (y < 0 ? to : from) - slack;
  region.minZ = search.minZ + z * (z < 0 ? to : from) - slack;
  region.maxX = search.maxX + x * (x < 0 ? from : to) + slack;
  region.maxY = search.maxY + y * (y < 0 ? from : to) + slack;
  region.maxZ = search.maxZ + z * (z < 0 ? from : to) + slack;
}
