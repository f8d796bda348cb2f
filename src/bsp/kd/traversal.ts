import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { type BatchTester, batch } from "../../triangles/batch.js";
import { RayFrame } from "../../triangles/ray-frame.js";
import { Shortlist } from "../../triangles/shortlist.js";
import { TriangleCuller } from "../../triangles/triangle-culler.js";
import type { FlatTree } from "./flat-tree.js";
import { MAX } from "./layout.js";
import { RECENT, scratch } from "./scratch.js";

/** The tolerances by which a traversal errs towards visiting: more than any shape test allows, with rounding on top. */
const SLACK_TOLERANCES = 4;
const LAST_STAMP = 0xffff;

/** The state of a query on its way through a tree, beside the scratch. */
export class Traversal implements BatchTester {
  slack = 0;
  batchCount = 0;
  readonly ray = new RayFrame();
  readonly culler = new TriangleCuller();
  readonly shortlist = new Shortlist();

  /** As the traversal whose filter started this one left them. Null for the outermost. */
  readonly outer: { scratch: Uint8Array; batch: Uint8Array } | null;

  #stamps = new Uint16Array(0);
  #stamp = 0;

  constructor(isNested: boolean) {
    this.outer = isNested ? { scratch: scratch.bytes.slice(), batch: batch.bytes.slice() } : null;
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

  /** Mailboxing: 1 the first time in a traversal and then 0, since a triangle may be in many leaves. */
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

const traversals = /* @__PURE__ */ new Pool((depth) => new Traversal(depth > 0));
/** Counted apart from a search's depth, since only another tree's traversal needs the scratch saved. */
const nesting = { depth: 0 };

/** Must be released whatever happens. */
export function acquireTraversal(tree: FlatTree): Traversal {
  const traversal = traversals.at(nesting.depth);
  if (traversal.outer !== null) {
    traversal.outer.scratch.set(scratch.bytes);
    traversal.outer.batch.set(batch.bytes);
    scratch.recentStamps.fill(0);
  }
  traversal.forgetClaims(tree);
  nesting.depth++;
  return traversal;
}

export function releaseTraversal({ outer }: Traversal): void {
  nesting.depth--;
  if (outer === null) return;
  scratch.bytes.set(outer.scratch);
  batch.bytes.set(outer.batch);
}
