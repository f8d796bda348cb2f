import type { Margin } from "../geometry/margin.js";
import { TriangleSieve } from "../geometry/triangle-sieve.js";
import type { Probe } from "../query/probe.js";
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

  aim(probe: Probe, tree: FlatTree): void {
    this.batchCount = 0;
    this.shortlist.clear();
    const { region } = scratch;
    const slack = SLACK_TOLERANCES * Math.max(probe.tolerance, tree.tolerance);
    this.slack = slack;
    region[0] = probe.minX - slack;
    region[1] = probe.minY - slack;
    region[2] = probe.minZ - slack;
    region[MAX] = probe.maxX + slack;
    region[MAX + 1] = probe.maxY + slack;
    region[MAX + 2] = probe.maxZ + slack;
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

/** One walk for each depth of nesting: a filter may start another query. */
const pool = { walks: [] as Walk[], depth: 0 };

/** Must be released whatever happens. */
export function acquireWalk(tree: FlatTree): Walk {
  if (pool.depth === pool.walks.length) pool.walks.push(new Walk(pool.depth > 0));
  const walk = pool.walks[pool.depth];
  if (walk.outerScratch !== null) {
    walk.outerScratch.set(scratch.bytes);
    scratch.recentStamps.fill(0);
  }
  walk.forgetClaims(tree);
  pool.depth++;
  return walk;
}

export function releaseWalk({ outerScratch }: Walk): void {
  pool.depth--;
  if (outerScratch !== null) scratch.bytes.set(outerScratch);
}
