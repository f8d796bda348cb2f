import { TURN_60, TURN_120 } from "../../grid/hex/hex-turns.js";
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from "../../grid/tiles/tile-flips.js";
import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { type Fields, isRecord, withoutGaps } from "../files/fields.js";
import { Place } from "../files/place.js";
import { MAX_SIDE, MAX_TILE_ID } from "../limits.js";
import { type Affine, IDENTITY, inOrder, point, rotate, scale, shift } from "../shapes/affine.js";
import type { Outline } from "../shapes/outline.js";
import { frameInSheet, type Sheet } from "../sheet.js";
import type { Frame, Tile } from "../types.js";
import { readColor } from "./color.js";
import { readOutline } from "./outline.js";
import { FLAT, isometric, rotationIn } from "./projection.js";
import { readProperties, readType } from "./properties.js";
import { applyTemplate } from "./template.js";

/** 2^20. The ids kept for a sheet whose size the file leaves out: an image of 16,384² pixels in tiles of 16. */
const UNSIZED_COUNT = 1_048_576;
const SWAP: Affine = { xx: 0, xy: 1, yx: 1, yy: 0, dx: 0, dy: 0 };

/** A collision shape, and the way from its own coordinates to the pixels of its tile's image. */
interface Collider {
  readonly outline: Outline;
  readonly toImage: Affine;
}

/** One Tiled tileset. Ids here are its own, from 0, those of animations too. */
export class Tileset {
  /** Where it is written, for errors. */
  readonly place: Place;
  /** Added to where a tile is drawn, in pixels. */
  readonly offset: Vec3;
  /** Where a tile object's position lies in its image, such as "bottomleft". */
  readonly alignment: string;
  /** Only of the tiles that have any. */
  readonly colliders = new Map<number, Collider[]>();
  readonly #sheet: Sheet;
  /** What all its tiles have. */
  readonly #common: Partial<Tile>;
  /** The tiles in the sheet; none in a collection of images. */
  readonly #count: number;
  readonly #described = new Map<number, Tile>();
  #idCount: number;
  /** The longest and the shortest side of any tile. */
  #longest: number;
  #shortest: number;

  static async read(source: Fields, files: Companions, budget: Budget): Promise<Tileset> {
    budget.spend("object", 2, source);
    const tileset = new Tileset(source);
    const grid = source.child("grid");
    const isIsometric = grid.text("orientation", "") === "isometric";
    const diamond = isIsometric && point(grid.integer("width", 1, MAX_SIDE), grid.integer("height", 1, MAX_SIDE));
    const projection = diamond ? isometric(diamond) : FLAT;
    for (const tile of describedTiles(source)) {
      budget.spend("object", 1, tile);
      const id = tileset.#describe(tile);
      // On an isometric grid, shapes are drawn in a diamond at the foot of the image.
      const foot = diamond ? shift(diamond.x / 2, tileset.sizeOf(id).y - diamond.y) : IDENTITY;
      const colliders: Collider[] = [];
      for (const instance of tile.child("objectgroup").children("objects", "object")) {
        budget.spend("object", 1, instance);
        const { object } = await applyTemplate(instance, files, budget);
        const outline = readOutline(object, budget);
        const turn = rotationIn(projection, object.number("rotation", 0));
        const toImage = inOrder(turn, shift(object.number("x", 0), object.number("y", 0)), projection.toScreen, foot);
        if (outline) colliders.push({ outline, toImage });
      }
      if (colliders.length > 0) tileset.colliders.set(id, colliders);
    }
    return tileset;
  }

