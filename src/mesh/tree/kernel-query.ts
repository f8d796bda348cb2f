import { POINT, SEGMENT } from "../../geometry/convex.js";
import { PLANE_STRIDE } from "../../geometry/planes.js";
import { ZERO } from "../../geometry/point.js";
import { FRUSTUM, NEAREST, PATH, RAY, REGION, type Search } from "../../query/search/search.js";
import { type BatchTester, batch } from "../../triangles/batch.js";
import type { TriangleLayers } from "../../triangles/layers.js";
import { SLACK_TOLERANCES, testLoaded } from "../../triangles/narrow-phase/dispatch.js";
import { RayFrame } from "../../triangles/ray-frame.js";
import { Shortlist } from "../../triangles/shortlist.js";
import type { AxisRay } from "../../triangles/solid/axis-ray.js";
import { TriangleCuller } from "../../triangles/triangle-culler.js";
import {
  ACROSS,
  BEST,
  CENTER,
  FOUND,
  HALF_BOX,
  HALF_SEGMENT,
  HIGH,
  INVERSE,
  LEAST_RADIUS,
  LIMIT,
  LOW,
  MAX_PLANES,
  MOVE,
  PLANE_COUNT,
  PLANES,
  QUERY_BYTES,
  RADIUS,
  ROUNDING,
  STACK,
  TOP,
} from "../kernel/layout.js";
import type { Arena, Block } from "./arena.js";
import type { WideTree } from "./wide-tree.js";

/** Stands in for the inverse of no motion, which would make NaN of a gap of 0. */
const ENDLESS = 1e30;
/** With `ENDLESS`, it still takes longer to cross than any tree. */
const LEAST_MARGIN = 1e-18;

const NOT_KEPT = Number.NaN;

// Before the kernel's frame: the shape's bounds, its move, and half its segment.
const box = /* @__PURE__ */ new Float64Array(6);
const move = /* @__PURE__ */ new Float64Array(3);
const segment = /* @__PURE__ */ new Float64Array(3);
const oneTriangle = /* @__PURE__ */ new Float64Array(9);
const origin = /* @__PURE__ */ new Float64Array(3);

/**
 * One query on its way through a `WideTree`. The kernel keeps its stack in a block of the arena, and holds no address
 * between calls, so a filter may start other queries, and build or dispose of other trees.
 */
export class KernelQuery implements BatchTester {
  slack = 0;
  readonly ray = new RayFrame();
  readonly culler = new TriangleCuller();
  readonly shortlist = new Shortlist();
  readonly #block: Block;
  #radius = 0;
  /** The kernel's path begins at this multiple of the search's. */
  #skipped = 0;
  /** The kernel's units for each of the search's `limit`. */
  #stride = 0;

  constructor(arena: Arena) {
    this.#block = arena.take(QUERY_BYTES);
  }

  /** No triangle is met twice. */
  claim(): number {
    return 1;
  }

