import { BodyGrid, Mover, TileGrid, WrapBounds } from "partitia";

/** Every way in which a shape comes in. */
export const READERS = [
  (shape) => new BodyGrid({ dimensions: 2 }).set(0, shape),
  (shape) => new BodyGrid({ dimensions: 2 }).overlap(shape),
  (shape) => new TileGrid({ tileSize: 1 }).sweep(shape, { x: 1, y: 0 }),
  (shape) => new TileGrid({ tileSize: 1 }).define(1, { shape }),
  (shape) => new Mover(new TileGrid({ tileSize: 1 }), { shape, position: { x: 0, y: 0 } }),
  (shape) => new WrapBounds({ min: { x: 0, y: 0 }, max: { x: 9, y: 9 } }).forEachImage(shape, () => {}),
];
