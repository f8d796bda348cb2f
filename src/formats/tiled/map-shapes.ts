import { FLIP_SHIFT } from "../../cells/cell-collider.js";
import type { ShapeSource } from "../../grid/drawn/drawn-shapes.js";
import type { StoredShape } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Place } from "../files/place.js";
import type { IdRanges } from "../id-ranges.js";
import { MAX_TILE_ID } from "../limits.js";
import type { RunListener } from "../tile-block.js";
import type { Layout } from "./layout.js";
import type { Tileset } from "./tileset.js";
import { TilesetShapes } from "./tileset-shapes.js";
import type { Tilesets } from "./tilesets.js";

/** By the key of a layout, so that the maps of a world share them. */
const known = /* @__PURE__ */ new WeakMap<Tileset, Map<string, TilesetShapes>>();

/** The collision shapes of one map, by the values in its grids: GIDs with the grid's flips. */
export class MapShapes implements ShapeSource {
  /** Whether any tile can reach out of its cell. */
  readonly mayOverhang: boolean;
  readonly #ranges: IdRanges<Tileset>;
  readonly #shapes: Map<Tileset | undefined, TilesetShapes>;

  /** Undefined if no tile has any. */
  static of(tilesets: Tilesets, layout: Layout, budget: Budget): MapShapes | undefined {
    const shapes = new Map<Tileset, TilesetShapes>();
    for (const tileset of tilesets.all.filter(({ colliders }) => colliders.size > 0)) {
      const byLayout = known.get(tileset) ?? new Map<string, TilesetShapes>();
      const own = byLayout.get(layout.key) ?? new TilesetShapes(tileset, layout, budget);
      known.set(tileset, byLayout.set(layout.key, own));
      shapes.set(tileset, own);
    }
    return shapes.size > 0 ? new MapShapes(tilesets.ranges, shapes) : undefined;
  }

  private constructor(ranges: IdRanges<Tileset>, shapes: Map<Tileset, TilesetShapes>) {
    this.mayOverhang = [...shapes.values()].some(({ mayOverhang }) => mayOverhang);
    this.#ranges = ranges;
    this.#shapes = shapes;
  }

  /** Pays for a layer, and returns what pays for its tiles. */
  payForLayer(budget: Budget, layer: Place): RunListener {
    budget.spend(this.mayOverhang ? "layer" : "object", 2, layer);
    const areas = new Map<number, number>();
    let covered = 0;
    return (value, count, place) => {
      let area = areas.get(value);
      if (area === undefined) {
        const [shapes, id] = this.#find(value);
        budget.spend("value", 2, place);
        shapes?.payFor(id, value >>> FLIP_SHIFT, budget, place);
        area = shapes?.areaOf(id, value >>> FLIP_SHIFT) ?? 0;
        areas.set(value, area);
      }
      // The layer is gone over again, and the tiles that overhang are stored twice.
      if (this.mayOverhang) budget.spend("cell", count, place);
      if (area === 0) return;
      budget.spend("run", 3, place);
      covered += count * area;
      budget.checkCovered(covered, place);
    };
  }

  overhangs(value: number): boolean {
    const [shapes, id] = this.#find(value);
    return shapes !== undefined && shapes.areaOf(id, value >>> FLIP_SHIFT) > 0;
  }

  shapesOf(value: number): StoredShape[] | undefined {
    const [shapes, id] = this.#find(value);
    return shapes?.shapesOf(id, value >>> FLIP_SHIFT);
  }

  coveredBy(value: number, x: number, y: number): number[] {
    const [shapes, id] = this.#find(value);
    return shapes?.coveredBy(id, value >>> FLIP_SHIFT, x, y) ?? [];
  }

  #find(value: number): [TilesetShapes | undefined, number] {
    const found = this.#ranges.find(value & MAX_TILE_ID);
    return [this.#shapes.get(found?.owner), found?.index ?? 0];
  }
}
