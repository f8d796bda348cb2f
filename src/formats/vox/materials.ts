import type { ByteReader } from "../files/byte-reader.js";
import { toNumber } from "../files/fields.js";
import { readDictionary } from "./dictionary.js";

/** How one colour of a MagicaVoxel palette takes light. */
export interface VoxMaterial {
  /** "diffuse", "metal", "glass", "emit", "blend" or "media", which is the editor's cloud. */
  type: string;
  /** 0 to 1. */
  roughness: number;
  /** 0 to 1; 0 unless it is metal or a blend. */
  metalness: number;
  /** 0 to 1; 0 unless it is glass or a blend. */
  transparency: number;
  /** 0 to 1; 0 unless it emits. `properties.flux` is the power that goes with it. */
  emission: number;
  /** The index of refraction, from 1. */
  ior: number;
  /** Every setting as the file has it, less the leading underscores. The editor also keeps those of other types. */
  properties: Record<string, number | string>;
}

export type Settings = VoxMaterial["properties"];

const OLD_TYPES = ["diffuse", "metal", "glass", "emit"];
/** By their bits in a MATT chunk, under the names that MATL gave them. */
const OLD_SETTINGS = ["plastic", "rough", "spec", "ior", "att", "flux", "glow"];
/** As many as a float holds. */
const FLOAT_DIGITS = 7;

/** From a MATL chunk, after its id. */
export function readSettings(content: ByteReader): Settings {
  const bare = (text: string): string => text.replace(/^_/, "");
  return Object.fromEntries(
    Array.from(readDictionary(content), ([key, text]) => {
      const number = toNumber(text);
      return [bare(key), Number.isFinite(number) ? number : bare(text)];
    }),
  );
}

/** From a MATT chunk, which MagicaVoxel wrote before 0.99, after its id. */
export function readOldSettings(content: ByteReader): Settings {
  const readFloat = (): number => {
    const { buffer, byteOffset } = content.take(4);
    return Number(new DataView(buffer, byteOffset).getFloat32(0, true).toPrecision(FLOAT_DIGITS));
  };
  const type = content.unsigned(4);
  if (type >= OLD_TYPES.length) throw content.error(`material type ${type} is unknown`);
  const settings: Settings = { type: OLD_TYPES[type], weight: readFloat() };
  const present = content.unsigned(4);
  for (const [bit, name] of OLD_SETTINGS.entries()) if (present & (1 << bit)) settings[name] = readFloat();
  return settings;
}

/** What is not set is as in a new palette. Older versions have one `weight`, whose meaning goes by the type. */
export function materialOf(properties: Settings = {}): VoxMaterial {
  const type = String(properties.type ?? "diffuse");
  const firstOf = (...names: string[]): number | undefined =>
    names.map((name) => properties[name]).find((value): value is number => Number.isFinite(value));
  const strength = (types: string[], ...names: string[]): number =>
    types.includes(type) ? (firstOf(...names, "weight") ?? 0) : 0;
  return {
    type,
    roughness: firstOf("rough") ?? 0.1,
    metalness: strength(["metal", "blend"], "metal"),
    transparency: strength(["glass", "blend"], "trans", "alpha"),
    emission: strength(["emit"], "emit"),
    // The file's `ior` is one less than the index.
    ior: firstOf("ri") ?? 1 + (firstOf("ior") ?? 0.3),
    properties: { ...properties },
  };
}
