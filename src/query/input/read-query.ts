import { Point } from "../../geometry/point.js";
import { badNumber, badType, checkChoice, checkFunction, checkMask, checkObject } from "../../internal/checks.js";
import type { Probe } from "../search/probe.js";
import type { QueryOptions, Ray, RayOptions, Vec } from "../types.js";
import { readDirection, readVec } from "./read-vec.js";

const UNLOADED_CHOICES = ["solid", "empty"];

/** More hits than any list can hold, yet a small integer. */
export const ALL = 0x1000_0000;

const position = /* @__PURE__ */ new Point();

/** Checks and copies what every query takes. */
export function readOptions(probe: Probe, options: QueryOptions | undefined): void {
  probe.mask = -1;
  probe.unloadedIsSolid = true;
  if (options === undefined) return;
  if (typeof options !== "object" || options === null) throw badType("options", options, "an object or undefined");

  const { mask, filter, unloaded } = options;
  if (mask !== undefined) probe.mask = checkMask("options.mask", mask);
  if (filter !== undefined) checkFunction("options.filter", filter);
  probe.filter = filter;
  if (unloaded !== undefined) {
    probe.unloadedIsSolid = checkChoice("options.unloaded", unloaded, UNLOADED_CHOICES) === "solid";
  }
}

export function readMaxDistance(probe: Probe, name: string, distance: number | undefined): void {
  if (distance !== undefined && !(typeof distance === "number" && distance >= 0)) {
    throw badNumber(name, distance, "0 or more");
  }
  probe.limit = distance ?? Infinity;
  // Babylon gives a ray without a length the largest number.
  probe.unlimited = distance === undefined || distance === Number.MAX_VALUE;
}

export function readCount(probe: Probe, count = 1): void {
  if (!((Number.isInteger(count) || count === Infinity) && count >= 0)) {
    throw badNumber("options.count", count, "an integer, 0 or more");
  }
  probe.count = Math.min(count, ALL) | 0;
  probe.nextCut = probe.count;
}

export function readPoint(probe: Probe, point: Vec, name: string): void {
  readVec(point, probe.flat, position, name);
  probe.callerShape.setPoint(position);
}

export function readRay(probe: Probe, ray: Ray, options: RayOptions | undefined): void {
  checkObject("ray", ray, "{ origin, direction }");
  readPoint(probe, ray.origin, "ray.origin");
  probe.stepsPerT = readDirection(ray.direction, probe.flat, probe.direction, "ray.direction");
  const maxDistance = options?.maxDistance;
  if (maxDistance === undefined) readMaxDistance(probe, "ray.length", ray.length);
  else readMaxDistance(probe, "options.maxDistance", maxDistance);
}
