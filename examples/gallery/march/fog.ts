import { fieldOfView } from "partitia";
import { homes } from "./army.js";
import { type Cell, cell, map, SIDE, TALL } from "./land.js";

const SIGHT = { radius: 13 * SIDE, mask: TALL };

export const fog = { lifted: false, inSight: new Set<Cell>(), explored: new Set<Cell>() };

function see(x: number, y: number): void {
  const seen = cell(x, y);
  if (!seen || fog.inSight.has(seen)) return;
  fog.inSight.add(seen);
  fog.explored.add(seen);
}

/** All who stand in one cell see the same, so thousands of soldiers need only a hundred or so views. */
export function lookAround(): void {
  fog.inSight.clear();
  for (const { center } of new Set(homes)) fieldOfView(map, center, SIGHT, see);
}
