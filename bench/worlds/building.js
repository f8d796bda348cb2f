import { Random } from "./random.js";

const TRIANGLES = 100_000;
const STOREYS = 6;
const ROOMS_ACROSS = 7;
const ROOM = 6;
const STOREY = 3.2;
const WALL = 0.2;

/** A box's corners are numbered by bits: 1 for max x, 2 for max y, 4 for max z. */
const BOX_TRIANGLES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);

// Each part is a list of boxes, min then max, in metres.
const legs = (x, z, height) =>
  [-x, x - 0.05].flatMap((left) => [-z, z - 0.05].map((back) => [left, 0, back, left + 0.05, height, back + 0.05]));
const TABLE = [[-0.8, 0.7, -0.45, 0.8, 0.75, 0.45], ...legs(0.75, 0.4, 0.7)];
const CHAIR = [
  [-0.22, 0.42, -0.22, 0.22, 0.46, 0.22],
  [-0.22, 0.46, -0.22, 0.22, 0.95, -0.18],
  ...legs(0.22, 0.22, 0.42),
];
const SHELVES = [
  ...[-0.5, 0.47].map((x) => [x, 0, -0.15, x + 0.03, 1.2, 0.15]),
  ...[0.1, 0.6, 1.1].map((y) => [-0.47, y, -0.15, 0.47, y + 0.03, 0.15]),
];
const CRATE = [[-0.3, 0, -0.3, 0.3, 0.6, 0.3]];
const SLAB = [[0, -WALL, 0, ROOM, 0, ROOM]];
const LANDING = [[0, -WALL, 0, ROOM, 0, 4]];
const STAIRS = Array.from({ length: 16 }, (_, i) => [1 + i / 4, i / 5, 4, 1.25 + i / 4, (i + 1) / 5, 5.5]);

function wallAround(left, bottom, right, top) {
  const span = (x0, y0, x1, y1) => [x0, y0, -WALL / 2, x1, y1, WALL / 2];
  const ceiling = STOREY - WALL;
  const pieces = [span(0, 0, left, ceiling), span(right, 0, ROOM, ceiling), span(left, top, right, ceiling)];
  return bottom > 0 ? [...pieces, span(left, 0, right, bottom)] : pieces;
}
const DOOR_WALL = wallAround(2.5, 0, 3.5, 2.1);
const WINDOW_WALL = wallAround(1.5, 1, 4.5, 2.4);

/** Six storeys of rooms with doors, windows, stairwells and furniture at every angle: 100k triangles. */
export function makeBuilding() {
  const random = new Random(2);
  const positions = [];
  const indices = [];
  const rooms = [];

  function place(part, x, y, z, angle = 0) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (const box of part) {
      indices.push(...BOX_TRIANGLES.map((corner) => positions.length / 3 + corner));
      for (let corner = 0; corner < 8; corner++) {
        const [u, v, w] = [0, 1, 2].map((axis) => box[corner & (1 << axis) ? axis + 3 : axis]);
        positions.push(x + u * cos - w * sin, y + v, z + u * sin + w * cos);
      }
    }
  }

  for (let storey = 0; storey <= STOREYS; storey++) {
    for (let i = 0; i <= ROOMS_ACROSS; i++) {
      for (let k = 0; k <= ROOMS_ACROSS; k++) {
        const corner = [i * ROOM, storey * STOREY, k * ROOM];
        const isRoom = i < ROOMS_ACROSS && k < ROOMS_ACROSS;
        const isStairwell = i % 4 === 1 && k % 4 === 1;
        if (isRoom) place(isStairwell && storey > 0 ? LANDING : SLAB, ...corner);
        if (storey === STOREYS) continue;
        if (i < ROOMS_ACROSS) place(k % ROOMS_ACROSS ? DOOR_WALL : WINDOW_WALL, ...corner);
        if (k < ROOMS_ACROSS) place(i % ROOMS_ACROSS ? DOOR_WALL : WINDOW_WALL, ...corner, Math.PI / 2);
        if (isStairwell) place(STAIRS, ...corner);
        else if (isRoom) rooms.push(corner);
      }
    }
  }
  for (let n = 0; indices.length < 3 * TRIANGLES; n++) {
    const [x, y, z] = rooms[n % rooms.length];
    const part = random.pick([TABLE, CHAIR, CHAIR, SHELVES, CRATE]);
    place(part, x + random.between(1, ROOM - 1), y, z + random.between(1, ROOM - 1), random.between(0, 2 * Math.PI));
  }

  /** A point at head height in some room, at least 0.4 from everything. */
  function freePoint(random) {
    const [x, y, z] = random.pick(rooms);
    return [x + random.between(0.5, ROOM - 0.5), y + random.between(1.6, 2), z + random.between(0.5, ROOM - 0.5)];
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices), freePoint };
}
