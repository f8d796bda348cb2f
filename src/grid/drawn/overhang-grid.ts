import { Lattice } from "../../cells/lattice.js";
import { CellWalk } from "../../cells/search/cell-walk.js";
import { offerCells } from "../../cells/search/offer-cell.js";
import { BOX, type Convex } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Extent } from "../../query/extent.js";
import type { CellCache, FreeMove } from "../../query/free-move.js";
import type { Matches } from "../../query/results/lists.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Frustum, Hit, QueryOptions, Ray, RayOptions, Shape } from "../../query/types.js";
import { TileGrid } from "../tiles/tile-grid.js";

/** Its boxes take in whatever their cells can hold. */
class WideLattice extends Lattice {
  override boxOfCells(
    minX: number,
    minY: number,
    minZ: number,
    maxX: number,
    maxY: number,
    maxZ: number,
    out: Convex,
  ): void {
    super.boxOfCells(minX, minY, minZ, maxX, maxY, maxZ, out);
    const { x, y } = this.overhang;
    out.minX -= x;
    out.minY -= y;
    out.maxX += x;
    out.maxY += y;
  }
}

type WideSpace = Pick<TileGrid["field"], "lattice" | "store"> & Pick<TileGrid, "field">;

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(
  () =>
    new CellWalk<WideSpace>(({ field }, search, chunk, minX, minY, minZ, maxX, maxY, maxZ) =>
      offerCells(field, search, chunk, minX, minY, minZ, maxX, maxY, maxZ),
    ),
);

/** A `TileGrid` whose drawn shapes may leave their cells. Once it holds such a tile, it leaves the fast loops. */
export class OverhangGrid extends TileGrid {
  readonly #space: WideSpace = {
    field: this.field,
    store: this.field.store,
    lattice: new WideLattice(true, this.tileSize, this.field.lattice.origin),
  };

  override raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    return (this.#overhangs() ? SpatialQuery : TileGrid).prototype.raycast.call(this, ray, options, out);
  }

  override overlap(shape: Shape | Frustum, options?: QueryOptions, out?: Matches): Matches {
    return (this.#overhangs() ? SpatialQuery : TileGrid).prototype.overlap.call(this, shape, options, out);
  }

  override allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    return !this.#overhangs() && super.allowsFreeMove(move, cache);
  }

  override search(search: Search): void {
    const { root } = this.field.store.tree;
    if (root === null || !this.#overhangs()) {
      super.search(search);
      return;
    }
    search.item.kind = BOX;
    search.item.radius = 0;
    walks.at(search.depth).run(this.#space, search, root);
  }

  override measure(out: Extent): void {
    super.measure(out);
    if (!this.#overhangs()) return;
    const { overhang } = this.#space.lattice;
    out.min.setAlong(out.min, overhang, -1);
    out.max.setAlong(out.max, overhang, 1);
    out.itemSize.setAlong(this.tileSize, overhang, 2);
    out.shapeSize.copy(out.itemSize);
  }

  /** It also brings the lattice up to date. */
  #overhangs(): boolean {
    const { overhang } = this.#space.lattice;
    overhang.copy(this.field.kinds.drawn?.spill ?? overhang);
    return overhang.x + overhang.y > 0;
  }
}
