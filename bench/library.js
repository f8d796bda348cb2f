import { pathToFileURL } from "node:url";

// Workers inherit the variable, and so load the same bundle.
process.env.PARTITIA_BUNDLE ??= (await import("./bundle.js")).bundle();

/** The built package, bundled and minified. */
export const {
  BodyGrid,
  BspTree,
  combine,
  createHit,
  FlowField,
  decodeVoxels,
  encodeVoxels,
  fieldOfView,
  frustumFromMatrix,
  HeightField,
  HexGrid,
  Hits,
  Instances,
  Matches,
  MeshTree,
  Mover,
  Pairs,
  PathFollower,
  PolygonBsp,
  readLdtk,
  readTiled,
  readVox,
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
} = await import(pathToFileURL(process.env.PARTITIA_BUNDLE));
