import { FLIP_SHIFT, placePart } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import type { Kinds } from "../../cells/kinds.js";
import { Lattice } from "../../cells/lattice.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { HexLayout } from "./hex-layout.js";
import { TURN_60, TURN_120, turnCollider } from "./hex-turns.js";

/**
 * What the walks over tiles need to serve staggered cells: a plain lattice of the same pitch, whose cells are each in
 * the middle of where the staggered one can be.
 */
class HexLattice extends Lattice {
  /** How far turned shapes reach out of the boxes around their cells. */
  readonly spill = new Point();
  readonly #layout: HexLayout;

  constructor(layout: HexLayout, { size, origin }: Lattice, side: number) {
    const { x, y } = size;
    const pitch = layout.inColumns ? { x: (x + side) / 2, y, z: 0 } : { x, y: (y + side) / 2, z: 0 };
    const margin = layout.inColumns ? { x: (x - side) / 4, y: y / 4, z: 0 } : { x: x / 4, y: (y - side) / 4, z: 0 };
    super(true, pitch, { x: origin.x + margin.x, y: origin.y + margin.y, z: 0 });
    this.#layout = layout;
    this.reach += Math.max(x, y);
    this.overhang.copy(margin);
  }

  override boxOfCells(
    minX: number,
    minY: number,
    _minZ: number,
    maxX: number,
    maxY: number,
    _maxZ: number,
    out: Convex,
  ): void {
    const { x, y } = this.spill;
    this.#layout.boxOf(minX, minY, maxX - 1, maxY - 1, out);
    out.minX -= x;
    out.minY -= y;
    out.maxX += x;
    out.maxY += y;
  }
}

/** What a query needs of a `HexGrid`. */
export class HexSpace {
  readonly layout: HexLayout;
  /** Its lattice has the size of the box around a cell. */
  readonly field: CellField;
  readonly lattice: HexLattice;
  readonly store: ChunkStore;
  readonly kinds: Kinds;
  readonly #margin = new Point();
  #kindsVersion = 0;

  constructor(layout: HexLayout, field: CellField, side: number) {
    this.layout = layout;
    this.field = field;
    this.lattice = new HexLattice(layout, field.lattice, side);
    this.store = field.store;
    this.kinds = field.kinds;
    this.#margin.copy(this.lattice.overhang);
    field.maxValue = 0xffff_ffff;
    field.kinds.orient = (collider, flip) => turnCollider(collider, flip, side > 0, field.lattice.size);
  }

  /** Brings what follows from the kinds up to date. */
  refresh(): this {
    if (this.#kindsVersion !== this.kinds.version) this.#measureShapes();
    return this;
  }

  #measureShapes(): void {
    const { kinds } = this;
    const { size } = this.field.lattice;
    const { spill, overhang } = this.lattice;
    const [box, placed] = [new Convex(), new Convex()];
    box.setCorners(new Point(), size);
    spill.set(0, 0, 0);
    for (const id of kinds.ids()) {
      // Mirrors and a half turn reach no further than these.
      for (const flip of [0, TURN_60, TURN_120]) {
        for (const part of kinds.colliderOf(id | (flip << FLIP_SHIFT)).parts ?? []) {
          placePart(part, box, size, placed);
          spill.x = Math.max(spill.x, placed.radius + Math.max(-placed.minX, placed.maxX - size.x));
          spill.y = Math.max(spill.y, placed.radius + Math.max(-placed.minY, placed.maxY - size.y));
        }
      }
    }
    overhang.setAlong(this.#margin, spill, 1);
    this.#kindsVersion = kinds.version;
  }
}
