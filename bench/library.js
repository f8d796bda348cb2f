import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.env.PARTITIA_DIST;

const load = (entry, name) =>
  import(folder ? pathToFileURL(resolve(process.env.INIT_CWD ?? ".", folder, `${entry}.js`)).href : name);

/** The built package, or the build in the folder that PARTITIA_DIST names. */
export const {
  BodyGrid,
  BspTree,
  combine,
  createHit,
  frustumFromMatrix,
  Hits,
  Matches,
  Mover,
  Pairs,
  PathFollower,
  PolygonBsp,
  SegmentStream,
  Terrain,
  TileGrid,
  TilePathfinder,
  terrainKinds,
  translate,
  VoxelPathfinder,
  VoxelStore,
  WrapBounds,
  wrapAround,
} = await load("index", "partitia");

export const { readLdtk, readTiled, readVox } = await load("formats", "partitia/formats");
