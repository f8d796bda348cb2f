import type { CellField } from "../../cells/cell-field.js";
import { Lattice } from "../../cells/lattice.js";
import { CellWalk } from "../../cells/search/cell-walk.js";
import { offerCells } from "../../cells/search/offer-cell.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { BOX, type Convex } from "../../geometry/convex.js";
import type { Point } from "../../geometry/point.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";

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

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(
  () =>
    new CellWalk<WideTiles>(({ field }, search, chunk, minX, minY, minZ, maxX, maxY, maxZ) =>
      offerCells(field, search, chunk, minX, minY, minZ, maxX, maxY, maxZ),
    ),
);

/** The `WideSpace` of square tiles. */
export class WideTiles {
  readonly field: CellField;
  readonly store: ChunkStore;
  readonly lattice: Lattice;

  constructor(field: CellField) {
    this.field = field;
    this.store = field.store;
    this.lattice = new WideLattice(true, field.lattice.size, field.lattice.origin);
  }

  widen(spill: Point, lean: Point): void {
    this.lattice.origin.setAlong(this.field.lattice.origin, lean, 1);
    this.lattice.overhang.copy(spill);
  }

  search(search: Search): void {
    const { root } = this.store.tree;
    search.item.kind = BOX;
    search.item.radius = 0;
    if (root !== null) walks.at(search.depth).run(this, search, root);
  }
}
