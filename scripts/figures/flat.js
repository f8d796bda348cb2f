import { BodyGrid, FLIP_X, Mover, TileGrid, TilePathfinder } from "partitia";
import { Random } from "../../bench/worlds/random.js";
import { ASKED, FOUND, GOLD, INK, Sketch, STONE } from "./sketch.js";

const at = (x, y) => ({ x, y });
const RAMP = [at(0, 0), at(1, 0), at(1, 1)];
const KINDS = {
  2: { shape: { points: RAMP } },
  3: { shape: { x: 0, y: 0.75, width: 1, height: 0.25 }, oneWay: at(0, 1) },
  4: { shape: { x: 0.5, y: 0.5, radius: 0.5 } },
  5: { shape: { x: 0, y: 0, width: 1, height: 0.5 } },
};
const LEGEND = { "#": [1], "/": [2], "\\": [2, FLIP_X], "-": [3], o: [4], _: [5] };

/** Draws the rows, top first, and returns them as a grid. */
function drawTiles(sketch, rows) {
  const grid = new TileGrid({ kinds: KINDS });
  for (const [y, row] of rows.toReversed().entries()) {
    for (const [x, letter] of [...row].entries()) {
      if (letter === " ") continue;
      const [id, flip] = LEGEND[letter];
      grid.set(x, y, id, flip);
      const points = RAMP.map((corner) => at(flip ? 1 - corner.x : corner.x, corner.y));
      sketch.origin = at(x, y);
      sketch.shape(
        id === 2 ? { points } : (KINDS[id]?.shape ?? { min: at(0, 0), max: at(1, 1) }),
        id === 3 ? GOLD : STONE,
      );
    }
  }
  sketch.origin = at(0, 0);
  return grid;
}

export function queries() {
  const sketch = new Sketch(33, 15);
  const shapes = [
    { x: 3, y: 2, width: 1.6, height: 2.4 },
    { x: 6.4, y: 3.6, radius: 1 },
    { points: [at(7.6, 1), at(10, 1.6), at(9, 5)] },
    { x: 1.6, y: 5, radius: 0.6 },
  ];
  const bodies = new BodyGrid({ dimensions: 2 });
  for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
  const [start, point, zone] = [at(0.8, 2.4), at(6, 1.2), { x: 4, y: 3.8, width: 3.4, height: 2 }];
  const ray = { origin: start, direction: at(1, 0.1) };
  const ball = { x: 1, y: 1.4, radius: 0.6 };
  const panels = {
    overlapPoint: [bodies.overlapPoint(at(6.6, 3.4)), () => sketch.dot(at(6.6, 3.4), ASKED)],
    overlap: [bodies.overlap(zone), () => sketch.shape(zone, "none", ASKED)],
    nearest: [
      bodies.nearest(point, { count: 2 }),
      (hits) => {
        for (const hit of hits) sketch.line([point, hit.point], ASKED);
        sketch.dot(point, ASKED);
      },
    ],
    raycast: [[bodies.raycast(ray)], ([hit]) => sketch.line([start, hit.point], ASKED)],
    raycastAll: [bodies.raycastAll(ray), () => sketch.line([start, at(10.5, 3.37)], ASKED)],
    sweep: [
      [bodies.sweep(ball, at(9, 0))],
      ([hit]) => {
        const end = { ...ball, x: ball.x + hit.distance };
        sketch.line([ball, end], ASKED, "4");
        for (const place of [ball, end]) sketch.shape(place, "none", ASKED);
      },
    ],
  };
  for (const [i, [name, [[...found], drawQuery]]] of Object.entries(panels).entries()) {
    sketch.origin = at(11 * (i % 3), i < 3 ? 7.5 : 0);
    for (const [id, shape] of shapes.entries())
      sketch.shape(shape, found.some((item) => item.id === id) ? FOUND : STONE);
    drawQuery(found);
    for (const item of found) if (item.point) sketch.dot(item.point, INK);
    sketch.label(at(5.5, 6.4), name);
  }
  return sketch;
}

export function tiles() {
  const sketch = new Sketch(22, 7);
  const grid = drawTiles(sketch, [
    "#                    #",
    "#     o              #",
    "#             ---    #",
    "#  /#\\             /##",
    "# /###\\   _#_     /###",
    "#".repeat(22),
  ]);
  const origin = at(10.3, 6.4);
  for (let degrees = 186; degrees < 360; degrees += 7) {
    const angle = (degrees * Math.PI) / 180;
    const { point, normal } = grid.raycast({ origin, direction: at(Math.cos(angle), Math.sin(angle)) }) ?? {};
    if (!point) continue;
    sketch.line([origin, point], `${ASKED}66`);
    sketch.line([point, at(point.x + 0.4 * normal.x, point.y + 0.4 * normal.y)], INK);
  }
  sketch.dot(origin, ASKED);
  return sketch;
}

export function bodies() {
  const sketch = new Sketch(76, 22);
  const random = new Random(3);
  const grid = new BodyGrid({ dimensions: 2 });
  const shapes = Array.from({ length: 110 }, (_, id) => {
    const size = id < 4 ? 3.2 : random.between(0.5, 1.2);
    const [x, y] = [76, 22].map((side) => random.between(size + 0.5, side - size - 0.5));
    const shape = id % 2 ? { x, y, radius: size } : { x: x - size, y: y - size / 2, width: 2 * size, height: size };
    grid.set(id, shape);
    return shape;
  });
  const pairs = grid.pairs();
  const paired = Array.from({ length: pairs.length }, (_, i) => [pairs.firstAt(i), pairs.secondAt(i)]).flat();
  for (const [id, shape] of shapes.entries()) sketch.shape(shape, paired.includes(id) ? `${FOUND}aa` : STONE);
  return sketch;
}

export function motion() {
  const sketch = new Sketch(26, 8);
  const grid = drawTiles(sketch, [
    "                         #",
    "               -----     #",
    "        /##\\             #",
    "   _#########\\           #",
    "#".repeat(26),
  ]);
  const shape = { x: -0.3, y: 0, width: 0.6, height: 1.2 };
  const mover = new Mover(grid, { shape, stepHeight: 0.5, snapDistance: 0.3 });
  mover.teleport(at(1, 1));
  const trail = [];
  for (let tick = 0, rise = 0; tick < 300; tick++) {
    if (mover.ground) rise = tick === 165 ? 13.5 : 0;
    rise -= 25 / 60;
    mover.move(at(5 / 60, rise / 60));
    trail.push({ ...mover.position });
    if (tick % 13 > 0) continue;
    sketch.shape({ ...shape, x: mover.position.x + shape.x, y: mover.position.y }, `${mover.ground ? FOUND : ASKED}88`);
  }
  sketch.line(trail, INK, "3");
  return sketch;
}

export function paths() {
  const sketch = new Sketch(36, 11);
  const grid = drawTiles(sketch, [
    "#".repeat(36),
    "#      #             #             #",
    "#      #             #             #",
    "#      #     ###     #     #####   #",
    "#      #     ###           #       #",
    "#            ###           #       #",
    "#            ###           #       #",
    "#     ##     ##########    #   #####",
    "#     ##                 ###       #",
    "#     ##              ######       #",
    "#".repeat(36),
  ]);
  const finder = new TilePathfinder(grid, { area: grid.extent() });
  const path = finder.findPath(at(2.5, 8.5), at(33.5, 1.5));
  sketch.line(path.points, ASKED, "4");
  sketch.line(finder.smooth(path, { cornerRadius: 1.5 }).points, FOUND);
  for (const point of [path.points[0], path.points.at(-1)]) sketch.dot(point, INK);
  return sketch;
}
