import type { Vec3 } from "../../query/types.js";
import type { Fields } from "../files/fields.js";
import { MAX_SIDE } from "../limits.js";
import { point, shift } from "../shapes/affine.js";
import { boxOutline, shapesOf } from "../shapes/outline.js";
import type { LevelLayer, LevelObject } from "../types.js";
import { readTags } from "./definitions.js";
import { type PlaceCell, readFieldValues } from "./field-values.js";
import type { LayerSource } from "./layer.js";

export function readEntities(source: LayerSource, layer: LevelLayer): LevelObject[] {
  const { fields, origin } = source;
  let side: number | undefined;
  const middleOf = (column: number, row: number): Vec3 => {
    side ??= fields.integer("__gridSize", 1, MAX_SIDE);
    return point(origin.x + (column + 0.5) * side, origin.y + (row + 0.5) * side);
  };
  return fields.children("entityInstances", "entity").map((entity) => readEntity(entity, layer, source, middleOf));
}

function readEntity(entity: Fields, layer: LevelLayer, source: LayerSource, middleOf: PlaceCell): LevelObject {
  const { definitions, budget, origin } = source;
  const definition = definitions.ofEntity(entity);
  const size = point(entity.number("width", definition.size?.x), entity.number("height", definition.size?.y));
  const pivot = definition.pivot && !entity.has("__pivot") ? { ...definition.pivot } : point(...entity.pair("__pivot"));
  const tags = entity.has("__tags") ? readTags(entity, "__tags") : [...definition.tags];
  const color = entity.text("__smartColor", definition.color);
  const { tileOpacity, tileRenderMode, nineSliceBorders } = definition;
  budget.spend("object", 1, entity);
  budget.spend("value", tags.length, entity);

  const name = entity.text("__identifier");
  const [x, y] = entity.pair("px");
  const anchor = point(origin.x + x, origin.y + y);
  const position = point(anchor.x - pivot.x * size.x, anchor.y - pivot.y * size.y);
  const tile = definitions.catalog.idOfPicture(entity.child("__tile"));
  return {
    id: entity.text("iid", ""),
    name,
    type: name,
    tags,
    layer: layer.name,
    order: layer.order,
    visible: layer.visible,
    opacity: tile === 0 ? 1 : tileOpacity,
    position,
    anchor,
    pivot,
    size,
    rotation: 0,
    tile,
    flip: 0,
    ...(tile !== 0 && { tileRenderMode }),
    ...(tile !== 0 && tileRenderMode === "NineSlice" && { nineSliceBorders: [...nineSliceBorders] }),
    ...(color && { color }),
    shapes: shapesOf(boxOutline(size), shift(position.x, position.y)),
    properties: readFieldValues(entity, definitions.catalog, budget, middleOf),
  };
}
