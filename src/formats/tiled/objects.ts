import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from "../../grid/tiles/tile-flips.js";
import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { type Fields, inherit } from "../files/fields.js";
import { MAX_TILE_ID } from "../limits.js";
import { type Affine, apply, IDENTITY, inOrder, point, rotate, scale, shift } from "../shapes/affine.js";
import { boxOutline, cornerCountOf, type Outline, shapesOf } from "../shapes/outline.js";
import { flipOf, MAX_GID } from "../tile-block.js";
import type { LevelObject } from "../types.js";
import { readOutline } from "./outline.js";
import type { Projection } from "./projection.js";
import { readProperties, readType } from "./properties.js";
import { applyTemplate } from "./template.js";
import type { Tilesets } from "./tilesets.js";

type Geometry = Pick<LevelObject, "position" | "size" | "shapes" | "polyline">;

/** Reads the objects of one map. */
export class ObjectReader {
  readonly #projection: Projection;
  readonly #tilesets: Tilesets;
  readonly #files: Companions;
  readonly #budget: Budget;

  constructor(projection: Projection, tilesets: Tilesets, files: Companions, budget: Budget) {
    this.#projection = projection;
    this.#tilesets = tilesets;
    this.#files = files;
    this.#budget = budget;
  }

  /** `origin` is the offset of its layer in the world. */
  async read(instance: Fields, layer: string, origin: Vec3): Promise<LevelObject> {
    this.#budget.spend("object", 1, instance);
    const { object, sources, tileset } = await applyTemplate(instance, this.#files, this.#budget);
    const gid = object.integer("gid", 0, MAX_GID, 0);
    const id = gid & MAX_TILE_ID;
    const tile = tileset && id !== 0 ? await this.#tilesets.idInMap(id, tileset) : id;
    const shown = this.#tilesets.ranges.find(tile);
    const look = shown?.owner.tile(shown.index);
    const anchor = point(origin.x + object.number("x", 0), origin.y + object.number("y", 0));
    const rotation = object.number("rotation", 0);

    let properties = inherit(look?.properties, this.#budget, object);
    if (object.has("text")) properties.text = object.child("text").text("text", "");
    for (const source of sources) properties = { ...properties, ...readProperties(source) };
    return {
      id: instance.integer("id", 0, Number.MAX_SAFE_INTEGER, 0),
      name: object.text("name", ""),
      type: readType(object) || (look?.type ?? ""),
      tags: [],
      layer,
      order: 0,
      visible: object.flag("visible", true),
      opacity: object.number("opacity", 1),
      flip: flipOf(gid),
      anchor,
      pivot: point(0, 0),
      rotation,
      tile,
      ...(tile === 0
        ? this.#drawnGeometry(object, anchor, rotation)
        : this.#tileGeometry(object, anchor, rotation, tile, flipOf(gid))),
      properties,
    };
  }

  #drawnGeometry(object: Fields, position: Vec3, rotation: number): Geometry {
    const outline = readOutline(object, this.#budget);
    if (outline === undefined) return { position, size: point(0, 0), shapes: [] };
    const { kind, size, parts } = outline;
    const toWorld = inOrder(this.#projection.rotation(rotation), shift(position.x, position.y));
    if (kind !== "polyline") return { position, size, shapes: this.#shapesOf(outline, toWorld, object) };
    return { position, size, shapes: [], polyline: parts[0].map((corner) => apply(toWorld, corner)) };
  }

  /** A tile stands upright on the screen, whatever the map's orientation. */
  #tileGeometry(object: Fields, anchor: Vec3, rotation: number, tile: number, flip: number): Geometry {
    const found = this.#tilesets.ranges.find(tile);
    if (found === undefined) throw object.wrong("gid", "a tile of one of the tilesets");
    const { owner: tileset, index } = found;
    const { isometric } = this.#projection;
    const image = tileset.sizeOf(index);
    const size = point(object.number("width", 0) || image.x, object.number("height", 0) || image.y);
    const pivot = pivotOf(tileset.alignment, isometric);
    const boxToWorld = inOrder(
      shift((tileset.offset.x * size.x) / image.x, (tileset.offset.y * size.y) / image.y),
      shift(-pivot.x * size.x, -pivot.y * size.y),
      rotate(rotation),
      this.#projection.toWorld,
      shift(anchor.x, anchor.y),
    );
    const imageToWorld = inOrder(flipWithin(image, flip), tileset.fitInto(index, size), boxToWorld);
    const shapes =
      tileset.colliders
        .get(index)
        ?.flatMap(({ outline, toImage }) => this.#shapesOf(outline, inOrder(toImage, imageToWorld), object)) ??
      this.#shapesOf(boxOutline(size), boxToWorld, object);
    return { position: isometric ? anchor : apply(boxToWorld, point(0, 0)), size, shapes };
  }

  #shapesOf(outline: Outline, toWorld: Affine, object: Fields): LevelObject["shapes"] {
    this.#budget.spend("corner", cornerCountOf(outline), object);
    return shapesOf(outline, toWorld);
  }
}

/** The point of an image, 0 to 1, that a tile object's position gives. */
function pivotOf(alignment: string, isometric: boolean): Vec3 {
  if (alignment === "unspecified") return point(isometric ? 0.5 : 0, 1);
  const along = (low: string, high: string): number =>
    alignment.includes(low) ? 0 : alignment.includes(high) ? 1 : 0.5;
  return point(along("left", "right"), along("top", "bottom"));
}

/** Flips an image within its own box. */
function flipWithin({ x: width, y: height }: Vec3, flip: number): Affine {
  return inOrder(
    flip & FLIP_DIAGONAL ? { ...scale(0, 0), xy: width / height, yx: height / width } : IDENTITY,
    flip & FLIP_X ? { ...scale(-1, 1), dx: width } : IDENTITY,
    flip & FLIP_Y ? { ...scale(1, -1), dy: height } : IDENTITY,
  );
}
