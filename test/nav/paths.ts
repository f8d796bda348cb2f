import { SOLID } from "partitia";

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, (a.z ?? 0) - (b.z ?? 0));
export const legsOf = (points) => points.slice(1).map((to, i) => [points[i], to]);
export const lengthOf = (points) => legsOf(points).reduce((sum, [from, to]) => sum + distance(from, to), 0);

export const cells = (x0, y0, z0, x1, y1, z1) => ({ from: { x: x0, y: y0, z: z0 }, to: { x: x1, y: y1, z: z1 } });
export const centre = (x, y, z = 0) => ({ x: x + 0.5, y: y + 0.5, z: z + 0.5 });
export const feet = (x, y, z) => ({ x: x + 0.5, y, z: z + 0.5 });

export type Cell = [number, number, number];
/** The cells that one move leads to from a cell, each with the move's cost. */
export type MovesFrom = (cell: Cell) => [Cell, number][];

/** A plain Dijkstra: the least cost of every cell that can be reached, by its coordinates joined with commas. */
export function dijkstra(start: Cell, movesFrom: MovesFrom) {
  const settled = new Map<string, number>();
  const open = new Map([[`${start}`, { cell: start, cost: 0 }]]);
  while (open.size > 0) {
    let best: { cell: Cell; cost: number } | undefined;
    for (const entry of open.values()) if (best === undefined || entry.cost < best.cost) best = entry;
    const { cell, cost } = best;
    open.delete(`${cell}`);
    settled.set(`${cell}`, cost);
    for (const [next, price] of movesFrom(cell)) {
      const key = `${next}`;
      if (!settled.has(key) && !(open.get(key)?.cost <= cost + price))
        open.set(key, { cell: next, cost: cost + price });
    }
  }
  return settled;
}

/** What it costs to go through `route` one move at a time; infinite if a move is not allowed. */
export function costOfRoute(route: Cell[], movesFrom: MovesFrom, fold = (cell: Cell) => cell) {
  let cost = 0;
  for (const [from, to] of legsOf(route)) {
    const delta = to.map((value, axis) => value - from[axis]);
    const move = (cell, next) => movesFrom(fold(cell)).find(([end]) => `${end}` === `${fold(next)}`)?.[1] ?? Infinity;
    // A walker's step or drop may be higher than it is long.
    const count = Math.max(Math.abs(delta[0]), Math.abs(delta[2])) === 1 ? 1 : Math.max(...delta.map(Math.abs));
    const at = (i) => from.map((value, axis) => value + (delta[axis] * i) / count);
    for (let i = 0; i < count; i++) cost += move(at(i), at(i + 1));
  }
  return cost;
}

/** The first leg along which a box, given around the path's points, runs into something. */
export function firstCollision(world, points, { min, max }) {
  const shifted = (a, b, sign = 1) => ({ x: a.x + sign * b.x, y: a.y + sign * b.y, z: a.z + sign * b.z });
  return legsOf(points).find(([from, to]) =>
    world.sweep({ min: shifted(from, min), max: shifted(from, max) }, shifted(to, from, -1), { mask: SOLID }),
  );
}
