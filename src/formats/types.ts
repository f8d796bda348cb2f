import type { TileGrid } from "../grid/tiles/tile-grid.js";
import type { Bounds, StoredShape, Vec, Vec3 } from "../query/types.js";

/** Text, UTF-8 bytes or parsed JSON. */
export type MapFile = string | Uint8Array | ArrayBuffer | Record<string, unknown>;

/** What the readers of levels take beside the file. */
export interface ReadOptions {
  /**
   * Fetches a file that the map refers to, once, by its path relative to the map, with forward slashes.
   * It is never given the address of another host. `resolveUrl` and `resolveFile` make one that stays in bounds.
   */
  resolve?: (path: string) => MapFile | Promise<MapFile>;
  /**
   * The most cells that the file may hold, over all its layers and levels. Default 2^27.
   * More also raises, in proportion, the limit of 256 MiB and 3 s for each MiB of files.
   */
  maxCells?: number;
}

export type Properties = Record<string, unknown>;

/** In world pixels, y down: enough to collide with, and to draw what the editor shows. Colours are CSS's. */
export interface Level {
  /** LDtk's iid; empty for a Tiled map. */
  id: string;
  /** LDtk's identifier, or the file of a map in a Tiled world. Empty for a lone map, which holds no name. */
  name: string;
  /** Its class in Tiled, or empty. */
  type: string;
  /**
   * "orthogonal", "isometric", "oblique", "staggered" or "hexagonal". Isometric and oblique maps are given
   * unprojected, the first in squares of its tile height. The last two have a `HexGrid` in each layer.
   */
  orientation: string;
  /** The editor's tile size on the screen. */
  tileSize: Vec3;
  /** Where the editor shows a point of the world. Only isometric and oblique maps move it. */
  toScreen(point: Vec): Vec3;
  /** The reverse of `toScreen`, for the mouse. */
  toWorld(point: Vec): Vec3;
  /** For an infinite map, the box around its tiles. */
  bounds: Bounds;
  /** The way that the cells of a row, and then the rows, of an orthogonal or oblique map are drawn. */
  renderOrder: "right-down" | "right-up" | "left-down" | "left-up";
  /** How many pixels to add to a view before culling: no tile reaches further out of its cell. */
  drawMargin: number;
  /** What lies behind all layers. */
  backgroundColor?: string;
  /** When the middle of the view is on this point of the screen, parallax moves no layer. */
  parallaxOrigin: Vec3;
  /** Tile layers, bottom to top. */
  layers: TileLayer[];
  /** The layers that hold `objects`, bottom to top. */
  objectLayers: ObjectLayer[];
  /** Tiled's image layers or LDtk's background image, bottom to top. */
  images: ImageLayer[];
  /** Tiled's objects or LDtk's entities, from the bottom layer up, hidden ones included. */
  objects: LevelObject[];
  /** The LDtk levels that touch this one. */
  neighbours: {
    /** That level's `id`. */
    id: string;
    /** As LDtk has it: a compass point such as "n" or "sw", "<" or ">" for a lower or greater depth, "o" for overlap. */
    direction: string;
  }[];
  /** What a tile id looks like and carries; undefined if no tileset has it. */
  tile(id: number): Tile | undefined;
  /** The custom properties of the map, or the fields of the level. */
  properties: Record<string, unknown>;
}

/** What layers of every kind have. Groups are flattened, and each field takes in those of the groups around it. */
export interface LevelLayer {
  /** As in the editor, after those of its groups: "group/layer". */
  name: string;
  /** Its class in Tiled, or empty. */
  type: string;
  /** Its place among all layers, of tiles, objects and images, from 0 at the bottom. */
  order: number;
  /** A hidden layer answers queries all the same. */
  visible: boolean;
  /** 0 to 1. */
  opacity: number;
  /** How fast it scrolls with the view: 1 as the world does, 0 not at all. */
  parallax: Vec3;
  /** True if LDtk also scales it by its `parallax`. */
  parallaxScaling?: boolean;
  /** What its colours are multiplied by. */
  tintColor?: string;
  /** Tiled's blend mode, such as "multiply" or "add"; absent for the normal one. A group passes on none. */
  blendMode?: string;
  /** Its custom properties in Tiled; in LDtk, the layer's `type` and `iid`, and the names of an IntGrid's `values`. */
  properties: Record<string, unknown>;
}

/** A layer of tiles, or of LDtk's IntGrid values. */
export interface TileLayer extends LevelLayer {
  /** The grid's origin includes the layer's offset. */
  tiles: TileGrid;
  /** As `Level.tile`, but an IntGrid value is described as this layer defines it. */
  tile(id: number): Tile | undefined;
}

/** Its objects are those of `Level.objects` with the same `order`. */
export interface ObjectLayer extends LevelLayer {
  /** "topdown" draws them by the height of their `anchor` on the screen, and "index" as they are listed. */
  drawOrder: "topdown" | "index";
  /** In which the editor outlines them. */
  color?: string;
}

