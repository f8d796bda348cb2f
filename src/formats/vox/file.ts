import type { Budget } from "../budget.js";
import { ByteReader } from "../files/byte-reader.js";
import { headOf } from "../files/bytes.js";
import { type Place, quote } from "../files/place.js";
import { type Dictionary, readDictionary } from "./dictionary.js";
import { frameOf, type Keyframe, sample } from "./keyframes.js";
import { readOldSettings, readSettings, type Settings } from "./materials.js";
import { PALETTE_BYTES } from "./palette.js";
import { NO_TRANSFORM, readTransform, type Transform, tween } from "./transform.js";

/** x, y, z and the colour. */
export const VOXEL_BYTES = 4;

const VERSIONS = [150, 200];
const MAX_MODEL_SIDE = 256;

export interface Model {
  readonly size: readonly number[];
  readonly voxels: Uint8Array;
}

/** A transform, a group or a shape, as it is at the chosen frame. */
interface SceneNode {
  readonly place: Place;
  readonly hidden: boolean;
  layer?: number;
  transform: Transform;
  children: number[];
  model?: number;
  /** Of its last keyframe. */
  lastFrame: number;
}

export interface VoxFile {
  readonly models: Model[];
  readonly nodes: Map<number, SceneNode>;
  readonly hiddenLayers: Set<number>;
  /** By colour index. */
  readonly materials: Map<number, Settings>;
  colors?: Uint8Array;
  indexMap?: Uint8Array;
}

/** Checks a file's chunks and takes what one frame needs from them. Voxels stay views of `bytes`. */
export function parseVox(bytes: Uint8Array, frame: number, place: Place, budget: Budget): VoxFile {
  const magic = headOf(bytes, 4);
  if (magic !== "VOX ") throw place.error(`expected it to begin "VOX ", but it begins ${quote(magic)}`);
  const header = new ByteReader(bytes, `${place.where}, header`);
  header.take(4);
  const version = header.unsigned(4);
  if (!VERSIONS.includes(version)) throw header.error(`version ${version} is unknown; 150 and 200 are read`);
  const main = readChunk(header, 0, place);
  if (main.id !== "MAIN") throw main.content.error('expected the chunk "MAIN"');

  const file: VoxFile = { models: [], nodes: new Map(), hiddenLayers: new Set(), materials: new Map() };
  const chunks = new ByteReader(main.children, main.content.where);
  const start = header.position - main.children.length;
  let size: number[] | undefined;
  let material: { id: string; bytes: Uint8Array; settings: Settings } | undefined;
  while (chunks.remaining > 0) {
    const { id, content } = readChunk(chunks, start, place);
    if (id === "SIZE") {
      size = readSize(content);
    } else if (id === "XYZI") {
      if (size === undefined) throw content.error('no "SIZE" chunk comes before it');
      file.models.push(readModel(content, size));
      size = undefined;
    } else if (id === "RGBA") {
      file.colors = content.take(PALETTE_BYTES);
    } else if (id === "IMAP") {
      file.indexMap = content.rest;
    } else if (id === "MATL" || id === "MATT") {
      const index = content.unsigned(4);
      // The editor saves all 256, most of them alike, and reading each would take longer than a small model does.
      const bytes = content.rest;
      if (material?.id !== id || !areEqual(material.bytes, bytes)) {
        material = { id, bytes, settings: id === "MATL" ? readSettings(content) : readOldSettings(content) };
      }
      budget.spend("entry", Object.keys(material.settings).length, content);
      file.materials.set(index, material.settings);
    } else if (id === "LAYR") {
      const layer = content.unsigned(4);
      if (isHidden(readDictionary(content))) file.hiddenLayers.add(layer);
    } else if (id === "nTRN" || id === "nGRP" || id === "nSHP") {
      const nodeId = content.unsigned(4);
      if (file.nodes.has(nodeId)) throw content.error(`node ${nodeId} is defined twice`);
      file.nodes.set(nodeId, readNode(id, content, frame, budget));
    }
  }
  return file;
}

/** `start` is where the reader's bytes begin in the file. */
function readChunk(
  reader: ByteReader,
  start: number,
  place: Place,
): { id: string; content: ByteReader; children: Uint8Array } {
  const at = start + reader.position;
  const id = headOf(reader.take(4), 4);
  const [contentLength, childrenLength] = [reader.unsigned(4), reader.unsigned(4)];
  const rest = reader.take(Math.min(contentLength + childrenLength, reader.remaining));
  const whole = new ByteReader(rest, `${place.where}, chunk ${quote(id)} at byte ${at}`);
  return { id, content: new ByteReader(whole.take(contentLength), whole.where), children: whole.take(childrenLength) };
}

function readSize(content: ByteReader): number[] {
  const size = [content.unsigned(4), content.unsigned(4), content.unsigned(4)];
  if (Math.max(...size) > MAX_MODEL_SIDE) {
    throw content.error(`the model is ${size.join(" × ")}, but the limit is ${MAX_MODEL_SIDE} a side`);
  }
  return size;
}

function readModel(content: ByteReader, size: number[]): Model {
  const voxels = content.take(VOXEL_BYTES * content.unsigned(4));
  for (let at = 0; at < voxels.length; at += VOXEL_BYTES) {
    const [x, y, z] = [voxels[at], voxels[at + 1], voxels[at + 2]];
    if (x >= size[0] || y >= size[1] || z >= size[2]) {
      throw content.error(`the voxel at ${x}, ${y}, ${z} lies outside its model of ${size.join(" × ")}`);
    }
  }
  return { size, voxels };
}

function readNode(id: string, content: ByteReader, frame: number, budget: Budget): SceneNode {
  const attributes = readDictionary(content);
  const loops = attributes.get("_loop") === "1";
  const node: SceneNode = {
    place: content,
    hidden: isHidden(attributes),
    transform: NO_TRANSFORM,
    children: [],
    lastFrame: 0,
  };
  const readKeyframes = <Value>(read: () => [Value, Dictionary]): Keyframe<Value>[] => {
    const keyframes: Keyframe<Value>[] = [];
    for (let count = content.unsigned(4); count > 0; count--) {
      budget.spend("element", 1, content);
      const [value, entries] = read();
      keyframes.push({ value, frame: frameOf(entries, content) });
      node.lastFrame = Math.max(node.lastFrame, keyframes[keyframes.length - 1].frame);
    }
    return keyframes;
  };

  if (id === "nGRP") {
    for (let count = content.unsigned(4); count > 0; count--) node.children.push(content.unsigned(4));
  } else if (id === "nSHP") {
    const models = readKeyframes(() => [content.unsigned(4), readDictionary(content)]);
    if (models.length > 0) node.model = sample(models, frame, loops);
  } else {
    node.children.push(content.unsigned(4));
    // Reserved.
    content.take(4);
    node.layer = content.unsigned(4);
    const transforms = readKeyframes(() => {
      const entries = readDictionary(content);
      return [readTransform(entries, content), entries];
    });
    if (transforms.length > 0) node.transform = sample(transforms, frame, loops, tween);
  }
  return node;
}

function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

function isHidden(attributes: Dictionary): boolean {
  return attributes.get("_hidden") === "1";
}
