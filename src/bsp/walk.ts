import type { Margin } from "../geometry/margin.js";
import { TriangleSieve } from "../geometry/triangle-sieve.js";
import { Pool } from "../internal/pool.js";
import type { Search } from "../query/search/search.js";
import type { FlatTree } from "./flat-tree.js";
import { MAX } from "./layout.js";
import { RayFrame } from "./ray-frame.js";
import { Shortlist } from "./shortlist.js";
import { RECENT, scratch } from "./walk-scratch.js";

/** The tolerances by which a walk errs towards visiting: more than any shape test allows, with rounding on top. */
const SLACK_TOLERANCES = 4;
const LAST_STAMP = 0xffff;

/** The state of a query on its way through a tree, beside the scratch. */
export class Walk implements Margin {
  slack = 0;
  batchCount = 0;
  readonly ray = new RayFrame();
  readonly sieve = new TriangleSieve();
  readonly shortlist = new Shortlist();

  /** The scratch as the walk whose filter started this one left it. Null for the outermost. */
  readonly outerScratch: Uint8Array | null;

  #stamps = new Uint16Array(0);
  #stamp = 0;

  constructor(isNested: boolean) {
    this.outerScratch = isNested ? scratch.bytes.slice() : null;
  }

  /** Makes every triangle of the tree free to `claim`. */
  forgetClaims(tree: FlatTree): void {
    if (this.#stamps.length < tree.count) this.#stamps = new Uint16Array(tree.count);
    if (this.#stamp === LAST_STAMP) {
      this.#stamps.fill(0);
      scratch.recentStamps.fill(0);
      this.#stamp = 0;
    }
    this.#stamp++;
  }

  aim(search: Search, tree: FlatTree): void {
    this.batchCount = 0;
    this.shortlist.clear();
    const { region } = scratch;
    const slack = SLACK_TOLERANCES * Math.max(search.tolerance, tree.tolerance);
    this.slack = slack;
    region[0] = search.minX - slack;
    region[1] = search.minY - slack;
    region[2] = search.minZ - slack;
    region[MAX] = search.maxX + slack;
    region[MAX + 1] = search.maxY + slack;
    region[MAX + 2] = search.maxZ + slack;
  }

  /** 1 the first time in a walk and then 0, since a triangle may be in many leaves. */
  claim(triangle: number): number {
    const { recentStamps, recentTriangles } = scratch;
    const place = triangle & (RECENT - 1);
    const isFree = +(recentStamps[place] !== this.#stamp);
    if ((isFree | +(recentTriangles[place] === triangle)) === 0) return this.#claimByStamp(triangle);
    recentStamps[place] = this.#stamp;
    recentTriangles[place] = triangle;
    return isFree;
  }

  #claimByStamp(triangle: number): number {
    const isNew = this.#stamps[triangle] !== this.#stamp;
    this.#stamps[triangle] = this.#stamp;
    return +isNew;
  }
}

const walks = /* @__PURE__ */ new Pool((depth) => new Walk(depth > 0));
/** Counted apart from a search's depth, since only another tree's walk needs the scratch saved. */
const nesting = { depth: 0 };

/** Must be released whatever happens. */
export function acquireWalk(tree: FlatTree): Walk {
  const walk = walks.at(nesting.depth);
  if (walk.outerScratch !== null) {
    walk.outerScratch.set(scratch.bytes);
    scratch.recentStamps.fill(0);
  }
  walk.forgetClaims(tree);
  nesting.depth++;
  return walk;
}

export function releaseWalk({ outerScratch }: Walk): void {
  nesting.depth--;
  if (outerScratch !== null) scratch.bytes.set(outerScratch);
}
