import type { TileGrid } from "../../grid/tiles/tile-grid.js";
import type { Bounds, Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Decompressor } from "../compression/decompress.js";
import type { Companions } from "../files/companions.js";
import { type Fields, withoutGaps } from "../files/fields.js";
import { MAX_SIDE } from "../limits.js";
import { apply, point } from "../shapes/affine.js";
import { boundsOf } from "../shapes/outline.js";
import { BlockWriter } from "../tile-block.js";
import type { Level, LevelObject, TileLayer } from "../types.js";
import { claimCells } from "./cells.js";
import { readColor } from "./color.js";
import { type Flattened, flattenLayers, readImageLayer, readObjectLayer } from "./layers.js";
import { boxOfCells, Layout } from "./layout.js";
import { MapShapes } from "./map-shapes.js";
import { ObjectReader } from "./objects.js";
import { readProperties } from "./properties.js";
import type { Tileset } from "./tileset.js";
import { Tilesets, tileFinder } from "./tilesets.js";

/** What the maps of one call share. */
export interface Reading {
  readonly budget: Budget;
  readonly files: Companions;
  readonly decompressor: Decompressor;
  /** By their parsed data. */
  readonly tilesets: Map<object, Tileset>;
}

/** Reads one map. A world gives `corner`, where the top left of the map's picture lies on the screen. */
export async function readMap(map: Fields, reading: Reading, corner?: Vec3): Promise<Level> {
  const { budget, files, decompressor } = reading;
  budget.spend("layer", 2, map);
  const layout = new Layout(map);
  // The editor's screen begins at the left tip of an isometric map, and ours at the top.
  const inset = layout.orientation === "isometric" ? (map.number("height", 0) * layout.tileSize.x) / 2 : 0;
  const { x: left, y: top } = corner ?? point(-inset, 0);
  const place = ({ x, y }: Vec3, from = inset): Vec3 => apply(layout.toWorld, point(left + from + x, top + y));

  const infinite = map.flag("infinite", false);
  const declaredBounds = infinite ? undefined : readBounds(map, layout.createGrid(place(point(0, 0))), budget);
  const flattened = flattenLayers(map, budget);
  const ofKind = (wanted: string): Flattened[] => flattened.filter(({ kind }) => kind === wanted);
  // Every layer is paid for before any is decoded.
  const fills = ofKind("tilelayer").map(({ source }) => claimCells(source, infinite, budget, decompressor));

  const tilesets = new Tilesets(reading);
  await tilesets.readAll(map);
  const reader = new ObjectReader(layout, tilesets, files, budget);
  const objects: LevelObject[] = [];
  for (const { source, layer, offset } of ofKind("objectgroup")) {
    const origin = place(offset);
    for (const object of source.children("objects", "object")) objects.push(await reader.read(object, layer, origin));
  }

  // Only now are the tilesets of templates known.
  const tile = tileFinder(tilesets.ranges);
  const shapes = MapShapes.of(tilesets, layout, budget);
  const layers = ofKind("tilelayer").map(({ source, layer, offset }, i): TileLayer => {
    const pay = shapes?.payForLayer(budget, source);
    const tiles = layout.createGrid(place(offset), shapes);
    fills[i](new BlockWriter(tiles, budget, layout.orientation === "hexagonal", pay));
    return { ...layer, tiles, tile };
  });
  return {
    id: "",
    name: map.file,
    type: map.text("class", ""),
    orientation: layout.orientation,
    tileSize: { ...layout.tileSize },
    // A closure here would keep the parsed file alive.
    toScreen: apply.bind(null, layout.toScreen),
    toWorld: apply.bind(null, layout.toWorld),
    bounds: declaredBounds ?? boundsOfTiles(layers, place(point(0, 0))),
    renderOrder: map.choice("renderorder", ["right-down", "right-up", "left-down", "left-up"]),
    drawMargin: tilesets.all.reduce((margin, tileset) => Math.max(margin, tileset.reach(layout.tileSize)), 0),
    ...withoutGaps({ backgroundColor: readColor(map, "backgroundcolor") }),
    parallaxOrigin: point(left + map.number("parallaxoriginx", 0), top + map.number("parallaxoriginy", 0)),
    layers,
    objectLayers: ofKind("objectgroup").map(readObjectLayer),
    images: ofKind("imagelayer").map((image) => readImageLayer(image, place(image.offset, 0))),
    objects,
    neighbours: [],
    tile,
    properties: readProperties(map),
  };
}

function readBounds(map: Fields, grid: TileGrid, budget: Budget): Bounds {
  const to = point(map.integer("width", 0, MAX_SIDE), map.integer("height", 0, MAX_SIDE));
  budget.checkCells(to.x * to.y, map);
  return boxOfCells(grid, { from: point(0, 0), to });
}

function boundsOfTiles(layers: TileLayer[], origin: Vec3): Bounds {
  const corners = layers.flatMap(({ tiles }) => {
    const cells = tiles.extent();
    return cells === null ? [] : Object.values(boxOfCells(tiles, cells));
  });
  return boundsOf(corners.length > 0 ? corners : [origin]);
}
