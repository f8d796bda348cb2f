import { CellCollider } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { type DrawnKinds, fillsCell, frozenCopy } from "../../cells/kinds.js";
import { Convex } from "../../geometry/convex.js";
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

// All layers of a level share these.
const knownParts = /* @__PURE__ */ new WeakMap<object, Convex[]>();
const frozenShapes = /* @__PURE__ */ new WeakMap<object, unknown>();

/**
 * Gives a grid the shapes of a level's tiles, each when it is first needed. They flip with their pictures, which need
 * not lie in the middle of their cells.
 */
export class DrawnShapes implements DrawnKinds {
  footprint: DrawnKinds["footprint"] = () => undefined;
  readonly #source: ShapeSource;
  /** By value, with the collider that each was made from. */
  readonly #colliders = new Map<number, { defined: CellCollider; drawn: CellCollider }>();

  constructor(field: CellField<Uint32Array>, source: ShapeSource) {
    this.#source = source;
    field.kinds.drawn = this;
    field.kinds.version++;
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
    const shapes = this.#source.shapesOf(value);
    if (shapes === undefined) return defined;
    const parts = partsOf(shapes);
    // One that overhangs is more than its cell, even if it is just the box around a hexagon.
    const isFull = parts.some((part) => fillsCell(part, true)) && !this.#source.overhangs(value);
    const drawn = isFull ? defined : new CellCollider(defined.layers, defined.oneWay, parts);
    this.#colliders.set(value, { defined, drawn });
    return drawn;
  }
}

export function partsOf(shapes: readonly StoredShape[]): Convex[] {
  const known = knownParts.get(shapes);
  if (known !== undefined) return known;
  const parts = shapes.map((shape) => {
    const part = new Convex();
    readShape(shape, true, part, "shape");
    return part;
  });
  knownParts.set(shapes, parts);
  return parts;
}
