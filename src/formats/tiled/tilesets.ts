import type { Fields } from "../files/fields.js";
import { IdRanges } from "../id-ranges.js";
import { checkTileId, MAX_TILE_ID } from "../limits.js";
import type { Level, Tile } from "../types.js";
import type { Reading } from "./map.js";
import { Tileset } from "./tileset.js";

/** The five markers of automapping rules, which are a part of the editor and no file. */
const BUILT_IN = /^(qrc)?:\/automap-tiles\.tsx$/;

/** The tilesets of one map, numbered by GID. */
export class Tilesets {
  readonly ranges = new IdRanges<Tileset>();
  readonly #reading: Reading;
  readonly #firstGids = new Map<Tileset, number>();
  #freeGid = 1;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  get all(): Tileset[] {
    return [...this.#firstGids.keys()];
  }

  /** Reads those that the map lists. */
  async readAll(map: Fields): Promise<void> {
    const references = map.children("tilesets", "tileset");
    const sources = await this.#sourcesOf(references);
    const entries = references.map((reference, i) => ({
      firstGid: reference.integer("firstgid", 1, MAX_TILE_ID),
      source: sources[i],
    }));
    entries.sort((a, b) => a.firstGid - b.firstGid);
    for (const { firstGid, source } of entries) this.#add(await this.#read(source), firstGid);
  }

  /** A template numbers its tileset by itself. Where the map does not list that tileset, it follows the map's. */
  async idInMap(id: number, reference: Fields): Promise<number> {
    const index = id - reference.integer("firstgid", 1, MAX_TILE_ID);
    if (index < 0) throw reference.wrong("firstgid", "at most the object's gid");
    const [source] = await this.#sourcesOf([reference]);
    const tileset = await this.#read(source);
    const firstGid = this.#firstGids.get(tileset) ?? this.#add(tileset, this.#freeGid);
    checkTileId(firstGid + index, reference);
    return firstGid + index;
  }

  #sourcesOf(references: Fields[]): Promise<Fields[]> {
    const links = references.map((link) =>
      BUILT_IN.test(link.text("source", ""))
        ? link.within({ tilewidth: 32, tileheight: 32, imagewidth: 160, imageheight: 32 }, "built-in")
        : link,
    );
    return this.#reading.files.openAll(links, "a Tiled tileset", (link) => link.path("source"));
  }

  async #read(source: Fields): Promise<Tileset> {
    const { tilesets, files, budget } = this.#reading;
    const tileset = tilesets.get(source.values) ?? (await Tileset.read(source, files, budget));
    tilesets.set(source.values, tileset);
    return tileset;
  }

  #add(tileset: Tileset, firstGid: number): number {
    if (!this.#firstGids.has(tileset)) this.#firstGids.set(tileset, firstGid);
    this.ranges.add(firstGid, tileset);
    this.#freeGid = firstGid + Math.max(tileset.idCount, 1);
    return firstGid;
  }
}

/** It stands apart, so that the level does not keep the parsed file alive. */
export function tileFinder(ranges: IdRanges<Tileset>): Level["tile"] {
  /** With their frames as GIDs, which differ from map to map. */
  const animated = new Map<number, Tile>();
  return (id) => {
    const found = ranges.find(id);
    const tile = animated.get(id) ?? found?.owner.tile(found.index);
    if (found === undefined || tile?.animation === undefined || animated.has(id)) return tile;
    const animation = tile.animation.map((frame) => ({ ...frame, tile: frame.tile + id - found.index }));
    animated.set(id, { ...tile, animation });
    return animated.get(id);
  };
}
