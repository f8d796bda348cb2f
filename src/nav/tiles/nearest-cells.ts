import type { Vec3 } from "../../query/types.js";
import { nearestImage } from "../search/metric.js";
import type { Region, Regions } from "./regions.js";
import { PATCH, type TileArea } from "./tile-area.js";

/** Squared distances within this factor are equal but for rounding. */
const TIE = 1 + 1e-14;

/**
 * The cells that can be reached from a region and are nearest to a place, as the crow flies. It looks through a window
 * that doubles, and only into patches that could hold a nearer one.
 */
export function nearestCells(area: TileArea, regions: Regions, from: Region, goal: Vec3): number[] {
  const { lattice, shiftX, shiftY } = area.topology;
  const { size } = lattice;
  const periodU = area.periodX << shiftX;
  const periodV = area.periodY << shiftY;
  const goalU = goal.x - area.minU;
  const goalV = goal.y - area.minV;
  /** Squared, to the nearest place within so much of one. */
  const distanceTo = (u: number, v: number, withinU: number, withinV: number): number => {
    const x = Math.max(0, Math.abs(nearestImage(u - goalU, periodU)) - withinU) * size.x;
    const y = Math.max(0, Math.abs(nearestImage(v - goalV, periodV)) - withinV) * size.y;
    return x * x + y * y;
  };

  const middleU = periodU > 0 ? goalU : Math.max(0, Math.min(goalU, (area.width << shiftX) - 1));
  const middleV = periodV > 0 ? goalV : Math.max(0, Math.min(goalV, (area.height << shiftY) - 1));
  const [x, y] = [Math.floor(middleU / (1 + shiftX)), Math.floor(middleV / (1 + shiftY))];
  const [halfU, halfV] = [(PATCH / 2) << shiftX, (PATCH / 2) << shiftY];
  let least = Infinity;
  for (let reach = 4; ; reach *= 2) {
    let cells: number[] = [];
    area.forEachPatch(x - reach, y - reach, x + reach + 1, y + reach + 1, (patch) => {
      const toPatch = distanceTo(area.uOf(patch << 8) + halfU, area.vOf(patch << 8) + halfV, halfU + 1, halfV + 1);
      if (toPatch > least * TIE || !regions.reachesPatch(from, patch)) return;
      for (let cell = patch << 8; cell < (patch + 1) << 8; cell++) {
        const region = regions.regionOf(cell);
        const distance = region === undefined ? NaN : distanceTo(area.uOf(cell), area.vOf(cell), 0, 0);
        if (!(distance <= least * TIE && regions.connects(from, region as Region))) continue;
        if (distance * TIE < least) cells = [];
        least = Math.min(least, distance);
        cells.push(cell);
      }
    });
    const window = reach * Math.min(size.x, size.y);
    const isSure = least * TIE < distanceTo(middleU, middleV, 0, 0) + window * window;
    if (isSure || reach >= Math.max(area.width, area.height)) return cells;
  }
}
