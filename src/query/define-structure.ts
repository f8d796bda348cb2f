import { Convex } from "../geometry/convex.js";
import { checkFunction, isPromise, readDimensions } from "../internal/checks.js";
import { Pool } from "../internal/pool.js";
import type { Extent } from "./extent.js";
import { readLooseBox } from "./input/read-loose-box.js";
import { CheckedSearch } from "./search/checked-search.js";
import type { Search } from "./search/search.js";
import { SpatialQuery } from "./spatial-query.js";
import type { Box, Search as PublicSearch } from "./types.js";

type Definition = Parameters<typeof defineStructure>[0];

const searches = /* @__PURE__ */ new Pool(() => new CheckedSearch());
const box = /* @__PURE__ */ new Convex();

/** One class for all of the callers' structures, so that the library's own calls see few kinds of receiver. */
class DefinedStructure extends SpatialQuery {
  declare protected readonly useDefineStructure: never;
  readonly isVolatile = true;
  readonly #definition: Definition;

  constructor(definition: Definition) {
    super(definition.dimensions);
    this.#definition = definition;
  }

  search(search: Search): void {
    const checked = searches.at(search.depth);
    checked.search = search;
    try {
      if (isPromise(this.#definition.search(checked))) {
        throw new TypeError("structure.search returned a promise; it must offer its items before it returns.");
      }
    } finally {
      checked.search = null;
    }
  }

  measure(out: Extent): void {
    const bounds = this.#definition.bounds();
    out.clear();
    if (bounds === null || !readLooseBox(bounds, this.dimensions === 2, box, "structure.bounds()")) return;
    out.min.set(box.minX, box.minY, box.minZ);
    out.max.set(box.maxX, box.maxY, box.maxZ);
    // For all that is known, one item of any shape fills the bounds.
    out.itemSize.setDifference(out.max, out.min);
    out.shapeSize.copy(out.itemSize);
  }
}

/**
 * Gives your own storage all six queries, and a place in every view and under a `Mover`. The object is kept, and
 * asked anew at each query, so its edits show at once. Results name the returned structure as their `source`.
 * @throws `RangeError` or `TypeError` unless `dimensions` is 2 or 3, and the other two are functions.
 */
export function defineStructure(structure: {
  /** 2D structures ignore `z`; 3D structures need it. */
  dimensions: 2 | 3;
  /** A box around every item, perhaps loose or infinite; null when there is none. A view may ask at each query. */
  bounds(): Box | null;
  /** Offers each item that the query might reach. Offering too many only costs time. */
  search(search: PublicSearch): void;
}): SpatialQuery {
  readDimensions(structure, "structure");
  checkFunction("structure.bounds", structure.bounds);
  checkFunction("structure.search", structure.search);
  return new DefinedStructure(structure);
}
