import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { type Fields, inherit } from "../files/fields.js";
import { MAX_TILE_ID } from "../limits.js";
import { type Affine, apply, inOrder, point, rotate, shift } from "../shapes/affine.js";
import { boxOutline, cornerCountOf, type Outline, shapesOf } from "../shapes/outline.js";
import { flipOf, MAX_GID } from "../tile-block.js";
import type { LevelLayer, LevelObject } from "../types.js";
import { readColor } from "./color.js";
import type { Layout } from "./layout.js";
import { readOutline } from "./outline.js";
import { rotationIn } from "./projection.js";
import { readProperties, readType } from "./properties.js";
import { applyTemplate } from "./template.js";
import type { Tilesets } from "./tilesets.js";

type Geometry = Pick<LevelObject, "position" | "size" | "shapes" | "polygon" | "polyline"> & { pivot?: Vec3 };

/** Reads the objects of one map. */
export class ObjectReader {
  readonly #layout: Layout;
  readonly #tilesets: Tilesets;
  readonly #files: Companions;
  readonly #budget: Budget;

  constructor(layout: Layout, tilesets: Tilesets, files: Companions, budget: Budget) {
    this.#layout = layout;
    this.#tilesets = tilesets;
    this.#files = files;
    this.#budget = budget;
  }

  /** `origin` is the offset of its layer in the world. */
  async read(instance: Fields, layer: LevelLayer, origin: Vec3): Promise<LevelObject> {
    this.#budget.spend("object", 1, instance);
    const { object, sources, tileset } = await applyTemplate(instance, this.#files, this.#budget);
    const gid = object.integer("gid", 0, MAX_GID, 0);
    const id = gid & MAX_TILE_ID;
    const tile = tileset && id !== 0 ? await this.#tilesets.idInMap(id, tileset) : id;
    const shown = this.#tilesets.ranges.find(tile);
    const look = shown?.owner.tile(shown.index);
    const anchor = point(origin.x + object.number("x", 0), origin.y + object.number("y", 0));
    const rotation = object.number("rotation", 0);
    const flip = flipOf(gid, this.#layout.orientation === "hexagonal");

    let properties = inherit(look?.properties, this.#budget, object);
    const text = object.has("text") ? readText(object.child("text")) : undefined;
    if (text) properties.text = text.text;
    for (const source of sources) properties = { ...properties, ...readProperties(source) };
    return {
      id: instance.integer("id", 0, Number.MAX_SAFE_INTEGER, 0),
      name: object.text("name", ""),
      type: readType(object) || (look?.type ?? ""),
      tags: [],
      layer: layer.name,
      order: layer.order,
      visible: object.flag("visible", true) && layer.visible,
      opacity: object.number("opacity", 1),
      flip,
      anchor: { ...anchor },
      pivot: point(0, 0),
      rotation,
      tile,
      ...(tile === 0
        ? this.#drawnGeometry(object, anchor, rotation)
        : this.#tileGeometry(object, anchor, rotation, tile, flip)),
      ...(text && { text }),
      properties,
    };
  }

  #drawnGeometry(object: Fields, position: Vec3, rotation: number): Geometry {
    const outline = readOutline(object, this.#budget);
    if (outline === undefined) return { position, size: point(0, 0), shapes: [] };
    const { kind, size, points } = outline;
    const toWorld = inOrder(rotationIn(this.#layout, rotation), shift(position.x, position.y));
    const placed = points.map((corner) => apply(toWorld, corner));
    if (kind === "polyline") return { position, size, shapes: [], polyline: placed };
    const shapes = this.#shapesOf(outline, toWorld, object);
    return { position, size, shapes, ...(kind === "polygon" && { polygon: placed }) };
  }

  /** A tile stands upright on the screen, whatever the map's orientation. */
  #tileGeometry(object: Fields, anchor: Vec3, rotation: number, tile: number, flip: number): Geometry {
    const found = this.#tilesets.ranges.find(tile);
    if (found === undefined) throw object.wrong("gid", "a tile of one of the tilesets");
    const { owner: tileset, index } = found;
    const { orientation, toWorld } = this.#layout;
    const image = tileset.sizeOf(index);
    const size = point(object.number("width", 0) || image.x, object.number("height", 0) || image.y);
    const pivot = pivotOf(tileset.alignment, orientation === "isometric");
    const place = inOrder(
      shift(-pivot.x * size.x, -pivot.y * size.y),
      rotate(rotation),
      toWorld,
      shift(anchor.x, anchor.y),
    );
    const imageToWorld = inOrder(tileset.imageToBox(index, size, flip, orientation === "hexagonal"), place);
    const boxToWorld = inOrder(
      shift((tileset.offset.x * size.x) / image.x, (tileset.offset.y * size.y) / image.y),
      place,
    );
    const shapes =
      tileset.colliders
        .get(index)
        ?.flatMap(({ outline, toImage }) => this.#shapesOf(outline, inOrder(toImage, imageToWorld), object)) ??
      this.#shapesOf(boxOutline(size), boxToWorld, object);
    return { position: orientation === "isometric" ? anchor : apply(boxToWorld, point(0, 0)), pivot, size, shapes };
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

function readText(text: Fields): LevelObject["text"] {
  const flag = (key: string): boolean => text.flag(key, false);
  return {
    text: text.text("text", ""),
    fontFamily: text.text("fontfamily", "sans-serif"),
    pixelSize: text.number("pixelsize", 16),
    color: readColor(text, "color") ?? "#000000",
    wrap: flag("wrap"),
    bold: flag("bold"),
    italic: flag("italic"),
    underline: flag("underline"),
    strikeout: flag("strikeout"),
    kerning: text.flag("kerning", true),
    halign: text.text("halign", "left"),
    valign: text.text("valign", "top"),
  };
}
