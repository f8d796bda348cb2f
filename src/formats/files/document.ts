import type { MapFile } from "../types.js";
import { bytesOf, decodeText, headOf } from "./bytes.js";
import { Fields, isRecord } from "./fields.js";
import { classOf, Place, quote, reasonOf } from "./place.js";

/** Turns a format's XML into the fields of its JSON. */
export type XmlReader = (text: string, place: Place) => Record<string, unknown>;

/** Not a `Response`, a `Blob`, a `URL` or a promise, which are easily passed in place of their contents. */
export function isMapFile(file: unknown): file is MapFile {
  return bytesOf(file) !== undefined || ["String", "Object", "Array", "Module"].includes(classOf(file));
}

/** Parses a file, in whichever form it was given. `where` names it in errors. */
export function openDocument(file: MapFile, where: string, path: string, readXml?: XmlReader): Fields {
  if (!isMapFile(file)) throw new TypeError(`file must be text, bytes or parsed JSON, but is ${quote(file)}.`);
  const place = new Place(where);
  const bytes = bytesOf(file);
  if (bytes && headOf(bytes, 4) === "VOX ") throw place.error("this is a MagicaVoxel file; use readVox");
  const content = bytes ? decodeText(bytes, place) : file;
  return new Fields(typeof content === "string" ? parse(content, place, readXml) : content, where, path);
}

function parse(content: string, place: Place, readXml: XmlReader | undefined): unknown {
  // A byte-order mark counts as white space here.
  const text = content.trimStart();
  if (text === "") throw place.error("the file is empty");
  if (text[0] === "<") {
    if (readXml === undefined) throw place.error("expected JSON, but this is XML; for a Tiled map, use readTiled");
    return readXml(text, place);
  }
  if (text[0] !== "{") throw place.error(`expected the contents of a level file, but it begins ${quote(text)}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const problem = text.trimEnd().endsWith("}") ? "is not valid" : `is cut short after ${text.length} characters`;
    throw place.error(`the JSON ${problem}: ${reasonOf(error)}`, error);
  }
}

/** What a document is, with its article. Old Tiled files do not say, so their fields decide. */
function kindOf({ values }: Fields): string {
  if (isRecord(values.defs)) return "an LDtk project";
  if ("layerInstances" in values) return "an LDtk level";
  const { type } = values;
  if (type === "map" || type === "tileset" || type === "template") return `a Tiled ${type}`;
  if (typeof type === "string") return `a file of type ${quote(type)}`;
  if ("orientation" in values && "layers" in values) return "a Tiled map";
  return "tilewidth" in values ? "a Tiled tileset" : "some other JSON";
}

export function expectKind(document: Fields, kind: string): Fields {
  if (kindOf(document) !== kind) throw document.error(`expected ${kind}, but this is ${kindOf(document)}`);
  return document;
}
