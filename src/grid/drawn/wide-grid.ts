import type { DrawnKinds } from "../../cells/kinds.js";
import { Lattice } from "../../cells/lattice.js";
import { CellWalk } from "../../cells/search/cell-walk.js";
import { offerCells } from "../../cells/search/offer-cell.js";
import { BOX, type Convex } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Extent } from "../../query/extent.js";
import type { Search } from "../../query/search/search.js";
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

/** Searches square tiles whose drawn shapes leave their cells, as a `HexGrid` can. Measure it after each edit. */
export class WideGrid extends TileGrid {
  readonly #space: WideSpace;

  constructor(options: ConstructorParameters<typeof TileGrid>[0]) {
    super(options);
    const { field } = this;
    field.cover = new WideLattice(true, this.tileSize, field.lattice.origin);
    this.#space = { field, store: field.store, lattice: field.cover };
  }

  override search(search: Search): void {
    const { root } = this.field.store.tree;
    search.item.kind = BOX;
    search.item.radius = 0;
    if (root !== null) walks.at(search.depth).run(this.#space, search, root);
  }

  /** It also fits the lattice to the shapes, each cell in the middle of what they reach from there. */
  override measure(out: Extent): void {
    const { lattice, cover, kinds } = this.field;
    const { spill, lean } = kinds.drawn as DrawnKinds;
    cover.origin.setAlong(lattice.origin, lean, 1);
    cover.overhang.set(spill.x - Math.abs(lean.x), spill.y - Math.abs(lean.y), 0);
    super.measure(out);
    out.itemSize.setAlong(this.tileSize, spill, 2);
    out.shapeSize.copy(out.itemSize);
  }
}
