import { readFileSync } from "node:fs";
import { dataPath } from "./data.js";

export { hasData } from "./data.js";

/** Meshes in which every edge joins exactly two triangles. */
export const CLOSED_MESHES = ["spot", "fandisk", "nav_test"];
export const OPEN_MESHES = ["teapot", "suzanne", "dungeon"];
export const MESHES = [...CLOSED_MESHES, ...OPEN_MESHES];

/** One of `MESHES`. Call it inside a test, so that a skipped suite reads nothing. */
export function loadMesh(name: string) {
  return parseObj(readFileSync(dataPath(`meshes/${name}.obj`), "utf8"));
}

/** The vertices and faces of a Wavefront OBJ file. Polygons become fans of triangles. */
export function parseObj(text: string) {
  const positions: number[] = [];
  const indices: number[] = [];
  for (const line of text.split("\n")) {
    const [keyword, ...fields] = line.trim().split(/\s+/);
    if (keyword === "v") positions.push(...fields.slice(0, 3).map(Number));
    if (keyword !== "f") continue;
    // Indices count from 1, or backwards from the latest vertex.
    const corners = fields
      .map((field) => Number.parseInt(field, 10))
      .map((i) => (i > 0 ? i - 1 : positions.length / 3 + i));
    for (let i = 2; i < corners.length; i++) indices.push(corners[0], corners[i - 1], corners[i]);
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}

export type Mesh = ReturnType<typeof parseObj>;

export function vertexOf({ positions }: Mesh, index: number) {
  return { x: positions[3 * index], y: positions[3 * index + 1], z: positions[3 * index + 2] };
}

/** The three corners of each triangle. */
export function trianglesOf(mesh: Mesh) {
  return Array.from({ length: mesh.indices.length / 3 }, (_, triangle) =>
    [0, 1, 2].map((corner) => vertexOf(mesh, mesh.indices[3 * triangle + corner])),
  );
}
