import { HexGrid, TileGrid, WrapBounds } from "partitia";
import type { Random } from "../support/random.js";
import type { Cell } from "./paths.js";

export const WALL = 1;
const PASSABLE = [2, 3, 4];

/**
 * A random map and agent, with the agent's moves written out plainly. A `large` one has blocks of like tiles over several
 * patches, and the others have noise.
 */
export function makeWorld(random: Random, { weighted = false, wraps = false, staggered = false, large = false }) {
  const sides = large ? [random.int(50, 90), random.int(50, 70)] : [random.int(3, 12), random.int(5, 45)];
  const [width, height] = random.shuffled(sides).map((side) => (staggered && wraps ? side & ~1 : side));
  const [minX, minY] = [random.int(-40, 40), random.int(-40, 40)];
  const tileSize = random.pick([
    { x: 1, y: 1 },
    { x: 16, y: 16 },
    { x: 0.3, y: 0.7 },
  ]);
  const origin = { x: random.pick([0, -3.3]), y: random.pick([0, 100]) };
  const pickCost = () => (weighted ? random.pick([0.01, 0.25, 1, 1, 1.0001, 1.3, 3, 5000]) : 1);
  const kinds = Object.fromEntries(PASSABLE.map((id) => [id, { layers: 0, cost: pickCost() }]));
  const stagger = { axis: random.pick(["x", "y"]), index: random.pick(["odd", "even"]) };
  const side = tileSize[stagger.axis] * random.pick([0, 0.4, 0.5]);
  const tiles = staggered
    ? new HexGrid({ tileSize, side, stagger, origin, kinds })
    : new TileGrid({ tileSize, origin, kinds });
  const area = { from: { x: minX, y: minY }, to: { x: minX + width, y: minY + height } };
  const size = random.pick([1, 1, 1, 1, 2, 3, large ? 6 : 1]);
  const diagonal = random.chance(0.7);
  const axes = wraps ? random.pick([["x"], ["y"], ["x", "y"]]) : [];
  const centreOf = ([x, y]: Cell) => {
    const { min, max } = tiles.cellBox(x, y);
    return { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2, z: 0 };
  };
  const cornerOf = ({ x, y }) => ({ x: tiles.cellBox(x, y).min.x, y: tiles.cellBox(x, y).min.y });
  const wrap = wraps ? new WrapBounds({ min: cornerOf(area.from), max: cornerOf(area.to) }, { axes }) : undefined;

  const density = random.float(0, 0.35) / (large ? 1 : size ** 2);
  const pickId = () => (random.chance(density) ? WALL : random.pick([0, 0, ...PASSABLE]));
  const pickCell = (): Cell => [minX + random.int(0, width - 1), minY + random.int(0, height - 1), 0];
  const fillBlock = (most) => {
    const [x, y] = pickCell();
    const reach = () => random.int(1, random.pick([2, most]));
    tiles.fill({ from: { x, y }, to: { x: x + reach(), y: y + reach() } }, random.chance(0.3) ? WALL : pickId());
  };
  if (large) for (let blocks = random.int(0, 6) ** 2; blocks > 0; blocks--) fillBlock(60);
  else tiles.write(area, Array.from({ length: width * height }, pickId));

  const around = (value, min, period) => min + ((((value - min) % period) + period) % period);
  const fold = ([x, y]: Cell): Cell => [
    axes.includes("x") ? around(x, minX, width) : x,
    axes.includes("y") ? around(y, minY, height) : y,
    0,
  ];
  /** In turning order. Of eight, the odd ones only share a corner. */
  function neighborsOf([x, y]: Cell): Cell[] {
    const { x: u, y: v } = centreOf([x, y, 0]);
    const { x: w, y: h } = tileSize;
    const [a, b] = stagger.axis === "y" ? [w / 2, (h + side) / 2] : [(w + side) / 2, h / 2];
    let steps = [
      [w, 0],
      [w, h],
      [0, h],
      [-w, h],
    ];
    if (staggered && side === 0)
      steps = [
        [a, b],
        [0, h],
        [-a, b],
        [-w, 0],
      ];
    else if (staggered)
      steps =
        stagger.axis === "y"
          ? [
              [w, 0],
              [a, b],
              [-a, b],
            ]
          : [
              [a, b],
              [0, h],
              [-a, b],
            ];
    return [1, -1].flatMap((sign) =>
      steps.map(([dx, dy]): Cell => {
        const cell = tiles.cellAt({ x: u + sign * dx, y: v + sign * dy });
        return [cell.x, cell.y, 0];
      }),
    );
  }
  function isOpen(cell: Cell) {
    const [x, y] = fold(cell);
    if (x < minX || y < minY || x >= area.to.x || y >= area.to.y) return false;
    return tiles.get(x, y) === 0 || tiles.kindOf(tiles.get(x, y))?.layers === 0;
  }
  function bodyAt([x, y]: Cell): Cell[] {
    const shift = Math.floor((size - 1) / 2);
    if (!staggered)
      return Array.from({ length: size * size }, (_, i) => [
        x + (i % size) - shift,
        y + Math.floor(i / size) - shift,
        0,
      ]);
    let body: Cell[] = [[x, y, 0]];
    for (let ring = 0; ring < size >> 1; ring++)
      body = [
        ...new Map(body.flatMap((cell) => [cell, ...neighborsOf(cell)]).map((cell) => [`${cell}`, cell])).values(),
      ];
    return body;
  }
  const known = new Map<string, boolean>();
  function fits(cell: Cell) {
    if (!known.has(`${cell}`)) known.set(`${cell}`, bodyAt(cell).every(isOpen));
    return known.get(`${cell}`);
  }
  const rateOf = (cell: Cell) => tiles.kindOf(tiles.get(cell[0], cell[1]))?.cost ?? 1;
  /** Each cell that one move leads to, not wrapped, with the move's length. */
  function stepsFrom(cell: Cell): [Cell, number][] {
    const all = neighborsOf(cell);
    const isCorner = (i) => all.length === 8 && i % 2 === 1;
    const from = centreOf(cell);
    return all
      .filter((next, i) => fits(next) && (!isCorner(i) || (diagonal && fits(all[i - 1]) && fits(all[(i + 1) % 8]))))
      .map((next) => [next, Math.hypot(centreOf(next).x - from.x, centreOf(next).y - from.y)]);
  }
  function edit() {
    known.clear();
    const [x, y] = pickCell();
    const choice = random.int(0, 5);
    if (choice <= 1) fillBlock(large ? 40 : 5);
    else if (choice === 2) tiles.define(random.pick(PASSABLE), { cost: pickCost(), layers: +random.chance(0.1) });
    else tiles.set(x, y, random.chance(0.6) ? WALL : pickId(), random.int(0, 3));
  }
  /** What a path's legs cost, one move at a time; infinite if a move is not allowed. */
  function costOf({ points }) {
    let cost = 0;
    let cell = cellOf(points[0]);
    for (const point of points.slice(1)) {
      const gap = (at) => Math.hypot(centreOf(at).x - point.x, centreOf(at).y - point.y);
      while (gap(cell) > 1e-6) {
        const step = stepsFrom(cell).find(([next, length]) => Math.abs(gap(cell) - length - gap(next)) < 1e-9);
        if (step === undefined) return Infinity;
        [cell] = step;
        cost += step[1] * rateOf(fold(cell));
      }
    }
    return cost;
  }
  const cellOf = (point): Cell => [tiles.cellAt(point).x, tiles.cellAt(point).y, 0];

  // A hair smaller than the agent, since world coordinates round.
  const reach = (cellsAway) => ({ x: cellsAway * tileSize.x, y: cellsAway * tileSize.y, z: 0 });
  const square = { min: reach(1e-6 - 0.5 - Math.floor((size - 1) / 2)), max: reach(0.5 + Math.floor(size / 2) - 1e-6) };
  return {
    ...{ tiles, fits, fold, edit, pickCell, centreOf, cellOf, costOf, wrap, tileSize, staggered },
    options: { area, size, diagonal, wrap },
    body: staggered ? { min: reach(-0.1), max: reach(0.1) } : square,
    /** The tiles of the area alone, repeated as it wraps. */
    obstacles() {
      if (!wrap) return tiles;
      const copy = staggered ? new HexGrid({ tileSize, side, stagger, origin }) : new TileGrid({ tileSize, origin });
      for (let y = minY - height; y < minY + 2 * height; y++) {
        for (let x = minX - width; x < minX + 2 * width; x++) if (!isOpen([x, y, 0])) copy.set(x, y, WALL);
      }
      return copy;
    },
    keepsToAxes: !(diagonal || staggered),
    movesFrom: (cell: Cell) => stepsFrom(cell).map(([next, length]) => [fold(next), length * rateOf(fold(next))]),
    movesTo: (cell: Cell) => stepsFrom(cell).map(([next, length]) => [fold(next), length * rateOf(cell)]),
    /** The cell whose centre a direction points at from a point in `cell`, and what the move there costs. */
    stepAlong(cell: Cell, point, direction) {
      const [next, length] = stepsFrom(cell).find(([next]) => {
        const [dx, dy] = [centreOf(next).x - point.x, centreOf(next).y - point.y];
        return Math.hypot(dx / Math.hypot(dx, dy) - direction.x, dy / Math.hypot(dx, dy) - direction.y) < 1e-6;
      });
      return [fold(next), length * rateOf(fold(next))];
    },
    /** Past the middle, where an even width can mean no other cell. */
    pointIn(cell: Cell) {
      const { x, y } = centreOf(cell);
      return { x: x + random.float(0.01, 0.2) * tileSize.x, y: y + random.float(0.01, 0.2) * tileSize.y, z: 0 };
    },
  };
}
