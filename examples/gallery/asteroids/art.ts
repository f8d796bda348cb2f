import type { Pairs, Vec } from "partitia";
import { held } from "../shared/input.js";
import { hash } from "../shared/noise.js";
import { canvas, onResize } from "../shared/page.js";
import { type Body, bodies, bounds, cellSize, type Rock, rocks, SIZE, space } from "./world.js";

type Ship = Body & { heading: number };

const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const [STRAIGHT, CIRCLING] = ["#8fb4ff", "#ff8fb8"];
const bursts = new Set<{ x: number; y: number; radius: number; age: number }>();
const place = { x: 0, y: 0, z: 0 };
const nebula = pen.createRadialGradient(-14, 8, 0, -6, 4, 46);
nebula.addColorStop(0, "#2a2157");
nebula.addColorStop(1, "#0a1128");
const DUST_SCALE = 14;
const dust = new ImageData(DUST_SCALE * SIZE.x, DUST_SCALE * SIZE.y);
const dustPen = new OffscreenCanvas(dust.width, dust.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
let time = 0;

onResize((width, height) => {
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const scale = Math.min(canvas.width / SIZE.x, canvas.height / SIZE.y);
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  pen.rect(bounds.min.x, bounds.min.y, SIZE.x, SIZE.y);
  pen.clip();
  pen.lineJoin = "round";
});

/** Draws a polygon, given as x and y in turn. */
function outline(corners: number[], stroke: string, fill = "transparent"): void {
  pen.beginPath();
  for (let i = 0; i < corners.length; i += 2) pen.lineTo(corners[i], corners[i + 1]);
  pen.closePath();
  Object.assign(pen, { strokeStyle: stroke, fillStyle: fill, lineWidth: 0.12 });
  pen.fill();
  pen.stroke();
}

/** Calls `draw` at each place where something shows: two on a seam, four in a corner. */
function atEachImage({ x, y }: Vec, radius: number, angle: number, draw: () => void): void {
  bounds.forEachImage({ x, y, radius }, (offset) => {
    pen.save();
    pen.translate(x + offset.x, y + offset.y);
    pen.rotate(angle);
    draw();
    pen.restore();
  });
}

function drawRock({ radius, curl }: Rock, center: Vec): void {
  const seed = Math.floor(radius * 1e6);
  const color = curl ? CIRCLING : STRAIGHT;
  const corners = Array.from({ length: 11 }, (_, i) => {
    const [angle, reach] = [(2 * Math.PI * i) / 11, radius * (0.8 + 0.25 * hash(seed, i))];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  atEachImage(center, 1.1 * radius, time * (hash(seed, 20) - 0.5), () => {
    outline(corners.flat(), color, curl ? "#4a2752" : "#22305e");
    outline(
      [...corners.slice(0, 5).flat(), -0.2 * radius, 0, 0.3 * radius, -0.2 * radius],
      "transparent",
      `${color}30`,
    );
  });
}

/** A pixel for each rock, since a canvas cannot draw 50,000 shapes in a frame. */
function drawDust(locate: (body: Body) => Vec): void {
  const pixels = new Uint32Array(dust.data.buffer).fill(0);
  for (const rock of rocks) {
    const { x, y } = locate(rock);
    const [column, row] = [(x - bounds.min.x) * DUST_SCALE, (y - bounds.min.y) * DUST_SCALE];
    pixels[Math.floor(row) * dust.width + Math.floor(column)] = rock.curl ? 0xffb88fff : 0xffffb48f;
  }
  dustPen.putImageData(dust, 0, 0);
  pen.drawImage(dustPen.canvas, bounds.min.x, bounds.min.y, SIZE.x, SIZE.y);
}

export function burst({ x, y, radius }: Body): void {
  bursts.add({ x, y, radius: radius + 1.5, age: 0 });
}

export function drawScene(ship: Ship, shots: Iterable<Body>, alpha: number, seconds: number): void {
  // A plain lerp would drag a body that has just wrapped across the whole map.
  const locate = (body: Body): Vec => bounds.lerp(body.before, body, alpha, place);
  time += seconds;
  pen.fillStyle = nebula;
  pen.fillRect(bounds.min.x, bounds.min.y, SIZE.x, SIZE.y);
  pen.fillStyle = "#b9c4ee";
  for (let i = 0; i < 220; i++) {
    const size = 0.04 + 0.1 * hash(i, 2) ** 3;
    pen.fillRect((hash(i, 0) - 0.5) * SIZE.x, (hash(i, 1) - 0.5) * SIZE.y, size, size);
  }

  if (rocks.length < 1000) for (const rock of rocks) drawRock(rock, locate(rock));
  else drawDust(locate);
  for (const shot of shots) {
    atEachImage(locate(shot), 1, Math.atan2(shot.vy, shot.vx), () =>
      outline([0, 0, -0.9, 0.06, -0.9, -0.06], "#ffe27a"),
    );
  }
  for (const sparks of bursts) {
    sparks.age += 2 * seconds;
    if (sparks.age >= 1) bursts.delete(sparks);
    pen.fillStyle = `rgb(255 200 110 / ${1 - sparks.age})`;
    atEachImage(sparks, sparks.radius, sparks.x, () => {
      for (let i = 0; i < 24; i++) {
        pen.rotate(2.4);
        pen.fillRect(sparks.radius * Math.sqrt(sparks.age) * hash(i, 7), 0, 0.35, 0.12);
      }
    });
  }
  atEachImage(locate(ship), 2.2, ship.heading, () => {
    if (held("ArrowUp")) outline([-0.6, 0.3, -1.8 - 0.3 * Math.sin(50 * time), 0, -0.6, -0.3], "#ff9447", "#ffe27a");
    outline([1.3, 0, -0.9, 0.85, -0.45, 0, -0.9, -0.85], "#ffffff", "#2dffc4");
  });
}

/** The grid's cells around the ship, shaded by the rocks in them, a link for each touching pair, and the line of fire. */
export function drawOverlay(ship: Ship, pairs: Pairs): void {
  const reachInCells = 14;
  for (let row = -reachInCells; row <= reachInCells; row++) {
    for (let column = -reachInCells; column <= reachInCells; column++) {
      const x = (Math.floor(ship.x / cellSize) + column) * cellSize;
      const y = (Math.floor(ship.y / cellSize) + row) * cellSize;
      const { length } = bodies.overlap({ x, y, width: cellSize, height: cellSize });
      const inset = cellSize / 100;
      pen.fillStyle = `rgb(94 234 212 / ${0.04 + 0.09 * length})`;
      pen.fillRect(x + inset, y + inset, cellSize - 2 * inset, cellSize - 2 * inset);
    }
  }
  const link = (from: Vec, { x, y }: Vec, color: string): void =>
    atEachImage(from, Math.hypot(x, y), 0, () => outline([0, 0, x, y], color));
  for (let i = 0; i < pairs.length; i++) {
    // Shots and the ship may have taken rocks away since the pairs were listed.
    const [a, b] = [rocks[pairs.firstAt(i)], rocks[pairs.secondAt(i)]];
    if (b && bounds.distance(a, b) < a.radius + b.radius) link(a, bounds.delta(a, b), "#ffe27a");
  }
  const direction = { x: Math.cos(ship.heading), y: Math.sin(ship.heading) };
  const reach = space.raycast({ origin: ship, direction }, { maxDistance: 50 })?.distance ?? 50;
  link(ship, { x: reach * direction.x, y: reach * direction.y }, "#5eead4a0");
}
