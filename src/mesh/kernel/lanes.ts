// Four triangles or boxes at once: each `v128` holds one coordinate of all four.

import { VERTEX_BYTES, VERTICES } from "./layout";

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}

export function least(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmin(f32x4.pmin(a, b), c);
}

export function most(a: v128, b: v128, c: v128): v128 {
  return f32x4.pmax(f32x4.pmax(a, b), c);
}

export function sumOfSizes(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.abs(a), f32x4.abs(b)), f32x4.abs(c));
}

/** To 0 to 1. NaN becomes 0. */
export function saturate(value: v128): v128 {
  return f32x4.pmin(f32x4.splat(1), f32x4.pmax(f32x4.splat(0), value));
}

/** The x, y and z of the vertex whose number is at `corner`, and a fourth lane of no meaning. */
export function loadVertex(tree: usize, corner: usize): v128 {
  return v128.load(tree + VERTEX_BYTES * load<u32>(corner), VERTICES);
}
