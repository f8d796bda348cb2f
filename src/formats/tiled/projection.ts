import type { Vec3 } from "../../query/types.js";
import { type Affine, IDENTITY, inOrder, point, rotate } from "../shapes/affine.js";

/** How the world lies on the editor's screen. Both transforms keep the origin. */
export interface Projection {
  readonly toScreen: Affine;
  readonly toWorld: Affine;
}

export const FLAT: Projection = { toScreen: IDENTITY, toWorld: IDENTITY };

/** A square of the tile's height becomes its diamond, with the origin at the top. */
export function isometric({ x, y }: Vec3): Projection {
  const [wide, tall] = [x / y, y / x];
  return {
    toScreen: { ...IDENTITY, xx: wide / 2, xy: -wide / 2, yx: 0.5, yy: 0.5 },
    toWorld: { ...IDENTITY, xx: tall, xy: 1, yx: -tall, yy: 1 },
  };
}

/** Each row lies `skew.x` pixels right of the last, and each column `skew.y` below. */
export function oblique(tileSize: Vec3, skew: Vec3): Projection {
  const shear = point(skew.x / tileSize.y, skew.y / tileSize.x);
  const scale = 1 / (1 - shear.x * shear.y);
  return {
    toScreen: { ...IDENTITY, xy: shear.x, yx: shear.y },
    toWorld: { ...IDENTITY, xx: scale, xy: -shear.x * scale, yx: -shear.y * scale, yy: scale },
  };
}

/** What the editor's rotation, which is on the screen, does to the world. */
export function rotationIn({ toScreen, toWorld }: Projection, degrees: number): Affine {
  return degrees === 0 ? IDENTITY : inOrder(toScreen, rotate(degrees), toWorld);
}
