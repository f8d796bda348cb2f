import { BOX, Convex, ORIENTED, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { checkInteger, checkObject, checkPositive, checkRecord } from "../internal/checks.js";
import { SOLID } from "../query/constants.js";
import { readLayers, readOneWay } from "../query/input/read-kind.js";
import { readShape } from "../query/input/read-shape.js";
import type { CellKind, Shape } from "../query/types.js";
import { CellCollider, FLIP_SHIFT, ID_MASK } from "./cell-collider.js";
import type { CellField } from "./cell-field.js";

const KIND_FIELDS = ["layers", "oneWay", "shape", "cost"] as const;
/** Every field of a vector or a shape. */
const GEOMETRY_FIELDS = [
  "x",
  "y",
  "z",
  "width",
  "height",
  "radius",
  "min",
  "max",
  "center",
  "start",
  "end",
  "points",
  "halfSize",
  "rotation",
  "w",
  "elements",
];

const CACHED = 16;
const UNDECLARED = /* @__PURE__ */ new CellCollider(SOLID, null, null);

/** The shapes that a level's tilesets give to ids, for as long as `define` gives them no other. */
export interface DrawnKinds {
  /** Each takes what was defined, and adds the drawn shape. */
  kindOf(id: number, kind: CellKind | undefined): CellKind | undefined;
  colliderOf(value: number, collider: CellCollider, kind: CellKind | undefined): CellCollider;
  /** The cells that the shapes cover, where those may be other than their own. An empty shape still blocks sight. */
  footprint(forSight?: boolean): CellField<Uint32Array> | undefined;
}

/** What the ids of a grid mean. */
export class Kinds {
  /** Counts the definitions. */
  version = 0;
  /** What a flip does to a kind. */
  orient = (collider: CellCollider, flip: number): CellCollider => collider.flipped(flip);
  drawn: DrawnKinds | null = null;
  readonly #flat: boolean;
  /** A frozen copy of what the caller gave, and its colliders by flip, made as they are needed. */
  readonly #declared = new Map<number, { kind: CellKind; colliders: CellCollider[] }>();
  /** A direct-mapped cache of `colliderOf`: a map with floors that are tiles asks about every cell on the way. */
  readonly #cachedValues = new Int32Array(CACHED);
  readonly #cachedColliders: CellCollider[] = new Array(CACHED).fill(UNDECLARED);

  constructor(flat: boolean, maxId: number, kinds: Record<number, CellKind> = {}) {
    this.#flat = flat;
    checkRecord("options.kinds", kinds);
    for (const [key, kind] of Object.entries(kinds)) {
      const id = checkInteger("A key of options.kinds", Number(key), 1, maxId);
      this.define(id, kind, `options.kinds[${key}]`);
    }
  }

  kindOf(id: number): Readonly<CellKind> | undefined {
    const kind = this.#declared.get(id)?.kind;
    return this.drawn?.kindOf(id, kind) ?? kind;
  }

  /** Whether a shape was defined for the id, and not just drawn. */
  hasOwnShape(id: number): boolean {
    return this.#declared.get(id)?.kind.shape !== undefined;
  }

  /** Those that are declared. */
  ids(): Iterable<number> {
    return this.#declared.keys();
  }

  /** The collider of a stored value that is not air. */
  colliderOf(value: number): CellCollider {
    if (this.version === 0) return UNDECLARED;
    const at = value & (CACHED - 1);
    if (this.#cachedValues[at] !== value) {
      this.#cachedValues[at] = value;
      this.#cachedColliders[at] = this.#findCollider(value);
    }
    return this.#cachedColliders[at];
  }

  /** Changes nothing if `change` is refused. */
  define(id: number, change: CellKind, name: string): void {
    checkObject(name, change);
    const merged: Record<string, unknown> = { ...this.#declared.get(id)?.kind };
    for (const field of KIND_FIELDS) {
      if (change[field] !== undefined && change[field] !== this.kindOf(id)?.[field]) merged[field] = change[field];
    }
    if (merged.oneWay === null) delete merged.oneWay;
    const collider = readCollider(merged, this.#flat, name);
    for (const field of Object.keys(merged)) merged[field] = frozenCopy(merged[field], 0);
    this.#declared.set(id, { kind: Object.freeze(merged), colliders: [collider] });
    this.#cachedValues.fill(0);
    this.version++;
  }

  #findCollider(value: number): CellCollider {
    const declared = this.#declared.get(value & ID_MASK);
    let collider = UNDECLARED;
    if (declared !== undefined) {
      const flip = value >>> FLIP_SHIFT;
      collider = declared.colliders[flip] ??= this.orient(declared.colliders[0], flip);
    }
    return this.drawn?.colliderOf(value, collider, declared?.kind) ?? collider;
  }
}

function readCollider(kind: CellKind, flat: boolean, name: string): CellCollider {
  const { shape, cost } = kind;
  if (cost !== undefined) checkPositive(`${name}.cost`, cost);
  let parts: Convex[] | null = null;
  if (Array.isArray(shape)) parts = Array.from(shape, (part, i) => readPart(part, flat, `${name}.shape[${i}]`));
  else if (shape !== undefined) parts = [readPart(shape as Shape, flat, `${name}.shape`)];
  if (parts?.some((part) => fillsCell(part, flat))) parts = null;
  return new CellCollider(readLayers(kind, name), readOneWay(kind, flat, name), parts);
}

/** Walks only look at the cells that a query reaches, so a shape outside its cell would be missed. */
function readPart(shape: Shape, flat: boolean, name: string): Convex {
  const part = new Convex();
  readShape(shape, flat, part, name);
  if (part.kind === ORIENTED) throw new TypeError(`${name} is a turned box, which only a tile can hold.`);
  const min = Math.min(part.minX, part.minY, flat ? 1 : part.minZ) - part.radius;
  const max = Math.max(part.maxX, part.maxY, part.maxZ) + part.radius;
  if (min < -RELATIVE_TOLERANCE || max > 1 + RELATIVE_TOLERANCE) {
    throw new RangeError(`${name} must stay in its cell, 0 to 1 on each axis, but reaches ${min < 0 ? min : max}.`);
  }
  return part;
}

export function fillsCell({ kind, minX, minY, minZ, maxX, maxY, maxZ }: Convex, flat: boolean): boolean {
  return kind === BOX && Math.max(minX, minY, minZ) <= 0 && Math.min(maxX, maxY, flat ? 1 : maxZ) >= 1;
}

/** A list of shapes, a polygon, its points and a point: nothing of use lies deeper. */
const MAX_DEPTH = 4;

/** Takes the geometry out of the caller's objects, whose fields may be getters. */
export function frozenCopy(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth === MAX_DEPTH) return null;
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Object.freeze(Array.from(value as unknown[], (element) => frozenCopy(element, depth + 1)));
  const fields = GEOMETRY_FIELDS.map((field) => [field, frozenCopy(Reflect.get(value, field), depth + 1)]);
  return Object.freeze(Object.fromEntries(fields.filter(([, copy]) => copy !== undefined)));
}
