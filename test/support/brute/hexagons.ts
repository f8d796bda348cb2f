// Staggered cells as Tiled's manual describes them, from the options of a `HexGrid`.

import { vec } from "./vector.js";

export const STAGGERS = ["x", "y"].flatMap((axis) => ["odd", "even"].map((index) => ({ axis, index })));

export function boxOfHex({ tileSize, side, stagger, origin = vec(0, 0) }, cell) {
  const [across, along] = stagger.axis === "x" ? ["x", "y"] : ["y", "x"];
  const isShifted = (cell[across] % 2 !== 0) === (stagger.index === "odd");
  const min = vec(0, 0);
  min[across] = origin[across] + (cell[across] * (tileSize[across] + side)) / 2;
  min[along] = origin[along] + (cell[along] + (isShifted ? 0.5 : 0)) * tileSize[along];
  return { min, max: vec(min.x + tileSize.x, min.y + tileSize.y) };
}

export function centerOfHex(options, cell) {
  const { min, max } = boxOfHex(options, cell);
  return vec((min.x + max.x) / 2, (min.y + max.y) / 2);
}

/** In order, from +x towards +y. */
export function cornersOfHex(options, cell) {
  const { tileSize, side, stagger } = options;
  const { x, y } = centerOfHex(options, cell);
  const ends = side > 0 ? [-side / 2, side / 2] : [0];
  const half =
    stagger.axis === "y"
      ? [...ends.map((end) => vec(tileSize.x / 2, end)), vec(0, tileSize.y / 2)]
      : [vec(tileSize.x / 2, 0), ...ends.map((end) => vec(-end, tileSize.y / 2))];
  return [1, -1].flatMap((sign) => half.map((corner) => vec(x + sign * corner.x, y + sign * corner.y)));
}

/** For each side: its outward normal, and the cell whose centre is the mirror image through its middle. */
export function sidesOfHex(options, cell) {
  const center = centerOfHex(options, cell);
  const around = [-2, -1, 0, 1, 2].flatMap((y) => [-2, -1, 0, 1, 2].map((x) => vec(cell.x + x, cell.y + y)));
  return cornersOfHex(options, cell).map((from, i, corners) => {
    const to = corners[(i + 1) % corners.length];
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const beyond = around.find((other) => {
      const { x, y } = centerOfHex(options, other);
      return Math.hypot(x + center.x - from.x - to.x, y + center.y - from.y - to.y) < length / 1000;
    });
    return { normal: vec((to.y - from.y) / length, (from.x - to.x) / length), cell: beyond };
  });
}
