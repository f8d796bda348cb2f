import { PolygonBsp, Terrain, VoxelStore } from "partitia";
import { ASKED, FOUND, GOLD, Sketch } from "./sketch.js";

export function voxels() {
  const side = 16;
  const sketch = new Sketch(64, 25);
  const store = new VoxelStore();
  for (let x = 0; x < side; x++) {
    for (let z = 0; z < side; z++) {
      const top = Math.round(3 + 2.4 * Math.cos(x / 3.2) + 1.6 * Math.cos(z / 2.6));
      store.fill({ from: { x, y: 0, z }, to: { x: x + 1, y: 2, z: z + 1 } }, Terrain.Underwater);
      if (top > 1) store.fill({ from: { x, y: 0, z }, to: { x: x + 1, y: top, z: z + 1 } }, Terrain.Ground);
    }
  }
  const blast = { center: { x: 3, y: 6, z: 14.5 }, radius: 2.6 };
  const drawAt = (left, doomed) => {
    const cells = [...store.overlap(store.bounds()).sort()];
    for (const { id, cell } of cells) {
      const isDoomed = doomed.some((item) => ["x", "y", "z"].every((axis) => item.cell[axis] === cell[axis]));
      const hue = isDoomed ? "12 76%" : id === Terrain.Ground ? "95 30%" : "200 55%";
      for (const [step, light, corners] of CUBE_FACES) {
        if (store.get(cell.x + step[0], cell.y + step[1], cell.z + step[2])) continue;
        const points = corners.split(" ").map(([dx, dy, dz]) => {
          const [x, y, z] = [cell.x + +dx, cell.y + +dy, cell.z + +dz];
          return { x: left + 0.9 * (x - z), y: 16.5 + y - 0.5 * (x + z) };
        });
        sketch.shape({ points }, `hsl(${hue} ${light}%)`, "none");
      }
    }
  };
  const doomed = [...store.overlap(blast)];
  drawAt(16, doomed);
  for (const { cell } of doomed) store.set(cell.x, cell.y, cell.z, Terrain.Air);
  drawAt(48, []);
  return sketch;
}

/** The faces that the eye sees: the step to the neighbour that would hide it, its lightness and its corners. */
const CUBE_FACES = [
  [[0, 1, 0], 68, "010 110 111 011"],
  [[1, 0, 0], 46, "100 110 111 101"],
  [[0, 0, 1], 56, "001 101 111 011"],
];

export function drawingOrder() {
  const sketch = new Sketch(16, 6.4);
  // Three blades, each over the next and under the one before.
  const positions = [0, 1, 2].flatMap((blade) => {
    const [cos, sin] = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * blade) / 3));
    const corners = [-2.4, -1.5, 1, -2.4, -0.3, 1, 2.8, -0.9, -1];
    return [0, 3, 6].flatMap((at) => {
      const [x, y, z] = corners.slice(at);
      return [x * cos - y * sin, x * sin + y * cos, z];
    });
  });
  const draw = (numbers, triangle, blade) => {
    const points = [0, 3, 6].map((at) => ({ x: numbers[9 * triangle + at], y: numbers[9 * triangle + at + 1] }));
    sketch.shape({ points }, [FOUND, ASKED, GOLD][blade]);
  };
  sketch.origin = { x: 4, y: 3.4 };
  for (const blade of [0, 1, 2]) draw(positions, blade, blade);
  sketch.label({ x: 0, y: -3.2 }, "Whole faces: wrong in any order");
  sketch.origin = { x: 12, y: 3.4 };
  const tree = new PolygonBsp({ positions });
  for (const piece of tree.backToFront({ direction: { x: 0, y: 0, z: 1 } })) {
    draw(tree.pieces.positions, piece, tree.pieces.sources[piece]);
  }
  sketch.label({ x: 0, y: -3.2 }, "Pieces, back to front");
  return sketch;
}
