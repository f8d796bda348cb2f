import { FLIP_SHIFT, placePart } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import type { CellSpace } from "../../cells/cell-space.js";
import type { Kinds } from "../../cells/kinds.js";
import { Lattice } from "../../cells/lattice.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { HexLayout } from "./hex-layout.js";
import { HexShape } from "./hex-shape.js";
import { TURN_60, TURN_120, turnCollider } from "./hex-turns.js";
import { hexRasteriser } from "./rasterise-hexes.js";
import { stepHexRay } from "./step-hex-ray.js";

/** In tolerances: what the quick tests leave to the general ones. */
const MARGIN = 16;

/**
 * What the walks over tiles need to serve staggered cells: a plain lattice of the same pitch, whose cells are each in
 * the middle of where the staggered one can be.
 */
class HexLattice extends Lattice {
  /** How far shapes reach out of the boxes around their cells, once those are moved by `lean`. */
  readonly spill = new Point();
  readonly lean = new Point();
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
    const { spill, lean } = this;
    this.#layout.boxOf(minX, minY, maxX - 1, maxY - 1, out);
    out.minX += lean.x - spill.x;
    out.minY += lean.y - spill.y;
    out.maxX += lean.x + spill.x;
    out.maxY += lean.y + spill.y;
  }
}

/** What a query needs of a `HexGrid`. */
export class HexSpace implements CellSpace {
  readonly layout: HexLayout;
  readonly shape: HexShape;
  /** Its lattice has the size of the box around a cell. */
  readonly field: CellField;
  readonly lattice: HexLattice;
  readonly store: ChunkStore;
  readonly kinds: Kinds;
  /** Whether the shape of some kind, under some flip, leaves the outline of its cell. */
  hasStrayShapes = false;
  // The lattice's, without its spill and lean.
  readonly #overhang = new Point();
  readonly #origin = new Point();
  #drawnSpill: Point | null = null;
  #kindsVersion = 0;

  constructor(layout: HexLayout, field: CellField, side: number) {
    this.layout = layout;
    this.shape = new HexShape(layout);
    this.field = field;
    this.lattice = new HexLattice(layout, field.lattice, side);
    this.store = field.store;
    this.kinds = field.kinds;
    this.#overhang.copy(this.lattice.overhang);
    this.#origin.copy(this.lattice.origin);
  }

  /** Makes it the one that its grid is filled and measured by. */
  install(): void {
    const { field } = this;
    field.cover = this.lattice;
    field.stepRay = stepHexRay;
    field.rasterise = hexRasteriser(this);
    field.maxValue = 0xffff_ffff;
    if (this.layout.sides === 6)
      field.kinds.orient = (collider, flip) => turnCollider(collider, flip, field.lattice.size);
  }

  /** Makes room for drawn shapes that leave their cells: the box around each is grown by `spill`, and moved by `lean`. */
  widen(spill: Point, lean: Point): void {
    this.#drawnSpill = spill;
    this.lattice.lean.copy(lean);
    this.lattice.origin.setAlong(this.#origin, lean, 1);
    this.#measureKinds();
  }

  get stepRay(): CellSpace["stepRay"] {
    return this.field.stepRay;
  }

  /** Puts `shape` at a cell, with a margin for the tolerance of the query and of the cell. */
  shapeAt(x: number, y: number, query: { readonly tolerance: number }): HexShape {
    const { shape } = this;
    const { center } = shape;
    this.layout.centerOf(x, y, center);
    const own = (Math.abs(center.x) + Math.abs(center.y) + this.lattice.reach) * RELATIVE_TOLERANCE;
    shape.margin = MARGIN * (own + query.tolerance);
    return shape;
  }

  /** Brings what follows from the kinds up to date. */
  refresh(): this {
    if (this.#kindsVersion !== this.kinds.version) this.#measureKinds();
    return this;
  }

  #measureKinds(): void {
    const { kinds, shape } = this;
    const { spill, overhang } = this.lattice;
    const { size } = this.field.lattice;
    const [box, placed, corner] = [new Convex(), new Convex(), new Point()];
    corner.setOpposite(shape.half);
    box.setCorners(corner, shape.half);
    spill.set(0, 0, 0);
    this.hasStrayShapes = this.#drawnSpill !== null;
    for (const id of kinds.ids()) {
      if (!kinds.hasOwnShape(id)) continue;
      // The other flips are mirror images of these.
      for (const flip of [0, TURN_60, TURN_120]) {
        for (const part of kinds.colliderOf(id | (flip << FLIP_SHIFT)).parts ?? []) {
          placePart(part, box, size, placed);
          spill.x = Math.max(spill.x, Math.max(-placed.minX, placed.maxX) + placed.radius - shape.half.x);
          spill.y = Math.max(spill.y, Math.max(-placed.minY, placed.maxY) + placed.radius - shape.half.y);
          this.hasStrayShapes ||= !shape.surrounds(placed.measure());
        }
      }
    }
    if (this.#drawnSpill !== null) spill.setAlong(spill, this.#drawnSpill, 1);
    overhang.setAlong(this.#overhang, spill, 1);
    this.#kindsVersion = kinds.version;
  }
}
