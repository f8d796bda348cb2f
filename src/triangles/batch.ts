import type { Margin } from "../geometry/query-shape.js";
import { Pool } from "../internal/pool.js";
import { TRIANGLE_STRIDE } from "./corners.js";
import type { RayFrame } from "./ray-frame.js";
import type { Shortlist } from "./shortlist.js";
import type { TriangleCuller } from "./triangle-culler.js";

/** The most triangles that are tested together. */
export const BATCH = 16;
const TRIANGLES_AT = 8 * BATCH * TRIANGLE_STRIDE;

class Batch {
  readonly bytes = new Uint8Array(TRIANGLES_AT + 4 * BATCH);
  readonly triangles = new Int32Array(this.bytes.buffer, TRIANGLES_AT, BATCH);
  /** Of each, once loaded. */
  readonly corners = new Float64Array(this.bytes.buffer, 0, BATCH * TRIANGLE_STRIDE);
}

/** The triangles that a structure has gathered for the exact tests. */
export const batch = /* @__PURE__ */ new Batch();

const saved = /* @__PURE__ */ new Pool(() => new Uint8Array(batch.bytes.length));
const users = { count: 0 };

/** Sets aside the batch of any query whose filter has started this one. `returnBatch` must follow, whatever happens. */
export function borrowBatch(): void {
  if (users.count > 0) saved.at(users.count - 1).set(batch.bytes);
  users.count++;
}

export function returnBatch(): void {
  if (--users.count > 0) batch.bytes.set(saved.at(users.count - 1));
}

/** What the tests of a batch need from the structure's query. */
export interface BatchTester extends Margin {
  /** Aimed, for a ray. */
  readonly ray: RayFrame;
  /** Aimed, for an overlap or a sweep. */
  readonly culler: TriangleCuller;
  readonly shortlist: Shortlist;
  /** 0 if the query has met this triangle before, otherwise 1. */
  claim(triangle: number): number;
}
