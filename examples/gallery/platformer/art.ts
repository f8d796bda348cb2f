import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, Matches, type Shape, type TileGrid, type Vec } from "partitia";
import type { Level } from "partitia/formats";
import { autoDetectRenderer, Container, Graphics, Matrix, Rectangle, Sprite, Texture } from "pixi.js";
import { canvas, onResize, overlay } from "../shared/page.js";
import { findFile } from "./open.js";
import type { Stage } from "./stage.js";

const TILES_HIGH = 15;
const FULL_CELL = { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } };

const renderer = await autoDetectRenderer({
  canvas,
  background: "#9fdcf7",
  resolution: devicePixelRatio,
  antialias: true,
});
onResize((width, height) => renderer.resize(width, height));

const clouds = new Graphics();
const hills = [new Graphics(), new Graphics()];
for (let i = 0; i < 40; i++) {
  const [x, y] = [7 * i, 3 + 1.8 * Math.sin(2.2 * i)];
  clouds
    .roundRect(32 * x, 32 * y, 110, 26, 13)
    .circle(32 * x + 45, 32 * y + 2, 22)
    .circle(32 * x + 72, 32 * y + 6, 16)
    .fill("#fff");
  hills[0].poly([32 * x - 260, 480, 32 * x, 190 + 50 * Math.sin(1.7 * i), 32 * x + 260, 480]).fill("#86bfe0");
  hills[1].ellipse(32 * x, 480, 190, 150 + 40 * Math.sin(2.6 * i)).fill("#79c7a4");
}
const hero = new Graphics()
  .roundRect(-10, -29, 20, 26, 8)
  .fill("#f0476c")
  .roundRect(-8, -5, 6, 5, 2)
  .roundRect(2, -5, 6, 5, 2)
  .fill("#5b2144")
  .ellipse(0, -20, 3, 4)
  .ellipse(6.5, -20, 3, 4)
  .fill("#fff")
  .circle(1, -20, 1.6)
  .circle(7.5, -20, 1.6)
  .fill("#2b2940");
const [sprites, shapes, map, backdrop] = [new Container(), new Graphics(), new Container(), new Container()];
map.addChild(sprites, shapes, hero);
backdrop.addChild(clouds, ...hills);
const root = new Container({ children: [backdrop, map] });

let imageFiles: File[] = [];
let images = new Map<File | undefined, Texture>();
/** By tile id; null where the tile has no image, or its image was not dropped. */
const textures = new Map<number, Texture | null>();

/** Decodes the images among `files`, and returns what puts them in the place of the present ones. */
export async function loadImages(files: File[]): Promise<() => void> {
  const loaded: typeof images = new Map();
  for (const file of files.filter(({ type }) => type.startsWith("image/"))) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    await image
      .decode()
      .catch(() => Promise.reject(new Error(`${file.name} cannot be read as an image.`)))
      .finally(() => URL.revokeObjectURL(image.src));
    const texture = Texture.from(await createImageBitmap(image), true);
    texture.source.scaleMode = "nearest";
    loaded.set(file, texture);
  }
  return () => {
    for (const { source } of images.values()) source.unload();
    [imageFiles, images] = [files, loaded];
    textures.clear();
  };
}

function textureOf(level: Level, id: number): Texture | null {
  if (!textures.has(id)) {
    const { image = "", frame } = level.tile(id) ?? {};
    const source = images.get(findFile(imageFiles, image))?.source;
    const area = frame && new Rectangle(frame.x, frame.y, frame.width, frame.height);
    textures.set(id, source ? new Texture({ source, frame: area }) : null);
  }
  return textures.get(id) ?? null;
}

/** Takes the square from 0 to 1 to a tile's place, with its flips. A tall tile stands on the bottom of its cell. */
function placeOf(tiles: TileGrid, { x, y }: Vec, width: number, height: number): Matrix {
  const [flip, { min, max }] = [tiles.flipAt(x, y), tiles.cellBox(x, y)];
  const matrix = flip & FLIP_DIAGONAL ? new Matrix(0, 1, 1, 0) : new Matrix();
  if (flip & FLIP_X) matrix.scale(-1, 1).translate(1, 0);
  if (flip & FLIP_Y) matrix.scale(1, -1).translate(0, 1);
  return matrix.scale(width, height).translate(min.x, max.y - height);
}

