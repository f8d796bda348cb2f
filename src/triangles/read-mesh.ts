import { badNumber, badType, checkInteger, checkMask, checkMatrix, checkObject, tagOf } from "../internal/checks.js";
import { SOLID } from "../query/constants.js";
import type { Corners } from "./corners.js";

/** Triangles as renderers hold them. */
export interface MeshData {
  /** x, y and z of each vertex, in world units. A three.js attribute passes as it is: interleaved, quantised or plain. */
  positions:
    | ArrayLike<number>
    | {
        /** The number of vertices. */
        count: number;
        /** The x of vertex `i`. */
        getX(i: number): number;
        /** Its y. */
        getY(i: number): number;
        /** Its z. */
        getZ(i: number): number;
      };
  /** Three vertices for each triangle. Without them, each three vertices are a triangle. */
  indices?:
    | ArrayLike<number>
    | {
        /** The number of indices. */
        count: number;
        /** Index `i`. */
        getX(i: number): number;
      }
    | null;
  /** For interleaved buffers: the elements from one vertex to the next, 3 or more. Default 3. */
  stride?: number;
  /** For interleaved buffers: the element that holds the first vertex's x. Default 0. */
  offset?: number;
  /** A 32-bit mask for all triangles, or one each. Default `SOLID`. */
  layers?: number | ArrayLike<number>;
  /** Column-major 4x4, applied at build, in double precision. Default: none. */
  transform?: ArrayLike<number>;
}

/** 2^28. */
const MAX_COUNT = 268_435_456;
const GETTERS = ["getX", "getY", "getZ"];

/** A checked copy of a caller's mesh. */
export interface Triangles {
  readonly count: number;
  readonly corners: Corners;
  /** One for each triangle, or one for all. */
  readonly layers: Int32Array;
}

/** Checks a caller's mesh and copies it, rounding nothing. Vertices that no triangle uses are not looked at. */
export function readMesh(mesh: MeshData): Triangles {
  const { layout, indices, layers } = readTopology(mesh);
  const corners = layout.read(mesh.positions, "mesh.positions", indices, (corner) => corner);
  return { count: indices.length / 3, corners, layers };
}

/** Checks all of a mesh but the values of its positions. */
export function readTopology(mesh: MeshData): { layout: VertexLayout; indices: Uint32Array; layers: Int32Array } {
  checkObject("mesh", mesh, "{ positions, indices }");
  const layout = new VertexLayout(mesh);
  const indices = readIndices(mesh.indices && listOf("mesh.indices", mesh.indices, ["getX"]), layout.count);
  return { layout, indices, layers: readTriangleLayers(mesh.layers, indices.length / 3) };
}

/** How a mesh's vertices are read from its positions. */
export class VertexLayout {
  /** Those in the positions. */
  readonly count: number;
  readonly #stride: number;
  readonly #offset: number;
  readonly #transform: Float64Array | undefined;

  constructor({ positions, stride = 3, offset = 0, transform }: MeshData) {
    this.#stride = checkInteger("mesh.stride", stride, 3, Number.MAX_SAFE_INTEGER);
    this.#offset = checkInteger("mesh.offset", offset, 0, Number.MAX_SAFE_INTEGER);
    this.count = this.#countIn(positions, "mesh.positions");
    if (transform !== undefined) checkMatrix("mesh.transform", transform);
    this.#transform = transform && Float64Array.from(transform);
  }

  /** The vertices in `used`, or all. `cornerOf` gives a corner of the mesh for a place among them, to name its triangle. */
  read(given: MeshData["positions"], name: string, used?: Uint32Array, cornerOf?: (place: number) => number): Corners {
    const count = this.#countIn(given, name);
    if (count !== this.count)
      throw new RangeError(`${name} must hold the mesh's ${this.count} vertices, but has ${count}.`);
    const positions = listOf(name, given, GETTERS);
    const matrix = this.#transform;
    const [stride, offset] = [this.#stride, this.#offset];
    const isSingle = tagOf(positions) === "Float32Array" && matrix === undefined;
    const vertices = new (isSingle ? Float32Array : Float64Array)(3 * (used?.length ?? count));
    const within = (i: number): string => (cornerOf ? `, in triangle ${Math.floor(cornerOf(i) / 3)},` : "");
    for (let i = 0, to = 0; to < vertices.length; i++, to += 3) {
      const vertex = used === undefined ? i : used[i];
      for (let axis = 0, at = offset + vertex * stride; axis < 3; axis++, at++) {
        const value = positions[at];
        if (!Number.isFinite(value)) throw badNumber(`${name}[${at}]${within(i)}`, value, "a finite number");
        vertices[to + axis] = value;
      }
      if (matrix !== undefined && !applyMatrix(matrix, vertices, to)) {
        throw new RangeError(`mesh.transform must keep positions finite, but vertex ${vertex}${within(i)} is not.`);
      }
    }
    return vertices;
  }

  #countIn(positions: MeshData["positions"], name: string): number {
    if (!isAttribute(positions, GETTERS)) {
      return countVertices(checkList(name, positions as ArrayLike<number>).length, this.#stride, this.#offset, name);
    }
    if (this.#stride !== 3 || this.#offset !== 0) {
      throw new TypeError("mesh.stride and mesh.offset are for arrays; an attribute has its own.");
    }
    return checkInteger(`${name}.count`, (positions as { count: number }).count, 0, MAX_COUNT);
  }
}

function readIndices(given: ArrayLike<number> | null | undefined, vertexCount: number): Uint32Array {
  const indices = new Uint32Array(3 * countTriangles(given, vertexCount));
  // Copied first, an array of unsigned integers needs only one comparison, on one kind of array.
  const isUnsigned = /^Uint/.test(tagOf(given) ?? "");
  if (isUnsigned) indices.set(given as Uint32Array);
  for (let at = 0; at < indices.length; at++) {
    if (isUnsigned && indices[at] < vertexCount) continue;
    const vertex = given ? given[at] : at;
    if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < vertexCount)) {
      const name = `mesh.indices[${at}], in triangle ${Math.floor(at / 3)},`;
      throw badNumber(name, vertex, `the index of one of the ${vertexCount} vertices`);
    }
    indices[at] = vertex;
  }
  return indices;
}

