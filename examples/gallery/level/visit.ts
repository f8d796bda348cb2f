// A dropped model gets an island of its own, out of sight of the meadow.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshTree, type Vec3 } from "partitia";
import { island } from "./meadow.js";
import { names, props } from "./world.js";

export const SITE = { x: 0, y: 0, z: 600 };
const MODEL = names.push("model") - 1;
props.set(names.push("island") - 1, new MeshTree(island), { position: SITE });

/** Stands the model on the origin, in place. One whose size makes no sense in metres is made 30 long. */
function fit(positions: Float64Array): void {
  const [min, max] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (let i = 0; i < positions.length; i++) {
    min[i % 3] = Math.min(min[i % 3], positions[i]);
    max[i % 3] = Math.max(max[i % 3], positions[i]);
  }
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  if (size === 0) throw new Error("All its corners are in one place.");
  const scale = size >= 15 && size <= 200 ? 1 : 30 / size;
  const foot = [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
  for (let i = 0; i < positions.length; i++) positions[i] = scale * (positions[i] - foot[i % 3]);
}

/** Looks down through the model at many places for level floors with headroom, and takes one of middle height. */
function findFooting(tree: MeshTree, positions: Float64Array): Vec3 {
  const facesUp = (triangle: number): boolean => {
    const [a, b, c] = [0, 3, 6].map((corner) => Vector3.FromArray(positions, 9 * triangle + corner));
    return b.subtract(a).cross(c.subtract(a)).y > 0;
  };
  const { min, max } = tree.bounds() as { min: Vec3; max: Vec3 };
  const places: Vec3[] = [];
  for (let i = 0.5; i < 24; i++) {
    for (let j = 0.5; j < 24; j++) {
      const [x, z] = [min.x + (i / 24) * (max.x - min.x), min.z + (j / 24) * (max.z - min.z)];
      const hits = tree.raycastAll({ origin: { x, y: max.y + 1, z }, direction: { x: 0, y: -1, z: 0 } });
      // Passing the faces that look down leads into a level that was made to be seen from within.
      const floor = [...hits].find(({ id }) => facesUp(id));
      if (!floor || floor.normal.y < 0.9) continue;
      const { y } = floor.point;
      const room = { start: { x, y: y + 0.7, z }, end: { x, y: y + 1.5, z }, radius: 0.5 };
      if (tree.overlap(room).length === 0) places.push({ x, y: y + 0.2, z });
    }
  }
  return places.sort((a, b) => a.y - b.y)[places.length >> 1] ?? { x: 0, y: 0, z: max.z + 8 };
}

/** Puts these triangles on the island instead of any before. Returns a place to stand, on them or else beside them. */
export function placeModel(positions: Float64Array): Vec3 {
  fit(positions);
  const tree = new MeshTree({ positions });
  props.set(MODEL, tree, { position: SITE });
  return props.toWorld(MODEL, findFooting(tree, positions));
}
