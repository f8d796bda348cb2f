import { Matches, type TileGrid, type Vec } from "partitia";
import type { Frame, Level } from "partitia/formats";
import { drawLevel } from "../shared/draw-level.js";
import { canvas, onResize, overlay } from "../shared/page.js";
import { outline, outlineTile } from "./outlines.js";
import type { Pictures } from "./pictures.js";
import type { Stage } from "./stage.js";

const TILES_ACROSS = 15;
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
onResize((width, height) => {
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
});

const [clouds, peaks, hills] = [new Path2D(), new Path2D(), new Path2D()];
for (let i = 0; i < 40; i++) {
  const [x, y] = [224 * i, 96 + 58 * Math.sin(2.2 * i)];
  clouds.addPath(
    new Path2D(`M${x + 13} ${y + 26}a13 13 0 0 1 10-26a22 22 0 0 1 42-8a16 16 0 0 1 24 8a13 13 0 0 1 8 26z`),
  );
  peaks.addPath(new Path2D(`M${x - 260} 480L${x} ${190 + 50 * Math.sin(1.7 * i)}L${x + 260} 480z`));
  hills.addPath(new Path2D(`M${x - 190} 480a190 ${150 + 40 * Math.sin(2.6 * i)} 0 0 1 380 0z`));
}
const BACKDROP = { "#fff": clouds, "#86bfe0": peaks, "#79c7a4": hills };
const HERO = {
  "#f0476c": new Path2D("M-2-29h4a8 8 0 0 1 8 8v10a8 8 0 0 1-8 8h-4a8 8 0 0 1-8-8v-10a8 8 0 0 1 8-8"),
  "#5b2144": new Path2D("M-8-4h6v4h-6zM2-4h6v4H2z"),
  "#fff": new Path2D("M0-24a3 4 0 1 0 .01 0M6.5-24a3 4 0 1 0 .01 0"),
  "#2b2940": new Path2D("M1-21.6a1.6 1.6 0 1 0 .01 0M7.5-21.6a1.6 1.6 0 1 0 .01 0"),
};
let facing = 1;

function fill(path: Path2D, color: string): void {
  pen.fillStyle = color;
  pen.fill(path);
}

function stroke(path: Path2D, color: string, width: number): void {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke(path);
}

function drawBackdrop({ grids }: Stage, scrolled: number): void {
  pen.resetTransform();
  pen.fillStyle = grids.length > 0 ? "#9fdcf7" : "#1c2540";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  if (grids.length === 0) return;
  const scale = canvas.height / 480;
  for (const [depth, [color, path]] of Object.entries(BACKDROP).entries()) {
    pen.setTransform(scale, 0, 0, scale, -4 * (depth + 1) * scrolled * scale, 0);
    fill(path, color);
  }
}

/** The box around a rectangle, after `place` has moved its corners. */
function boxAround(min: Vec, max: Vec, place: Level["toScreen"]): Frame {
  const corners = [min, max, { x: min.x, y: max.y }, { x: max.x, y: min.y }].map((corner) => place(corner));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Follows `feet` as far as the level's edges. Tiles begin on whole pixels, so that no seam shows. */
function aim({ level, unit }: Stage, feet: Vec): Frame & { zoom: number } {
  const zoom = Math.ceil(Math.min(canvas.height, 1.4 * canvas.width) / TILES_ACROSS) / unit;
  const [width, height] = [canvas.width / zoom, canvas.height / zoom];
  const edges = boxAround(level.bounds.min, level.bounds.max, level.toScreen);
  const x = Math.min(edges.x + edges.width - width, Math.max(edges.x, feet.x - width / 2));
  // On an upright phone, the buttons would hide the ground.
  const below = height > width ? 4 * unit : 0;
  const y = Math.min(edges.y + edges.height + below - height, feet.y - height / 2);
  const left = edges.width < width ? edges.x + (edges.width - width) / 2 : x;
  const snap = (at: number, edge: number): number => edge + Math.round((at - edge) * zoom) / zoom;
  return { x: snap(left, edges.x), y: snap(y, edges.y), width, height, zoom };
}

const matches = new Matches();
function cellsIn(level: Level, tiles: TileGrid, { x, y, width, height }: Frame): Matches {
  return tiles.overlap(boxAround({ x, y }, { x: x + width, y: y + height }, level.toWorld), undefined, matches);
}

/** What has no picture gets a plain shape. From the side, decoration would pass for ground, so it is left out. */
function drawStandIns({ level, grids, unit }: Stage, { blank, wanted }: Pictures, view: Frame): void {
  const isBare = wanted.length > 0 || level.layers.every(({ visible }) => !visible);
  for (const { tiles, tile, visible, opacity, properties } of level.layers) {
    const [isShown, hasValues] = [visible && opacity > 0, properties.type === "IntGrid"];
    if (grids.length > 0 && !grids.includes(tiles)) continue;
    // `drawLevel` has drawn LDtk's values where they show. A hidden layer is needed only if pictures are lacking.
    if (isShown ? hasValues : !isBare) continue;
    for (const { id, cell } of cellsIn(level, tiles, view)) {
      if (isShown && !blank.has(id)) continue;
      const color = hasValues ? String(tile(id)?.properties.color) : `hsl(${200 + ((47 * id) % 90)} 30% 38%)`;
      fill(outlineTile(level, tiles, cell), color);
    }
  }
  for (const { visible, tile, shapes, color, type } of level.objects) {
    if (visible && type !== "lift" && blank.has(tile)) stroke(outline(level, shapes), color ?? "#fff8", unit / 16);
  }
}

function drawWords({ objects, toScreen }: Level): void {
  for (const { text, visible, position } of objects) {
    if (!text || !visible) continue;
    Object.assign(pen, { font: `${text.pixelSize}px ${text.fontFamily}`, fillStyle: text.color, textBaseline: "top" });
    const { x, y } = toScreen(position);
    for (const [i, line] of text.text.split("\n").entries()) pen.fillText(line, x, y + 1.2 * i * text.pixelSize);
  }
}

export function draw(stage: Stage, pictures: Pictures, feet: Vec, alpha: number, seconds: number): void {
  const { level, unit, player, grids, lifts } = stage;
  const hero = level.toScreen(feet);
  const view = aim(stage, hero);
  drawBackdrop(stage, Math.max(0, view.x - level.bounds.min.x) / unit);
  pen.setTransform(view.zoom, 0, 0, view.zoom, -view.x * view.zoom, -view.y * view.zoom);
  pen.imageSmoothingEnabled = false;
  drawLevel(pen, level, pictures.images, view, 1000 * seconds);
  drawStandIns(stage, pictures, view);
  drawWords(level);

  for (const { object, offset, moved } of lifts) {
    const path = outline(level, object.shapes, ({ x, y }) => ({ x, y: y + offset.y - (1 - alpha) * moved.y }));
    fill(path, "#ffc933");
    stroke(path, "#5b5878", unit / 12);
  }
  if (overlay.visible) {
    for (const tiles of grids) {
      for (const { cell } of cellsIn(level, tiles, view))
        stroke(outlineTile(level, tiles, cell), "#fff", 1 / view.zoom);
      if (player.ground?.source === tiles) fill(outlineTile(level, tiles, player.ground.cell), "#ffe27ac0");
    }
  }
  facing = Math.sign(player.moved.x) || facing;
  pen.transform((facing * unit) / 32, 0, 0, unit / 32, hero.x, hero.y);
  for (const [color, path] of Object.entries(HERO)) fill(path, color);
}
