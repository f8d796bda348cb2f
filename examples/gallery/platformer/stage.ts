// Turns any level into something to play. A file does not say what is solid, so this goes by common names.
import { BodyGrid, combine, Mover, SOLID, type SpatialQuery, type TileGrid, translate, type Vec } from "partitia";
import type { Level } from "partitia/formats";

export const [PLANK, COIN] = [2, 4];
const UP = { x: 0, y: -1 };

export interface Lift {
  object: Level["objects"][number];
  bodies: BodyGrid;
  offset: { x: number; y: number };
  moved: { x: number; y: number };
}
export interface Stage {
  level: Level;
  /** The height of a tile in pixels. Sizes and speeds are in these, to suit any level. */
  unit: number;
  grids: TileGrid[];
  lifts: Lift[];
  world: SpatialQuery;
  start: Vec;
  player: Mover;
}

function solidGrids({ layers }: Level): TileGrid[] {
  const named = layers.filter(
    ({ name }) => /ground|solid|colli|wall|world|platform/i.test(name) && !/back/i.test(name),
  );
  const intGrids = (among: Level["layers"]) => among.filter(({ properties }) => properties.type === "IntGrid");
  const chosen = [intGrids(named), intGrids(layers), named, layers].find((some) => some.length > 0);
  if (!chosen) throw new Error("This level has no tile layer to stand on.");
  return chosen.map(({ tiles }) => tiles);
}

function defineKinds(level: Level, tiles: TileGrid): void {
  for (const id of new Set(Array.from(tiles.overlap(level.bounds), (match) => match.id))) {
    const tile = level.tile(id);
    if (tile?.properties.oneWay || tile?.type === "ladder") tiles.define(id, { layers: PLANK, oneWay: UP });
    if (tile?.type === "coin") tiles.define(id, { layers: COIN });
  }
}

function createLift(object: Lift["object"]): Lift {
  const bodies = new BodyGrid({ dimensions: 2 });
  // One-way, so that it passes a player who is underneath instead of crushing them.
  for (const [id, shape] of object.shapes.entries()) bodies.set(id, shape, { oneWay: UP });
  return { object, bodies, offset: { x: 0, y: 0 }, moved: { x: 0, y: 0 } };
}

/** The feet of the level's start object, or else a place to stand near its middle. */
function findStart({ objects, bounds: { min, max } }: Level, world: SpatialQuery, unit: number): Vec {
  const marker = objects.find(({ name, type }) => /start|spawn|player/i.test(name + type));
  if (marker) return { x: marker.position.x + marker.size.x / 2, y: marker.position.y + marker.size.y };
  const middle = { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 };
  for (const { point } of world.nearest(middle, { count: 2000, mask: SOLID })) {
    const room = { x: point.x - unit / 2, y: point.y - unit, width: unit, height: unit };
    if (room.y >= min.y && world.overlap(room, { mask: SOLID }).length === 0) return point;
  }
  return { x: middle.x, y: min.y };
}

export function createStage(level: Level): Stage {
  const grids = solidGrids(level);
  for (const tiles of grids) defineKinds(level, tiles);
  const lifts = level.objects.filter(({ type }) => type === "lift").map(createLift);
  const world = combine(...grids, ...lifts.map(({ bodies, offset }) => translate(bodies, offset)));
  const unit = grids[0].tileSize.y;
  const start = findStart(level, world, unit);
  const player = new Mover(world, {
    shape: { x: -0.3 * unit, y: -0.9 * unit, width: 0.6 * unit, height: 0.9 * unit },
    position: start,
    up: UP,
    stepHeight: unit / 4,
    carry: true,
  });
  return { level, unit, grids, lifts, world, start, player };
}
