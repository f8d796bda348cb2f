import type { Frame } from "./types.js";

/** An image cut into equal tiles, which are numbered along its rows. Lengths are pixels. */
export interface Sheet {
  readonly columns: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly margin: number;
  readonly spacing: number;
}

export function frameInSheet({ columns, tileWidth, tileHeight, margin, spacing }: Sheet, index: number): Frame {
  const x = margin + (index % columns) * (tileWidth + spacing);
  const y = margin + Math.floor(index / columns) * (tileHeight + spacing);
  return { x, y, width: tileWidth, height: tileHeight };
}
