import { BOX_STRIDE, MAX_DEPTH } from "./layout.js";

/** Few enough to stay in the cache, unlike a stamp for every triangle of a large tree. */
export const RECENT = 512;

// What the traversals read and write at every node. A traversal that a filter starts puts it back as it found it.
const LEVELS = MAX_DEPTH + 1;
const REGION_AT = 8 * LEVELS * BOX_STRIDE;
const INVERSE_AT = REGION_AT + 8 * BOX_STRIDE;
const LINKS_AT = INVERSE_AT + 8 * 3;
const RECENT_AT = LINKS_AT + 4 * LEVELS;
const STAMPS_AT = RECENT_AT + 4 * RECENT;

class Scratch {
  readonly bytes = new Uint8Array(STAMPS_AT + 2 * RECENT);
  /** The subtrees put off until later, and up to a box's worth of numbers about each. */
  readonly links = new Int32Array(this.bytes.buffer, LINKS_AT, LEVELS);
  readonly values = new Float64Array(this.bytes.buffer, 0, LEVELS * BOX_STRIDE);
  /** The search's region, grown by the traversal's slack. */
  readonly region = new Float64Array(this.bytes.buffer, REGION_AT, BOX_STRIDE);
  /** On a path: one over the direction, by axis. */
  readonly inverse = new Float64Array(this.bytes.buffer, INVERSE_AT, 3);
  /** The traversal's claims, by the low bits of their triangles. The first to come keeps its place. */
  readonly recentTriangles = new Int32Array(this.bytes.buffer, RECENT_AT, RECENT);
  readonly recentStamps = new Uint16Array(this.bytes.buffer, STAMPS_AT, RECENT);
}

export const scratch = /* @__PURE__ */ new Scratch();