function isAttribute(given: object, getters: string[]): boolean {
  return getters.every((getter) => typeof (given as Record<string, unknown>)?.[getter] === "function");
}

/** Reads out an attribute, in single precision if that loses nothing. Anything else is left to `checkList`. */
function listOf(name: string, given: object, getters: string[]): ArrayLike<number> {
  const attribute = given as Record<string, (i: number) => number>;
  if (!isAttribute(given, getters)) return given as ArrayLike<number>;
  const count = checkInteger(`${name}.count`, (given as { count: number }).count, 0, MAX_COUNT);
  const values = new Float64Array(count * getters.length);
  for (const [part, getter] of getters.entries()) {
    for (let i = 0; i < count; i++) values[i * getters.length + part] = attribute[getter](i);
  }
  return values.every((value) => Object.is(value, Math.fround(value))) ? new Float32Array(values) : values;
}

function checkList(name: string, list: ArrayLike<number>): ArrayLike<number> {
  if (typeof list !== "object" || !Number.isInteger(list?.length) || list.length < 0) {
    throw badType(name, list, "an array or typed array of numbers");
  }
  return list;
}

/** The last vertex of an interleaved buffer needs only its position, not a whole stride. */
function countVertices(length: number, stride: number, offset: number, name: string): number {
  if (length > 0 && offset > length) {
    throw new RangeError(`mesh.offset must lie within the ${length} elements of ${name}, but is ${offset}.`);
  }
  if (stride === 3 && length > 0 && (length - offset) % 3 !== 0) {
    throw new RangeError(`${name} must hold 3 numbers for each vertex, but has ${length - offset}.`);
  }
  return Math.max(Math.floor((length - offset - 3) / stride) + 1, 0);
}

function countTriangles(indices: ArrayLike<number> | null | undefined, vertexCount: number): number {
  if (indices === undefined || indices === null) {
    if (vertexCount % 3 === 0) return vertexCount / 3;
    throw new RangeError(
      `mesh.positions must hold 3 vertices for each triangle, but has ${vertexCount}; are mesh.indices missing?`,
    );
  }
  checkList("mesh.indices", indices);
  if (indices.length % 3 === 0) return indices.length / 3;
  throw new RangeError(`mesh.indices must hold 3 for each triangle, but has ${indices.length}.`);
}

function readTriangleLayers(layers: MeshData["layers"] = SOLID, count: number): Int32Array {
  if (typeof layers !== "object") return Int32Array.of(checkMask("mesh.layers", layers));
  checkList("mesh.layers", layers);
  if (layers.length !== count) {
    throw new RangeError(`mesh.layers must hold one mask for each of ${count} triangles, but has ${layers.length}.`);
  }
  const copy = new Int32Array(count);
  for (let triangle = 0; triangle < count; triangle++) {
    const mask = layers[triangle];
    // Building the name for every triangle would be slow, so only a doubtful mask goes through the check.
    const plain = typeof mask === "number" && (mask | 0) === mask;
    copy[triangle] = plain ? mask : checkMask(`mesh.layers[${triangle}], for triangle ${triangle},`, mask);
  }
  return copy;
}

/** Returns whether the vertex at `at` is still finite. */
function applyMatrix(matrix: Float64Array, vertices: Corners, at: number): boolean {
  const x = vertices[at];
  const y = vertices[at + 1];
  const z = vertices[at + 2];
  const w = matrix[3] * x + matrix[7] * y + matrix[11] * z + matrix[15];
  for (let row = 0; row < 3; row++) {
    vertices[at + row] = (matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]) / w;
    if (!Number.isFinite(vertices[at + row])) return false;
  }
  return true;
}
