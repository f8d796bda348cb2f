import { Point } from "../../geometry/point.js";
import { about, isGiven, readId } from "../../internal/checks.js";
import { SOLID } from "../constants.js";
import { readLayers } from "../input/read-kind.js";
import { readLooseBox } from "../input/read-loose-box.js";
import { readShape } from "../input/read-shape.js";
import { createVec3, readDirection } from "../input/read-vec.js";
import type { Bounds, Box, ItemKind, Search as PublicSearch, Shape } from "../types.js";
import { fitReach } from "./reach.js";
import type { Search } from "./search.js";

/** A search for a caller's own structure: the same walk, on the public shapes, with every argument checked. */
export class CheckedSearch implements PublicSearch {
  /** Null between calls. */
  search: Search | null = null;

  readonly #region = { min: createVec3(), max: createVec3() };
  readonly #oneWay = new Point();

  get mask(): number {
    return this.#current().mask;
  }

  get region(): Readonly<Bounds> {
    const search = this.#current();
    const { item } = search;
    const { min, max } = this.#region;
    fitReach(search, item);
    min.x = item.minX;
    min.y = item.minY;
    min.z = search.flat ? 0 : item.minZ;
    max.x = item.maxX;
    max.y = item.maxY;
    max.z = search.flat ? 0 : item.maxZ;
    return this.#region;
  }

  entry(box: Box): number {
    const search = this.#current();
    const { item } = search;
    if (!readLooseBox(box, search.flat, item, "box")) return Infinity;
    // Shape tests allow for the item's own tolerance, so a box around it must too.
    const { tolerance } = item.measure();
    item.tolerance = tolerance < Infinity ? 2 * tolerance : 0;
    item.growByTolerance();
    return search.reaches(item) ? search.entry : Infinity;
  }

  offer(id: number, shape: Shape, kind?: ItemKind): void {
    const search = this.#current();
    const { item, flat } = search;
    search.id = readId(id) >>> 0;
    search.oneWay = null;
    try {
      if (((kind === undefined ? SOLID : readLayers(kind, "kind")) & search.mask) === 0) return;
      readShape(shape, flat, item, "shape");
      if (isGiven(kind?.oneWay)) {
        readDirection(kind.oneWay, flat, this.#oneWay, "kind.oneWay");
        search.oneWay = this.#oneWay;
      }
    } catch (error) {
      throw about(`Item ${id}`, error);
    }
    search.offer(item);
  }

  #current(): Search {
    if (this.search === null) throw new Error("The search is over; use it only until structure.search returns.");
    return this.search;
  }
}
