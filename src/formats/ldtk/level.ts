import type { Vec, Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Fields } from "../files/fields.js";
import { joinPath } from "../files/paths.js";
import { point } from "../shapes/affine.js";
import type { ImageLayer, Level, LevelObject, ObjectLayer, TileLayer } from "../types.js";
import type { Definitions } from "./definitions.js";
import { readEntities } from "./entities.js";
import { readFieldValues } from "./field-values.js";
import { readLayer } from "./layer.js";
import { readTileLayers } from "./tile-layers.js";
import { frameOf } from "./tiles.js";

/** That of a new project. */
const DEFAULT_GRID_SIZE = 16;

const unprojected = ({ x, y }: Vec): Vec3 => point(x, y);

/** Reads one level, whose top-left corner lies at `corner` in the world. */
export function readLevel(level: Fields, corner: Vec3, definitions: Definitions, budget: Budget): Level {
  if (!level.has("layerInstances")) throw level.wrong("layerInstances", "an array");
  budget.spend("layer", 1, level);
  const [width, height] = ["pxWid", "pxHei"].map((key) => level.integer(key, 0, Number.MAX_SAFE_INTEGER));
  const bounds = { min: corner, max: point(corner.x + width, corner.y + height) };
  const images = readBackground(level, corner);
  const layers: TileLayer[] = [];
  const objectLayers: ObjectLayer[] = [];
  const objects: LevelObject[] = [];
  let [finest, drawMargin] = [Infinity, 0];
  // The file lists the topmost layer first.
  for (const fields of level.children("layerInstances", "layer").reverse()) {
    const origin = point(
      corner.x + fields.number("__pxTotalOffsetX", 0),
      corner.y + fields.number("__pxTotalOffsetY", 0),
    );
    const source = { fields, definitions, budget, bounds, origin };
    const order = images.length + layers.length + objectLayers.length;
    if (fields.text("__type") === "Entities") {
      budget.spend("object", 1, fields);
      const layer = readLayer(source, order);
      objectLayers.push({ ...layer, drawOrder: "index" });
      for (const object of readEntities(source, layer)) objects.push(object);
    } else {
      for (const layer of readTileLayers(source, order)) layers.push(layer);
      const cellSize = fields.number("__gridSize");
      const pictureSize = definitions.catalog.tilesetOf(fields, "__tilesetDefUid")?.sheet.tileWidth ?? cellSize;
      finest = Math.min(finest, cellSize);
      drawMargin = Math.max(drawMargin, pictureSize - cellSize);
    }
  }
  const gridSize = layers.length > 0 ? finest : DEFAULT_GRID_SIZE;
  return {
    id: idOf(level, "iid", "uid"),
    name: level.text("identifier"),
    type: "",
    orientation: "orthogonal",
    tileSize: point(gridSize, gridSize),
    toScreen: unprojected,
    toWorld: unprojected,
    bounds,
    renderOrder: "right-down",
    drawMargin,
    ...(level.has("__bgColor") && { backgroundColor: level.text("__bgColor") }),
    parallaxOrigin: point(corner.x + width / 2, corner.y + height / 2),
    layers,
    objectLayers,
    images,
    objects,
    neighbours: level
      .children("__neighbours", "neighbour")
      .map((entry) => ({ id: idOf(entry, "levelIid", "levelUid"), direction: entry.text("dir") })),
    tile: definitions.catalog.tile,
    properties: readFieldValues(level, definitions.catalog, budget),
  };
}

/** Before 1.0 there were no iids, and levels went by their numbers. */
function idOf(owner: Fields, iidKey: string, uidKey: string): string {
  return owner.text(iidKey, owner.has(uidKey) ? String(owner.number(uidKey)) : "");
}

/** LDtk saves no place for an image that it could not open, and shows none. */
function readBackground(level: Fields, corner: Vec3): ImageLayer[] {
  if (!level.has("bgRelPath") || !level.has("__bgPos")) return [];
  const placement = level.child("__bgPos");
  const [x, y] = placement.pair("topLeftPx");
  const repeats = level.values.bgPos === "Repeat";
  return [
    {
      name: "",
      type: "",
      order: 0,
      visible: true,
      opacity: 1,
      parallax: point(1, 1),
      image: joinPath("", level.text("bgRelPath")),
      frame: frameOf(placement, "cropRect"),
      position: point(corner.x + x, corner.y + y),
      scale: point(...placement.pair("scale")),
      repeatX: repeats,
      repeatY: repeats,
      properties: {},
    },
  ];
}
