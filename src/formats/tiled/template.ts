import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { Fields } from "../files/fields.js";
import type { Place } from "../files/place.js";

const SHAPE_FIELDS = ["point", "ellipse", "capsule", "polygon", "polyline"];
const CHARACTERS_PER_VALUE = 16;

interface Templated {
  /** The template's fields under the instance's own. */
  object: Fields;
  /** The objects that it was made from, the instance last. */
  sources: Fields[];
  /** The tileset that numbers its `gid`, when that comes from a template. */
  tileset?: Fields;
}

/** An instance stores only what differs from its template. */
export async function applyTemplate(instance: Fields, files: Companions, budget: Budget): Promise<Templated> {
  if (instance.path("template") === undefined) return { object: instance, sources: [instance] };
  const objectOf = (link: Fields): Fields => {
    if (link === instance) return link;
    if (!link.has("object")) throw link.wrong("object", "an object");
    return link.child("object");
  };
  const templates = await files.follow(instance, "a Tiled template", (link) => objectOf(link).path("template"));
  const valueCount = templates.reduce((count, template) => count + countValues(template.values, template), 0);
  budget.spendOnHeir(valueCount, instance);
  const links = [instance, ...templates];
  const sources = links.map(objectOf).reverse();
  let values: Record<string, unknown> = {};
  for (const source of sources) {
    if (SHAPE_FIELDS.some((key) => source.has(key))) for (const key of SHAPE_FIELDS) values[key] = undefined;
    values = { ...values, ...source.values };
  }
  const object = new Fields(values, `${instance.where}, with ${templates[0].file}`, instance.file);
  const numberer = links.find((link) => objectOf(link).has("gid"));
  return { object, sources, tileset: numberer === instance ? undefined : numberer?.child("tileset") };
}

/** How much there is to read in some data. Long text counts as several values. */
function countValues(data: unknown, place: Place, depth = 0): number {
  place.checkDepth(depth);
  if (typeof data === "string") return 1 + Math.floor(data.length / CHARACTERS_PER_VALUE);
  if (typeof data !== "object" || data === null) return 1;
  return Object.values(data).reduce((count, member) => count + countValues(member, place, depth + 1), 1);
}
