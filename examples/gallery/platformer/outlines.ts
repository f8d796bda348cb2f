// Collision shapes as paths on the screen: for the overlay, and for whatever has no picture.
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, HexGrid, type Shape, type TileGrid, type Vec } from "partitia";
import type { Level } from "partitia/formats";

const FULL_CELL = { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } };

function cornersOf(shape: Shape): readonly Vec[] {
  if ("points" in shape) return shape.points;
  if ("start" in shape) return [shape.start, shape.end];
  if ("min" in shape)
    return [shape.min, { x: shape.max.x, y: shape.min.y }, shape.max, { x: shape.min.x, y: shape.max.y }];
  if (!("center" in shape && "radius" in shape)) return [];
  const { center, radius } = shape;
  return Array.from({ length: 16 }, (_, i) => ({
    x: center.x + radius * Math.cos((i * Math.PI) / 8),
    y: center.y + radius * Math.sin((i * Math.PI) / 8),
  }));
}

export function outline(level: Level, shapes: readonly Shape[], place = (point: Vec): Vec => point): Path2D {
  const path = new Path2D();
  for (const shape of shapes) {
    const corners = cornersOf(shape).map((corner) => level.toScreen(place(corner)));
    for (const [i, { x, y }] of corners.entries()) path[i === 0 ? "moveTo" : "lineTo"](x, y);
    path.closePath();
  }
  return path;
}

/** In the units of the cell's box. */
function hexagonOf({ side, stagger, tileSize }: HexGrid): Shape {
  const tip = (1 - side / tileSize[stagger.axis]) / 2;
  const [across, along] = [
    [0.5, 1, 1, 0.5, 0, 0],
    [0, tip, 1 - tip, 1, 1 - tip, tip],
  ];
  const [xs, ys] = stagger.axis === "y" ? [across, along] : [along, across];
  return { points: xs.map((x, i) => ({ x, y: ys[i] })) };
}

export function outlineTile(level: Level, tiles: TileGrid, cell: Vec): Path2D {
  const { min, max } = tiles.cellBox(cell.x, cell.y);
  const own = tiles.kindOf(tiles.get(cell.x, cell.y))?.shape;
  const flip = own ? tiles.flipAt(cell.x, cell.y) : 0;
  return outline(level, [own ?? (tiles instanceof HexGrid ? hexagonOf(tiles) : FULL_CELL)].flat(), (point) => {
    const [u, v] = flip & FLIP_DIAGONAL ? [point.y, point.x] : [point.x, point.y];
    return {
      x: min.x + (max.x - min.x) * (flip & FLIP_X ? 1 - u : u),
      y: min.y + (max.y - min.y) * (flip & FLIP_Y ? 1 - v : v),
    };
  });
}