  search(search: Search, tree: WideTree, layers: TriangleLayers): void {
    const { mode, mask } = search;
    const { arena } = tree;
    const query = this.#block;
    this.slack = SLACK_TOLERANCES * Math.max(search.tolerance, tree.tolerance);
    if (!(mode === RAY ? this.#describeRay(search, tree) : this.#describe(search, tree))) return;
    const isMasked = !layers.areAllOn(mask);
    const { triangles, corners } = batch;
    const wantsOne = search.walk !== REGION && search.count === 1 && !isMasked && !search.mayRefuse;
    arena.heap.floats[(query.at + BEST) >> 2] = wantsOne ? Infinity : NOT_KEPT;

    for (let isAimed = false; ; isAimed = true) {
      const { kernel, floats } = arena.heap;
      const { at } = query;
      const stride = this.#stride;
      if (stride > 0) floats[(at + LIMIT) >> 2] = (search.limit * (1 + ROUNDING) - this.#skipped) * stride;
      let found: number;
      if (mode === RAY) found = kernel.nextOnRay(at, tree.block.at);
      else if (mode === NEAREST) found = kernel.nextNear(at, tree.block.at);
      else if (mode === FRUSTUM) found = kernel.nextInPlanes(at, tree.block.at);
      else found = kernel.nextSwept(at, tree.block.at);
      if (found === 0) return;

      const { words } = arena.heap;
      const isLast = words[(at + TOP) >> 2] === 0;
      let count = 0;
      for (let i = 0; i < found; i++) {
        const offset = words[((at + FOUND) >> 2) + i];
        const triangle = tree.idAt(offset);
        if (isMasked && !layers.isOn(triangle, mask)) continue;
        triangles[count] = triangle;
        tree.loadCorners(offset, corners, count++);
      }
      if (!isAimed) this.#aimTests(search);
      testLoaded(search, this, count);
      if (isLast) return;
    }
  }

  countCrossings(tree: WideTree, ray: AxisRay, facing: Int8Array): void {
    const { kernel, words } = tree.arena.heap;
    const { at } = this.#block;
    for (let side = 0; side < 6; side++) box[side] = ray.region[side];
    box[ray.w + (ray.sign > 0 ? 3 : 0)] = tree.bounds[ray.w + (ray.sign > 0 ? 3 : 0)];
    move.fill(0);
    this.#radius = 0;
    this.slack = tree.tolerance;
    this.#begin(tree, true);
    for (
      let found = kernel.nextInPlanes(at, tree.block.at);
      found > 0;
      found = kernel.nextInPlanes(at, tree.block.at)
    ) {
      for (let i = 0; i < found; i++) {
        const offset = words[((at + FOUND) >> 2) + i];
        tree.loadCorners(offset, oneTriangle, 0);
        const crossing = ray.crossing(oneTriangle, 0);
        ray.crossings += crossing & 1;
        ray.winding += crossing * facing[tree.idAt(offset)];
      }
    }
  }

  #aimTests(search: Search): void {
    this.shortlist.clear();
    if (search.mode === RAY) this.ray.aim(search);
    else if (search.mode !== NEAREST) this.culler.aim(search, search.walk === PATH ? search.direction : ZERO, this);
  }

  /** `#describe` for a ray, written out, since that would take as long as the walk. */
  #describeRay(search: Search, tree: WideTree): boolean {
    const { bounds, origin: shift, scale } = tree;
    const { floats, words } = tree.arena.heap;
    const { x: moveX, y: moveY, z: moveZ } = search.direction;
    let { minX: x, minY: y, minZ: z } = search.shape;
    this.#stride = scale;
    this.#skipped = this.#radius = 0;
    if (x < bounds[0] || y < bounds[1] || z < bounds[2] || x > bounds[3] || y > bounds[4] || z > bounds[5]) {
      box[0] = box[3] = x;
      box[1] = box[4] = y;
      box[2] = box[5] = z;
      move[0] = moveX;
      move[1] = moveY;
      move[2] = moveZ;
      if (!this.#skipToBounds(search, tree)) return false;
      x = box[0];
      y = box[1];
      z = box[2];
    }
    x = (x - shift.x) * scale;
    y = (y - shift.y) * scale;
    z = (z - shift.z) * scale;
    const margin = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * (ROUNDING / 2) + 2 * this.slack * scale + LEAST_MARGIN;
    const at = this.#block.at >> 2;
    floats[at + LOW / 4] = x - margin;
    floats[at + LOW / 4 + 1] = y - margin;
    floats[at + LOW / 4 + 2] = z - margin;
    floats[at + HIGH / 4] = x + margin;
    floats[at + HIGH / 4 + 1] = y + margin;
    floats[at + HIGH / 4 + 2] = z + margin;
    floats[at + INVERSE / 4] = Math.abs(moveX) > 1 / ENDLESS ? 1 / moveX : ENDLESS;
    floats[at + INVERSE / 4 + 1] = Math.abs(moveY) > 1 / ENDLESS ? 1 / moveY : ENDLESS;
    floats[at + INVERSE / 4 + 2] = Math.abs(moveZ) > 1 / ENDLESS ? 1 / moveZ : ENDLESS;
    floats[at + CENTER / 4] = x;
    floats[at + CENTER / 4 + 1] = y;
    floats[at + CENTER / 4 + 2] = z;
    // The orthonormal basis of Duff and others.
    const sign = 1 - 2 * +(moveZ < 0);
    const k = -1 / (sign + moveZ);
    floats[at + ACROSS / 4] = sign + moveX * moveX * k;
    floats[at + ACROSS / 4 + 1] = moveX * moveY * k;
    floats[at + ACROSS / 4 + 2] = -moveX;
    floats[at + ACROSS / 4 + 3] = sign + moveY * moveY * k;
    floats[at + ACROSS / 4 + 4] = -moveY;
    floats[at + RADIUS / 4] = margin;
    words[at + STACK / 4] = words[at + STACK / 4 + 1] = 0;
    words[at + TOP / 4] = 8;
    return true;
  }

  /** Tells the kernel of the search. False if it passes the tree by. */
  #describe(search: Search, tree: WideTree): boolean {
    const { shape, mode, stepLength } = search;
    const { kind, vertices } = shape;
    const moves = search.walk === PATH && stepLength > 0;
    const { x, y, z } = moves ? search.direction : ZERO;
    box[0] = shape.minX;
    box[1] = shape.minY;
    box[2] = shape.minZ;
    box[3] = shape.maxX;
    box[4] = shape.maxY;
    box[5] = shape.maxZ;
    move[0] = x;
    move[1] = y;
    move[2] = z;
    for (let axis = 0; axis < 3; axis++)
      segment[axis] = kind === SEGMENT ? (vertices[axis + 3] - vertices[axis]) / 2 : 0;
    this.#radius = shape.radius;
    this.#stride = moves ? stepLength * tree.scale : mode === NEAREST ? tree.scale : 0;
    this.#skipped = 0;
    if (moves && !this.#skipToBounds(search, tree)) return false;
    this.#begin(tree, kind !== POINT && kind !== SEGMENT);
    if (mode === FRUSTUM) this.#describePlanes(search, tree);
    return true;
  }

  /** A path from afar would have few digits left in Float32, so it begins where it reaches the tree. */
  #skipToBounds({ limit, stepLength }: Search, { bounds }: WideTree): boolean {
    const margin = this.#radius + 2 * this.slack;
    let enter = 0;
    for (let axis = 0; axis < 3; axis++) {
      const before = bounds[axis] - margin - box[axis + 3];
      const past = bounds[axis + 3] + margin - box[axis];
      if (before <= 0 && past >= 0) continue;
      const time = (before > 0 ? before : past) / move[axis];
      if (!(time >= 0 && time <= limit && time < Infinity)) return false;
      if (time > enter) enter = time;
    }
    this.#skipped = enter;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] += move[axis] * enter;
      box[axis + 3] += move[axis] * enter;
      move[axis] /= stepLength;
    }
    return true;
  }

