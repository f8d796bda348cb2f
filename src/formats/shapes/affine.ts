import type { Vec, Vec3 } from "../../query/types.js";

/** Takes (x, y) to (xx·x + xy·y + dx, yx·x + yy·y + dy). */
export interface Affine {
  readonly xx: number;
  readonly xy: number;
  readonly yx: number;
  readonly yy: number;
  readonly dx: number;
  readonly dy: number;
}

export const IDENTITY: Affine = { xx: 1, xy: 0, yx: 0, yy: 1, dx: 0, dy: 0 };

/** Within 45 degrees, later terms of the series are lost in rounding. */
const LAST_POWER = 18;

export function point(x: number, y: number): Vec3 {
  return { x, y, z: 0 };
}

export function apply({ xx, xy, yx, yy, dx, dy }: Affine, { x, y }: Vec): Vec3 {
  // Adding 0 turns -0 into 0.
  return point(xx * x + xy * y + dx + 0, yx * x + yy * y + dy + 0);
}

/** Each step in turn, from the first. */
export function inOrder(...steps: Affine[]): Affine {
  return steps.reduce((first, then) => ({
    xx: then.xx * first.xx + then.xy * first.yx,
    xy: then.xx * first.xy + then.xy * first.yy,
    yx: then.yx * first.xx + then.yy * first.yx,
    yy: then.yx * first.xy + then.yy * first.yy,
    dx: then.xx * first.dx + then.xy * first.dy + then.dx,
    dy: then.yx * first.dx + then.yy * first.dy + then.dy,
  }));
}

export function shift(dx: number, dy: number): Affine {
  return { ...IDENTITY, dx, dy };
}

export function scale(xx: number, yy: number): Affine {
  return { ...IDENTITY, xx, yy };
}

/** Clockwise where y is down. Arithmetic alone gives every engine the same bits; quarter turns are exact. */
export function rotate(degrees: number): Affine {
  const turn = degrees % 360;
  const quarters = Math.round(turn / 90);
  const angle = ((turn - 90 * quarters) * Math.PI) / 180;
  let cos = 1;
  let sin = 1;
  for (let power = LAST_POWER; power > 0; power -= 2) {
    cos = 1 - (cos * angle * angle) / (power * (power - 1));
    sin = 1 - (sin * angle * angle) / (power * (power + 1));
  }
  sin *= angle;
  for (let i = 0; i < (quarters & 3); i++) [cos, sin] = [-sin, cos];
  return { ...IDENTITY, xx: cos, xy: -sin, yx: sin, yy: cos };
}
