import { badType } from "../../internal/checks.js";
import { createVec3 } from "../input/read-vec.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, Match } from "../types.js";

/** Stands in until a query fills the object. */
export const NO_SOURCE = null as unknown as SpatialQuery;

export function createMatch(): Match {
  return { source: NO_SOURCE, id: 0, cell: createVec3(), offset: createVec3(), segment: -1, instance: -1 };
}

/** The only way to make an `out` hit, so that hits can gain fields. Its values mean nothing until a query fills it. */
export function createHit(): Hit {
  return {
    source: NO_SOURCE,
    id: 0,
    cell: createVec3(),
    offset: createVec3(),
    segment: -1,
    instance: -1,
    distance: 0,
    t: 0,
    point: createVec3(),
    normal: createVec3(),
    inside: false,
    depth: 0,
    unloaded: false,
  };
}

export function checkHit(out: Hit): Hit {
  if (!(out?.cell && out.offset && out.point && out.normal)) throw badType("out", out, "a hit from createHit()");
  return out;
}