function trace(shape: Shape, matrix: Matrix): void {
  const polygon = (points: readonly Vec[]): Graphics => shapes.poly(points.map((point) => matrix.apply(point)));
  if ("points" in shape) polygon(shape.points);
  else if ("start" in shape) polygon([shape.start, shape.end]);
  else if ("min" in shape)
    polygon([shape.min, { x: shape.max.x, y: shape.min.y }, shape.max, { x: shape.min.x, y: shape.max.y }]);
  else if ("center" in shape && "radius" in shape) {
    const { x, y } = matrix.apply(shape.center);
    shapes.circle(x, y, shape.radius * Math.hypot(matrix.a, matrix.b));
  }
}

function traceTile(tiles: TileGrid, id: number, cell: Vec): Graphics {
  const matrix = placeOf(tiles, cell, tiles.tileSize.x, tiles.tileSize.y);
  for (const shape of [tiles.kindOf(id)?.shape ?? FULL_CELL].flat()) trace(shape, matrix);
  return shapes;
}

const view = new Rectangle();
const visible = new Matches();

function moveCamera({ level: { bounds }, unit }: Stage, feet: Vec): void {
  const zoom = renderer.screen.height / (TILES_HIGH * unit);
  view.set(0, 0, renderer.screen.width / zoom, TILES_HIGH * unit);
  view.x = Math.max(bounds.min.x, Math.min(bounds.max.x - view.width, feet.x - view.width / 2));
  view.y = Math.min(bounds.max.y - view.height, feet.y - view.height / 2);
  map.scale = zoom;
  map.position.set(-view.x * zoom, -view.y * zoom);
  backdrop.scale = renderer.screen.height / 480;
  for (const [depth, layer] of backdrop.children.entries())
    layer.x = ((bounds.min.x - view.x) / unit) * 4 * (depth + 1);
}

/** Only the tiles in view get a sprite, so a level's size costs nothing. */
function drawTiles({ level, grids }: Stage): void {
  let used = 0;
  for (const { tiles, opacity, properties, visible: shown } of level.layers) {
    for (const { id, cell } of tiles.overlap(view, undefined, visible)) {
      const texture = shown && properties.type !== "IntGrid" && textureOf(level, id);
      if (texture) {
        const sprite = (sprites.children[used++] ?? sprites.addChild(new Sprite({ roundPixels: true }))) as Sprite;
        const { width, height } = texture;
        Object.assign(sprite, { texture, alpha: opacity });
        sprite.setFromMatrix(placeOf(tiles, cell, width, height).append(new Matrix(1 / width, 0, 0, 1 / height)));
      } else if (images.size === 0 && grids.includes(tiles)) {
        traceTile(tiles, id, cell).fill(`hsl(${(200 + 47 * id) % 360}, 30%, 38%)`);
      }
    }
  }
  for (const [i, sprite] of sprites.children.entries()) sprite.visible = i < used;
}

export function draw(stage: Stage, feet: Vec, alpha: number): void {
  const { unit, player, grids, lifts } = stage;
  shapes.clear();
  moveCamera(stage, feet);
  drawTiles(stage);
  for (const { object, offset, moved } of lifts) {
    for (const shape of object.shapes) trace(shape, new Matrix().translate(0, offset.y - (1 - alpha) * moved.y));
    shapes.fill("#ffc933").stroke({ color: "#5b5878", width: unit / 10, alignment: 1 });
  }
  if (overlay.visible) {
    for (const tiles of grids) {
      for (const { id, cell } of tiles.overlap(view, undefined, visible)) traceTile(tiles, id, cell);
    }
    shapes.stroke({ color: "#fff", pixelLine: true });
    const { ground } = player;
    const tiles = grids.find((grid) => grid === ground?.source);
    if (ground && tiles) traceTile(tiles, ground.id, ground.cell).fill("#ffe27ac0");
  }
  hero.position.copyFrom(feet);
  hero.scale.set((Math.sign(player.moved.x || hero.scale.x) * unit) / 32, unit / 32);
  renderer.render(root);
}
