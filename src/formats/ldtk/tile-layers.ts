import { FLIP_X, FLIP_Y } from "../../grid/tiles/tile-flips.js";
import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Vec3 } from "../../query/types.js";
import { type Fields, inherit } from "../files/fields.js";
import { MAX_SIDE } from "../limits.js";
import { point } from "../shapes/affine.js";
import { claimBlock, type TileBlock } from "../tile-block.js";
import type { Level, TileLayer } from "../types.js";
import { writeValues } from "./int-grid.js";
import { type LayerSource, readLayer, showsInLevel } from "./layer.js";
import { type Plane, Planes } from "./planes.js";
import type { NumberedTileset } from "./tiles.js";
import { indexAt } from "./tileset.js";

/** The layers that one of LDtk's becomes, from `order` up: its values, if it has any, then its tiles. */
export function readTileLayers(source: LayerSource, order: number): TileLayer[] {
  const { fields, definitions, budget, origin } = source;
  const { catalog } = definitions;
  const type = fields.text("__type");
  if (!["IntGrid", "Tiles", "AutoLayer"].includes(type)) {
    throw fields.wrong("__type", "IntGrid, Tiles, AutoLayer or Entities");
  }
  const tileSize = fields.integer("__gridSize", 1, MAX_SIDE);
  const block = claimBlock(fields, "__cWid", "__cHei", budget);
  const tileset = catalog.tilesetOf(fields, "__tilesetDefUid");
  const planes = dealTiles(source, tileset, block, tileSize);
  const layer = readLayer(source, order);
  const layers: TileLayer[] = [];

  if (type === "IntGrid" || planes.length === 0) {
    budget.spend("layer", 1, fields);
    layers.push({ ...layer, tiles: new TileGrid({ tileSize, origin }), tile: catalog.tile });
  }
  if (type === "IntGrid") {
    const [own] = layers;
    const { legend } = definitions.ofLayer(fields);
    writeValues(own.tiles, source, block, tileSize);
    own.tile = legend?.tile ?? catalog.tile;
    own.properties = { ...layer.properties, values: inherit(legend?.names, budget, fields) };
    // The editor shows auto-tiles in place of the values' colours.
    if (tileset !== undefined) own.opacity = 0;
  }
  budget.spend("byte", planes.length * layer.name.length, fields);
  const stem = type === "IntGrid" ? `${layer.name}/tiles` : layer.name;
  for (const [i, { tiles, opacity, offset }] of planes.entries()) {
    layers.push({
      ...layer,
      name: i === 0 ? stem : `${stem}/${i + 1}`,
      order: order + layers.length,
      opacity: layer.opacity * opacity,
      parallax: { ...layer.parallax },
      tiles,
      tile: withOffset(catalog.tile, offset),
      properties: { ...layer.properties, type: type === "Tiles" ? type : "AutoLayer" },
    });
  }
  return layers;
}

function dealTiles(
  source: LayerSource,
  tileset: NumberedTileset | undefined,
  block: TileBlock,
  cellSize: number,
): Plane[] {
  const { fields, definitions, budget, origin } = source;
  const isPainted = fields.text("__type") === "Tiles";
  const key = isPainted ? "gridTiles" : "autoLayerTiles";
  // Tiles count where stacking makes them more than the cells.
  budget.spendCells("cell", Math.max(0, fields.array(key, []).length - block.width * block.height), fields);
  const entries = fields.children(key, "tile");
  if (entries.length === 0) return [];

  const pictureSize = tileset?.sheet.tileWidth ?? cellSize;
  const planes = new Planes(cellSize, pictureSize, origin, budget);
  const pivot = isPainted ? definitions.ofLayer(fields).tilePivot : point(0, 0);
  // A flip mirrors a picture about its cell.
  const insetFor = (share: number, flipped: number): number => (cellSize - pictureSize) * (flipped ? 1 - share : share);
  for (const entry of entries) {
    const at = point(...entry.pair("px"));
    // LDtk's two flip bits are the grid's.
    const flip = entry.integer("f", 0, 3, 0);
    const inset = point(insetFor(pivot.x, flip & FLIP_X), insetFor(pivot.y, flip & FLIP_Y));
    if (!showsInLevel(source, at.x + inset.x, at.y + inset.y, pictureSize)) continue;
    const id = isPainted
      ? (idOf(entry, tileset) ?? definitions.catalog.idOfMissing(entry))
      : idOfAutoTile(entry, tileset);
    if (id !== undefined) planes.add({ id, flip, opacity: entry.number("a", 1), at, inset }, entry);
  }
  return planes.list;
}

/** Undefined if the tileset was deleted, or has shrunk. */
function idOf(entry: Fields, tileset: NumberedTileset | undefined): number | undefined {
  const index = entry.number("t", -1);
  if (!Number.isInteger(index)) throw entry.wrong("t", "an integer");
  return tileset && index >= 0 && index < tileset.count ? tileset.firstId + index : undefined;
}

/** The editor draws these by their place in the image, and may save an id that is null or out of date. */
function idOfAutoTile(entry: Fields, tileset: NumberedTileset | undefined): number | undefined {
  const index = tileset && entry.has("src") ? indexAt(tileset, ...entry.pair("src")) : undefined;
  return tileset && index !== undefined ? tileset.firstId + index : idOf(entry, tileset);
}

function withOffset(describe: Level["tile"], offset: Vec3): Level["tile"] {
  if (offset.x === 0 && offset.y === 0) return describe;
  return (id) => {
    const tile = describe(id);
    return tile && { ...tile, offset };
  };
}
