import { Budget } from "../budget.js";
import { Decompressor } from "../compression/decompress.js";
import { Companions } from "../files/companions.js";
import { Documents } from "../files/document.js";
import { countValues, type Fields } from "../files/fields.js";
import { Place } from "../files/place.js";
import { point } from "../shapes/affine.js";
import type { Level, MapFile, ReadOptions } from "../types.js";
import { type Reading, readMap } from "./map.js";
import { readTmx } from "./tmx.js";

/**
 * Reads a Tiled map of any orientation, TMX or JSON. Tile ids are GIDs without their flip bits.
 * A tile has its collision shapes; one without any is a full cell.
 * @throws Rejects with a `FormatError` for anything wrong with the file or its companions, and with a `TypeError`
 * or `RangeError` if an argument is not valid.
 */
export async function readTiled(file: MapFile, options: ReadOptions = {}): Promise<Level> {
  const [map, reading] = open(file, "map", options);
  return readMap(map, reading);
}

/**
 * Reads the maps of a Tiled `.world` file, in its order, each at its place and named after its file.
 * Every path, for `resolve` and in the levels, is relative to the world. The limits hold for all its maps together.
 * @throws Rejects as `readTiled` does, also if the world finds its maps by a pattern.
 */
export async function readTiledWorld(file: MapFile, options: ReadOptions = {}): Promise<Level[]> {
  const [world, reading] = open(file, "world", options);
  if (world.array("patterns", []).length > 0) {
    throw world.error('it finds its maps by a pattern, which takes a folder to search; list them under "maps"');
  }
  const entries = world.children("maps", "map");
  const maps = await reading.files.openAll(entries, "a Tiled map", (entry) => {
    const path = entry.path("fileName");
    if (path === undefined) throw entry.wrong("fileName", "a path");
    return path;
  });
  const levels: Level[] = [];
  const seen = new Set<Fields>();
  for (const [i, entry] of entries.entries()) {
    // Parsing a file paid for reading it once.
    if (seen.has(maps[i])) reading.budget.spend("entry", countValues(maps[i].values, entry, 16), entry);
    seen.add(maps[i]);
    levels.push(await readMap(maps[i], reading, point(entry.number("x", 0), entry.number("y", 0))));
  }
  return levels;
}

function open(file: MapFile, kind: "map" | "world", options: ReadOptions): [Fields, Reading] {
  const budget = new Budget(options);
  const documents = new Documents(budget, readTmx);
  const files = new Companions(options, documents, budget);
  const reading = { budget, files, decompressor: new Decompressor(budget), tilesets: new Map() };
  return [documents.open(file, `a Tiled ${kind}`, new Place(`Tiled ${kind}`)), reading];
}
