import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_60, TURN_120, type Vec } from "partitia";
import type { Frame, ImageLayer, Level, LevelLayer, LevelObject, Tile, TileLayer } from "partitia/formats";
import { piecesOf } from "./entity-pieces.js";
import { type Picture, recolor } from "./recolor.js";

/**
 * Draws a level as its editor shows it, in the pixels of `level.toScreen`: the camera is the context's transform.
 * `view` is what that shows, `images` are by their paths in the level, and `time` is in milliseconds.
 * Of the objects, it draws those with a tile.
 */
export function drawLevel(
  context: CanvasRenderingContext2D,
  level: Level,
  images: ReadonlyMap<string, Picture>,
  view: Frame,
  time = 0,
): void {
  const { toScreen, bounds, orientation } = level;
  // Only the levels of LDtk have ids. They end at their bounds.
  const isLdtk = level.id !== "";
  const outline = new Path2D();
  if (isLdtk) outline.rect(bounds.min.x, bounds.min.y, bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
  else outline.rect(view.x, view.y, view.width, view.height);
  context.fillStyle = level.backgroundColor ?? "transparent";
  context.fill(outline);

  for (const layer of [...level.images, ...level.layers, ...level.objectLayers].sort((a, b) => a.order - b.order)) {
    if (!layer.visible || layer.opacity === 0) continue;
    context.save();
    context.globalAlpha *= layer.opacity;
    const blendMode = layer.blendMode?.replace("add", "lighter") ?? "source-over";
    context.globalCompositeOperation = blendMode as GlobalCompositeOperation;
    const seen = applyParallax(layer);
    if (isLdtk && !("drawOrder" in layer)) context.clip(outline);
    if ("tiles" in layer) drawCells(layer, seen);
    else if ("image" in layer) drawImage(layer, seen);
    else {
      const objects = level.objects.filter(({ order, visible, tile }) => order === layer.order && visible && tile);
      if (layer.drawOrder === "topdown") objects.sort((a, b) => toScreen(a.anchor).y - toScreen(b.anchor).y);
      for (const object of objects) drawObject(object, layer.tintColor);
    }
    context.restore();
  }

  /** Moves the context for a layer, and returns the part of that layer which is then in view. */
  function applyParallax({ parallax, parallaxScaling }: LevelLayer): Frame {
    const origin = parallaxScaling ? bounds.min : level.parallaxOrigin;
    const zoom = parallaxScaling ? Math.max(parallax.x, 0.01) : 1;
    const dx = (view.x + view.width / 2 - origin.x) * (1 - parallax.x) + origin.x * (1 - zoom);
    const dy = (view.y + view.height / 2 - origin.y) * (1 - parallax.y) + origin.y * (1 - zoom);
    context.transform(zoom, 0, 0, zoom, dx, dy);
    return { x: (view.x - dx) / zoom, y: (view.y - dy) / zoom, width: view.width / zoom, height: view.height / zoom };
  }

  function drawCells({ tiles, tile, tintColor, properties }: TileLayer, seen: Frame): void {
    const { from, to } = tiles.extent() ?? { from: { x: 0, y: 0 }, to: { x: 0, y: 0 } };
    const margin = level.drawMargin + tiles.tileSize.x + tiles.tileSize.y;
    const corners = [seen.x - margin, seen.x + seen.width + margin].flatMap((x) =>
      [seen.y - margin, seen.y + seen.height + margin].map((y) => tiles.cellAt(level.toWorld({ x, y }))),
    );
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const cells = [];
    for (let y = Math.max(from.y, Math.min(...ys)); y < Math.min(to.y, Math.max(...ys) + 1); y++) {
      for (let x = Math.max(from.x, Math.min(...xs)); x < Math.min(to.x, Math.max(...xs) + 1); x++) {
        if (tiles.get(x, y) === 0) continue;
        const { min, max } = tiles.cellBox(x, y);
        const foot = toScreen({ x: min.x, y: max.y });
        cells.push({ x, y, foot: orientation === "isometric" ? { x: foot.x, y: toScreen(max).y } : foot });
      }
    }
    const [right, down] = [level.renderOrder.includes("right") ? 1 : -1, level.renderOrder.includes("down") ? 1 : -1];
    const isInRows = orientation === "orthogonal" || orientation === "oblique";
    if (isInRows) cells.sort((a, b) => down * (a.y - b.y) || right * (a.x - b.x));
    else cells.sort((a, b) => a.foot.y - b.foot.y || a.foot.x - b.foot.x);
    for (const { x, y, foot } of cells) {
      const look = tile(tiles.get(x, y));
      if (isLdtk && properties.type === "IntGrid") {
        context.fillStyle = String(look?.properties.color);
        context.fillRect(foot.x, foot.y, tiles.tileSize.x, -tiles.tileSize.y);
      } else if (look) drawTile(look, tiles.flipAt(x, y), tintColor, foot, look.renderSize && level.tileSize);
    }
  }

  function drawObject(object: LevelObject, tint?: string): void {
    const [look, anchor] = [level.tile(object.tile), toScreen(object.anchor)];
    if (look === undefined) return;
    context.save();
    context.globalAlpha *= object.opacity;
    context.translate(anchor.x, anchor.y);
    context.rotate((object.rotation * Math.PI) / 180);
    context.translate(-object.pivot.x * object.size.x, -object.pivot.y * object.size.y);
    for (const [frame, { x, y, width, height }] of piecesOf(object, look.frame)) {
      drawTile({ ...look, frame }, object.flip, tint, { x, y: y + height }, { x: width, y: height });
    }
    context.restore();
  }

  /** The tile stands on `foot`, its bottom left corner, in a box of `size` or of its own. */
  function drawTile(tile: Tile, flip: number, tint: string | undefined, foot: Vec, size?: Vec): void {
    const { animation = [], offset = { x: 0, y: 0 } } = tile;
    let [shown, wait] = [tile, time % animation.reduce((sum, { duration }) => sum + duration, 0)];
    for (const step of animation) {
      if (wait >= 0) shown = level.tile(step.tile) ?? tile;
      wait -= step.duration;
    }
    const image = recolor(images.get(shown.image ?? ""), shown.transparentColor, tint);
    const [frame, own] = [shown, tile].map((each) => image && (each.frame ?? each.frameIn?.(image)));
    if (!image || !frame || !own) return;
    const { x, y, width, height } = frame;
    const box = size ?? { x: own.width, y: own.height };
    let [scaleX, scaleY] = [box.x / width, box.y / height];
    if (tile.fillMode) scaleX = scaleY = Math.min(scaleX, scaleY);
    const isSwapped = orientation !== "hexagonal" && flip & FLIP_DIAGONAL;
    const [across, up] = isSwapped ? [box.y, box.x] : [box.x, box.y];
    context.save();
    context.translate(foot.x + across / 2 + offset.x * scaleX, foot.y - up / 2 + offset.y * scaleY);
    if (orientation === "hexagonal") context.rotate((((flip & (TURN_60 | TURN_120)) / TURN_60) * Math.PI) / 3);
    context.scale(flip & FLIP_X ? -1 : 1, flip & FLIP_Y ? -1 : 1);
    if (isSwapped) context.transform(0, 1, 1, 0, 0, 0);
    context.scale(scaleX, scaleY);
    context.drawImage(image, x, y, width, height, -width / 2, -height / 2, width, height);
    context.restore();
  }

  function drawImage(layer: ImageLayer, seen: Frame): void {
    const image = recolor(images.get(layer.image), layer.transparentColor, layer.tintColor);
    if (!image) return;
    const { x, y, width, height } = layer.frame ?? { x: 0, y: 0, width: image.width, height: image.height };
    const [at, w, h] = [toScreen(layer.position), width * layer.scale.x, height * layer.scale.y];
    for (const top of layer.repeatY ? repeats(at.y, h, seen.y, seen.height) : [at.y]) {
      for (const left of layer.repeatX ? repeats(at.x, w, seen.x, seen.width) : [at.x]) {
        context.drawImage(image, x, y, width, height, left, top, w, h);
      }
    }
  }
}

/** Where the copies begin, `step` apart from `at`, that cover a span. */
function repeats(at: number, step: number, from: number, length: number): number[] {
  const first = at + Math.floor((from - at) / step) * step;
  return Array.from({ length: step > 0 ? Math.ceil(length / step) + 1 : 0 }, (_, i) => first + i * step);
}
