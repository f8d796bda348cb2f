import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_60, TURN_120, type Vec } from "partitia";
import type { Frame, ImageLayer, Level, LevelObject, Tile, TileLayer } from "partitia/formats";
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
  const { toScreen, tileSize, bounds, orientation } = level;
  // Only the levels of LDtk have ids. They end at their bounds.
  const isLdtk = level.id !== "";
  const edges = [bounds.min.x, bounds.min.y, bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y] as const;
  context.fillStyle = level.backgroundColor ?? "transparent";
  context.fillRect(...(isLdtk ? edges : ([view.x, view.y, view.width, view.height] as const)));

  for (const layer of [...level.images, ...level.layers, ...level.objectLayers].sort((a, b) => a.order - b.order)) {
    if (!layer.visible || layer.opacity === 0) continue;
    context.save();
    const origin = layer.parallaxScaling ? bounds.min : level.parallaxOrigin;
    const scale = layer.parallaxScaling ? Math.max(layer.parallax.x, 0.01) : 1;
    const dx = (view.x + view.width / 2 - origin.x) * (1 - layer.parallax.x) + origin.x * (1 - scale);
    const dy = (view.y + view.height / 2 - origin.y) * (1 - layer.parallax.y) + origin.y * (1 - scale);
    context.transform(scale, 0, 0, scale, dx, dy);
    const seen = {
      x: (view.x - dx) / scale,
      y: (view.y - dy) / scale,
      width: view.width / scale,
      height: view.height / scale,
    };
    context.globalAlpha *= layer.opacity;
    context.globalCompositeOperation = (layer.blendMode?.replace("add", "lighter") ??
      "source-over") as GlobalCompositeOperation;
    if (isLdtk && !("drawOrder" in layer))
      context.clip(new Path2D(`M${edges[0]} ${edges[1]}h${edges[2]}v${edges[3]}H${edges[0]}`));

    if ("tiles" in layer) drawCells(layer, seen);
    else if ("image" in layer) drawImage(layer, seen);
    else {
      const objects = level.objects.filter(({ order, visible }) => order === layer.order && visible);
      if (layer.drawOrder === "topdown") objects.sort((a, b) => toScreen(a.anchor).y - toScreen(b.anchor).y);
      for (const object of objects) drawObject(object, layer.tintColor);
    }
    context.restore();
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
    if (orientation === "orthogonal" || orientation === "oblique")
      cells.sort((a, b) => down * (a.y - b.y) || right * (a.x - b.x));
    else cells.sort((a, b) => a.foot.y - b.foot.y || a.foot.x - b.foot.x);
    for (const { x, y, foot } of cells) {
      const look = tile(tiles.get(x, y));
      if (isLdtk && properties.type === "IntGrid") {
        context.fillStyle = String(look?.properties.color);
        context.fillRect(foot.x, foot.y, tiles.tileSize.x, -tiles.tileSize.y);
      } else if (look) drawTile(look, tiles.flipAt(x, y), tintColor, foot, look.renderSize && tileSize);
    }
  }

  function drawObject(object: LevelObject, tint?: string): void {
    const { tile, anchor, pivot, size } = object;
    const look = level.tile(tile);
    if (tile === 0 || look === undefined) return;
    context.save();
    context.globalAlpha *= object.opacity;
    context.translate(toScreen(anchor).x, toScreen(anchor).y);
    context.rotate((object.rotation * Math.PI) / 180);
    context.translate(-pivot.x * size.x, -pivot.y * size.y);
    if (object.tileRenderMode === undefined) drawTile(look, object.flip, tint, { x: 0, y: size.y }, size);
    for (const [frame, { x, y, width, height }] of piecesOf(object, look.frame)) {
      drawTile({ ...look, frame }, 0, tint, { x, y: y + height }, { x: width, y: height });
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
    const { x: width, y: height } = size ?? { x: own.width, y: own.height };
    let [scaleX, scaleY] = [width / frame.width, height / frame.height];
    if (tile.fillMode) scaleX = scaleY = Math.min(scaleX, scaleY);
    const isSwapped = orientation !== "hexagonal" && flip & FLIP_DIAGONAL;
    const [across, up] = isSwapped ? [height, width] : [width, height];
    context.save();
    context.translate(foot.x + across / 2 + offset.x * scaleX, foot.y - up / 2 + offset.y * scaleY);
    if (orientation === "hexagonal") context.rotate((((flip & (TURN_60 | TURN_120)) / TURN_60) * Math.PI) / 3);
    context.scale(flip & FLIP_X ? -1 : 1, flip & FLIP_Y ? -1 : 1);
    if (isSwapped) context.transform(0, 1, 1, 0, 0, 0);
    const [w, h] = [frame.width * scaleX, frame.height * scaleY];
    context.drawImage(image, frame.x, frame.y, frame.width, frame.height, -w / 2, -h / 2, w, h);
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
