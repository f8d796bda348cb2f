import { Budget } from "../budget.js";
import { Companions } from "../files/companions.js";
import { Documents } from "../files/document.js";
import type { Fields } from "../files/fields.js";
import { joinPath } from "../files/paths.js";
import { Place, quote } from "../files/place.js";
import { point } from "../shapes/affine.js";
import type { Level, MapFile, ReadOptions } from "../types.js";
import { Definitions } from "./definitions.js";
import { readLevel } from "./level.js";

/**
 * Reads every level of an LDtk project, in the file's order, each at its place in its world.
 * An IntGrid layer holds its values, under its own name. Its auto-tiles, and stacked tiles, follow as further layers.
 * @throws Rejects with a `FormatError` for anything wrong with the project or its level files, and with a
 * `TypeError` or `RangeError` if an argument is not valid.
 */
export async function readLdtk(file: MapFile, options: ReadOptions = {}): Promise<Level[]> {
  const budget = new Budget(options);
  const documents = new Documents(budget);
  const files = new Companions(options, documents, budget);
  const project = documents.open(file, "an LDtk project", new Place("LDtk project"));
  checkVersion(project);
  const definitions = new Definitions(project.child("defs"), budget);
  const worlds = project.children("worlds", "world");
  const levels: Level[] = [];
  const used = new Set<Fields>();
  for (const world of worlds.length > 0 ? worlds : [project]) {
    if (!world.has("levels")) throw world.wrong("levels", "an array");
    const layout = world.text("worldLayout", "Free");
    const entries = world.children("levels", "level");
    const sources = await files.openAll(entries, "an LDtk level", levelFileOf);
    let end = point(0, 0);
    for (const [i, entry] of entries.entries()) {
      // LDtk never does this, and a few bytes would claim a whole level each time.
      if (used.has(sources[i])) throw entry.error(`an earlier level has the same file, ${quote(sources[i].file)}`);
      used.add(sources[i]);
      // Linear layouts store no positions: each level begins where the last one ends.
      let corner = point(entry.number("worldX"), entry.number("worldY"));
      if (layout === "LinearHorizontal") corner = point(end.x, 0);
      if (layout === "LinearVertical") corner = point(0, end.y);
      const level = readLevel(sources[i], corner, definitions, budget);
      // Levels of different worlds or depths may overlap, and nothing else would tell them apart.
      if (world !== project) level.properties.__world = world.text("identifier");
      if (world !== project && world.has("iid")) level.properties.__worldIid = world.text("iid");
      if (entry.number("worldDepth", 0) !== 0) level.properties.__worldDepth = entry.number("worldDepth");
      end = level.bounds.max;
      levels.push(level);
    }
  }
  return levels;
}

/** Before 0.6, levels had no place in a world, and tiles no ids. The very first versions were plain numbers. */
function checkVersion(project: Fields): void {
  const version = project.values.jsonVersion;
  if (typeof version === "number" || (typeof version === "string" && /^0\.[0-5](\.|$)/.test(version))) {
    throw project.error(`its version is ${quote(version)}, but 0.6 and later are read; save it again in a newer LDtk`);
  }
}

/** LDtk's paths are relative to the project, whichever file holds them. */
function levelFileOf(level: Fields): string | undefined {
  return level.has("layerInstances") ? undefined : joinPath("", level.text("externalRelPath", "")) || undefined;
}
