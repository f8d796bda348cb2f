// Turns any level into something to play. A file does not say what is solid, so this goes by common names.
import { BodyGrid, combine, Mover, TileGrid, translate, type Vec } from "partitia";
import type { Level } from "partitia/formats";
import { bodyAt, findFooting, markedStart } from "./footing.js";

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
  /** The solid layers. There are none in a level that is seen from above, where the player walks freely. */
  grids: TileGrid[];
  lifts: Lift[];
  start: Vec;
  player: Mover;
}

export function idsIn(tiles: TileGrid): number[] {
  const bounds = tiles.bounds();
  return bounds ? [...new Set(Array.from(tiles.overlap(bounds), ({ id }) => id))] : [];
}

function solidGrids({ layers }: Level): TileGrid[] {
  const named = layers.filter(
    ({ name }) => /ground|solid|colli|wall|world|platform/i.test(name) && !/back/i.test(name),
  );
  const intGrids = (among: Level["layers"]) => among.filter(({ properties }) => properties.type === "IntGrid");
  const chosen = [intGrids(named), intGrids(layers), named, layers].find((some) => some.length > 0);
  return chosen?.map(({ tiles }) => tiles) ?? [];
}

function defineKinds(level: Level, tiles: TileGrid): void {
  for (const id of idsIn(tiles)) {
    const tile = level.tile(id);
    if (tile?.properties.oneWay || tile?.type === "ladder") tiles.define(id, { layers: PLANK, oneWay: UP });
    if (tile?.type === "water") tiles.define(id, { layers: 0 });
    if (tile?.type === "coin") tiles.define(id, { layers: COIN });
  }
}

function createLift(object: Lift["object"]): Lift {
  const bodies = new BodyGrid({ dimensions: 2 });
  // One-way, so that it passes a player who is underneath instead of crushing them.
  for (const [id, shape] of object.shapes.entries()) bodies.set(id, shape, { oneWay: UP });
  return { object, bodies, offset: { x: 0, y: 0 }, moved: { x: 0, y: 0 } };
}

export function createStage(level: Level): Stage {
  const grids = ["isometric", "staggered"].includes(level.orientation) ? [] : solidGrids(level);
  const unit = (grids[0] ?? level).tileSize.y;
  for (const tiles of grids) defineKinds(level, tiles);
  let footing: Vec | undefined;
  while (grids.length > 0 && !footing) {
    footing = findFooting(level, grids, unit);
    // A bottom layer that leaves no room is a backdrop.
    if (!footing) grids.shift();
  }
  const start = footing ?? markedStart(level);
  const lifts = level.objects.filter(({ type }) => footing && type === "lift").map(createLift);
  const world = footing
    ? combine(...grids, ...lifts.map(({ bodies, offset }) => translate(bodies, offset)))
    : new TileGrid();
  const player = new Mover(world, {
    shape: bodyAt({ x: 0, y: 0 }, unit),
    position: start,
    up: UP,
    stepHeight: unit / 4,
    carry: true,
  });
  return { level, unit, grids, lifts, start, player };
}
