import type { Budget } from "../budget.js";
import type { MapFile } from "../types.js";
import { bytesOf, headOf } from "./bytes.js";
import { Fields, isRecord } from "./fields.js";
import { classOf, type Place, quote } from "./place.js";

// Browsers and Node both have it, but the language's own types do not.
declare const TextDecoder: new (encoding: string, options: { fatal: boolean }) => { decode(bytes: Uint8Array): string };

/** Turns a format's XML into the fields of its JSON. */
export type XmlReader = (text: string, place: Place) => Record<string, unknown>;

/** Not a `Response`, a `Blob`, a `URL` or a promise, which are easily passed in place of their contents. */
export function isMapFile(file: unknown): file is MapFile {
  return bytesOf(file) !== undefined || ["String", "Object", "Array", "Module"].includes(classOf(file));
}

/** Parses the files of one call, in whichever form they are given. */
export class Documents {
  readonly #budget: Budget;
  readonly #readXml: XmlReader | undefined;
  /** One file has many paths, and must add to the budget only once. */
  readonly #texts = new Set<string>();

  constructor(budget: Budget, readXml?: XmlReader) {
    this.#budget = budget;
    this.#readXml = readXml;
  }

  /** The file must be of this `kind`, as `kindOf` words it. */
  open(file: MapFile, kind: string, place: Place): Fields {
    if (!isMapFile(file)) throw new TypeError(`file must be text, bytes or parsed JSON, but is ${quote(file)}.`);
    const text = textOf(file, place);
    this.#pay(text, place);
    const isParsed = typeof file !== "string" && bytesOf(file) === undefined;
    const document = new Fields(isParsed ? file : this.#parse(text, place), place.where, place.file);
    if (kindOf(document) !== kind) throw place.error(`expected ${kind}, but this is ${kindOf(document)}`);
    return document;
  }

  #pay(text: string, place: Place): void {
    if (!this.#texts.has(text)) this.#budget.earn(text.length);
    this.#texts.add(text);
    let elements = 0;
    for (const opening = /<[^/]|\{/g; opening.test(text); ) elements++;
    this.#budget.spend("character", text.length, place);
    this.#budget.spend("element", elements, place);
    // Each may hold a path, which is joined to the file's own.
    this.#budget.spend("character", (elements * place.file.length) / 8, place);
  }

  #parse(content: string, place: Place): unknown {
    // A byte-order mark counts as white space here.
    const text = content.trimStart();
    if (text === "") throw place.error("the file is empty");
    if (text[0] === "<") {
      if (this.#readXml) return this.#readXml(text, place);
      throw place.error("expected JSON, but this is XML; for a Tiled map, use readTiled");
    }
    if (text[0] !== "{") throw place.error(`the file must hold a level's XML or JSON${place.butIs(text)}`);
    try {
      return JSON.parse(text);
    } catch (error) {
      const problem = text.trimEnd().endsWith("}") ? "is not valid" : `is cut short after ${text.length} characters`;
      throw place.parseError(`the JSON ${problem}`, error);
    }
  }
}

function textOf(file: MapFile, place: Place): string {
  if (typeof file === "string") return file;
  const bytes = bytesOf(file);
  if (bytes && headOf(bytes, 4) === "VOX ") throw place.error("this is a MagicaVoxel file; use readVox");
  try {
    return bytes ? new TextDecoder("utf-8", { fatal: true }).decode(bytes) : JSON.stringify(file);
  } catch {
    throw bytes ? place.error("the bytes are not UTF-8 text; if the file is whole, save it as UTF-8") : place.tooDeep();
  }
}

/** What a document is, with its article. Old Tiled files do not say, so their fields decide. */
function kindOf({ values, file }: Fields): string {
  if (isRecord(values.defs)) return "an LDtk project";
  if ("layerInstances" in values) return "an LDtk level";
  if ("customFields" in values && "entities" in values) return "LDtk's simplified export, which holds no tiles";
  const { type } = values;
  if (type === "map" || type === "tileset" || type === "template" || type === "world") return `a Tiled ${type}`;
  if (typeof type === "string") return file ? "a file of another type" : `a file of type ${quote(type)}`;
  if ("maps" in values || "patterns" in values) return "a Tiled world";
  if ("orientation" in values && "layers" in values) return "a Tiled map";
  return "tilewidth" in values ? "a Tiled tileset" : "some other JSON";
}
