import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { Extent } from "../../query/extent.js";
import { type Corners, TRIANGLE_STRIDE } from "../../triangles/corners.js";
import {
  BUILD_BYTES,
  FIRST_BLOCK,
  NODE_BYTES,
  NODE_COUNT,
  NODES_AT,
  TRIANGLE_BYTES,
  TRIANGLE_ID,
  TRIANGLES_AT,
  VERTEX_BYTES,
  VERTICES,
} from "../kernel/layout.js";
import type { Arena, Block, Heap } from "./arena.js";

// Between these sizes, the kernel's products of four lengths stay within Float32.
const LEAST_SIZE = 1e-4;
const MOST_SIZE = 1e8;
/** A node without another under it has 5 triangles or more, and any other has four children. */
const MOST_NODES_PER_TRIANGLE = 1 / 5 + 1 / 3;

/** A block of the arena that holds a four-wide box tree of one triangle or more, and what the exact tests need of it. */
export class WideTree {
  readonly arena: Arena;
  readonly block: Block;
  readonly count: number = 0;
  /** The min and then the max. */
  readonly bounds = new Float64Array(6);
  tolerance = 0;
  // The kernel's coordinates are `(point - origin) * scale`.
  readonly origin = new Point();
  scale = 1;
  /** The vertices, unless the kernel's are just the same. */
  #exact: Float64Array | null = null;
  /** For each triangle, its offset in the block. */
  #offsets: Int32Array | undefined;

  constructor(arena: Arena, vertices: Corners, indices: Uint32Array) {
    const count = indices.length / 3;
    const trianglesAt = VERTICES + 16 * Math.ceil(((vertices.length / 3) * VERTEX_BYTES + 4) / 16);
    const nodesAt = trianglesAt + count * TRIANGLE_BYTES;
    const scratchAt = nodesAt + Math.ceil(count * MOST_NODES_PER_TRIANGLE) * NODE_BYTES;
    const workshop = arena.workshop(FIRST_BLOCK + scratchAt + count * BUILD_BYTES);
    const { words, kernel } = workshop;
    words[(FIRST_BLOCK + TRIANGLES_AT) / 4] = trianglesAt;
    words[(FIRST_BLOCK + NODES_AT) / 4] = nodesAt;
    for (
      let from = 0, to = (FIRST_BLOCK + trianglesAt) >> 2;
      from < indices.length;
      from += 3, to += TRIANGLE_BYTES / 4
    ) {
      words[to] = indices[from];
      words[to + 1] = indices[from + 1];
      words[to + 2] = indices[from + 2];
    }
    this.#store(vertices, workshop, FIRST_BLOCK);
    kernel.build(FIRST_BLOCK, count, FIRST_BLOCK + scratchAt);
    kernel.refit(FIRST_BLOCK);

    this.arena = arena;
    this.count = count;
    this.block = arena.take(nodesAt + words[(FIRST_BLOCK + NODE_COUNT) / 4] * NODE_BYTES);
    arena.heap.words.set(words.subarray(FIRST_BLOCK / 4, (FIRST_BLOCK + this.block.size) / 4), this.block.at / 4);
  }

  refit(vertices: Corners): void {
    this.#store(vertices, this.arena.heap, this.block.at);
    this.arena.heap.kernel.refit(this.block.at);
  }

  measure(out: Extent): void {
    out.min.load(this.bounds, 0);
    out.max.load(this.bounds, 1);
    out.itemSize.setDifference(out.max, out.min);
    out.shapeSize.copy(out.itemSize);
  }

  idAt(offset: number): number {
    return this.arena.heap.words[(this.block.at + offset + TRIANGLE_ID) >> 2];
  }

  offsetOf(triangle: number): number {
    if (this.#offsets === undefined) {
      const first = this.arena.heap.words[(this.block.at + TRIANGLES_AT) >> 2];
      this.#offsets = new Int32Array(this.count);
      for (let at = first; at < first + this.count * TRIANGLE_BYTES; at += TRIANGLE_BYTES)
        this.#offsets[this.idAt(at)] = at;
    }
    return this.#offsets[triangle];
  }

  /** Writes the exact corners of the triangle at `offset`, as triangle `place` of `out`. */
  loadCorners(offset: number, out: Float64Array, place: number): void {
    const { words, floats } = this.arena.heap;
    const exact = this.#exact;
    const { at } = this.block;
    const first = (at + offset) >> 2;
    const to = place * TRIANGLE_STRIDE;
    const a = 3 * words[first];
    const b = 3 * words[first + 1];
    const c = 3 * words[first + 2];
    if (exact !== null) {
      for (let axis = 0; axis < 3; axis++) {
        out[to + axis] = exact[a + axis];
        out[to + 3 + axis] = exact[b + axis];
        out[to + 6 + axis] = exact[c + axis];
      }
      return;
    }
    // Written out, since V8 checks the arrays again at each turn of a loop.
    const from = (at + VERTICES) >> 2;
    out[to] = floats[from + a];
    out[to + 1] = floats[from + a + 1];
    out[to + 2] = floats[from + a + 2];
    out[to + 3] = floats[from + b];
    out[to + 4] = floats[from + b + 1];
    out[to + 5] = floats[from + b + 2];
    out[to + 6] = floats[from + c];
    out[to + 7] = floats[from + c + 1];
    out[to + 8] = floats[from + c + 2];
  }

  #store(vertices: Corners, { floats }: Heap, tree: number): void {
    const { bounds, origin } = this;
    const first = (tree + VERTICES) / 4;
    fitBounds(vertices, bounds);
    const largest = Math.max(...bounds.map(Math.abs));
    const size = Math.max(bounds[3] / 2 - bounds[0] / 2, bounds[4] / 2 - bounds[1] / 2, bounds[5] / 2 - bounds[2] / 2);
    this.tolerance = RELATIVE_TOLERANCE * largest;
    if (vertices instanceof Float32Array && size > LEAST_SIZE && largest < MOST_SIZE) {
      floats.set(vertices, first);
      origin.set(0, 0, 0);
      this.scale = 1;
      this.#exact = null;
      return;
    }
    // The point of the bounds nearest to the origin keeps most digits for all the vertices.
    const nearest = (axis: number): number => Math.min(Math.max(0, bounds[axis]), bounds[axis + 3]);
    origin.set(nearest(0), nearest(1), nearest(2));
    const scale = Math.min(MOST_SIZE / 64 / (size || largest || 1), 1e200);
    const exact = vertices instanceof Float64Array ? vertices : Float64Array.from(vertices);
    for (let at = 0; at < exact.length; at += 3) {
      floats[first + at] = (exact[at] - origin.x) * scale;
      floats[first + at + 1] = (exact[at + 1] - origin.y) * scale;
      floats[first + at + 2] = (exact[at + 2] - origin.z) * scale;
    }
    this.scale = scale;
    this.#exact = exact;
  }
}

function fitBounds(vertices: Corners, bounds: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = axis; at < vertices.length; at += 3) {
      const value = vertices[at];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    bounds[axis] = low;
    bounds[axis + 3] = high;
  }
}
