import type { Block } from "../../cells/block.js";
import type { CellField } from "../../cells/cell-field.js";
import { ON_FACE, UNSURE } from "../../cells/fast/outcome.js";
import { type Lattice, readRange } from "../../cells/lattice.js";
import { ChunkStore } from "../../cells/store/chunk-store.js";
import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { Extent } from "../../query/extent.js";
import { REGION, type Search } from "../../query/search/search.js";
import { TILE_CHUNK_SIZE, type TileGrid } from "../tiles/tile-grid.js";
import { copyTiles } from "./copy-tiles.js";
import { DrawnShapes, partsOf, type ShapeSource } from "./drawn-shapes.js";
import { Footprint } from "./footprint.js";
import { Proximity } from "./proximity.js";

/** A grid's cells as a slower search takes them, which looks as far as their shapes can reach. */
interface WideSpace {
  readonly lattice: Lattice;
  widen(spill: Point, lean: Point): void;
}

/** Past one tile in so many, too few queries are far from them to repay the asking. */
const COMMON = 8;
const box = /* @__PURE__ */ new Convex();

/** Knows where a grid's tiles reach out of their cells, so that the queries that are far from them keep the fast loops. */
export class Overhangs {
  /** A copy of those tiles alone. */
  readonly store = new ChunkStore(true, TILE_CHUNK_SIZE);
  readonly source: ShapeSource;
  readonly proximity: Proximity;
  // Every shape keeps to the box of its cell, once that is grown by `spill` all round and moved by `lean`.
  readonly spill = new Point();
  readonly lean = new Point();
  readonly #field: CellField<Uint32Array>;
  readonly #wide: WideSpace;
  readonly #narrowSearch: (search: Search) => void;
  /** The values that `spill` has room for. */
  readonly #admitted = new Set<number>();
  readonly #extent = new Extent();
  /** For paths, then for sight. Each is made when it is first needed. */
  readonly #footprints: (Footprint | undefined)[] = [];
  #storeChanges = 0;

  /** `tiles` is empty. This must be its first listener, so that the others see the work done. */
  constructor(tiles: TileGrid, source: ShapeSource, wide: WideSpace, narrowSearch: (search: Search) => void) {
    const { field } = tiles;
    this.source = source;
    this.proximity = new Proximity(this.store, wide.lattice);
    this.#field = field;
    this.#wide = wide;
    this.#narrowSearch = narrowSearch;
    new DrawnShapes(field, source).footprint = (forSight = false) => {
      const footprint = this.#footprints[+forSight] ?? new Footprint(field, this, forSight);
      this.#footprints[+forSight] = footprint;
      return footprint.field;
    };
    tiles.on("change", (cells) => this.#changed(readRange(cells, true)));
    this.#guardRays();
  }

  get areCommon(): boolean {
    return COMMON * this.store.filled > this.#field.store.filled;
  }

  /** Searches as if every shape kept to its cell. False if the wide search must still be made. */
  searchNarrowly(search: Search): boolean {
    if (this.areCommon) return false;
    // A search for one hit may be offered a tile twice, and what it finds first shortens its reach.
    if (search.walk !== REGION && search.count === 1) {
      this.#narrowSearch(search);
      return !this.proximity.ofSearch(search);
    }
    if (this.proximity.ofSearch(search)) return false;
    this.#narrowSearch(search);
    return true;
  }

  addTo(extent: Extent): void {
    extent.include(this.#extent);
  }

  /** A ray without a search sees only the cells that it crosses, so it gives up if it passed near one of these tiles. */
  #guardRays(): void {
    const { stepRay } = this.#field;
    this.#field.stepRay = (space, ray, search) => {
      if (search !== null) return stepRay(space, ray, search);
      const outcome = this.areCommon ? UNSURE : stepRay(space, ray, null);
      if (outcome === ON_FACE) ray.limit = ray.contact.distance;
      return outcome === UNSURE || this.proximity.ofRay(ray) ? UNSURE : outcome;
    };
  }

  #changed(cells: Block): void {
    const { store } = this.#field;
    // A definition announces every cell, and moves no tile.
    if (store.changes !== this.#storeChanges) copyTiles(store, this.store, cells, (value) => this.#admit(value));
    this.#storeChanges = store.changes;
    this.#measure();
    for (const footprint of this.#footprints) footprint?.update(cells);
  }

  /** The value if it overhangs, or else 0. */
  #admit(value: number): number {
    if (!this.source.overhangs(value)) return 0;
    if (this.#admitted.has(value)) return value;
    this.#admitted.add(value);
    const { size } = this.#field.lattice;
    for (const { minX, minY, maxX, maxY, radius } of partsOf(this.source.shapesOf(value) ?? [])) {
      this.#makeRoom("x", (radius - minX) * size.x, (radius + maxX - 1) * size.x);
      this.#makeRoom("y", (radius - minY) * size.y, (radius + maxY - 1) * size.y);
    }
    this.#wide.widen(this.spill, this.lean);
    return value;
  }

  /** For a shape that reaches so far before its cell and after it. */
  #makeRoom(axis: "x" | "y", before: number, after: number): void {
    const { spill, lean } = this;
    const low = Math.max(before, spill[axis] - lean[axis]);
    const high = Math.max(after, spill[axis] + lean[axis]);
    spill[axis] = (high + low) / 2;
    lean[axis] = (high - low) / 2;
  }

  #measure(): void {
    const extent = this.#extent;
    const { root } = this.store.tree;
    extent.clear();
    if (root === null) return;
    this.#wide.lattice.boxOfBlock(root.bounds, box);
    extent.min.set(box.minX, box.minY, 0);
    extent.max.set(box.maxX, box.maxY, 0);
    extent.itemSize.setAlong(this.#field.lattice.size, this.spill, 2);
    extent.shapeSize.copy(extent.itemSize);
  }
}
