// Finds a level's images among the dropped files, and the tiles that are left without a picture.
import type { Level, Tile } from "partitia/formats";
import { findFile, nameOf } from "./open.js";
import { idsIn } from "./stage.js";

export interface Pictures {
  /** By their paths in the level. */
  images: Map<string, ImageBitmap>;
  /** The ids of tiles that would show nothing. */
  blank: Set<number>;
  /** The names of images that were not dropped, cannot be read, or have none of the level's tiles. */
  wanted: string[];
}

async function decode(path: string, files: File[]): Promise<ImageBitmap> {
  const file = findFile(files, path);
  const image = new Image();
  image.src = path.startsWith("data:") ? path : file ? URL.createObjectURL(file) : "";
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return createImageBitmap(image);
}

const pen = new OffscreenCanvas(32, 32).getContext("2d", {
  willReadFrequently: true,
}) as OffscreenCanvasRenderingContext2D;

function shows(tile: Tile | undefined, images: Pictures["images"]): boolean {
  const image = images.get(tile?.image ?? "");
  const frame = image && (tile?.frame ?? tile?.frameIn?.(image));
  if (!image || !frame) return false;
  pen.reset();
  pen.drawImage(image, frame.x, frame.y, frame.width, frame.height, 0, 0, 32, 32);
  return pen.getImageData(0, 0, 32, 32).data.some((channel) => channel > 0);
}

export async function loadPictures(level: Level, files: File[]): Promise<Pictures> {
  const placed = [...level.layers.flatMap(({ tiles }) => idsIn(tiles)), ...level.objects.map(({ tile }) => tile)];
  const ids = new Set(placed.flatMap((id) => [id, ...(level.tile(id)?.animation ?? []).map(({ tile }) => tile)]));
  const pathOf = (id: number): string => level.tile(id)?.image ?? "";
  const backdrops = level.images.map(({ image }) => image);
  const paths = [...new Set([...[...ids].map(pathOf), ...backdrops])].filter(Boolean);

  const images: Pictures["images"] = new Map();
  await Promise.allSettled(paths.map(async (path) => images.set(path, await decode(path, files))));
  const blank = new Set([...ids].filter((id) => !shows(level.tile(id), images)));
  const served = new Set([...[...ids].filter((id) => !blank.has(id)).map(pathOf), ...backdrops]);
  return { images, blank, wanted: paths.filter((path) => !images.has(path) || !served.has(path)).map(nameOf) };
}
