import { type Convex, RELATIVE_TOLERANCE, TRIANGLE } from "../geometry/convex.js";
import type { Partition } from "./build.js";
import { BOX_STRIDE, type Corners, TRIANGLE_STRIDE } from "./layout.js";
import type { Triangles } from "./read-mesh.js";

// The buffer begins with these doubles. Words, corners and layers follow, so each is aligned.
const TRIANGLE_COUNT = 0;
const WORD_COUNT = 1;
const LAYER_COUNT = 2;
const COORDINATE_BYTES = 3;
const ROOT = 4;
const BOUNDS = 5;
const ITEM_SIZE = 11;
const HEADER_LENGTH = 14;

/**
 * Views of a whole tree in one buffer, which queries only read.
 * Every point of a triangle lies in the closed cell of some leaf that refers to it.
 */
export class FlatTree {
  readonly count: number = 0;
  readonly root: number = 0;
  /** The cell of the root. */
  readonly bounds: Float64Array;
  /** The largest extent of a triangle on each axis. */
  readonly itemSize: Float64Array;
  /** The tolerance that the largest coordinate calls for. */
  readonly tolerance: number = 0;
  /** The nodes and leaves, as doubles and as integers. */
  readonly planes: Float64Array;
  readonly words: Int32Array;
  readonly corners: Corners;
  readonly layers: Int32Array;
  /** Turns a triangle into its index in `layers`: all bits, or none when they share one entry. */
  readonly #layerIndexMask: number = 0;
  readonly #layersInUse: number = 0;

  constructor(buffer: ArrayBufferLike, start: number) {
    const header = new Float64Array(buffer, start, HEADER_LENGTH);
    const Coordinates = header[COORDINATE_BYTES] === Float32Array.BYTES_PER_ELEMENT ? Float32Array : Float64Array;
    this.count = header[TRIANGLE_COUNT] | 0;
    this.root = header[ROOT] | 0;
    this.bounds = header.subarray(BOUNDS, BOUNDS + BOX_STRIDE);
    this.itemSize = header.subarray(ITEM_SIZE);
    this.tolerance = RELATIVE_TOLERANCE * Math.max(...this.bounds.map(Math.abs));
    this.planes = new Float64Array(buffer, endOf(header), header[WORD_COUNT] / 2);
    this.words = new Int32Array(buffer, endOf(header), header[WORD_COUNT]);
    this.corners = new Coordinates(buffer as ArrayBuffer, endOf(this.words), this.count * TRIANGLE_STRIDE);
    this.layers = new Int32Array(buffer, endOf(this.corners), header[LAYER_COUNT]);
    this.#layerIndexMask = this.layers.length > 1 ? -1 : 0;
    this.#layersInUse = this.layers.reduce((all, mask) => all | mask, 0);
  }

  hasLayer(mask: number): boolean {
    return (this.#layersInUse & mask) !== 0;
  }

  isOnLayer(triangle: number, mask: number): boolean {
    return (this.layers[triangle & this.#layerIndexMask] & mask) !== 0;
  }

  /** Leaves the bounds unfitted: most tests do without them, and they cost more than the rest. */
  loadTriangle(triangle: number, out: Convex): void {
    const { corners } = this;
    const vertices = out.reset(TRIANGLE, 3);
    for (let i = 0; i < TRIANGLE_STRIDE; i++) vertices[i] = corners[triangle * TRIANGLE_STRIDE + i];
  }
}

function endOf(view: ArrayBufferView): number {
  return view.byteOffset + view.byteLength;
}

/** Copies triangles and their partition into a new buffer. */
export function flatten({ count, corners, layers }: Triangles, partition: Partition): FlatTree {
  const { words, bounds, itemSize } = partition;
  const header = new Float64Array(HEADER_LENGTH);
  header[TRIANGLE_COUNT] = count;
  header[WORD_COUNT] = words.length;
  header[LAYER_COUNT] = layers.length;
  header[COORDINATE_BYTES] = corners.BYTES_PER_ELEMENT;
  header[ROOT] = partition.root;
  header.set(bounds, BOUNDS);
  header.set(itemSize, ITEM_SIZE);

  const sections = [header, words, corners, layers];
  const bytes = new Uint8Array(sections.reduce((total, section) => total + section.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of sections) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return new FlatTree(bytes.buffer, 0);
}
