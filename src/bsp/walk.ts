import type { Margin } from "../geometry/margin.js";
import { TriangleSieve } from "../geometry/triangle-sieve.js";
import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { BOX_STRIDE, MAX, MAX_DEPTH } from "./layout.js";
import { RayFrame } from "./ray-frame.js";
import { Shortlist } from "./shortlist.js";

/** The tolerances by which a walk errs towards visiting: more than any shape test allows, with rounding on top. */
const SLACK_TOLERANCES = 4;
const LAST_STAMP = 0xffff;

/** Everything that a query writes on its way through a tree. */
export class Walk implements Margin {
  /** The subtrees put off until later, and up to a box's worth of numbers about each. */
  readonly links = new Int32Array(MAX_DEPTH + 1);
  readonly values = new Float64Array((MAX_DEPTH + 1) * BOX_STRIDE);
  /** The probe's region, grown by `slack`. */
  readonly region = new Float64Array(BOX_STRIDE);
  slack = 0;
  /** On a path: one over the direction, by axis. */
  readonly inverse = new Float64Array(3);
  readonly ray = new RayFrame();
  readonly sieve = new TriangleSieve();
  readonly shortlist = new Shortlist();

  #stamps = new Uint16Array(0);
  #stamp = 0;

  /** Makes every triangle of the tree free to `claim`. */
  forgetClaims(tree: FlatTree): void {
    if (this.#stamps.length < tree.count) this.#stamps = new Uint16Array(tree.count);
    if (this.#stamp === LAST_STAMP) {
      this.#stamps.fill(0);
      this.#stamp = 0;
    }
    this.#stamp++;
  }

  begin(probe: Probe, tree: FlatTree): void {
    this.forgetClaims(tree);
    this.shortlist.clear();

    const { region } = this;
    const slack = SLACK_TOLERANCES * Math.max(probe.tolerance, tree.tolerance);
    this.slack = slack;
    region[0] = probe.minX - slack;
    region[1] = probe.minY - slack;
    region[2] = probe.minZ - slack;
    region[MAX] = probe.maxX + slack;
    region[MAX + 1] = probe.maxY + slack;
    region[MAX + 2] = probe.maxZ + slack;
  }

  /** True only the first time in a walk, since a triangle may be in many leaves. */
  claim(triangle: number): boolean {
    if (this.#stamps[triangle] === this.#stamp) return false;
    this.#stamps[triangle] = this.#stamp;
    return true;
  }
}

/** For walks that run none of the caller's code. */
export const sharedWalk = /* @__PURE__ */ new Walk();
const ownWalks = /* @__PURE__ */ new WeakMap<Probe, Walk>();

/** Only a filter can start another query during a walk, so only probes with one need a walk of their own. */
export function walkFor(probe: Probe): Walk {
  if (probe.filter === undefined) return sharedWalk;
  let walk = ownWalks.get(probe);
  if (walk === undefined) {
    walk = new Walk();
    ownWalks.set(probe, walk);
  }
  return walk;
}
