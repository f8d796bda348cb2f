import type { CellKind } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import type { Fields } from "../files/fields.js";
import type { Place } from "../files/place.js";
import { IdRanges } from "../id-ranges.js";
import { checkTileId, MAX_TILE_ID } from "../limits.js";
import { inOrder } from "../shapes/affine.js";
import { shapesInCell } from "../shapes/cell-shapes.js";
import { stepsFor } from "../shapes/outline.js";
import type { Projection } from "./projection.js";
import { Tileset } from "./tileset.js";

/** The tilesets of one map, numbered by GID. */
export class Tilesets {
  readonly ranges = new IdRanges<Tileset>();
  readonly #files: Companions;
  readonly #budget: Budget;
  /** By their parsed data. */
  readonly #loaded = new Map<object, { tileset: Tileset; firstGid: number }>();
  readonly #kinds: Record<number, CellKind> = {};
  /** What it costs a grid to take its copy of the kinds. */
  #kindSteps = 0;
  #freeGid = 1;

  constructor(files: Companions, budget: Budget) {
    this.#files = files;
    this.#budget = budget;
  }

  async readAll(map: Fields, projection: Projection): Promise<void> {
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
        const steps = colliders.reduce((sum, { outline }) => sum + stepsFor(outline), 0);
        this.#budget.outlines.spend(steps, source);
        if (firstGid + id >= endGid) continue;
        const toCell = tileset.imageToCell(id, projection);
        const shape = colliders.flatMap(({ outline, toImage }) => shapesInCell(outline, inOrder(toImage, toCell)));
        this.#kinds[firstGid + id] = { shape };
        this.#kindSteps += steps;
      }
    }
  }

  /** The collision shapes by GID, for so many layers. Each gets them all, so that any tile can be set later. */
  claimKinds(layerCount: number, map: Place): Record<number, CellKind> {
    this.#budget.outlines.spend(layerCount * this.#kindSteps, map);
    return this.#kinds;
  }

  /** A template numbers its tileset by itself. Where the map does not list that tileset, it follows the map's. */
  async idInMap(id: number, reference: Fields): Promise<number> {
    const index = id - reference.integer("firstgid", 1, id);
    const [source] = await this.#sourcesOf([reference]);
    const firstGid = this.#loaded.get(source.values)?.firstGid ?? this.#freeGid;
    if (!this.#loaded.has(source.values)) await this.#add(source, firstGid);
    checkTileId(firstGid + index, reference);
    return firstGid + index;
  }

  #sourcesOf(references: Fields[]): Promise<Fields[]> {
    return this.#files.followAll(references, "a Tiled tileset", (link) => link.path("source"));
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
