import { CellCollider } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { type DrawnKinds, fillsCell, frozenCopy } from "../../cells/kinds.js";
import { readRange } from "../../cells/lattice.js";
import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { readShape } from "../../query/input/read-shape.js";
import type { CellKind, Cells, StoredShape } from "../../query/types.js";
import type { TileGrid } from "../tiles/tile-grid.js";
import { Footprint, forEachTile } from "./footprint.js";

/** What an editor's tilesets know of collision. A value is an id with its flip. */
export interface ShapeSource {
  /** Whether any shape can leave its cell. */
  readonly overhangs: boolean;
  /** In cell units, and the same list each time. Undefined for a full cell. */
  shapesOf(value: number): readonly StoredShape[] | undefined;
  /** For a value with shapes in this cell, the steps to the cells that they cover, as x, y. */
  coveredBy(value: number, x: number, y: number): readonly number[];
}

const OWN_CELL = [0, 0];

// All layers of a level share these.
const knownParts = /* @__PURE__ */ new WeakMap<object, Convex[] | null>();
const frozenShapes = /* @__PURE__ */ new WeakMap<object, unknown>();

/**
 * Gives a grid the shapes of a level's tiles, each when it is first needed. They flip with their pictures, which need
 * not lie in the middle of their cells, and they may reach into other cells.
 */
export class DrawnShapes implements DrawnKinds {
  readonly spill = new Point();
  mayStray = false;
  readonly #field: CellField<Uint32Array>;
  readonly #source: ShapeSource;
  /** By value, with the collider that each was made from. */
  readonly #colliders = new Map<number, { defined: CellCollider; drawn: CellCollider }>();
  /** The values that `spill` has room for. */
  readonly admitted = new Set<number>();
  /** For paths, then for sight. Each is made when it is first needed. */
  readonly #footprints: (Footprint | undefined)[] = [];
  #storeChanges = 0;

  constructor({ field }: TileGrid, source: ShapeSource) {
    this.#field = field;
    this.#source = source;
    field.kinds.drawn = this;
    field.kinds.version++;
  }

  /** Makes room for a value that is put in the grid. */
  admit(value: number): void {
    if (this.admitted.has(value)) return;
    this.admitted.add(value);
    const parts = this.#source.overhangs ? partsOf(this.#source.shapesOf(value)) : null;
    if (parts === null) return;
    const { spill } = this;
    const { lattice, kinds } = this.#field;
    const { x, y } = spill;
    for (const { minX, minY, maxX, maxY, radius } of parts) {
      spill.x = Math.max(spill.x, (radius + Math.max(-minX, maxX - 1)) * lattice.size.x);
      spill.y = Math.max(spill.y, (radius + Math.max(-minY, maxY - 1)) * lattice.size.y);
    }
    if (spill.x > x || spill.y > y || !this.mayStray) kinds.version++;
    this.mayStray = true;
  }

  /** From now on it admits what edits bring. It must be the grid's first listener, so that the others see all done. */
  followEdits(tiles: TileGrid): void {
    this.#storeChanges = this.#field.store.changes;
    if (this.#source.overhangs) tiles.on("change", (cells) => this.#changed(cells));
  }

  kindOf(id: number, kind: CellKind | undefined): CellKind | undefined {
    const shapes = kind?.shape === undefined ? this.#source.shapesOf(id) : undefined;
    if (shapes === undefined) return kind;
    if (!frozenShapes.has(shapes)) frozenShapes.set(shapes, frozenCopy(shapes, 0));
    return Object.freeze({ ...kind, shape: frozenShapes.get(shapes) as StoredShape[] });
  }

  colliderOf(value: number, defined: CellCollider, kind: CellKind | undefined): CellCollider {
    if (kind?.shape !== undefined) return defined;
    const known = this.#colliders.get(value);
    if (known?.defined === defined) return known.drawn;
    const parts = partsOf(this.#source.shapesOf(value));
    const drawn = parts === null ? defined : new CellCollider(defined.layers, defined.oneWay, parts);
    this.#colliders.set(value, { defined, drawn });
    return drawn;
  }

  footprint(forSight = false): CellField<Uint32Array> | undefined {
    if (!this.#source.overhangs) return undefined;
    this.#footprints[+forSight] ??= new Footprint(this.#field, this.spill, (value, x, y) => {
      const { parts } = this.#field.kinds.colliderOf(value);
      if (parts?.length === 0) return forSight ? OWN_CELL : [];
      const isDrawn = parts !== null && parts === partsOf(this.#source.shapesOf(value));
      return isDrawn ? this.#source.coveredBy(value, x, y) : OWN_CELL;
    });
    return this.#footprints[+forSight]?.field;
  }

  #changed(cells: Cells): void {
    const { store } = this.#field;
    const block = readRange(cells, true);
    // A definition announces every cell, and brings no new value.
    if (store.changes !== this.#storeChanges) forEachTile(store, block, (_x, _y, value) => this.admit(value));
    this.#storeChanges = store.changes;
    for (const footprint of this.#footprints) footprint?.update(block);
  }
}

/** Null for the full cell. */
function partsOf(shapes: readonly StoredShape[] | undefined): Convex[] | null {
  if (shapes === undefined) return null;
  const known = knownParts.get(shapes);
  if (known !== undefined) return known;
  const parts = shapes.map((shape) => {
    const part = new Convex();
    readShape(shape, true, part, "shape");
    return part;
  });
  const isInside = ({ minX, minY, maxX, maxY, radius }: Convex): boolean =>
    Math.min(minX, minY) - radius >= 0 && Math.max(maxX, maxY) + radius <= 1;
  const needed = parts.some((part) => fillsCell(part, true)) && parts.every(isInside) ? null : parts;
  knownParts.set(shapes, needed);
  return needed;
}
