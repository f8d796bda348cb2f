import { type Affine, IDENTITY, inOrder, rotate } from "../shapes/affine.js";

/** How a grid of tiles lies on the editor's screen. Both transforms keep the origin. */
export class Projection {
  readonly isometric: boolean;
  /** A tile's size on the screen, in pixels. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** A cell's width in the world; its height is the tile's. */
  readonly cellWidth: number;
  readonly toScreen: Affine = IDENTITY;
  readonly toWorld: Affine = IDENTITY;

  constructor(isometric: boolean, tileWidth: number, tileHeight: number) {
    this.isometric = isometric;
    this.tileWidth = tileWidth;
    this.tileHeight = tileHeight;
    this.cellWidth = isometric ? tileHeight : tileWidth;
    if (!isometric) return;
    const [wide, tall] = [tileWidth / tileHeight, tileHeight / tileWidth];
    this.toScreen = { ...IDENTITY, xx: wide / 2, xy: -wide / 2, yx: 0.5, yy: 0.5 };
    this.toWorld = { ...IDENTITY, xx: tall, xy: 1, yx: -tall, yy: 1 };
  }

  /** From the left of a tile on the screen to the origin of its cell, which is a diamond's top. */
  get cellInset(): number {
    return this.isometric ? this.tileWidth / 2 : 0;
  }

  /** What the editor's rotation, which is on the screen, does to the world. */
  rotation(degrees: number): Affine {
    return degrees === 0 ? IDENTITY : inOrder(this.toScreen, rotate(degrees), this.toWorld);
  }
}
