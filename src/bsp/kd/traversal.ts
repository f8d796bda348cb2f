import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { type BatchTester, borrowBatch, returnBatch } from "../../triangles/batch.js";
import { SLACK_TOLERANCES } from "../../triangles/narrow-phase/dispatch.js";
import { RayFrame } from "../../triangles/ray-frame.js";
import { Shortlist } from "../../triangles/shortlist.js";
import { TriangleCuller } from "../../triangles/triangle-culler.js";
import type { FlatTree } from "./flat-tree.js";
import { MAX } from "./layout.js";
import { RECENT, scratch } from "./scratch.js";

const LAST_STAMP = 0xffff;

/** The state of a query on its way through a tree, beside the scratch. */
export class Traversal implements BatchTester {
  slack = 0;
  batchCount = 0;
  readonly ray = new RayFrame();
  readonly culler = new TriangleCuller();
  readonly shortlist = new Shortlist();

  /** The scratch as the traversal whose filter started this one left it. Null for the outermost. */
  readonly outer: Uint8Array | null;

  #stamps = new Uint16Array(0);
  #stamp = 0;

  constructor(isNested: boolean) {
    this.outer = isNested ? scratch.bytes.slice() : null;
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
    traversal.outer.set(scratch.bytes);
    scratch.recentStamps.fill(0);
  }
  traversal.forgetClaims(tree);
  borrowBatch();
  nesting.depth++;
  return traversal;
}

export function releaseTraversal({ outer }: Traversal): void {
  nesting.depth--;
  returnBatch();
  if (outer !== null) scratch.bytes.set(outer);
}
