import { combine, SOLID, type TileGrid, type Vec } from "partitia";
import type { Level } from "partitia/formats";

/** The player's box, with its feet at a point. */
export const bodyAt = ({ x, y }: Vec, unit: number) => ({
  x: x - 0.3 * unit,
  y: y - 0.9 * unit,
  width: 0.6 * unit,
  height: 0.9 * unit,
});

/** The feet of the level's start object, or else its middle. */
export function markedStart({ objects, bounds: { min, max } }: Level): Vec {
  const marker = objects.find(({ name, type }) => /start|spawn|player/i.test(name + type));
  if (!marker) return { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 };
  return { x: marker.position.x + marker.size.x / 2, y: marker.position.y + marker.size.y };
}

/** The place nearest to the start, within the level, where the player stands with room to run and jump. */
export function findFooting(level: Level, grids: TileGrid[], unit: number): Vec | undefined {
  const world = combine(...grids);
  const { min, max } = level.bounds;
  const solid = { mask: SOLID };

  function dropFrom(feet: Vec): Vec | undefined {
    const hit = world.sweep(bodyAt(feet, unit), { x: 0, y: Math.max(0, max.y - feet.y) + unit }, solid);
    if (!hit || hit.normal.y > -0.7 || feet.x < min.x + unit / 2 || feet.x > max.x - unit / 2) return;
    const body = bodyAt({ x: feet.x, y: feet.y + hit.distance }, unit);
    const y = body.y - unit / 2;
    const isFree = (x: number): boolean =>
      world.overlap({ x, y, width: 1.5 * unit, height: 1.3 * unit }, solid).length === 0;
    if (body.y >= min.y && (isFree(body.x) || isFree(body.x - 0.9 * unit)))
      return { x: feet.x, y: feet.y + hit.distance };
  }

  function dropOnto({ source, cell }: { source: unknown; cell: Vec }): Vec | undefined {
    const tiles = source as TileGrid;
    const box = tiles.cellBox(cell.x, cell.y);
    return dropFrom({ x: (box.min.x + box.max.x) / 2, y: box.min.y });
  }

  const start = markedStart(level);
  const marked = dropFrom(start);
  if (marked) return marked;
  const [ledge] = world.nearest(start, { mask: SOLID, filter: (item) => dropOnto(item) !== undefined });
  return ledge && dropOnto(ledge);
}
