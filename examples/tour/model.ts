import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Vec3 } from "partitia";
import { readDragon } from "./dragon/read-dragon.js";
import { type Mesh, ModelError, parseObj } from "./obj.js";

export interface Model extends Mesh {
  name: string;
  /** Half its extent on each axis. The largest is 50. */
  half: Vec3;
}

const REASONS: Record<string, string> = { ENOENT: "there is no such file", EISDIR: "it is a folder" };

/** The OBJ file at `path`, or else the dragon. Ends the process with a message if the file is unusable. */
export function loadModel(path?: string): Model {
  if (path === undefined) return normalize("The Stanford dragon", readDragon("reduced"));
  // npm runs scripts in the package's folder, and says in INIT_CWD where the user is.
  const file = resolve(process.env.INIT_CWD ?? ".", path);
  try {
    return normalize(basename(file), parseObj(readFileSync(file, "utf8")));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code && !(error instanceof ModelError)) throw error;
    console.error(`Cannot use ${file}: ${REASONS[code ?? ""] ?? message}`);
    process.exit(1);
  }
}

/** Centres a mesh, scales it to 100 units and turns its long side to the camera, so that one tour suits any. */
export function normalize(name: string, { positions, indices }: Mesh): Model {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (const vertex of indices) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
      max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
    }
  }
  const size = max.map((high, axis) => high - min[axis]);
  const scale = 100 / Math.max(...size);
  if (!(scale > 0 && scale < Infinity)) throw new ModelError("its faces have no size that can be measured");

  const turned = size[2] > size[0];
  const fitted = new Float32Array(positions.length);
  for (const vertex of new Set(indices)) {
    const [x, y, z] = size.map((extent, axis) => (positions[3 * vertex + axis] - min[axis] - extent / 2) * scale);
    fitted.set(turned ? [z, y, -x] : [x, y, z], 3 * vertex);
  }
  const [x, y, z] = size.map((extent) => (extent * scale) / 2);
  return { name, positions: fitted, indices, half: turned ? { x: z, y, z: x } : { x, y, z } };
}
