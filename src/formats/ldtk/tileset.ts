import type { Fields } from "../files/fields.js";
import { MAX_SIDE } from "../limits.js";
import { frameInSheet, type Sheet } from "../sheet.js";
import type { Tile } from "../types.js";

export interface Tileset {
  readonly count: number;
  readonly sheet: Sheet;
  /** Empty for the editor's own icons, and where the image was removed. */
  readonly image: { image?: string };
  describe(index: number): Tile;
}

export function readTileset(source: Fields): Tileset {
  const side = source.integer("tileGridSize", 1, MAX_SIDE);
  const [margin, spacing] = ["padding", "spacing"].map((key) => source.integer(key, 0, MAX_SIDE, 0));
  // Before 0.9 only the image's size was saved. A part of a tile counts as one.
  const tilesAlong = (key: string, pixelsKey: string): number =>
    source.has(key)
      ? source.integer(key, 0, MAX_SIDE)
      : Math.max(0, Math.ceil((source.integer(pixelsKey, 0, MAX_SIDE) - 2 * margin) / (side + spacing)));
  const sheet = { columns: tilesAlong("__cWid", "pxWid"), tileWidth: side, tileHeight: side, margin, spacing };
  const path = source.path("relPath");
  const image = path === undefined ? {} : { image: path };
  const notes = readNotes(source);
  return {
    count: sheet.columns * tilesAlong("__cHei", "pxHei"),
    sheet,
    image,
    describe: (index) => {
      const properties = { ...notes.get(index) };
      return { type: properties.tags?.[0] ?? "", ...image, frame: frameInSheet(sheet, index), properties };
    },
  };
}

/** The tile whose top-left corner is this pixel of the image, if there is one. */
export function indexAt({ sheet, count }: Tileset, x: number, y: number): number | undefined {
  const pitch = sheet.tileWidth + sheet.spacing;
  const [column, row] = [(x - sheet.margin) / pitch, (y - sheet.margin) / pitch];
  const isCorner = Number.isInteger(column) && Number.isInteger(row) && column >= 0 && row >= 0;
  const index = row * sheet.columns + column;
  return isCorner && column < sheet.columns && index < count ? index : undefined;
}

/** The enum tags and custom data of a tileset's tiles. */
function readNotes(tileset: Fields): Map<unknown, { tags?: string[]; data?: string }> {
  const notes = new Map<unknown, { tags?: string[]; data?: string }>();
  for (const entry of tileset.children("customData", "custom data")) {
    notes.set(entry.number("tileId"), { data: entry.text("data") });
  }
  for (const tag of tileset.children("enumTags", "tag")) {
    for (const index of tag.array("tileIds")) {
      const { tags = [], ...rest } = notes.get(index) ?? {};
      tags.push(tag.text("enumValueId"));
      notes.set(index, { ...rest, tags });
    }
  }
  return notes;
}
