import { POINT } from "../../geometry/convex.js";
import { badNumber, badType, checkChoice, checkFunction, checkMask, checkNonNegative } from "../../internal/checks.js";
import type { Probe } from "../search/probe.js";
import type { NearestOptions, QueryOptions, Ray, RayOptions, Vec, Vec3 } from "../types.js";
import { isPointer } from "./look-alikes.js";
import { badVec, LEAST_SQUARE, MOST_SQUARE, readDirection } from "./read-vec.js";

// Each kind of query reads its options and vectors at a place of its own: V8 is several times slower at one that has
// seen over four kinds of object.

const UNLOADED_CHOICES = ["solid", "empty"];

/** More hits than any list can hold, yet a small integer. */
export const ALL = 0x1000_0000;

/** Checks and copies what every query takes. */
export function readOptions(probe: Probe, options: QueryOptions): void {
  if (typeof options !== "object" || options === null) throw badOptions(options);
  const { mask, filter, unloaded } = options;
  if (mask !== undefined || filter !== undefined || unloaded !== undefined) select(probe, mask, filter, unloaded);
}

export function readRayOptions(probe: Probe, options: RayOptions): void {
  if (typeof options !== "object" || options === null) throw badOptions(options);
  const { mask, filter, unloaded, maxDistance, minDistance } = options;
  if (mask !== undefined || filter !== undefined || unloaded !== undefined) select(probe, mask, filter, unloaded);
  if (minDistance !== undefined) probe.near = checkNonNegative("options.minDistance", minDistance);
  if (maxDistance === undefined) return;
  if (!(typeof maxDistance === "number" && maxDistance >= 0)) throw badDistance("options.maxDistance", maxDistance);
  probe.limit = maxDistance;
  probe.unlimited = maxDistance === Number.MAX_VALUE;
}

export function readNearestOptions(probe: Probe, options: NearestOptions): void {
  if (typeof options !== "object" || options === null) throw badOptions(options);
  const { mask, filter, unloaded, maxDistance = Infinity, count = 1 } = options;
  if (mask !== undefined || filter !== undefined || unloaded !== undefined) select(probe, mask, filter, unloaded);
  if (!(typeof maxDistance === "number" && maxDistance >= 0)) throw badDistance("options.maxDistance", maxDistance);
  if (!((Number.isInteger(count) || count === Infinity) && count >= 0)) {
    throw badNumber("options.count", count, "an integer, 0 or more");
  }
  probe.limit = maxDistance;
  probe.count = Math.min(count, ALL) | 0;
}

function select(probe: Probe, mask?: number, filter?: QueryOptions["filter"], unloaded?: string): void {
  if (mask !== undefined) probe.mask = checkMask("options.mask", mask);
  if (filter !== undefined) checkFunction("options.filter", filter);
  if (unloaded !== undefined) {
    probe.unloadedIsSolid = checkChoice("options.unloaded", unloaded, UNLOADED_CHOICES) === "solid";
  }
  probe.filter = filter;
}

function badOptions(options: unknown): TypeError {
  return badType("options", options, "an object or undefined");
}

function badDistance(name: string, distance: unknown): Error {
  return badNumber(name, distance, "0 or more");
}

export function readPoint(probe: Probe, point: Vec, name: string): void {
  const { flat, callerShape: shape } = probe;
  if (typeof point !== "object" || point === null) throw badVec(point, flat, name);
  const { x, y } = point;
  const z = flat ? 0 : (point as Vec3).z;
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z)) || (flat && isPointer(point))) {
    throw badVec(point, flat, name);
  }
  shape.kind = POINT;
  shape.radius = 0;
  shape.minX = shape.maxX = x;
  shape.minY = shape.maxY = y;
  shape.minZ = shape.maxZ = z;
}

/** Call it once the options are read. */
export function readRay(probe: Probe, ray: Ray): void {
  if (typeof ray !== "object" || ray === null) throw badType("ray", ray, "{ origin, direction }");
  const { flat, direction: unit } = probe;
  const { origin, direction, length } = ray;
  readPoint(probe, origin, "ray.origin");
  if (length !== undefined && probe.unlimited) readLength(probe, length);

  if (typeof direction === "object" && direction !== null) {
    const { x, y } = direction;
    const z = flat ? 0 : direction.z;
    if (typeof x === "number" && typeof y === "number" && typeof z === "number" && !(flat && isPointer(direction))) {
      const square = x * x + y * y + z * z;
      if (square > LEAST_SQUARE && square < MOST_SQUARE) {
        const norm = Math.sqrt(square);
        probe.stepsPerT = norm;
        unit.x = x / norm;
        unit.y = y / norm;
        unit.z = z / norm;
        return;
      }
    }
  }
  probe.stepsPerT = readDirection(direction, flat, unit, "ray.direction");
}

function readLength(probe: Probe, length: number): void {
  if (!(typeof length === "number" && length >= 0)) throw badDistance("ray.length", length);
  probe.limit = length;
  // Babylon gives a ray without a length the largest number.
  probe.unlimited = length === Number.MAX_VALUE;
}
