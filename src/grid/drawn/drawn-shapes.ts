import { CellCollider } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { type DrawnKinds, fillsCell, frozenCopy } from "../../cells/kinds.js";
import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { readShape } from "../../query/input/read-shape.js";
import type { CellKind, StoredShape } from "../../query/types.js";

/** What an editor's tilesets know of collision. A value is an id with its flip. */
export interface ShapeSource {
  /** In cell units, and the same list each time. Undefined for a full cell. */
  shapesOf(value: number): readonly StoredShape[] | undefined;
  /** Whether its shapes leave the outline of its cell. */
  overhangs(value: number): boolean;
  /** For a value that overhangs in this cell, the steps to the cells that it covers, as x, y. */
  coveredBy(value: number, x: number, y: number): readonly number[];
}

/** On no layer, so that every query passes it by. */
const HIDDEN = /* @__PURE__ */ new CellCollider(0, null, []);

// All layers of a level share these.
const knownParts = /* @__PURE__ */ new WeakMap<object, Convex[] | null>();
const frozenShapes = /* @__PURE__ */ new WeakMap<object, unknown>();

/**
 * Gives a grid the shapes of a level's tiles, each when it is first needed. They flip with their pictures, which need
 * not lie in the middle of their cells. Queries meet either the tiles that overhang, or all the others.
 */
export class DrawnShapes implements DrawnKinds {
  readonly spill = new Point();
  readonly lean = new Point();
  readonly mayStray: boolean;
  footprint: DrawnKinds["footprint"] = () => undefined;
  readonly #field: CellField<Uint32Array>;
  readonly #source: ShapeSource;
  /** How far the admitted shapes reach before their cells and after them, in cells. */
  readonly #before = new Point();
  readonly #after = new Point();
  /** By value, with the collider that each was made from. */
  readonly #colliders = new Map<number, { defined: CellCollider; drawn: CellCollider }>();

  constructor(field: CellField<Uint32Array>, source: ShapeSource, showsOverhangs = false) {
    this.mayStray = showsOverhangs;
    this.#field = field;
    this.#source = source;
    field.kinds.drawn = this;
    field.kinds.version++;
  }

  /** Widens `spill` for a value that is put in the grid. */
  admit(value: number): void {
    const [before, after] = [this.#before, this.#after];
    const { lattice, kinds } = this.#field;
    for (const { minX, minY, maxX, maxY, radius } of partsOf(this.#source.shapesOf(value)) ?? []) {
      before.set(Math.max(before.x, radius - minX), Math.max(before.y, radius - minY), 0);
      after.set(Math.max(after.x, radius + maxX - 1), Math.max(after.y, radius + maxY - 1), 0);
    }
    for (const axis of ["x", "y"] as const) {
      this.spill[axis] = Math.max(before[axis], after[axis]) * lattice.size[axis];
      this.lean[axis] = ((after[axis] - before[axis]) / 2) * lattice.size[axis];
    }
    kinds.version++;
  }

  kindOf(id: number, kind: CellKind | undefined): CellKind | undefined {
    const shapes = kind?.shape === undefined ? this.#source.shapesOf(id) : undefined;
    if (shapes === undefined) return kind;
    if (!frozenShapes.has(shapes)) frozenShapes.set(shapes, frozenCopy(shapes, 0));
    return Object.freeze({ ...kind, shape: frozenShapes.get(shapes) as StoredShape[] });
  }

  colliderOf(value: number, defined: CellCollider, kind: CellKind | undefined): CellCollider {
    if (kind?.shape !== undefined) return this.mayStray ? HIDDEN : defined;
    const known = this.#colliders.get(value);
    if (known?.defined === defined) return known.drawn;
    let drawn = HIDDEN;
    if (this.#source.overhangs(value) === this.mayStray) {
      const parts = partsOf(this.#source.shapesOf(value));
      drawn = parts === null ? defined : new CellCollider(defined.layers, defined.oneWay, parts);
    }
    this.#colliders.set(value, { defined, drawn });
    return drawn;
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
