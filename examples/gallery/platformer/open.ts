import { type Level, readLdtk, readTiled, readTiledWorld } from "partitia/formats";

/** Dropped files have no folders, so a path is matched by its last part. */
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const findFile = (files: File[], path: string): File | undefined =>
  files.find(({ name }) => name === nameOf(path));

async function read(file: File, files: File[]): Promise<Level[]> {
  let missing: string | undefined;
  const resolve = (path: string): Promise<ArrayBuffer> => {
    const other = findFile(files, path);
    if (other) return other.arrayBuffer();
    missing = nameOf(path);
    throw new Error("Not dropped.");
  };
  try {
    const text = await file.text();
    if (/\.world$/i.test(file.name)) return await readTiledWorld(text, { resolve });
    if (/\.ldtk$/i.test(file.name) || text.includes('"defs"')) return await readLdtk(text, { resolve });
    return [{ ...(await readTiled(text, { resolve })), name: file.name }];
  } catch (error) {
    if (missing) throw new Error(`${file.name} needs ${missing}. Drop them together.`);
    throw new Error(`${file.name} could not be opened. ${(error as Error).message}`);
  }
}

/** The levels of the map, world or project among `files`. The others may be its tilesets and level files. */
export async function readLevels(files: File[]): Promise<Level[]> {
  const isMap = async (file: File): Promise<boolean> =>
    // Maps, projects and tilesets may all end in .json.
    /\.json$/i.test(file.name) ? /"(defs|layers)"/.test(await file.text()) : /\.(tm[xj]|ldtk)$/i.test(file.name);
  const areMaps = await Promise.all(files.map(isMap));
  const file = files.find(({ name }) => /\.world$/i.test(name)) ?? files[areMaps.indexOf(true)];
  if (!file) throw new Error("None of these is a Tiled map (.tmx, .tmj, .json, .world) or an LDtk project (.ldtk).");
  const levels = await read(file, files);
  if (levels.length === 0) throw new Error(`${file.name} has no levels.`);
  return levels;
}
