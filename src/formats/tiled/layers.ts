import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import { type Fields, inherit, withoutGaps } from "../files/fields.js";
import { point } from "../shapes/affine.js";
import type { ImageLayer, LevelLayer, ObjectLayer } from "../types.js";
import { multiplyColors, readColor } from "./color.js";
import { readProperties } from "./properties.js";

/** A layer with what its groups pass down to it. */
export interface Flattened {
  readonly source: Fields;
  /** Such as "tilelayer". */
  readonly kind: string;
  /** In pixels of the screen. */
  readonly offset: Vec3;
  readonly layer: LevelLayer;
}

/** All layers of a map but its groups, from the bottom up. */
export function flattenLayers(map: Fields, budget: Budget): Flattened[] {
  const all: Flattened[] = [];
  const visit = (holder: Fields, group: Flattened | undefined, depth: number): void => {
    holder.checkDepth(depth);
    for (const source of holder.children("layers", "layer")) {
      const flattened = readLayer(source, group, all.length, budget);
      if (flattened.kind === "group") visit(source, flattened, depth + 1);
      else all.push(flattened);
    }
  };
  visit(map, undefined, 0);
  return all;
}

function readLayer(source: Fields, group: Flattened | undefined, order: number, budget: Budget): Flattened {
  budget.spend("object", 1, source);
  const { visible = true, opacity = 1, parallax = point(1, 1), tintColor, properties } = group?.layer ?? {};
  const kind = source.text("type");
  const mode = source.text("mode", "normal");
  const layer: LevelLayer = {
    name: (group ? `${group.layer.name}/` : "") + source.text("name", ""),
    type: source.text("class", ""),
    order,
    visible: source.flag("visible", true) && visible,
    opacity: source.number("opacity", 1) * opacity,
    parallax: point(source.number("parallaxx", 1) * parallax.x, source.number("parallaxy", 1) * parallax.y),
    ...withoutGaps({
      tintColor: multiplyColors(tintColor, readColor(source, "tintcolor")),
      blendMode: mode === "normal" ? undefined : mode,
    }),
    properties: { ...inherit(properties, budget, source), ...readProperties(source) },
  };
  // Its name begins with those of its groups, each of which passes it on.
  budget.spend("byte", layer.name.length, source);
  // Before Tiled 0.15, an image layer kept its offset in x and y.
  const prefix = kind === "imagelayer" && !source.has("offsetx") && !source.has("offsety") ? "" : "offset";
  const { x, y } = group?.offset ?? point(0, 0);
  return { source, kind, layer, offset: point(x + source.number(`${prefix}x`, 0), y + source.number(`${prefix}y`, 0)) };
}

export function readObjectLayer({ source, layer }: Flattened): ObjectLayer {
  const drawOrder = source.choice("draworder", ["topdown", "index"]);
  return { ...layer, drawOrder, ...withoutGaps({ color: readColor(source, "color") }) };
}

export function readImageLayer({ source, layer }: Flattened, position: Vec3): ImageLayer {
  return {
    ...layer,
    image: source.path("image") ?? "",
    position,
    scale: point(1, 1),
    repeatX: source.flag("repeatx", false),
    repeatY: source.flag("repeaty", false),
    ...withoutGaps({ transparentColor: readColor(source, "transparentcolor") }),
  };
}
