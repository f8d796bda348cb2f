import type { Block } from "../../cells/block.js";
import type { CellField } from "../../cells/cell-field.js";
import { ON_FACE, UNSURE } from "../../cells/fast/outcome.js";
import { readRange } from "../../cells/lattice.js";
import { Extent } from "../../query/extent.js";
import type { TileGrid } from "../tiles/tile-grid.js";
import { copyTiles } from "./copy-tiles.js";
import { DrawnShapes, type ShapeSource } from "./drawn-shapes.js";
import { Footprint } from "./footprint.js";
import { Proximity } from "./proximity.js";

/**
 * A second grid, with a copy of the tiles that reach out of their cells. Queries meet those here alone, so only this
 * grid must look further afield, and the first keeps its fast loops.
 */
export class Overhangs {
  readonly grid: TileGrid;
  readonly field: CellField<Uint32Array>;
  readonly source: ShapeSource;
  readonly shapes: DrawnShapes;
  readonly proximity: Proximity;
  readonly extent = new Extent();
  readonly #all: CellField<Uint32Array>;
  /** The values that `shapes` has room for. */
  readonly #admitted = new Set<number>();
  /** For paths, then for sight. Each is made when it is first needed. */
  readonly #footprints: (Footprint | undefined)[] = [];
  #storeChanges = 0;

  /** Both are empty, with the same cells. This must be the first listener of `all`, so that the others see it done. */
  constructor(all: TileGrid, grid: TileGrid, source: ShapeSource) {
    this.grid = grid;
    this.field = grid.field;
    this.source = source;
    this.shapes = new DrawnShapes(grid.field, source, true);
    this.proximity = new Proximity(grid.field);
    this.#all = all.field;
    new DrawnShapes(all.field, source).footprint = (forSight = false) => {
      const footprint = this.#footprints[+forSight] ?? new Footprint(all.field, this, forSight);
      this.#footprints[+forSight] = footprint;
      return footprint.field;
    };
    all.on("change", (cells) => this.#changed(readRange(cells, true)));
    this.#guardRays();
  }

  /** Whether they outnumber the other tiles, and so are the likelier to end a path early. */
  get areMost(): boolean {
    return 2 * this.field.store.filled > this.#all.store.filled;
  }

  /** A ray without a search knows only the other tiles, so it gives up if it passed near one of these. */
  #guardRays(): void {
    const { stepRay } = this.#all;
    this.#all.stepRay = (space, ray, search) => {
      if (search !== null) return stepRay(space, ray, search);
      const outcome = this.areMost ? UNSURE : stepRay(space, ray, null);
      if (outcome === ON_FACE) ray.limit = ray.contact.distance;
      return outcome === UNSURE || this.proximity.ofRay(ray) ? UNSURE : outcome;
    };
  }

  #changed(cells: Block): void {
    const { store } = this.#all;
    // A definition announces every cell, and moves no tile.
    if (store.changes !== this.#storeChanges) copyTiles(store, this.field.store, cells, (value) => this.#admit(value));
    this.#storeChanges = store.changes;
    this.grid.measure(this.extent);
    for (const footprint of this.#footprints) footprint?.update(cells);
  }

  /** The value if it overhangs, or else 0. */
  #admit(value: number): number {
    if (!this.source.overhangs(value)) return 0;
    if (!this.#admitted.has(value)) this.shapes.admit(value);
    this.#admitted.add(value);
    return value;
  }
}
