import { type Level, readLdtk, readTiled } from "partitia/formats";

/** Dropped files have no folders, so a path is matched by its last part. */
export const findFile = (files: File[], path: string): File | undefined =>
  files.find(({ name }) => name === path.split("/").pop());

/** The levels of the Tiled map or LDtk project among `files`. The others may be its tilesets and level files. */
export async function readLevels(files: File[]): Promise<Level[]> {
  const resolve = (path: string): Promise<ArrayBuffer> => {
    const file = findFile(files, path);
    if (!file) throw new Error("drop it together with the map");
    return file.arrayBuffer();
  };
  for (const file of files) {
    // Maps, projects and tilesets may all end in .json.
    const json = file.name.endsWith(".json") ? await file.text() : "";
    if (file.name.endsWith(".ldtk") || json.includes('"defs"')) return readLdtk(await file.arrayBuffer(), { resolve });
    if (/\.tm[xj]$/.test(file.name) || json.includes('"layers"')) {
      return [await readTiled(await file.arrayBuffer(), { resolve })];
    }
  }
  throw new Error("None of these is a Tiled map (.tmx, .tmj, .json) or an LDtk project (.ldtk).");
}
