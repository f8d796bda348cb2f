import { Convex } from "../../geometry/convex.js";
import type { Extent } from "../../query/extent.js";
import { fitReach } from "../../query/search/reach.js";
import type { Search } from "../../query/search/search.js";
import { FRUSTUM, OUTWARDS, REGION } from "../../query/search/search.js";
import type { WrapBounds } from "../../wrap/wrap-bounds.js";
import { PairFinder } from "../pairs/pair-finder.js";
import type { PairTest } from "../pairs/pair-test.js";
import { SeamPairs } from "../pairs/seam-pairs.js";
import { BodyExtent } from "./body-extent.js";
import type { BodyStore } from "./body-store.js";
import { BodyCells } from "./index/body-cells.js";
import { BodyTree } from "./index/body-tree.js";
import { NearestSearch } from "./search/nearest.js";
import { offerCovered } from "./search/offer.js";
import { walkTree } from "./search/tree-walk.js";
import { MAX_WINNERS } from "./search/winners.js";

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

  search(search: Search): void {
    const store = this.#store;
    const cells = this.#cells;
    if (search.walk === OUTWARDS && !search.screened && search.count <= MAX_WINNERS) {
      this.#searchNearest(search);
    } else if (this.#coverInCells(search)) {
      offerCovered(search, store, cells, region);
    } else {
      walkTree(search, store, this.#freshTree());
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
  #coverInCells(search: Search): boolean {
    if (search.mode === FRUSTUM || search.limit === Infinity) return false;
    fitReach(search, region);
    this.#cells.refresh();
    return this.#cells.cover(region) <= MAX_UNORDERED_COST + (search.walk === REGION ? this.#store.count >> 1 : 0);
  }

  #searchNearest(search: Search): void {
    this.#nearest ??= new NearestSearch();
    const nearest = this.#nearest;
    const store = this.#store;
    const cells = this.#cells;
    if (!nearest.searchCells(search, store, cells)) nearest.searchTree(search, store, this.#freshTree(), cells.runs);
    nearest.learn(search);
  }

  #freshTree(): BodyTree {
    this.#tree ??= new BodyTree(this.#store);
    this.#tree.refresh();
    return this.#tree;
  }
}
