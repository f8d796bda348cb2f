import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.env.PARTITIA_DIST;

/** The built package, or the build in the folder that PARTITIA_DIST names. */
export const { BodyGrid, BspTree, createHit, Hits, Matches, Pairs, VoxelStore } = await import(
  folder ? pathToFileURL(resolve(process.env.INIT_CWD ?? ".", folder, "index.js")).href : "partitia"
);
