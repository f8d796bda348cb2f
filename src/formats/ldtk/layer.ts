import type { Bounds, Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Fields } from "../files/fields.js";
import type { LevelLayer } from "../types.js";
import type { Definitions } from "./definitions.js";

/** One layer of one level, as it is being read. */
export interface LayerSource {
  readonly fields: Fields;
  readonly definitions: Definitions;
  readonly budget: Budget;
  /** Of the level. */
  readonly bounds: Bounds;
  /** Where the layer's pixel (0, 0) lies in the world. */
  readonly origin: Vec3;
}

/** What layers of every type have. */
export function readLayer({ fields, definitions }: LayerSource, order: number): LevelLayer {
  const { parallax, parallaxScaling } = definitions.ofLayer(fields);
  return {
    name: fields.text("__identifier"),
    type: "",
    order,
    visible: fields.flag("visible", true),
    opacity: fields.number("__opacity", 1),
    parallax: { ...parallax },
    ...(parallaxScaling && { parallaxScaling }),
    properties: { type: fields.text("__type"), ...(fields.has("iid") && { iid: fields.text("iid") }) },
  };
}

/** The editor masks a layer to its level. The square is in the layer's pixels. */
export function showsInLevel(
  { origin, bounds: { min, max } }: LayerSource,
  left: number,
  top: number,
  side: number,
): boolean {
  const [x, y] = [origin.x + left, origin.y + top];
  return x + side > min.x && x < max.x && y + side > min.y && y < max.y;
}
