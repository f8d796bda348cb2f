import type { TileGrid } from "../grid/tiles/tile-grid.js";
import type { Bounds, StoredShape, Vec3 } from "../query/types.js";

/** Text, UTF-8 bytes or parsed JSON. */
export type MapFile = string | Uint8Array | ArrayBuffer | Record<string, unknown>;

/** What `readTiled` and `readLdtk` take beside the file. */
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

/** In pixels, y down, as the editor shows it: enough to collide with and to draw. */
export interface Level {
  /** Empty for a Tiled map, whose file holds no name. */
  name: string;
  /** "orthogonal" or "isometric". An isometric map is given unprojected: square tiles of its tile height. */
  orientation: string;
  /** In world coordinates, like all below. For an infinite map, the box around its tiles. */
  bounds: Bounds;
  /** Tile layers, bottom to top. Groups are flattened, and their names lead the layer's: "group/layer". */
  layers: {
    /** As in the editor, after those of its groups. */
    name: string;
    /** False if it, or a group around it, is hidden. Its tiles answer queries all the same. */
    visible: boolean;
    /** 0 to 1, with that of its groups multiplied in. */
    opacity: number;
    /** Its tiles. The grid's origin includes the layer's offset. */
    tiles: TileGrid;
    /** Its custom properties in Tiled; in LDtk, the layer's `type`, and the names of an IntGrid's `values`. */
    properties: Record<string, unknown>;
  }[];
  /** Tiled's objects or LDtk's entities, from the bottom layer up, hidden ones included. */
  objects: {
    /** Tiled's id or LDtk's iid. */
    id: number | string;
    /** Its name in Tiled, which may be empty; the entity's identifier in LDtk. */
    name: string;
    /** Its class in Tiled; the entity's identifier in LDtk. */
    type: string;
    /** The name of its layer. */
    layer: string;
    /** Where its top-left corner, or an outline's origin, lies. For a tile on an isometric map, where it stands. */
    position: Vec3;
    /** Its width and height in pixels, before rotation. */
    size: Vec3;
    /** Degrees clockwise about `position`. `shapes` and `polyline` are turned already. */
    rotation: number;
    /** 0 unless it shows a tile. */
    tile: number;
    /** Concave outlines arrive as convex parts. Points and polylines have none. */
    shapes: StoredShape[];
    /** The points of a Tiled polyline; absent for other objects. */
    polyline?: Vec3[];
    /** Its custom properties, or the entity's fields. */
    properties: Record<string, unknown>;
  }[];
  /** What a tile id looks like and carries; undefined if no tileset has it. */
  tile(id: number):
    | {
        /** Its class in Tiled; in LDtk, its first tag or the IntGrid value's identifier. Empty without one. */
        type: string;
        /** A path relative to the map. */
        image?: string;
        /** The tile's part of `image`, in pixels. */
        frame?: {
          /** From the image's left edge. */
          x: number;
          /** From the image's top edge. */
          y: number;
          /** In pixels. */
          width: number;
          /** In pixels. */
          height: number;
        };
        /** Its custom properties in Tiled; in LDtk, its tags and custom data, or the IntGrid value's `color`. */
        properties: Record<string, unknown>;
      }
    | undefined;
  /** The custom properties of the map, or the fields of the level. */
  properties: Record<string, unknown>;
}

export type Layer = Level["layers"][number];
export type LevelObject = Level["objects"][number];
export type Tile = NonNullable<ReturnType<Level["tile"]>>;
export type Frame = NonNullable<Tile["frame"]>;
