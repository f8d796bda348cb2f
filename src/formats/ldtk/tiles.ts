import type { Fields } from "../files/fields.js";
import { IdRanges } from "../id-ranges.js";
import { checkTileId, MAX_TILE_ID } from "../limits.js";
import { frameInSheet } from "../sheet.js";
import type { Frame, Level, Tile } from "../types.js";
import { indexAt, readTileset, type Tileset } from "./tileset.js";

export type NumberedTileset = Tileset & { readonly firstId: number };

type Describe = (index: number) => Tile | undefined;

/** What one IntGrid layer makes of its values. */
export interface Legend {
  readonly names: Readonly<Record<number, string>>;
  readonly tile: Level["tile"];
}

/**
 * Gives everything that an LDtk project draws one tile id. IntGrid values keep their own, each tileset follows,
 * and then come the parts of images, other than single tiles, that entities and fields show.
 */
export class TileCatalog {
  readonly tile: Level["tile"] = (id) => {
    const found = this.#ranges.find(id);
    return found?.owner(found.index);
  };
  readonly #ranges = new IdRanges<Describe>();
  readonly #tilesets = new Map<unknown, NumberedTileset>();
  readonly #legends = new Map<Fields, Legend>();
  readonly #cutouts = new Map<string, number>();
  #freeId = 1;
  #missingId = 0;

  constructor(tilesets: Fields[], layers: Fields[]) {
    // Up to 1.0, layers of the other types define a value too.
    const intGrids = layers.filter((layer) => layer.text("__type", "IntGrid") === "IntGrid");
    const entries = intGrids.map(valuesOf);
    for (const [value] of entries.flat()) this.#freeId = Math.max(this.#freeId, value + 1);
    const firstTileId = this.#freeId;
    const firstMeanings = new Map<number, Tile>();
    this.#ranges.add(0, (value) => firstMeanings.get(value));

    for (const source of tilesets) {
      const tileset = readTileset(source);
      const firstId = this.#claim(tileset.count, tileset.describe, source);
      this.#tilesets.set(source.number("uid"), { ...tileset, firstId });
    }
    for (const [i, layer] of intGrids.entries()) {
      const groups = new Map(layer.children("intGridValuesGroups", "group").map((it) => [it.values.uid, it]));
      const meanings = new Map(entries[i].map(([value, entry]) => [value, this.#describeValue(entry, groups)]));
      for (const [value, tile] of meanings) if (!firstMeanings.has(value)) firstMeanings.set(value, tile);
      this.#legends.set(layer, {
        names: Object.fromEntries(Array.from(meanings, ([value, { type }]) => [value, type])),
        tile: (id) => meanings.get(id) ?? (id < firstTileId ? undefined : this.tile(id)),
      });
    }
  }

  legendOf(definition: Fields): Legend | undefined {
    return this.#legends.get(definition);
  }

  /** Undefined if none is chosen, or it was deleted. */
  tilesetOf(user: Fields, key: string): NumberedTileset | undefined {
    return user.has(key) ? this.#tilesets.get(user.number(key)) : undefined;
  }

  /** The id of a painted tile that its tileset no longer has. */
  idOfMissing(user: Fields): number {
    this.#missingId ||= this.#claim(1, () => ({ type: "", properties: {} }), user);
    return this.#missingId;
  }

  /** The id of a rectangle in a tileset; 0 if there is none. */
  idOfPicture(picture: Fields): number {
    const tileset = this.tilesetOf(picture, "tilesetUid");
    if (tileset === undefined) return 0;
    const { firstId, sheet, image } = tileset;
    const frame = readFrame(picture);
    const key = (rectangle: Frame): string => [picture.number("tilesetUid"), ...Object.values(rectangle)].join();
    const index = indexAt(tileset, frame.x, frame.y);
    if (index !== undefined && key(frameInSheet(sheet, index)) === key(frame)) return firstId + index;
    const id =
      this.#cutouts.get(key(frame)) ?? this.#claim(1, () => ({ type: "", ...image, frame, properties: {} }), picture);
    this.#cutouts.set(key(frame), id);
    return id;
  }

  #describeValue(entry: Fields, groups: Map<unknown, Fields>): Tile {
    const icon = entry.child("tile");
    const tileset = this.tilesetOf(icon, "tilesetUid");
    const group = groups.get(entry.values.groupUid)?.text("identifier", "");
    return {
      type: entry.text("identifier", ""),
      ...(tileset && { ...tileset.image, frame: readFrame(icon) }),
      properties: { color: entry.text("color", ""), ...(group && { group }) },
    };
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

/** Before 0.8, a value was its place in the list. */
function valuesOf(layer: Fields): [number, Fields][] {
  return layer
    .children("intGridValues", "value")
    .map((entry, i) => [entry.integer("value", 1, MAX_TILE_ID, i + 1), entry]);
}

/** Before 1.0, the four numbers were an array. */
function readFrame(picture: Fields): Frame {
  if (picture.has("srcRect")) return frameOf(picture, "srcRect");
  return { x: picture.number("x"), y: picture.number("y"), width: picture.number("w"), height: picture.number("h") };
}

/** From an array of x, y, width and height. */
export function frameOf(owner: Fields, key: string): Frame {
  const [x, y, w, h] = owner.array(key);
  return readFrame(owner.within({ x, y, w, h }, key));
}
