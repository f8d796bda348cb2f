/// <reference types="node" />
import { readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { badType } from "../internal/checks.js";

/**
 * A `resolve` for the map at `mapPath`, which reads nothing outside the folder `root`, whatever dots or links a path
 * holds. The empty path is the map itself.
 * @throws `TypeError` unless both arguments are paths.
 */
export function resolveFile(mapPath: string, root: string): (path: string) => Promise<Uint8Array> {
  if (typeof mapPath !== "string") throw badType("mapPath", mapPath, "a path");
  if (typeof root !== "string" || root === "") throw badType("root", root, "the path of a folder");
  const [map, top] = [resolve(mapPath), resolve(root)];

  return async (path) => {
    const [folder, realRoot] = await Promise.all([realpath(dirname(map)), realpath(top)]);
    const name = JSON.stringify(path || basename(map));
    const confine = (target: string): string => {
      const way = relative(realRoot, target);
      if (isAbsolute(way) || way.split(sep)[0] === "..") throw new Error(`${name} leads out of the root folder.`);
      return target;
    };
    // First by its spelling, so that no error tells what exists outside; then by where its links lead.
    const file = confine(await realpath(confine(resolve(folder, path || basename(map)))));
    // A pipe or a device might never end.
    if (!(await stat(file)).isFile()) throw new Error(`${name} is not a file.`);
    return readFile(file);
  };
}
