import { Pool } from "../../internal/pool.js";
import { NO_SOURCE } from "../results/hit.js";
import { queries } from "./depth.js";
import { Probe } from "./probe.js";

const probes = /* @__PURE__ */ new Pool((depth) => new Probe(depth));

/** Takes a probe, which must be released whatever happens. */
export function acquireProbe(): Probe {
  return probes.at(queries.underWay++);
}

/** Also lets go of the caller's objects. */
export function releaseProbe(probe: Probe): void {
  queries.underWay--;
  if (probe.filter !== undefined) probe.match.source = NO_SOURCE;
  probe.filter = undefined;
  probe.out = undefined;
  probe.source = NO_SOURCE;
  probe.rows = probe.ownRows;
  if (probe.ownRows.count > 0) probe.ownRows.clear();
}

/** Throws if a query that is waiting for this one is filling `out`. */
export function checkUnused({ depth }: Probe, out: object): void {
  for (let outer = 0; outer < depth; outer++) {
    if (probes.at(outer).out === out) {
      throw new Error("out is in use by the query whose filter is running; give the inner query its own.");
    }
  }
}
