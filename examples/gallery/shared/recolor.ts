export type Picture = ImageBitmap | HTMLImageElement | OffscreenCanvas;

const made = new WeakMap<Picture, Map<string, Picture>>();

/** The image without its pixels of one colour, and multiplied by another. Each is "#rrggbb" or "#rrggbbaa". */
export function recolor(image: Picture | undefined, transparent?: string, tint?: string): Picture | undefined {
  if (image === undefined || (transparent === undefined && tint === undefined)) return image;
  const key = `${transparent} ${tint}`;
  const known = made.get(image)?.get(key);
  if (known) return known;

  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const { data } = pixels;
  const [hole, factors] = [transparent && channelsOf(transparent), channelsOf(tint ?? "")];
  for (let at = 0; at < data.length; at += 4) {
    if (hole && data[at] === hole[0] && data[at + 1] === hole[1] && data[at + 2] === hole[2]) data[at + 3] = 0;
    for (let i = 0; i < 4; i++) data[at + i] *= factors[i] / 255;
  }
  context.putImageData(pixels, 0, 0);
  made.set(image, (made.get(image) ?? new Map()).set(key, canvas));
  return canvas;
}

function channelsOf(color: string): number[] {
  return [1, 3, 5, 7].map((at) => Number.parseInt(color.slice(at, at + 2) || "ff", 16));
}
