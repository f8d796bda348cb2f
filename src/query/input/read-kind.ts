import { Point } from "../../geometry/point.js";
import { checkMask, checkObject } from "../../internal/checks.js";
import { SOLID } from "../constants.js";
import type { ItemKind } from "../types.js";
import { readDirection } from "./read-vec.js";

/** Checks a caller's kind and returns its layers, signed. */
export function readLayers(kind: ItemKind, name: string): number {
  checkObject(name, kind);
  return kind.layers === undefined ? SOLID : checkMask(`${name}.layers`, kind.layers);
}

/** The blocking side of a kind at unit length, or null if it blocks from every side. */
export function readOneWay(kind: ItemKind, flat: boolean, name: string): Point | null {
  if (kind.oneWay === undefined || kind.oneWay === null) return null;
  const side = new Point();
  readDirection(kind.oneWay, flat, side, `${name}.oneWay`);
  return side;
}
