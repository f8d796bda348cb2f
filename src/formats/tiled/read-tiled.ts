import { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Bounds, Vec3 } from "../../query/types.js";
import { Budget } from "../budget.js";
import { Decompressor } from "../compression/decompress.js";
import { Companions } from "../files/companions.js";
import { Documents } from "../files/document.js";
import { type Fields, inherit } from "../files/fields.js";
import { Place, quote } from "../files/place.js";
import type { IdRanges } from "../id-ranges.js";
import { MAX_SIDE } from "../limits.js";
import { apply, point } from "../shapes/affine.js";
import { boundsOf } from "../shapes/outline.js";
import type { Level, LevelObject, MapFile, ReadOptions, TileLayer } from "../types.js";
import { claimCells } from "./cells.js";
import { ObjectReader } from "./objects.js";
import { Projection } from "./projection.js";
import { readProperties } from "./properties.js";
import type { Tileset } from "./tileset.js";
import { Tilesets } from "./tilesets.js";
import { readTmx } from "./tmx.js";

/** A layer with what its groups pass down to it. `offset` is in screen pixels. */
type Flattened = Omit<TileLayer, "tiles" | "tile"> & { source: Fields; offset: Vec3 };

/**
 * Reads a Tiled map, TMX or JSON, that is orthogonal or isometric. Tile ids are GIDs without their flip bits.
 * A tile has its collision shapes, cut down to its cell; one without any is a full cell.
 * @throws Rejects with a `FormatError` for anything wrong with the file or its companions, and with a `TypeError`
 * or `RangeError` if an argument is not valid.
 */
export async function readTiled(file: MapFile, options: ReadOptions = {}): Promise<Level> {
  const budget = new Budget(options);
  const documents = new Documents(budget, readTmx);
  const files = new Companions(options, documents, budget);
  const map = documents.open(file, "a Tiled map", new Place("Tiled map"));
  const projection = readProjection(map);
  const infinite = map.flag("infinite", false);
  const declaredBounds = infinite ? undefined : readBounds(map, projection, budget);
  const flattened = flatten(map, undefined, budget, 0);
  const ofType = (type: string): Flattened[] => flattened.filter(({ source }) => source.text("type") === type);
  const decompressor = new Decompressor(budget);
  // Every layer is paid for before any is decoded.
  const claimed = ofType("tilelayer").map((layer) => ({
    layer,
    fill: claimCells(layer.source, infinite, budget, decompressor),
  }));

  const tilesets = new Tilesets(files, budget);
  const kinds = await tilesets.readAll(map, projection, claimed.length);
  const tileSize = point(projection.cellWidth, projection.tileHeight);
  const layers = claimed.map(({ layer: { source, offset, ...layer }, fill }): TileLayer => {
    const tiles = new TileGrid({ tileSize, origin: apply(projection.toWorld, offset), kinds });
    fill(tiles);
    return { ...layer, tiles, tile: tileFinder(tilesets.ranges) };
  });

  const reader = new ObjectReader(projection, tilesets, files, budget);
  const objects: LevelObject[] = [];
  for (const { source, name, offset } of ofType("objectgroup")) {
    const origin = apply(projection.toWorld, offset);
    for (const object of source.children("objects", "object")) objects.push(await reader.read(object, name, origin));
  }
  return {
    id: "",
    name: "",
    type: "",
    tileSize: point(projection.tileWidth, projection.tileHeight),
    toScreen: apply.bind(null, projection.toScreen),
    toWorld: apply.bind(null, projection.toWorld),
    renderOrder: "right-down",
    parallaxOrigin: point(0, 0),
    objectLayers: [],
    images: [],
    neighbours: [],
    orientation: map.text("orientation"),
    bounds: declaredBounds ?? boundsOfTiles(layers),
    layers,
    objects,
    tile: tileFinder(tilesets.ranges),
    properties: readProperties(map),
  };
}

function readProjection(map: Fields): Projection {
  const orientation = map.text("orientation");
  if (orientation !== "orthogonal" && orientation !== "isometric") {
    throw map.error(
      `the orientation ${quote(orientation)} is not a square grid; orthogonal and isometric maps are read`,
    );
  }
  const [width, height] = [map.integer("tilewidth", 1, MAX_SIDE), map.integer("tileheight", 1, MAX_SIDE)];
  return new Projection(orientation === "isometric", width, height);
}

function readBounds(map: Fields, projection: Projection, budget: Budget): Bounds {
  const [width, height] = [map.integer("width", 0, MAX_SIDE), map.integer("height", 0, MAX_SIDE)];
  budget.checkCells(width * height, map);
  return { min: point(0, 0), max: point(width * projection.cellWidth, height * projection.tileHeight) };
}

function boundsOfTiles(layers: TileLayer[]): Bounds {
  const corners = layers.flatMap(({ tiles }) => tiles.bounds() ?? []).flatMap(({ min, max }) => [min, max]);
  return boundsOf(corners.length > 0 ? corners : [point(0, 0)]);
}

function flatten(holder: Fields, group: Flattened | undefined, budget: Budget, depth: number): Flattened[] {
  holder.checkDepth(depth);
  return holder.children("layers", "layer").flatMap((source) => {
    const { visible = true, opacity = 1, offset = point(0, 0) } = group ?? {};
    const layer: Flattened = {
      source,
      type: "",
      order: 0,
      parallax: point(1, 1),
      name: (group ? `${group.name}/` : "") + source.text("name", ""),
      visible: source.flag("visible", true) && visible,
      opacity: source.number("opacity", 1) * opacity,
      offset: point(offset.x + source.number("offsetx", 0), offset.y + source.number("offsety", 0)),
      properties: { ...inherit(group?.properties, budget, source), ...readProperties(source) },
    };
    // Its name begins with those of its groups, each of which passes it on.
    budget.spend("byte", layer.name.length, source);
    budget.spend("step", 8 * depth, source);
    return source.text("type") === "group" ? flatten(source, layer, budget, depth + 1) : layer;
  });
}

/** Made apart from `readTiled`, so that the level does not keep the parsed file alive. */
function tileFinder(ranges: IdRanges<Tileset>): Level["tile"] {
  return (id) => {
    const found = ranges.find(id);
    return found?.owner.tile(found.index);
  };
}
