// The browser's side of drawing.test.ts.

import { readLdtk, readTiledWorld } from "partitia/formats";
import { drawLevel } from "../../../examples/gallery/shared/draw-level.js";

/** Channels that are rounded at different steps of tinting and fading differ by this much. */
const ROUNDING = 4;

const get = async (path) => (await fetch(`/${path.split("/").map(encodeURIComponent).join("/")}`)).blob();
const bitmapOf = async (path) => createImageBitmap(await get(path));

/** For drawing an area of the screen, or only the part of it that is in `view`. */
function contextOf({ x, y, width, height }, view) {
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  context.imageSmoothingEnabled = false;
  context.translate(-x, -y);
  if (view) context.clip(new Path2D(`M${view.x} ${view.y}h${view.width}v${view.height}H${view.x}`));
  return context;
}

/** Draws the levels of a world or a project, where `area` is the part of the screen that the canvas shows. */
async function draw(path, area, { time, view, spoil }) {
  const folder = path.replace(/[^/]*$/, "");
  const resolve = async (file) => (await get(folder + file)).arrayBuffer();
  const levels = await (path.endsWith(".ldtk") ? readLdtk : readTiledWorld)(await resolve(path.slice(folder.length)), {
    resolve,
  });
  const context = contextOf(area, view);
  for (const level of levels) {
    // The rasterizer draws no background, and no parallax, which is nil with the view's middle on its origin.
    const { x, y } = level.parallaxOrigin;
    const centred = { x: x - 5000, y: y - 5000, width: 10_000, height: 10_000 };
    const shown = level.id ? level : { ...level, backgroundColor: undefined };
    if (spoil && level.layers.length > 0) SPOILERS[spoil](shown);
    const wanted = new Set();
    const ids = Array.from({ length: 3000 }, (_, id) => id).concat(level.objects.map(({ tile }) => tile));
    for (const { image } of [...ids.map((id) => level.tile(id) ?? {}), ...level.images]) if (image) wanted.add(image);
    const images = await Promise.all([...wanted].map(async (image) => [image, await bitmapOf(folder + image)]));
    drawLevel(context, shown, new Map(images), view ?? centred, time);
  }
  return context;
}

/** The smallest faults that a comparison must show. */
const SPOILERS = {
  tile: ({ layers: [{ tiles }] }) => tiles.set(4, 4, tiles.get(4, 4) + 1, tiles.flipAt(4, 4)),
  flip: ({ layers: [{ tiles }] }) => tiles.set(4, 4, tiles.get(4, 4), tiles.flipAt(4, 4) ^ 1),
  offset: ({ objects }) => objects[0].anchor.x++,
  order: ({ images }) => Object.assign(images[0], { order: 99 }),
  "render order": (level) => Object.assign(level, { renderOrder: "right-down" }),
  tint: ({ layers }) => Object.assign(layers[1], { tintColor: "#ff9040" }),
};

const pixelsOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;

/**
 * Counts the pixels that the reference paints, those that differ from it, and those of which all eight
 * neighbours differ too. With `keep` it returns the drawing too.
 */
export async function compare(path, reference, area, options) {
  const ours = await draw(path, area, options);
  const theirs = contextOf(area, options.view);
  theirs.drawImage(await bitmapOf(reference), area.x, area.y);
  const [a, b] = [pixelsOf(ours), pixelsOf(theirs)];
  const [wordsA, wordsB] = [a, b].map(({ buffer }) => new Uint32Array(buffer));
  const isAlike = (i) =>
    [0, 1, 2, 3].every((k) => {
      const [left, right] = k === 3 ? [1, 1] : [a[4 * i + 3] / 255, b[4 * i + 3] / 255];
      return Math.abs(a[4 * i + k] * left - b[4 * i + k] * right) <= ROUNDING;
    });
  const differs = (i) => wordsA[i] !== wordsB[i] && !isAlike(i);
  const counts = { painted: 0, different: 0, inPatches: 0 };
  for (let i = 0; i < wordsA.length; i++) {
    if (wordsB[i] !== 0) counts.painted++;
    if (!differs(i)) continue;
    counts.different++;
    if ([-1, 0, 1].every((y) => [-1, 0, 1].every((x) => differs(i + x + y * area.width)))) counts.inPatches++;
  }
  return { ...counts, picture: options.keep && ours.canvas.toDataURL() };
}

/** The colour at each of some points of the screen. */
export async function sample(path, area, points) {
  const context = await draw(path, area, {});
  return points.map(([x, y]) => [...context.getImageData(x - area.x, y - area.y, 1, 1).data]);
}
