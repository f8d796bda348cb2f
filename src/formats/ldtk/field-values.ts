import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import { copyData, type Fields } from "../files/fields.js";
import { joinPath } from "../files/paths.js";
import type { Properties } from "../types.js";
import type { TileCatalog } from "./tiles.js";

/** The middle of a cell of an entity's layer, in the world. */
export type PlaceCell = (column: number, row: number) => Vec3;

/** The fields of an entity, or of a level, which has no cells for a point to lie in. */
export function readFieldValues(owner: Fields, catalog: TileCatalog, budget: Budget, middleOf?: PlaceCell): Properties {
  const complete = (value: unknown, type: string, field: Fields): unknown => {
    if (type === "FilePath" && typeof value === "string") return joinPath("", value);
    if (value === null || (type !== "Point" && type !== "Tile")) return value;
    const source = field.within(value, "value");
    budget.spend("object", 1, source);
    if (type === "Tile") return { ...source.values, tile: catalog.idOfPicture(source) };
    const middle = middleOf?.(source.number("cx"), source.number("cy"));
    return middle ? { ...source.values, x: middle.x, y: middle.y } : value;
  };
  const entries = owner.children("fieldInstances", "field").map((field) => {
    const type = field.text("__type", "").replace(/^Array<(.*)>$/, "$1");
    const value = copyData(field.values.__value ?? null, field);
    const whole = Array.isArray(value) ? value.map((it) => complete(it, type, field)) : complete(value, type, field);
    return [field.text("__identifier"), whole];
  });
  return Object.fromEntries(entries);
}
