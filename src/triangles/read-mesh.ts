import { badNumber, badType, checkInteger, checkMask, checkMatrix, checkObject, tagOf } from "../internal/checks.js";
import { SOLID } from "../query/constants.js";
import { type Corners, TRIANGLE_STRIDE } from "./corners.js";

/** Triangles as renderers hold them. */
export interface MeshData {
  /** x, y and z of each vertex, in world units. A three.js attribute passes as it is: interleaved, quantised or plain. */
  positions:
    | ArrayLike<number>
    | { count: number; getX(i: number): number; getY(i: number): number; getZ(i: number): number };
  /** Three vertices for each triangle. Without them, each three vertices are a triangle. */
  indices?: ArrayLike<number> | { count: number; getX(i: number): number } | null;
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

/** A checked copy of a caller's mesh. */
export interface Triangles {
  readonly count: number;
  readonly corners: Corners;
  /** One for each triangle, or one for all. */
  readonly layers: Int32Array;
}

/** Checks a caller's mesh and copies it, rounding nothing. Vertices that no triangle uses are not looked at. */
export function readMesh(mesh: MeshData): Triangles {
  checkObject("mesh", mesh, "{ positions, indices }");
  const { stride = 3, offset = 0, transform } = mesh;
  const positions = listOf("mesh.positions", mesh.positions, ["getX", "getY", "getZ"]);
  const indices = mesh.indices && listOf("mesh.indices", mesh.indices, ["getX"]);
  if (positions !== mesh.positions && (stride !== 3 || offset !== 0)) {
    throw new TypeError("mesh.stride and mesh.offset are for arrays; an attribute has its own.");
  }
  checkList("mesh.positions", positions);
  checkInteger("mesh.stride", stride, 3, Number.MAX_SAFE_INTEGER);
  checkInteger("mesh.offset", offset, 0, Number.MAX_SAFE_INTEGER);
  const vertexCount = countVertices(positions.length, stride, offset);
  const count = countTriangles(indices, vertexCount);
  const layers = readTriangleLayers(mesh.layers, count);
  if (transform !== undefined) checkMatrix("mesh.transform", transform);

  const single = tagOf(positions) === "Float32Array" && transform === undefined;
  const corners = new (single ? Float32Array : Float64Array)(count * TRIANGLE_STRIDE);
  for (let corner = 0; corner < 3 * count; corner++) {
    const vertex = indices ? indices[corner] : corner;
    if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < vertexCount)) {
      const expected = `the index of one of the ${vertexCount} vertices`;
      throw badNumber(nameInTriangle("indices", corner, corner), vertex, expected);
    }
    for (let axis = 0; axis < 3; axis++) {
      const at = offset + vertex * stride + axis;
      const value = positions[at];
      if (!Number.isFinite(value)) throw badNumber(nameInTriangle("positions", at, corner), value, "a finite number");
      corners[3 * corner + axis] = value;
    }
  }
  if (transform !== undefined) applyMatrix(Float64Array.from(transform), corners);
  return { count, corners, layers };
}

/** Reads out an attribute, in single precision if that loses nothing. Anything else is left to `checkList`. */
function listOf(name: string, given: object, getters: string[]): ArrayLike<number> {
  const attribute = given as Record<string, (i: number) => number>;
  if (!getters.every((getter) => typeof attribute?.[getter] === "function")) return given as ArrayLike<number>;
  const count = checkInteger(`${name}.count`, (given as { count: number }).count, 0, MAX_COUNT);
  const values = new Float64Array(count * getters.length);
  for (const [part, getter] of getters.entries()) {
    for (let i = 0; i < count; i++) values[i * getters.length + part] = attribute[getter](i);
  }
  return values.every((value) => Object.is(value, Math.fround(value))) ? new Float32Array(values) : values;
}

function nameInTriangle(list: string, at: number, corner: number): string {
  return `mesh.${list}[${at}], in triangle ${Math.floor(corner / 3)},`;
}

function checkList(name: string, list: ArrayLike<number>): void {
  if (typeof list !== "object" || !Number.isInteger(list?.length) || list.length < 0) {
    throw badType(name, list, "an array or typed array of numbers");
  }
}

/** The last vertex of an interleaved buffer needs only its position, not a whole stride. */
function countVertices(length: number, stride: number, offset: number): number {
  if (length > 0 && offset > length) {
    throw new RangeError(`mesh.offset must lie within the ${length} elements of mesh.positions, but is ${offset}.`);
  }
  if (stride === 3 && length > 0 && (length - offset) % 3 !== 0) {
    throw new RangeError(`mesh.positions must hold 3 numbers for each vertex, but has ${length - offset}.`);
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

function applyMatrix(matrix: Float64Array, corners: Corners): void {
  for (let at = 0; at < corners.length; at += 3) {
    const x = corners[at];
    const y = corners[at + 1];
    const z = corners[at + 2];
    const w = matrix[3] * x + matrix[7] * y + matrix[11] * z + matrix[15];
    for (let row = 0; row < 3; row++) {
      const value = (matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]) / w;
      if (!Number.isFinite(value)) {
        const triangle = Math.floor(at / TRIANGLE_STRIDE);
        throw new RangeError(`mesh.transform must keep positions finite, but gives ${value} in triangle ${triangle}.`);
      }
      corners[at + row] = value;
    }
  }
}
