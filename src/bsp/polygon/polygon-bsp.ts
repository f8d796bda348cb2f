import { Point } from "../../geometry/point.js";
import { badType, checkObject, tagOf } from "../../internal/checks.js";
import { readDirection, readVec } from "../../query/input/read-vec.js";
import type { Vec } from "../../query/types.js";
import { TRIANGLE_STRIDE } from "../../triangles/corners.js";
import type { MeshData } from "../../triangles/read-mesh.js";
import { CutMesh, PLANE_STRIDE } from "./cut-mesh.js";

const viewer = /* @__PURE__ */ new Point();

/**
 * The classic BSP of Fuchs, Kedem and Naylor, split on the faces' own planes: an exact order for the painter's
 * algorithm from any viewpoint, for transparency and for renderers without a depth buffer.
 * Where faces share a plane, as far as rounding can tell, the later triangle is in front from both sides.
 */
export class PolygonBsp {
  /** The triangles after splitting, wound as their sources are. A triangle without area has none. */
  readonly pieces: {
    /** The number of pieces. */
    count: number;
    /** x, y and z of the three corners of each piece, after `mesh.transform`. */
    positions: Float64Array;
    /** The triangle that each piece is part of. */
    sources: Uint32Array;
    /** `weights[9p + 3j + k]` weighs the source's vertex k at corner j of piece p. */
    weights: Float64Array;
  };

  readonly #planes: Float64Array;
  readonly #slots: Int32Array;
  readonly #firstPieces: Int32Array;
  /** For each slot, the pieces in its subtree. */
  readonly #sizes: Int32Array;
  /** Scratch: for each slot, where its subtree begins in the order. */
  readonly #starts: Int32Array;

  /**
   * Copies the mesh and cuts it into pieces that can be ordered. `mesh.layers` is checked and has no effect.
   * @throws `RangeError` or `TypeError` if a field of `mesh` is malformed. For an index out of range or a
   * position that is not finite, the message names the triangle. `RangeError` past 2^23 pieces.
   */
  constructor(mesh: MeshData) {
    const { count, positions, sources, weights, planes, slots, firstPieces } = new CutMesh(mesh);
    this.pieces = {
      count,
      positions: positions.slice(0, count * TRIANGLE_STRIDE),
      sources: sources.slice(0, count),
      weights: weights.slice(0, count * TRIANGLE_STRIDE),
    };
    this.#planes = new Float64Array(planes);
    this.#slots = new Int32Array(slots);
    this.#firstPieces = new Int32Array(firstPieces);
    const sizes = new Int32Array(2 * slots.length + 1);
    for (let node = slots.length - 1; node >= 0; node--) {
      sizes[slots[node]] = firstPieces[node + 1] - firstPieces[node] + sizes[2 * node + 1] + sizes[2 * node + 2];
    }
    this.#sizes = sizes;
    this.#starts = new Int32Array(sizes.length);
  }

  /**
   * The index of every piece, such that none hides a later one: the order to paint in.
   * @param view An `eye` is a perspective view; a `direction`, where the camera looks, an orthographic one.
   * @param out Its first `pieces.count` elements are overwritten, and nothing is allocated. Default: a new array.
   * @throws `RangeError` or `TypeError` if `view` is malformed or `out` is too short, leaving `out` as it was.
   */
  backToFront(view: { eye: Vec } | { direction: Vec }, out?: Uint32Array): Uint32Array {
    return this.#order(view, out, 1);
  }

  /** The exact reverse of `backToFront`, with the same arguments and errors. */
  frontToBack(view: { eye: Vec } | { direction: Vec }, out?: Uint32Array): Uint32Array {
    return this.#order(view, out, -1);
  }

  /** Each node's stretch of the order follows from its parent's, so one pass needs no stack. */
  #order(view: { eye?: Vec; direction?: Vec }, out: Uint32Array | undefined, step: number): Uint32Array {
    const planes = this.#planes;
    const slots = this.#slots;
    const firstPieces = this.#firstPieces;
    const sizes = this.#sizes;
    const starts = this.#starts;
    const count = sizes[0];
    const w = readView(view);
    const { x, y, z } = viewer;
    const order = out === undefined ? new Uint32Array(count) : checkOrder(out, count);

    starts[0] = step > 0 ? 0 : count - 1;
    for (let node = 0; node < slots.length; node++) {
      const plane = node * PLANE_STRIDE;
      const inFront = +(x * planes[plane] + y * planes[plane + 1] + z * planes[plane + 2] > w * planes[plane + 3]);
      const far = 2 * node + 2 - inFront;
      let at = starts[slots[node]];
      starts[far] = at;
      at += step * sizes[far];
      for (let piece = firstPieces[node], end = firstPieces[node + 1]; piece < end; piece++, at += step) {
        order[at] = piece;
      }
      starts[2 * node + 1 + inFront] = at;
    }
    return order;
  }
}

/** Sets `viewer`, and returns its homogeneous w: an orthographic camera is infinitely far behind its direction. */
function readView(view: { eye?: Vec; direction?: Vec }): number {
  checkObject("view", view, "{ eye } or { direction }");
  const { eye, direction } = view;
  if ((eye === undefined) === (direction === undefined)) {
    throw new TypeError("view must have either an eye or a direction.");
  }
  if (eye !== undefined) {
    readVec(eye, false, viewer, "view.eye");
    return 1;
  }
  readDirection(direction as Vec, false, viewer, "view.direction");
  viewer.setOpposite(viewer);
  return 0;
}

function checkOrder(out: Uint32Array, count: number): Uint32Array {
  if (tagOf(out) !== "Uint32Array") throw badType("out", out, "a Uint32Array");
  if (out.length < count) throw new RangeError(`out must have room for ${count} pieces, but has ${out.length}.`);
  return out;
}
