import { type Cells, Terrain, type VoxelStore } from "partitia";
import { BufferGeometry, Color, Float32BufferAttribute } from "three";
import { hash } from "../shared/noise.js";
import { LEAVES, PAINTED, SAND, WOOD } from "./terrain.js";

const COLORS: Record<number, string> = {
  [Terrain.Ground]: "#7cc255",
  [Terrain.Underground]: "#96694a",
  [Terrain.Road]: "#b9b2ab",
  [Terrain.Wall]: "#c9604a",
  [Terrain.WaterSurface]: "#2f9fdc",
  [SAND]: "#ecd99b",
  [WOOD]: "#7a5234",
  [LEAVES]: "#3f9b4f",
};
/** Light on the faces towards -x, +x, -y, +y, -z and +z. */
const LIGHT = [0.55, 0.75, 0.4, 1, 0.5, 0.65];
/** A face's corners, along its two axes. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

const palette: Color[] = [];
export function colorOf(value: number): Color {
  const channel = (shift: number): number => Math.round((((value >> shift) & 31) * 255) / 31);
  palette[value] ??= new Color(value < PAINTED ? COLORS[value] : `rgb(${channel(10)},${channel(5)},${channel(0)})`);
  return palette[value];
}

const isSolid = (value: number): boolean =>
  value !== Terrain.Air && value !== Terrain.WaterSurface && value !== Terrain.Underwater;

/** The exposed faces of a chunk, darkened in the corners. Group 0 is land and group 1 is water. */
export function meshChunk(world: VoxelStore, { from, to }: Cells): BufferGeometry {
  const size = world.chunkSize;
  const strides = [1, size + 2, (size + 2) ** 2];
  // One cell more on each side shows the neighbours. Where they are not loaded yet, no face is drawn towards them.
  const padded = {
    from: { x: from.x - 1, y: from.y - 1, z: from.z - 1 },
    to: { x: to.x + 1, y: to.y + 1, z: to.z + 1 },
  };
  const values = world.read(padded, undefined, { unloaded: Terrain.Wall });
  const [positions, colors, land, water]: number[][] = [[], [], [], []];

  function addFace(index: number, cell: number[], axis: number, side: number, indices: number[]): void {
    const [u, v] = side ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
    const outside = index + (2 * side - 1) * strides[axis];
    const { r, g, b } = colorOf(values[index]);
    const grain = 0.92 + 0.08 * hash(cell[0] + 999 * cell[1], cell[2]);
    const first = positions.length / 3;
    indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    for (const [alongU, alongV] of CORNERS) {
      const corner = [...cell];
      corner[axis] += side;
      corner[u] += alongU;
      corner[v] += alongV;
      const [stepU, stepV] = [(2 * alongU - 1) * strides[u], (2 * alongV - 1) * strides[v]];
      const walls = [stepU, stepV, stepU + stepV].filter((step) => isSolid(values[outside + step])).length;
      const light = LIGHT[2 * axis + side] * grain * (1 - 0.19 * walls);
      positions.push(...corner);
      colors.push(r * light, g * light, b * light);
    }
  }

  for (let z = 0; z < size; z++) {
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) {
        const index = x + 1 + (y + 1) * strides[1] + (z + 1) * strides[2];
        const surface = values[index] === Terrain.WaterSurface;
        if (!surface && !isSolid(values[index])) continue;
        for (let face = 0; face < 6; face++) {
          const beyond = values[index + (face & 1 ? 1 : -1) * strides[face >> 1]];
          if (surface ? beyond !== Terrain.Air : isSolid(beyond)) continue;
          addFace(index, [from.x + x, from.y + y, from.z + z], face >> 1, face & 1, surface ? water : land);
        }
      }
    }
  }
  const geometry = new BufferGeometry().setIndex([...land, ...water]);
  geometry.setAttribute("position", new Float32BufferAttribute(positions, 3));
  geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
  geometry.addGroup(0, land.length, 0);
  if (water.length > 0) geometry.addGroup(land.length, water.length, 1);
  return geometry;
}
