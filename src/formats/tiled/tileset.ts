import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { type Fields, isRecord } from "../files/fields.js";
import { MAX_SIDE, MAX_TILE_ID } from "../limits.js";
import { type Affine, IDENTITY, inOrder, point, scale, shift } from "../shapes/affine.js";
import type { Outline } from "../shapes/outline.js";
import { frameInSheet, type Sheet } from "../sheet.js";
import type { Tile } from "../types.js";
import { readOutline } from "./outline.js";
import { Projection } from "./projection.js";
import { readProperties, readType } from "./properties.js";
import { applyTemplate } from "./template.js";

/** A collision shape, and the way from its own coordinates to the pixels of its tile's image. */
interface Collider {
  readonly outline: Outline;
  readonly toImage: Affine;
}

/** One Tiled tileset. Ids here are its own, from 0. */
export class Tileset {
  /** Added to where a tile is drawn, in pixels. */
  readonly offset: Vec3;
  /** Where a tile object's position lies in its image, such as "bottomleft". */
  readonly alignment: string;
  /** Only of the tiles that have any. */
  readonly colliders = new Map<number, Collider[]>();
  readonly #sheet: Sheet;
  readonly #image: string | undefined;
  /** The tiles in the sheet; none in a collection of images. */
  readonly #count: number;
  readonly #described = new Map<number, Tile>();
  readonly #fitsGrid: boolean;
  readonly #keepsAspect: boolean;
  #idCount: number;

  static async read(source: Fields, files: Companions, budget: Budget): Promise<Tileset> {
    const tileset = new Tileset(source);
    const projection = collisionProjection(source);
    for (const tile of describedTiles(source)) {
      budget.spend("object", 1, tile);
      const id = tileset.#describe(tile);
      // On an isometric grid, shapes are drawn in a diamond at the foot of the image.
      const foot = projection.isometric
        ? shift(projection.cellInset, tileset.sizeOf(id).y - projection.tileHeight)
        : IDENTITY;
      const colliders: Collider[] = [];
      for (const instance of tile.child("objectgroup").children("objects", "object")) {
        budget.spend("object", 1, instance);
        const { object } = await applyTemplate(instance, files, budget);
        const outline = readOutline(object, budget);
        const position = shift(object.number("x", 0), object.number("y", 0));
        const toImage = inOrder(projection.rotation(object.number("rotation", 0)), position, projection.toScreen, foot);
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
    const fitting = (key: string, tile: number): number =>
      Math.max(0, Math.floor((length(key, 0) - margin + spacing) / Math.max(tile + spacing, 1)));
    const columns = length("columns", 0) || fitting("imagewidth", tileWidth);
    const count = source.integer("tilecount", 0, MAX_TILE_ID, 0) || columns * fitting("imageheight", tileHeight);
    const offset = source.child("tileoffset");
    this.offset = point(offset.number("x", 0), offset.number("y", 0));
    this.alignment = source.text("objectalignment", "unspecified");
    this.#sheet = { columns, tileWidth, tileHeight, margin, spacing };
    this.#image = source.path("image");
    this.#count = source.has("image") || source.has("imagewidth") ? count : 0;
    this.#idCount = this.#count;
    this.#fitsGrid = source.text("tilerendersize", "tile") === "grid";
    this.#keepsAspect = source.text("fillmode", "stretch") === "preserve-aspect-fit";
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
    const frame = this.tile(id)?.frame;
    return point(frame?.width || this.#sheet.tileWidth || 1, frame?.height || this.#sheet.tileHeight || 1);
  }

  /** From a tile's image to a box of `size` at the origin, in which it is drawn. */
  fitInto(id: number, size: Vec3): Affine {
    const image = this.sizeOf(id);
    let [x, y] = [size.x / image.x, size.y / image.y];
    if (this.#keepsAspect) x = y = Math.min(x, y);
    const centring = this.#keepsAspect ? shift((size.x - x * image.x) / 2, (size.y - y * image.y) / 2) : IDENTITY;
    return inOrder(scale(x, y), centring);
  }

  /** From a tile's image to its cell, 0 to 1. The image stands on the cell's bottom left corner. */
  imageToCell(id: number, projection: Projection): Affine {
    const size = this.#fitsGrid ? point(projection.tileWidth, projection.tileHeight) : this.sizeOf(id);
    return inOrder(
      shift(this.offset.x, this.offset.y),
      this.fitInto(id, size),
      shift(-projection.cellInset, projection.tileHeight - size.y),
      projection.toWorld,
      scale(1 / projection.cellWidth, 1 / projection.tileHeight),
    );
  }

  #lookOf(id: number): Pick<Tile, "image" | "frame"> {
    const framed = id < this.#count && this.#sheet.columns > 0;
    return { ...(this.#image && { image: this.#image }), ...(framed && { frame: frameInSheet(this.#sheet, id) }) };
  }

  #describe(tile: Fields): number {
    const id = tile.integer("id", 0, MAX_TILE_ID);
    const image = tile.path("image");
    const length = (key: string, fallback: number): number => tile.integer(key, 0, MAX_SIDE, fallback);
    const width = length("width", length("imagewidth", this.#sheet.tileWidth));
    const height = length("height", length("imageheight", this.#sheet.tileHeight));
    const frame = { x: length("x", 0), y: length("y", 0), width, height };
    const look = image === undefined ? this.#lookOf(id) : { image, frame };
    this.#described.set(id, { type: readType(tile), ...look, properties: readProperties(tile) });
    this.#idCount = Math.max(this.#idCount, id + 1);
    return id;
  }
}

function collisionProjection(source: Fields): Projection {
  const grid = source.child("grid");
  if (grid.text("orientation", "") !== "isometric") return new Projection(false, 1, 1);
  return new Projection(true, grid.integer("width", 1, MAX_SIDE), grid.integer("height", 1, MAX_SIDE));
}

/** Before Tiled 1.2, JSON keyed the tiles by id and kept their properties apart. */
function describedTiles(source: Fields): Fields[] {
  if (!isRecord(source.values.tiles) && !source.has("tileproperties")) return source.children("tiles", "tile");
  const [tiles, properties] = [source.child("tiles").values, source.child("tileproperties").values];
  return Object.keys({ ...tiles, ...properties }).map((id, index) => {
    const label = `tile ${source.file ? index : id}`;
    return source.within({ ...source.within(tiles[id] ?? {}, label).values, id, properties: properties[id] }, label);
  });
}
