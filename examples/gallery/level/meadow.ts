// What lies around the court: hills, a few shapes to scatter over them, a door and a turntable.
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { ball, box, drum, join, piece } from "./shapes.js";

const [COLUMNS, CELL] = [97, 3];
export const REACH = ((COLUMNS - 1) * CELL) / 2;

/** Level around the court, and ever higher away from it. */
function hill(x: number, z: number): number {
  const away = Math.max(0, Math.hypot(x, z - 4) - 33);
  const rolling = Math.sin(x / 17 + 1) * Math.cos(z / 21) + 0.35 * Math.sin(x / 7 + z / 9);
  return 0.27 * away + 6 * rolling * (1 - Math.exp(-away / 30)) ** 2;
}

export const terrain = {
  columns: COLUMNS,
  cellSize: CELL,
  origin: { x: -REACH, y: -0.05, z: -REACH },
  heights: Float32Array.from({ length: COLUMNS ** 2 }, (_, i) =>
    hill((i % COLUMNS) * CELL - REACH, Math.floor(i / COLUMNS) * CELL - REACH),
  ),
};

const [BARK, TIMBER] = ["#7a5240", "#b9793f"];
export const scatter = [
  join(
    piece("pine", BARK, box(0.4, 2.6, 0.4), 0, 0.9, 0),
    piece("pine", "#2f7d5b", drum(3, 3, 5, 0), 0, 3.5, 0),
    piece("pine", "#3f9668", drum(2.1, 2.4, 5, 0), 0, 5, 0),
  ),
  join(piece("rock", "#a4a9b8", drum(2, 1.3, 5, 1.1), 0, 0.25, 0)),
  join(piece("log", BARK, drum(0.7, 3.2, 5).transform(Matrix.RotationZ(Math.PI / 2)), 0, 0.2, 0)),
  join(piece("birch", "#efe9dc", box(0.3, 3.2, 0.3), 0, 1.2, 0), piece("birch", "#e8b63c", ball(2.6, 1), 0, 3.7, 0)),
];

/** Hinged on the y axis. */
export const door = join(
  piece("door", TIMBER, box(3.8, 2.8, 0.16), 1.9, 1.5, 0),
  ...[0.7, 2.3].map((y) => piece("door", "#4b4660", box(3.7, 0.2, 0.22), 1.9, y, 0)),
);

export const turntable = join(
  piece("turntable", "#31508f", drum(7, 0.3, 32), 0, 0.05, 0),
  piece("turntable", "#ffc933", box(6.8, 0.02, 0.5), 0, 0.2, 0),
  piece("turntable", "#ffc933", box(0.5, 0.02, 6.8), 0, 0.2, 0),
  piece("turntable", "#f3e7d3", drum(0.9, 1.2, 8), 0, 0.8, 0),
  piece("turntable", "#ff5d7e", box(2.6, 0.25, 0.25), 0, 1.5, 0),
);

/** What a dropped model stands on. */
export const island = join(piece("island", "#8fbf6a", box(240, 1, 240), 0, -0.55, 0));
