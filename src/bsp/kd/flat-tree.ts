import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { HEADER_BYTES } from "../../internal/envelope.js";
import { type Corners, TRIANGLE_STRIDE } from "../../triangles/corners.js";
import { TriangleLayers } from "../../triangles/layers.js";
import type { Triangles } from "../../triangles/read-mesh.js";
import type { Partition } from "./build.js";
import { BOX_STRIDE } from "./layout.js";

// After room for the envelope come these doubles. Words, corners and layers follow, so each is aligned.
// This is also the stored form, so a change here or in layout.ts needs a new format version.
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
  /** All of it, from the envelope on. */
  readonly bytes: Uint8Array;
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
  /** The same, for `loadCorners`. */
  readonly cornerView: DataView;
  readonly hasDoubles: boolean;
  readonly layers: TriangleLayers;

  /** `bytes` must start at a multiple of 8 and pass `hasSoundHeader`. */
  constructor(bytes: Uint8Array) {
    const { buffer } = bytes;
    const header = headerOf(bytes);
    this.bytes = bytes;
    const Coordinates = header[COORDINATE_BYTES] === Float32Array.BYTES_PER_ELEMENT ? Float32Array : Float64Array;
    this.count = header[TRIANGLE_COUNT] | 0;
    this.root = header[ROOT] | 0;
    this.bounds = header.subarray(BOUNDS, BOUNDS + BOX_STRIDE);
    this.itemSize = header.subarray(ITEM_SIZE);
    this.tolerance = RELATIVE_TOLERANCE * Math.max(...this.bounds.map(Math.abs));
    this.planes = new Float64Array(buffer, endOf(header), header[WORD_COUNT] / 2);
    this.words = new Int32Array(buffer, endOf(header), header[WORD_COUNT]);
    this.corners = new Coordinates(buffer as ArrayBuffer, endOf(this.words), this.count * TRIANGLE_STRIDE);
    this.cornerView = new DataView(buffer, this.corners.byteOffset, this.corners.byteLength);
    this.hasDoubles = Coordinates === Float64Array;
    this.layers = new TriangleLayers(new Int32Array(buffer, endOf(this.corners), header[LAYER_COUNT]));
  }
}

function headerOf({ buffer, byteOffset }: Uint8Array): Float64Array {
  return new Float64Array(buffer, byteOffset + HEADER_BYTES, HEADER_LENGTH);
}

/** Whether the header's counts are possible, and describe sections that fill the bytes exactly. */
export function hasSoundHeader(bytes: Uint8Array): boolean {
  const sectionBytes = bytes.length - HEADER_BYTES - 8 * HEADER_LENGTH;
  if (sectionBytes < 0) return false;
  const header = headerOf(bytes);
  const [count, words, layers, coordinateBytes] = header;
  return (
    header.subarray(0, BOUNDS).every((value, at) => (value | 0) === value && (value >= 0 || at === ROOT)) &&
    words % 2 === 0 &&
    (layers === 1 || layers === count) &&
    (coordinateBytes === 4 || coordinateBytes === 8) &&
    4 * (words + layers) + count * TRIANGLE_STRIDE * coordinateBytes === sectionBytes
  );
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
  const bytes = new Uint8Array(sections.reduce((total, section) => total + section.byteLength, HEADER_BYTES));
  let at = HEADER_BYTES;
  for (const { buffer, byteOffset, byteLength } of sections) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return new FlatTree(bytes);
}
