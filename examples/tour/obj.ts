export interface Mesh {
  positions: ArrayLike<number>;
  indices: Uint32Array;
}

/** Something wrong with the user's model. The message is all that they need to see. */
export class ModelError extends Error {}

/** The faces of a Wavefront OBJ file, each polygon as a fan of triangles. Everything else in it is skipped. */
export function parseObj(text: string): Mesh {
  if (text.trim() === "") throw new ModelError("it is empty");
  if (text.includes("\0")) throw new ModelError("it is not OBJ text; export the model as Wavefront OBJ");

  const positions: number[] = [];
  const indices: number[] = [];
  const lines = text.split(/\r\n?|\n/);
  for (let i = 0; i < lines.length; i++) {
    const where = `line ${i + 1}`;
    let line = lines[i].replace(/#.*/, "");
    while (line.endsWith("\\")) line = `${line.slice(0, -1)} ${lines[++i] ?? ""}`;
    const [keyword, ...fields] = line.trim().split(/\s+/);

    if (keyword === "v") {
      const vertex = [0, 1, 2].map((axis) => Number(fields[axis]));
      if (!vertex.every(Number.isFinite)) throw new ModelError(`${where}: a vertex needs three finite numbers`);
      positions.push(...vertex);
    } else if (keyword === "f") {
      if (fields.length < 3) throw new ModelError(`${where}: a face needs at least three corners`);
      const corners = fields.map((field) => vertexOf(field, positions.length / 3, where));
      for (let k = 2; k < corners.length; k++) indices.push(corners[0], corners[k - 1], corners[k]);
    }
  }
  if (indices.length === 0) throw new ModelError('it has no faces ("f" lines); is it a Wavefront OBJ mesh?');
  return { positions, indices: Uint32Array.from(indices) };
}

/** A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`. `v` counts from 1, or backwards from the latest vertex. */
function vertexOf(corner: string, count: number, where: string): number {
  const written = Number(corner.split("/")[0]);
  const index = written < 0 ? count + written : written - 1;
  if (Number.isInteger(index) && index >= 0 && index < count) return index;
  throw new ModelError(`${where}: corner "${corner}" is none of the ${count} vertices above it`);
}
