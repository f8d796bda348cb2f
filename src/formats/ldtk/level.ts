import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import { copyData, type Fields, inherit } from "../files/fields.js";
import { joinPath } from "../files/paths.js";
import { MAX_SIDE, MAX_TILE_ID } from "../limits.js";
import { point, shift } from "../shapes/affine.js";
import { boxOutline, shapesOf } from "../shapes/outline.js";
import { BlockWriter, checkCells, claimBlock } from "../tile-block.js";
import type { Level, LevelObject, Properties, TileLayer } from "../types.js";
import { dealTiles } from "./planes.js";
import type { TileCatalog } from "./tiles.js";

/** Reads one level, whose top-left corner lies at `corner` in the world. */
export function readLevel(source: Fields, corner: Vec3, catalog: TileCatalog, budget: Budget): Level {
  if (!source.has("layerInstances")) throw source.wrong("layerInstances", "an array");
  const layers: TileLayer[][] = [];
  const objects: LevelObject[] = [];
  // The file lists the topmost layer first.
  for (const layer of source.children("layerInstances", "layer").reverse()) {
    const origin = point(
      corner.x + layer.number("__pxTotalOffsetX", 0),
      corner.y + layer.number("__pxTotalOffsetY", 0),
    );
    if (layer.text("__type") !== "Entities") layers.push(readTileLayers(layer, origin, catalog, budget));
    for (const entity of layer.children("entityInstances", "entity")) {
      budget.spend("object", 1, entity);
      objects.push(readEntity(entity, layer.text("__identifier"), origin, catalog));
    }
  }
  const [width, height] = ["pxWid", "pxHei"].map((key) => source.integer(key, 0, Number.MAX_SAFE_INTEGER));
  return {
    id: "",
    name: source.text("identifier"),
    type: "",
    orientation: "orthogonal",
    tileSize: point(0, 0),
    toScreen: ({ x, y }) => point(x, y),
    toWorld: ({ x, y }) => point(x, y),
    renderOrder: "right-down",
    parallaxOrigin: point(0, 0),
    objectLayers: [],
    images: [],
    neighbours: [],
    bounds: { min: corner, max: point(corner.x + width, corner.y + height) },
    layers: layers.flat(),
    objects,
    tile: catalog.tile,
    properties: readFieldValues(source),
  };
}

/** The layers that one of LDtk's becomes: its values, if it has any, then its tiles. */
function readTileLayers(source: Fields, origin: Vec3, catalog: TileCatalog, budget: Budget): TileLayer[] {
  const type = source.text("__type");
  if (!["IntGrid", "Tiles", "AutoLayer"].includes(type)) {
    throw source.wrong("__type", "IntGrid, Tiles, AutoLayer or Entities");
  }
  const name = source.text("__identifier");
  const visible = source.flag("visible", true);
  const opacity = source.number("__opacity", 1);
  const tileSize = source.integer("__gridSize", 1, MAX_SIDE);
  const block = claimBlock(source, "__cWid", "__cHei", budget);
  const key = type === "Tiles" ? "gridTiles" : "autoLayerTiles";
  // Tiles count where stacking makes them more than the cells.
  budget.spendCells("cell", Math.max(0, source.array(key, []).length - block.width * block.height), source);

  const entries = source.children(key, "tile");
  const planes =
    entries.length > 0
      ? dealTiles(entries, catalog.tilesetOf(source, "__tilesetDefUid"), tileSize, origin, budget)
      : [];
  budget.spend("byte", planes.length * name.length, source);
  const look = { type: "", order: 0, parallax: point(1, 1), tile: catalog.tile };
  const stem = type === "IntGrid" ? `${name}/tiles` : name;
  const drawn = planes.map(
    (plane, i): TileLayer => ({
      ...look,
      name: i === 0 ? stem : `${stem}/${i + 1}`,
      visible,
      opacity: opacity * plane.opacity,
      tiles: plane.tiles,
      properties: { type: type === "Tiles" ? type : "AutoLayer" },
    }),
  );
  if (type !== "IntGrid" && drawn.length > 0) return drawn;

  budget.spend("layer", 1, source);
  const own: TileLayer = {
    ...look,
    name,
    visible,
    opacity,
    tiles: new TileGrid({ tileSize, origin }),
    properties: { type },
  };
  if (type === "IntGrid") {
    const values = checkCells(source.array("intGridCsv"), block, MAX_TILE_ID, source);
    new BlockWriter(own.tiles, budget).write(block, values, source);
    own.properties.values = inherit(catalog.valueNamesOf(source), budget, source);
  }
  return [own, ...drawn];
}

function readEntity(entity: Fields, layer: string, origin: Vec3, catalog: TileCatalog): LevelObject {
  const name = entity.text("__identifier");
  const size = point(entity.number("width"), entity.number("height"));
  const [x, y] = entity.pair("px");
  const [pivotX, pivotY] = entity.pair("__pivot");
  const position = point(origin.x + x - pivotX * size.x, origin.y + y - pivotY * size.y);
  return {
    id: entity.text("iid", ""),
    name,
    type: name,
    tags: [],
    layer,
    order: 0,
    visible: true,
    opacity: 1,
    flip: 0,
    position,
    anchor: point(origin.x + x, origin.y + y),
    pivot: point(pivotX, pivotY),
    size,
    rotation: 0,
    tile: entity.has("__tile") ? catalog.idOfPicture(entity.child("__tile")) : 0,
    shapes: shapesOf(boxOutline(size), shift(position.x, position.y)),
    properties: readFieldValues(entity),
  };
}

function readFieldValues(owner: Fields): Properties {
  const tidy = (path: unknown): unknown => (typeof path === "string" ? joinPath("", path) : path);
  const entries = owner.children("fieldInstances", "field").map((field) => {
    let value = copyData(field.values.__value ?? null, field);
    if (field.text("__type", "").includes("FilePath")) value = Array.isArray(value) ? value.map(tidy) : tidy(value);
    return [field.text("__identifier"), value];
  });
  return Object.fromEntries(entries);
}
