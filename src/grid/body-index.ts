import { Convex } from "../geometry/convex.js";
import type { Extent } from "../query/extent.js";
import { FRUSTUM, NEAREST, type Probe } from "../query/probe.js";
import { ROUNDING_MARGIN } from "../query/reach.js";
import type { WrapBounds } from "../wrap/wrap-bounds.js";
import { BodyCells } from "./body-cells.js";
import { BodyExtent } from "./body-extent.js";
import { NearestSearch } from "./body-nearest.js";
import { offerCovered } from "./body-offer.js";
import type { BodyStore } from "./body-store.js";
import { BodyTree } from "./body-tree.js";
import { walkTree } from "./body-walk.js";
import { MAX_WINNERS } from "./body-winners.js";
import { PairFinder } from "./pair-finder.js";
import { SeamPairs } from "./pair-seam.js";
import type { PairTest } from "./pair-test.js";

/** Cells offer bodies in no order, so past this many box tests the tree's early stop wins. */
const MAX_UNORDERED_COST = 96;

/** Not read once a filter may have run, so all grids can share it. */
const region = /* @__PURE__ */ new Convex();

/** All that is derived from the bodies, each part built when first needed, and the choice between the parts. */
export class BodyIndex {
  readonly #store: BodyStore;
  readonly #cellSize: number = 0;
  readonly #cells: BodyCells;
  #tree: BodyTree | undefined;
  #nearest: NearestSearch | undefined;
  #extent: BodyExtent | undefined;
  #finder: PairFinder | undefined;
  #seam: SeamPairs | undefined;

  /** A `cellSize` of 0 leaves the choice to the grid. */
  constructor(store: BodyStore, cellSize: number) {
    this.#store = store;
    this.#cellSize = cellSize;
    this.#cells = new BodyCells(store, cellSize);
  }

  search(probe: Probe): void {
    const store = this.#store;
    const cells = this.#cells;
    if (probe.mode === NEAREST && !probe.screened && probe.count <= MAX_WINNERS) {
      this.#searchNearest(probe);
    } else if (this.#coverInCells(probe)) {
      offerCovered(probe, store, cells, region);
    } else {
      walkTree(probe, store, this.#freshTree());
    }
  }

  measure(out: Extent): void {
    this.#extent ??= new BodyExtent(this.#store);
    this.#extent.measure(out);
  }

  /** Hands the test every pair that may overlap, once. */
  findPairs(test: PairTest, wrap: WrapBounds | undefined): void {
    this.#finder ??= new PairFinder();
    if (wrap === undefined) {
      this.#finder.find(this.#cells, test);
    } else {
      this.#seam ??= new SeamPairs(this.#store, this.#cellSize);
      this.#seam.find(this.#finder, test, wrap);
    }
  }

  /** Returns whether the cells are the quicker way. */
  #coverInCells(probe: Probe): boolean {
    if (!fitRegion(probe)) return false;
    this.#cells.refresh();
    return this.#cells.cover(region) <= MAX_UNORDERED_COST + (probe.mode < FRUSTUM ? this.#store.count >> 1 : 0);
  }

  #searchNearest(probe: Probe): void {
    this.#nearest ??= new NearestSearch();
    const nearest = this.#nearest;
    const store = this.#store;
    const cells = this.#cells;
    if (!nearest.searchCells(probe, store, cells)) nearest.searchTree(probe, store, this.#freshTree(), cells.runs);
    nearest.learn(probe);
  }

  #freshTree(): BodyTree {
    this.#tree ??= new BodyTree(this.#store);
    this.#tree.refresh();
    return this.#tree;
  }
}

/** Puts in `region` a box around all that the probe can reach. False if there is no useful one. */
function fitRegion(probe: Probe): boolean {
  const { mode } = probe;
  region.copyBounds(probe);
  if (mode < FRUSTUM) return true;
  const reach = probe.limit * ROUNDING_MARGIN;
  if (mode === FRUSTUM || reach === Infinity) return false;

  const { x, y, z } = probe.direction;
  const outwards = mode === NEAREST;
  // The far end of a path has a tolerance of its own, on every axis.
  const slack = (reach - probe.limit) * probe.distancePerStep;
  region.minX += reach * (outwards ? -1 : Math.min(x, 0)) - slack;
  region.minY += reach * (outwards ? -1 : Math.min(y, 0)) - slack;
  region.minZ += reach * (outwards ? -1 : Math.min(z, 0)) - slack;
  region.maxX += reach * (outwards ? 1 : Math.max(x, 0)) + slack;
  region.maxY += reach * (outwards ? 1 : Math.max(y, 0)) + slack;
  region.maxZ += reach * (outwards ? 1 : Math.max(z, 0)) + slack;
  return true;
}