/** One picture, upright on the screen. */
export interface ImageLayer extends LevelLayer {
  /** A path relative to the map; empty if none was chosen. */
  image: string;
  /** The part of `image` that shows; absent for all of it. */
  frame?: Frame;
  /** Where its top-left corner lies. */
  position: Vec3;
  /** By which it is stretched. */
  scale: Vec3;
  /** Whether it repeats to the left and right: without end in Tiled, to the level's bounds in LDtk. */
  repeatX: boolean;
  /** Likewise, up and down. */
  repeatY: boolean;
  /** The colour in `image` that stands for no pixel. */
  transparentColor?: string;
}

/** One of Tiled's objects or LDtk's entities. */
export interface LevelObject {
  /** Tiled's id or LDtk's iid. */
  id: number | string;
  /** Its name in Tiled, which may be empty; the entity's identifier in LDtk. */
  name: string;
  /** Its class in Tiled; the entity's identifier in LDtk. */
  type: string;
  /** The entity's tags in LDtk. */
  tags: string[];
  /** The name of its layer. */
  layer: string;
  /** The `order` of its layer. */
  order: number;
  /** False if it, or its layer, is hidden. */
  visible: boolean;
  /** 0 to 1, to be multiplied by its layer's. */
  opacity: number;
  /** Where its top-left corner, or an outline's origin, lies. For a tile on an isometric map, its `anchor`. */
  position: Vec3;
  /** The point by which the editor places it, such as a tile's foot. */
  anchor: Vec3;
  /** Where `anchor` lies in its box, from (0, 0) at the top left to (1, 1). */
  pivot: Vec3;
  /** Its width and height in pixels, before rotation. */
  size: Vec3;
  /** Degrees clockwise about `position`. `shapes`, `polygon` and `polyline` are turned already. */
  rotation: number;
  /** 0 unless it shows a tile. */
  tile: number;
  /** How its tile is mirrored, in the bits of `TileGrid.flipAt`. */
  flip: number;
  /** How LDtk fits the tile to `size`, such as "FitInside" or "Repeat". Without it, the tile's `fillMode` decides. */
  tileRenderMode?: string;
  /** For "NineSlice": the top, right, bottom and left borders, in pixels. */
  nineSliceBorders?: number[];
  /** In which LDtk shows the entity. */
  color?: string;
  /** Concave outlines arrive as convex parts. Points and polylines have none. */
  shapes: StoredShape[];
  /** The corners of a Tiled polygon, in the order that they were drawn; absent for other objects. */
  polygon?: Vec3[];
  /** The points of a Tiled polyline; absent for other objects. */
  polyline?: Vec3[];
  /** What a Tiled text object shows, in a box of `size`. */
  text?: {
    /** The words, which may have line breaks. */
    text: string;
    /** Such as "sans-serif". */
    fontFamily: string;
    /** The font's size. */
    pixelSize: number;
    /** That of the letters. */
    color: string;
    /** Whether a line that is wider than the box is broken between words. */
    wrap: boolean;
    /** Of the font. */
    bold: boolean;
    /** Of the font. */
    italic: boolean;
    /** Whether a line runs under it. */
    underline: boolean;
    /** Whether a line runs through it. */
    strikeout: boolean;
    /** Whether pairs of letters are drawn together. */
    kerning: boolean;
    /** "left", "center", "right" or "justify". */
    halign: string;
    /** "top", "center" or "bottom". */
    valign: string;
  };
  /** Its custom properties, or the entity's fields. */
  properties: Record<string, unknown>;
}

/** What a tile id looks like and carries. */
export interface Tile {
  /** Its class in Tiled; in LDtk, its first tag or the IntGrid value's identifier. Empty without one. */
  type: string;
  /** A path relative to the map. */
  image?: string;
  /** The tile's part of `image`. */
  frame?: Frame;
  /** In place of `frame` where the file gives no size for `image`: that part, once the image is loaded. */
  frameIn?(image: Pick<Frame, "width" | "height">): Frame;
  /** The colour in `image` that stands for no pixel. */
  transparentColor?: string;
  /** Added to where it is drawn, in pixels of its image. */
  offset?: Vec3;
  /** "grid" if it is drawn at the level's `tileSize`. Otherwise it keeps its own, and stands on its cell's bottom left. */
  renderSize?: "grid";
  /** Present if it keeps its proportions in a box of another size, and lies in the middle. Otherwise it is stretched. */
  fillMode?: "preserve-aspect-fit";
  /** What shows in its place, in turn and over again. */
  animation?: {
    /** A tile id. */
    tile: number;
    /** In milliseconds. */
    duration: number;
  }[];
  /** The custom properties of its Tiled tileset, if that has any. */
  tilesetProperties?: Record<string, unknown>;
  /** Its custom properties in Tiled; in LDtk, its tags and custom data, or the IntGrid value's `color`. */
  properties: Record<string, unknown>;
}

/** A part of an image, in pixels. */
export interface Frame {
  /** From the image's left edge. */
  x: number;
  /** From the image's top edge. */
  y: number;
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
}
