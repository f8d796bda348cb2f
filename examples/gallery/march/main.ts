// An army marches over hexagons to where you click, under fog of war, and round the walls that you build.
import type { Vec } from "partitia";
import { axis, held, onKey } from "../shared/input.js";
import { canvas, show, startLoop } from "../shared/page.js";
import { COUNT, flag, homes, jostle, lead, march, tally } from "./army.js";
import { draw, toWorld } from "./art.js";
import { fog, lookAround } from "./fog.js";
import { type Cell, cellAt, groundOf, map, SIDE, SIZE, villages, WALL, WATER } from "./land.js";

const cursor = { ...villages[2].center };
/** The ground under each wall. */
const walls = new Map<Cell, number>();
let building = false;
/** What the press that is under way does to the cells that it crosses. */
let stroke: ((cell: Cell) => void) | undefined;

function build(cell: Cell): void {
  // Nobody can find a way out of a blocked cell, so walls go only where nobody stands.
  if (homes.includes(cell) || walls.has(cell) || groundOf(cell) === WATER) return;
  walls.set(cell, groundOf(cell));
  map.set(cell.x, cell.y, WALL);
  lead(flag);
}

function raze(cell: Cell): void {
  if (!walls.has(cell)) return;
  map.set(cell.x, cell.y, walls.get(cell) as number);
  walls.delete(cell);
  lead(flag);
}

function press(): void {
  const cell = cellAt(cursor);
  if (!cell) return;
  stroke = building ? (walls.has(cell) ? raze : build) : ({ center }) => lead(center);
  stroke(cell);
}

/** In short steps, so that a quick drag leaves no gap in a wall. */
function moveCursor(to: Vec): void {
  const [dx, dy] = [Math.max(0, Math.min(SIZE.x, to.x)) - cursor.x, Math.max(0, Math.min(SIZE.y, to.y)) - cursor.y];
  const steps = Math.ceil(Math.hypot(dx, dy) / (SIDE / 2));
  for (let i = 0; i < steps; i++) {
    const before = cellAt(cursor);
    cursor.x += dx / steps;
    cursor.y += dy / steps;
    const cell = cellAt(cursor);
    if (cell && cell !== before) stroke?.(cell);
  }
}

canvas.onpointermove = (event) => moveCursor(toWorld(event));
canvas.onpointerdown = (event) => {
  stroke = undefined;
  moveCursor(toWorld(event));
  press();
};
for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) {
  addEventListener(release, () => {
    if (!held("Space")) stroke = undefined;
  });
}
onKey("Space", press);
onKey("KeyB", () => {
  building = !building;
});
onKey("KeyF", () => {
  fog.lifted = !fog.lifted;
});

lead(villages[2].center);
lookAround();

const loop = startLoop();
let steps = 0;
loop.add("motion", (seconds) => {
  const reach = 20 * SIDE * seconds;
  moveCursor({
    x: cursor.x + reach * axis("ArrowLeft", "ArrowRight"),
    y: cursor.y + reach * axis("ArrowUp", "ArrowDown"),
  });
});
loop.add("motion", march);
loop.add("collision", jostle);
loop.add("collision", () => {
  if (++steps % 10 === 0) lookAround();
});
loop.add("draw", (seconds) => {
  draw(cellAt(cursor), building, seconds);
  show("A click", building ? "builds or razes" : "plants the flag");
  show("Marching", `${tally.marching} of ${COUNT}`);
  show("Cut off", tally.cutOff);
  show("Walls", walls.size);
  show("Villages found", `${villages.filter((village) => fog.explored.has(village)).length} of ${villages.length}`);
});
