import { type MeshData, readMesh, type Triangles } from "../../triangles/read-mesh.js";

/** 2^-21: the rounding of a corner to Float32, and of the three that its plane is drawn through, with room to spare. */
const SINGLE_ROUNDING = 4.76837158203125e-7;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** For each triangle, how far along x, y and z rounding to Float32 may have moved it. All 0 if none was done. */
export function roundingOf(mesh: MeshData, triangles: Triangles): Float64Array {
  const { transform: matrix = IDENTITY } = mesh;
  const { count, corners } = mesh.transform ? readMesh({ ...mesh, transform: undefined }) : triangles;
  const rounding = new Float64Array(3 * count);
  // Rounded numbers use their last bits, whatever array they come in. Those on a grid are exact, and do not.
  const singles = Float32Array.from(corners);
  if (singles.some((value, at) => value !== corners[at])) return rounding;
  if (new Int32Array(singles.buffer).every((bits) => (bits & 3) === 0)) return rounding;
  for (let triangle = 0; triangle < count; triangle++) {
    for (let axis = 0, at = 9 * triangle; axis < 3; axis++, at++) {
      const largest = Math.max(Math.abs(corners[at]), Math.abs(corners[at + 3]), Math.abs(corners[at + 6]));
      for (let to = 0; to < 3; to++) {
        rounding[3 * triangle + to] += Math.abs(matrix[4 * axis + to]) * largest * SINGLE_ROUNDING;
      }
    }
  }
  return rounding;
}
