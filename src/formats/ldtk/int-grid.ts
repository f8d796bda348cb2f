import type { TileGrid } from "../../grid/tiles/tile-grid.js";
import { MAX_TILE_ID } from "../limits.js";
import { BlockWriter, checkCells, type TileBlock } from "../tile-block.js";
import { type LayerSource, showsInLevel } from "./layer.js";

/** A resized layer may be saved with too few values or too many. The editor fills its rows with what there is. */
export function writeValues(tiles: TileGrid, source: LayerSource, block: TileBlock, size: number): void {
  const { fields, budget } = source;
  // The first builds of 0.8 saved both lists, with -1 for an empty cell in the new one.
  const isOld = fields.has("intGrid") && fields.array("intGridCsv", [-1]).includes(-1);
  const saved = isOld ? oldValues(source, block) : fields.array("intGridCsv");
  let values = checkCells(saved, { ...block, width: saved.length, height: 1 }, MAX_TILE_ID, fields);
  const width = Math.min(block.width, values.length);
  const height = width === 0 ? 0 : Math.min(block.height, Math.ceil(values.length / width));
  const shows = (i: number): boolean => showsInLevel(source, (i % width) * size, Math.floor(i / width) * size, size);
  if (!shows(0) || !shows(width * height - 1)) values = values.map((value, i) => (shows(i) ? value : 0));
  new BlockWriter(tiles, budget).write({ ...block, width, height }, values, fields);
}

/** Before 0.8, only the cells with values were listed, and values counted from 0. */
function oldValues({ fields, budget }: LayerSource, { width, height }: TileBlock): number[] {
  budget.spend("value", width * height, fields);
  const values = new Array<number>(width * height).fill(0);
  for (const entry of fields.children("intGrid", "cell")) {
    const at = entry.integer("coordId", 0, Number.MAX_SAFE_INTEGER);
    if (at < values.length) values[at] = entry.integer("v", -1, MAX_TILE_ID - 1) + 1;
  }
  return values;
}