  /** Writes the scratch into the query's block, with margins for its rounding, and starts at the root. */
  #begin({ arena, origin: { x, y, z }, scale }: WideTree, isBox: boolean): void {
    const { floats, words } = arena.heap;
    const at = this.#block.at >> 2;
    const radius = (this.#radius * (1 + ROUNDING) + 2 * this.slack) * scale + LEAST_MARGIN;
    origin[0] = x;
    origin[1] = y;
    origin[2] = z;
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = (box[axis] - origin[axis]) * scale;
      const high = (box[axis + 3] - origin[axis]) * scale;
      const speed = move[axis];
      floats[at + LOW / 4 + axis] = low - Math.abs(low) * (ROUNDING / 4) - radius;
      floats[at + HIGH / 4 + axis] = high + Math.abs(high) * (ROUNDING / 4) + radius;
      floats[at + MOVE / 4 + axis] = speed;
      floats[at + INVERSE / 4 + axis] = Math.abs(speed) > 1 / ENDLESS ? 1 / speed : ENDLESS;
      floats[at + CENTER / 4 + axis] = (low + high) / 2;
      floats[at + HALF_BOX / 4 + axis] = isBox ? (high - low) / 2 : 0;
      floats[at + HALF_SEGMENT / 4 + axis] = segment[axis] * scale;
      size += Math.abs(low) + Math.abs(high);
    }
    floats[at + RADIUS / 4] = radius + size * (ROUNDING / 4);
    floats[at + LEAST_RADIUS / 4] = isBox ? -1 : 3 * this.#radius * scale - 2 * (radius + size * (ROUNDING / 4));
    floats[at + LIMIT / 4] = 0;
    words[at + PLANE_COUNT / 4] = 0;
    // The root, at once.
    words[at + STACK / 4] = words[at + STACK / 4 + 1] = 0;
    words[at + TOP / 4] = 8;
  }

  #describePlanes({ planes, offset }: Search, { arena, origin: shift, scale, bounds }: WideTree): void {
    const { floats, words } = arena.heap;
    const { values } = planes;
    const at = this.#block.at >> 2;
    const count = Math.min(planes.end / PLANE_STRIDE, MAX_PLANES);
    let size = 0;
    for (let side = 0; side < 6; side++) size += Math.abs(bounds[side] - origin[side % 3]);
    words[at + PLANE_COUNT / 4] = count;
    for (let from = 0, to = at + PLANES / 4; from < count * PLANE_STRIDE; from += PLANE_STRIDE, to += PLANE_STRIDE) {
      const x = values[from];
      const y = values[from + 1];
      const z = values[from + 2];
      const constant =
        values[from + 3] + x * (offset.x + shift.x) + y * (offset.y + shift.y) + z * (offset.z + shift.z);
      floats[to] = x;
      floats[to + 1] = y;
      floats[to + 2] = z;
      floats[to + 3] = (constant + 2 * this.slack + (Math.abs(constant) + size) * ROUNDING) * scale;
    }
  }
}
