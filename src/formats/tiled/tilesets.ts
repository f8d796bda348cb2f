import type { CellKind } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import type { Fields } from "../files/fields.js";
import { IdRanges } from "../id-ranges.js";
import { checkTileId, MAX_TILE_ID } from "../limits.js";
import { inOrder } from "../shapes/affine.js";
import { shapesInCell } from "../shapes/cell-shapes.js";
import { cornerCountOf } from "../shapes/outline.js";
import { payForShapes } from "../tile-block.js";
import type { Projection } from "./projection.js";
import { Tileset } from "./tileset.js";

/** The tilesets of one map, numbered by GID. */
export class Tilesets {
  readonly ranges = new IdRanges<Tileset>();
  readonly #files: Companions;
  readonly #budget: Budget;
  /** By their parsed data. */
  readonly #loaded = new Map<object, { tileset: Tileset; firstGid: number }>();
  #freeGid = 1;

  constructor(files: Companions, budget: Budget) {
    this.#files = files;
    this.#budget = budget;
  }

  /** Returns the collision shapes by GID, paid for so many layers. Each gets them all, so that any tile can be set. */
  async readAll(map: Fields, projection: Projection, layerCount: number): Promise<Record<number, CellKind>> {
    const kinds: Record<number, CellKind> = {};
    const references = map.children("tilesets", "tileset");
    const sources = await this.#sourcesOf(references);
    const entries = references.map((reference, i) => ({
      firstGid: reference.integer("firstgid", 1, MAX_TILE_ID),
      source: sources[i],
    }));
    entries.sort((a, b) => a.firstGid - b.firstGid);
    for (const [i, { firstGid, source }] of entries.entries()) {
      const tileset = await this.#add(source, firstGid);
      const endGid = entries[i + 1]?.firstGid ?? MAX_TILE_ID + 1;
      for (const [id, colliders] of tileset.colliders) {
        const corners = colliders.reduce((sum, { outline }) => sum + cornerCountOf(outline), 0);
        this.#budget.spend("clippedCorner", corners, source);
        if (firstGid + id >= endGid) continue;
        const toCell = tileset.imageToCell(id, projection);
        const shape = colliders.flatMap(({ outline, toImage }) => shapesInCell(outline, inOrder(toImage, toCell)));
        payForShapes(shape, layerCount, this.#budget, map);
        kinds[firstGid + id] = { shape };
      }
    }
    return kinds;
  }

  /** A template numbers its tileset by itself. Where the map does not list that tileset, it follows the map's. */
  async idInMap(id: number, reference: Fields): Promise<number> {
    const index = id - reference.integer("firstgid", 1, MAX_TILE_ID);
    if (index < 0) throw reference.wrong("firstgid", "at most the object's gid");
    const [source] = await this.#sourcesOf([reference]);
    const firstGid = this.#loaded.get(source.values)?.firstGid ?? this.#freeGid;
    if (!this.#loaded.has(source.values)) await this.#add(source, firstGid);
    checkTileId(firstGid + index, reference);
    return firstGid + index;
  }

  #sourcesOf(references: Fields[]): Promise<Fields[]> {
    return this.#files.openAll(references, "a Tiled tileset", (link) => link.path("source"));
  }

  async #add(source: Fields, firstGid: number): Promise<Tileset> {
    const loaded = this.#loaded.get(source.values) ?? {
      tileset: await Tileset.read(source, this.#files, this.#budget),
      firstGid,
    };
    this.#loaded.set(source.values, loaded);
    this.ranges.add(firstGid, loaded.tileset);
    this.#freeGid = firstGid + Math.max(loaded.tileset.idCount, 1);
    return loaded.tileset;
  }
}
