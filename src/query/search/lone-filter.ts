import { createMatch, NO_SOURCE } from "../results/hit.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, QueryOptions, Vec3 } from "../types.js";
import type { Probe } from "./probe.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";

/** The caller's filter, for a shortcut that goes without a search. It holds the filter to the same rules. */
export class LoneFilter {
  #filter: QueryOptions["filter"] = undefined;
  /** Only marks the query as under way. */
  #probe: Probe | null = null;
  readonly #match = createMatch();

  /** `end` must follow, whatever happens. */
  begin(source: SpatialQuery, filter: QueryOptions["filter"], out: Hit | undefined): void {
    this.#probe = acquireProbe();
    this.#probe.out = out;
    this.#filter = filter;
    this.#match.source = source;
    source.hold(1);
  }

  end(source: SpatialQuery): void {
    source.hold(-1);
    releaseProbe(this.#probe as Probe);
    this.#filter = undefined;
    this.#match.source = NO_SOURCE;
  }

  /** For a cell of one part of the world that `begin` was given. */
  keepsIn(part: SpatialQuery, id: number, { x, y, z }: Vec3): boolean {
    this.#match.source = part;
    return this.keeps(id, x, y, z);
  }

  /** Outside `begin` and `end`, it keeps every cell. */
  keeps(id: number, x: number, y: number, z: number): boolean {
    const filter = this.#filter;
    if (filter === undefined) return true;
    const match = this.#match;
    const { cell } = match;
    match.id = id;
    cell.x = x;
    cell.y = y;
    cell.z = z;
    return Boolean(filter(match));
  }
}
