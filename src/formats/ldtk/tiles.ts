import type { Fields } from "../files/fields.js";
import { IdRanges } from "../id-ranges.js";
import { checkTileId, MAX_SIDE, MAX_TILE_ID } from "../limits.js";
import { frameInSheet, type Sheet } from "../sheet.js";
import type { Frame, Level, Tile } from "../types.js";

interface Tileset {
  readonly firstId: number;
  readonly count: number;
  readonly sheet: Sheet;
  readonly image: { image?: string };
}

type Describe = (index: number) => Tile | undefined;

/**
 * Gives everything that an LDtk project draws one tile id. IntGrid values keep their own, each tileset follows,
 * and then come the parts of images, other than single tiles, that entities show.
 */
export class TileCatalog {
  readonly tile: Level["tile"];
  readonly #ranges = new IdRanges<Describe>();
  readonly #tilesets = new Map<number, Tileset>();
  readonly #valueNames = new Map<number, Record<number, string>>();
  readonly #cutouts = new Map<string, number>();
  #freeId = 1;

  constructor(definitions: Fields) {
    const values = new Map<number, Tile>();
    const pictures: [Tile, Fields][] = [];
    for (const layer of definitions.children("layers", "layer")) {
      const names: Record<number, string> = {};
      for (const entry of layer.children("intGridValues", "value")) {
        const value = entry.integer("value", 1, MAX_TILE_ID);
        const tile = { type: entry.text("identifier", ""), properties: { color: entry.text("color", "") } };
        names[value] = tile.type;
        if (!values.has(value)) values.set(value, tile);
        if (entry.has("tile")) pictures.push([tile, entry.child("tile")]);
        this.#freeId = Math.max(this.#freeId, value + 1);
      }
      this.#valueNames.set(layer.number("uid"), names);
    }
    this.#ranges.add(0, (value) => values.get(value));
    for (const tileset of definitions.children("tilesets", "tileset")) this.#addTileset(tileset);
    for (const [tile, picture] of pictures) {
      Object.assign(tile, this.tilesetOf(picture, "tilesetUid").image, { frame: readFrame(picture) });
    }
    this.tile = (id) => {
      const found = this.#ranges.find(id);
      return found?.owner(found.index);
    };
  }

  /** The identifiers of an IntGrid layer's values, which every level shares. */
  valueNamesOf(layer: Fields): Readonly<Record<number, string>> | undefined {
    return this.#valueNames.get(layer.number("layerDefUid"));
  }

  tilesetOf(user: Fields, key: string): Tileset {
    const tileset = this.#tilesets.get(user.number(key));
    if (tileset === undefined) throw user.wrong(key, "the uid of a tileset");
    return tileset;
  }

  /** The id of a rectangle in a tileset. */
  idOfPicture(picture: Fields): number {
    const { firstId, count, sheet, image } = this.tilesetOf(picture, "tilesetUid");
    const frame = readFrame(picture);
    const [column, row] = [frame.x, frame.y].map((at) =>
      Math.floor((at - sheet.margin) / (sheet.tileWidth + sheet.spacing)),
    );
    const index = row * sheet.columns + column;
    const key = (rectangle: Frame): string => [firstId, ...Object.values(rectangle)].join();
    if (index >= 0 && index < count && key(frameInSheet(sheet, index)) === key(frame)) return firstId + index;
    const id =
      this.#cutouts.get(key(frame)) ?? this.#claim(1, () => ({ type: "", ...image, frame, properties: {} }), picture);
    this.#cutouts.set(key(frame), id);
    return id;
  }

  #addTileset(source: Fields): void {
    const length = (key: string, fallback?: number): number => source.integer(key, 0, MAX_SIDE, fallback);
    const side = source.integer("tileGridSize", 1, MAX_SIDE);
    const [margin, spacing] = [length("padding", 0), length("spacing", 0)];
    const sheet = { columns: length("__cWid"), tileWidth: side, tileHeight: side, margin, spacing };
    const count = sheet.columns * length("__cHei");
    const path = source.path("relPath");
    const image = path === undefined ? {} : { image: path };
    const notes = readNotes(source);
    const describe: Describe = (index) => {
      const properties = { ...notes.get(index) };
      return { type: properties.tags?.[0] ?? "", ...image, frame: frameInSheet(sheet, index), properties };
    };
    this.#tilesets.set(source.number("uid"), { firstId: this.#claim(count, describe, source), count, sheet, image });
  }

  /** Returns the first of `count` new ids. */
  #claim(count: number, describe: Describe, source: Fields): number {
    const first = this.#freeId;
    this.#freeId += count;
    checkTileId(this.#freeId - 1, source);
    this.#ranges.add(first, (index) => (index < count ? describe(index) : undefined));
    return first;
  }
}

function readFrame(picture: Fields): Frame {
  return { x: picture.number("x"), y: picture.number("y"), width: picture.number("w"), height: picture.number("h") };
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
