import { copyData, type Fields, isRecord, mapValues, toNumber } from "../files/fields.js";
import type { Properties } from "../types.js";

/** The custom properties of a map, a layer, a tile or an object, each as the type that it declares. */
export function readProperties(owner: Fields, depth = 0): Properties {
  const { properties } = owner.values;
  if (isRecord(properties)) return readOldProperties(owner);
  const entries = owner.children("properties", "property").map((item) => [item.text("name"), readValue(item, depth)]);
  return Object.fromEntries(entries);
}

/** Before Tiled 1.2, JSON held them as a plain object, and their types in another. */
function readOldProperties(owner: Fields): Properties {
  const [properties, types] = [owner.child("properties"), owner.child("propertytypes").values];
  const entries = Object.entries(properties.values).map(([name, value]) => [
    name,
    types[name] === "file" ? (properties.path(name) ?? "") : copyData(value, owner),
  ]);
  return Object.fromEntries(entries);
}

function readValue(property: Fields, depth: number): unknown {
  property.checkDepth(depth);
  const { value } = property.values;
  switch (property.text("type", "string")) {
    case "int":
    case "float":
    case "object":
      if (Number.isNaN(toNumber(value))) throw property.wrong("value", "a number");
      return toNumber(value);
    case "bool":
      return property.flag("value");
    case "file":
      return property.path("value") ?? "";
    case "list":
      return property.children("value", "item").map((item) => readValue(item, depth + 1));
    case "class":
      return isRecord(value) ? readMember(value, property, depth) : readProperties(property, depth + 1);
    default:
      return copyData(value ?? "", property);
  }
}

/** In JSON a class's members are bare values, though the items of a list among them declare their types. */
function readMember(value: unknown, property: Fields, depth: number): unknown {
  property.checkDepth(depth);
  if (Array.isArray(value)) return value.map((item) => readValue(property.within(item, "item"), depth + 1));
  return isRecord(value) ? mapValues(value, (member) => readMember(member, property, depth + 1)) : value;
}

/** Tiled 1.9 alone called it "class". */
export function readType(owner: Fields): string {
  return owner.text("type", "") || owner.text("class", "");
}
