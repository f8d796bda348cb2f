// The court, in world coordinates.
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCylinderVertexData } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { ball, box, drum, type Piece, piece } from "./shapes.js";

/** The width of the square floor, which is the first piece. */
export const WIDTH = 36;
export const pieces: Piece[] = [];
const [STONE, CLAY, SLATE, HEDGE] = ["#f3e7d3", "#dd8f6b", "#7d8fb3", "#5aa469"];
const add = (...what: Parameters<typeof piece>): number => pieces.push(piece(...what));

add("floor", "#ffffff", box(WIDTH, 1, WIDTH), 0, -0.5, 0);
add("wall", CLAY, box(WIDTH, 5, 1), 0, 2.5, -18);
for (const side of [-1, 1]) {
  add("wall", CLAY, box(15.5, 1, 0.6), 10.75 * side, 0.4, 18);
  add("wall", CLAY, box(0.6, 1, WIDTH), 18 * side, 0.4, 0);
  add("gatepost", STONE, box(1, 3.4, 1), 2.5 * side, 1.6, 18);
  add("gatepost", SLATE, ball(0.9), 2.5 * side, 3.7, 18);
  add("beam", STONE, box(1.3, 0.6, 26), 11 * side, 5.6, 0);
  for (let z = -12; z <= 12; z += 4) {
    add("column", STONE, drum(0.9, 5), 11 * side, 2.5, z);
    for (const y of [0.15, 5.15]) add("column", STONE, box(1.3, 0.3, 1.3), 11 * side, y, z);
    add("rafter", "#a8694a", box(4, 0.3, 0.4), 11 * side, 6.05, z);
    add("pot", SLATE, drum(1.1, 0.8), 16 * side, 0.4, z);
    add("shrub", HEDGE, ball(1.7), 16 * side, 1.4, z);
  }
}
add("terrace", STONE, box(18, 2, 6), 0, 1, -14.5);
for (let step = 1; step < 8; step++)
  add("stairs", step % 2 ? SLATE : "#93a3c4", box(4, step / 4, 0.6), -6, step / 8, -7 - 0.6 * step);
add("ramp", SLATE, box(4, 0.4, 6.4).transform(Matrix.RotationX(Math.asin(2 / 6.4))), 6, 0.81, -8.52);
add("plinth", SLATE, drum(2, 1.2), 0, 2.6, -14.5);
add("globe", "#ffc933", ball(2.8), 0, 4.5, -14.5);

// Three panes that pass through each other, and a ring around them. No order of whole faces draws these right.
for (const [i, color] of ["#ff3d6e", "#18c8ff", "#ffd21f"].entries()) {
  const turn = Matrix.RotationX(0.2).multiply(Matrix.RotationY(0.25 + (i * Math.PI) / 3));
  add("glass", color, box(6, 3.8, 0.06).transform(turn), 0, 1.8, -1);
}
const ring = CreateCylinderVertexData({ diameter: 4.4, height: 0.9, tessellation: 12, cap: 0 });
add("glass", "#41f0a5", ring.transform(Matrix.RotationZ(0.25)), 0, 2.4, -1);