  private constructor(source: Fields) {
    const length = (key: string, fallback?: number): number => source.integer(key, 0, MAX_SIDE, fallback);
    const [tileWidth, tileHeight] = [length("tilewidth"), length("tileheight")];
    const [margin, spacing] = [length("margin", 0), length("spacing", 0)];
    const sheet = { columns: 0, tileWidth, tileHeight, margin, spacing };
    sheet.columns = length("columns", 0) || fitting(length("imagewidth", 0), tileWidth, sheet);
    const rows = fitting(length("imageheight", 0), tileHeight, sheet);
    const count = source.integer("tilecount", 0, MAX_TILE_ID, 0) || sheet.columns * rows || UNSIZED_COUNT;
    const offset = source.child("tileoffset");
    const properties = readProperties(source);
    const image = source.path("image");
    this.place = new Place(source.where, source.file);
    this.offset = point(offset.number("x", 0), offset.number("y", 0));
    this.alignment = source.text("objectalignment", "unspecified");
    this.#sheet = sheet;
    this.#count = image !== undefined || length("imagewidth", 0) > 0 ? count : 0;
    this.#idCount = this.#count;
    this.#longest = Math.max(tileWidth, tileHeight);
    this.#shortest = Math.min(tileWidth, tileHeight) || 1;
    this.#common = withoutGaps({
      image,
      transparentColor: readColor(source, "transparentcolor"),
      offset: this.offset.x !== 0 || this.offset.y !== 0 ? { ...this.offset } : undefined,
      renderSize: source.text("tilerendersize", "") === "grid" ? "grid" : undefined,
      fillMode: source.text("fillmode", "") === "preserve-aspect-fit" ? "preserve-aspect-fit" : undefined,
      tilesetProperties: Object.keys(properties).length > 0 ? properties : undefined,
    } as const);
  }

  /** One past its highest id. */
  get idCount(): number {
    return this.#idCount;
  }

  tile(id: number): Tile | undefined {
    return (
      this.#described.get(id) ?? (id < this.#count ? { type: "", ...this.#lookOf(id), properties: {} } : undefined)
    );
  }

  /** The size of a tile's image in pixels, at least 1 so that it can be divided by. */
  sizeOf(id: number): Vec3 {
    const frame = this.#described.get(id)?.frame;
    return point(frame?.width || this.#sheet.tileWidth || 1, frame?.height || this.#sheet.tileHeight || 1);
  }

  /** The size at which a layer draws a tile, on a map with tiles of `tileSize`. */
  drawnSizeOf(id: number, tileSize: Vec3): Vec3 {
    return this.#common.renderSize ? tileSize : this.sizeOf(id);
  }

  /** No picture in a layer reaches further out of its cell, however it is turned. */
  reach(tileSize: Vec3): number {
    const offset = Math.max(Math.abs(this.offset.x), Math.abs(this.offset.y));
    if (!this.#common.renderSize) return this.#longest + offset;
    return Math.max(tileSize.x, tileSize.y) * (1 + offset / this.#shortest);
  }

  /** From a tile's image to the box of `size`, at the origin, in which Tiled draws it. */
  imageToBox(id: number, size: Vec3, flip: number, isHexagonal: boolean): Affine {
    const image = this.sizeOf(id);
    let [x, y] = [size.x / image.x, size.y / image.y];
    if (this.#common.fillMode) x = y = Math.min(x, y);
    const isSwapped = !isHexagonal && (flip & FLIP_DIAGONAL) !== 0;
    // A picture on its side still stands on the bottom left corner.
    const lean = isSwapped ? (size.y - size.x) / 2 : 0;
    return inOrder(
      shift(-image.x / 2, -image.y / 2),
      scale(x, y),
      isSwapped ? SWAP : IDENTITY,
      scale(flip & FLIP_X ? -1 : 1, flip & FLIP_Y ? -1 : 1),
      isHexagonal ? rotate((flip & TURN_60 ? 60 : 0) + (flip & TURN_120 ? 120 : 0)) : IDENTITY,
      shift(size.x / 2 + lean + this.offset.x * x, size.y / 2 + lean + this.offset.y * y),
    );
  }

  #lookOf(id: number): Partial<Tile> {
    const sheet = this.#sheet;
    if (id >= this.#count) return this.#common;
    if (sheet.columns > 0) return { ...this.#common, frame: frameInSheet(sheet, id) };
    const frameIn: Tile["frameIn"] = ({ width }) =>
      frameInSheet({ ...sheet, columns: fitting(width, sheet.tileWidth, sheet) || 1 }, id);
    return { ...this.#common, frameIn };
  }

  #describe(tile: Fields): number {
    const id = tile.integer("id", 0, MAX_TILE_ID);
    const image = tile.path("image");
    const length = (key: string, fallback: number): number => tile.integer(key, 0, MAX_SIDE, fallback);
    const width = length("width", length("imagewidth", this.#sheet.tileWidth));
    const height = length("height", length("imageheight", this.#sheet.tileHeight));
    const frame = { x: length("x", 0), y: length("y", 0), width, height };
    const part = tile.has("width") || tile.has("imagewidth") ? { frame } : { frameIn: wholeImage };
    const look = image === undefined ? this.#lookOf(id) : { ...this.#common, image, ...part };
    const animation = tile.children("animation", "frame").map((step) => ({
      tile: step.integer("tileid", 0, MAX_TILE_ID),
      duration: step.integer("duration", 0, Number.MAX_SAFE_INTEGER),
    }));
    // Before Tiled 1.1, the collision editor's layer had properties too. The editor moves them to the tile.
    const properties = { ...readProperties(tile.child("objectgroup")), ...readProperties(tile) };
    this.#described.set(id, { type: readType(tile), ...look, ...(animation.length > 0 && { animation }), properties });
    this.#idCount = Math.max(this.#idCount, id + 1);
    this.#longest = Math.max(this.#longest, width, height);
    this.#shortest = Math.min(this.#shortest, width || 1, height || 1);
    return id;
  }
}

function wholeImage({ width, height }: Pick<Frame, "width" | "height">): Frame {
  return { x: 0, y: 0, width, height };
}

/** How many tiles of this side fit along an image. */
function fitting(imageSide: number, tileSide: number, { margin, spacing }: Sheet): number {
  return Math.max(0, Math.floor((imageSide - margin + spacing) / Math.max(tileSide + spacing, 1)));
}

/** Before Tiled 1.2, JSON keyed the tiles by id and kept their properties apart. */
function describedTiles(source: Fields): Fields[] {
  if (!isRecord(source.values.tiles) && !source.has("tileproperties")) return source.children("tiles", "tile");
  const [tiles, properties, types] = ["tiles", "tileproperties", "tilepropertytypes"].map(
    (key) => source.child(key).values,
  );
  return Object.keys({ ...tiles, ...properties }).map((id, index) => {
    const label = `tile ${source.file ? index : id}`;
    const { values } = source.within(tiles[id] ?? {}, label);
    return source.within({ ...values, id, properties: properties[id], propertytypes: types[id] }, label);
  });
}
