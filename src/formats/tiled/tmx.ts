import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { toNumber } from "../files/fields.js";
import type { Place } from "../files/place.js";

type Json = Record<string, unknown>;

const LAYER_ELEMENTS = ["layer", "objectgroup", "imagelayer", "group"];
/** Elements, after their parents, that become one field of the same name. */
const SINGLE_ELEMENTS = [
  "template/tileset",
  "template/object",
  "tile/objectgroup",
  "tileset/grid",
  "tileset/tileoffset",
];

/** Gives a TMX, TSX or TX file the fields of Tiled's JSON, so that one reader serves both. Values stay text. */
export function readTmx(text: string, place: Place): Json {
  let root: XmlElement;
  try {
    // A document without a root does not parse.
    root = parseXml(text).root as XmlElement;
  } catch (error) {
    // The parser recurses, and overflows the stack: an InternalError in Firefox.
    if (error instanceof RangeError || (error as Error).name === "InternalError") throw place.tooDeep();
    throw place.parseError("the XML is cut short or not valid", error);
  }
  return { ...convert(root, place, 0), type: root.name };
}

function elementsOf({ children }: XmlElement, name?: string): XmlElement[] {
  return children.filter((child): child is XmlElement => child instanceof XmlElement && (!name || child.name === name));
}

function convert(element: XmlElement, place: Place, depth: number): Json {
  place.checkDepth(depth);
  const json: Json = { ...element.attributes };
  const lists: Record<string, Json[]> = {};
  const inner = (child: XmlElement): Json => convert(child, place, depth + 1);
  const append = (key: string, item: Json): void => {
    lists[key] ??= [];
    lists[key].push(item);
  };
  for (const child of elementsOf(element)) {
    const { name, attributes } = child;
    if (SINGLE_ELEMENTS.includes(`${element.name}/${name}`)) json[name] = inner(child);
    else if (LAYER_ELEMENTS.includes(name))
      append("layers", { ...inner(child), type: name === "layer" ? "tilelayer" : name });
    else if (name === "tileset" || name === "tile" || name === "object") append(`${name}s`, inner(child));
    else if (name === "properties") json.properties = elementsOf(child, "property").map(inner);
    else if (name === "item") append("value", inner(child));
    else if (name === "ellipse" || name === "capsule" || name === "point") json[name] = true;
    else if (name === "polygon" || name === "polyline") json[name] = pointsOf(attributes.points ?? "");
    else if (name === "text") json.text = { ...attributes, text: child.text };
    else if (name === "animation") json.animation = elementsOf(child, "frame").map(inner);
    else if (name === "data") Object.assign(json, dataOf(child));
    else if (name === "image") Object.assign(json, imageOf(child));
  }
  // Text of several lines is the element's content.
  const holdsValue = element.name === "property" || element.name === "item";
  if (holdsValue && (json.type ?? "string") === "string") json.value ??= element.text;
  return { ...json, ...lists };
}

function imageOf(element: XmlElement): Json {
  const { source, format = "png", width, height, trans } = element.attributes;
  const [data] = elementsOf(element, "data");
  const image = source || (data && `data:image/${format};base64,${data.text.replace(/\s/g, "")}`);
  return { image, imagewidth: width, imageheight: height, transparentcolor: trans };
}

function pointsOf(text: string): Json[] {
  const pairs = text.split(",").map((part) => part.trim());
  return (pairs.join(",").match(/\S+/g) ?? []).map((pair) => {
    const [x, ...rest] = pair.split(",");
    return { x, y: rest.join(",") };
  });
}

function dataOf(data: XmlElement): Json {
  const { encoding, compression } = data.attributes;
  const cellsOf = (holder: XmlElement): unknown =>
    encoding ? holder.text : elementsOf(holder, "tile").map(({ attributes: { gid } }) => toNumber(gid ?? 0));
  const chunks = elementsOf(data, "chunk").map((chunk) => ({ ...chunk.attributes, data: cellsOf(chunk) }));
  return chunks.length > 0 ? { encoding, compression, chunks } : { encoding, compression, data: cellsOf(data) };
}
