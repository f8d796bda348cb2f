import type { Budget } from "../budget.js";
import type { Companions } from "../files/companions.js";
import { countValues, FAST_PROPERTIES, Fields } from "../files/fields.js";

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
  const path = instance.path("template");
  if (path === undefined) return { object: instance, sources: [instance] };
  const template = await files.open(path, "a Tiled template", instance);
  if (!template.has("object")) throw template.wrong("object", "an object");
  const base = template.child("object");
  if (base.path("template")) throw base.error("a template cannot have a template of its own");
  // Every instance reads it again, and joins each path in it to the template's own.
  const { firstgid, source } = template.child("tileset").values;
  const valueCount = countValues([base.values, firstgid, source], base, CHARACTERS_PER_VALUE);
  budget.spend(valueCount > 8 * FAST_PROPERTIES ? "entry" : "value", valueCount * (1 + path.length / 64), instance);

  const values = { ...base.values };
  if (SHAPE_FIELDS.some((key) => instance.has(key))) for (const key of SHAPE_FIELDS) values[key] = undefined;
  const object = new Fields({ ...values, ...instance.values }, `${instance.where}, with ${path}`, path);
  const tileset = base.has("gid") && !instance.has("gid") ? template.child("tileset") : undefined;
  return { object, sources: [base, instance], tileset };
}
