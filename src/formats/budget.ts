import { checkLimit, checkObject } from "../internal/checks.js";
import type { Place } from "./files/place.js";

const MIB = 1_048_576;
/** 2^27. */
const DEFAULT_MAX_CELLS = 134_217_728;
// What each MiB of files may spend. The rest of the promised 256 MiB and 3 s is for garbage and for slower runs.
const MEMORY = 150 * MIB;
const NANOSECONDS = 2e9;

/**
 * The bytes and nanoseconds that one of each thing takes in V8. The library reads no clock, so a file gets the same
 * answer on every machine. test/formats/costly-files.ts has the files that hold these to the facts.
 */
const COSTS = {
  /** Memory that is taken in bulk. */
  byte: [1, 1],
  /** A turn of a small loop. */
  step: [0, 5],
  /** Fetching a companion. */
  file: [2000, 230_000],
  /** Parsing. */
  character: [16, 60],
  /** An XML element or a JSON object, parsed and then read. */
  element: [400, 2500],
  /** A copy of a property, or of a field of a template. */
  value: [48, 250],
  /** The same among so many that V8 keeps them in a hash table. */
  entry: [150, 1200],
  layer: [4000, 20_000],
  object: [800, 5500],
  /** A corner of an object's shape. */
  corner: [220, 700],
  /** A corner of a tile's shape under one flip, cut down to its cell and made ready for queries. */
  tileCorner: [450, 7500],
  /** Starting a decompressor, or a block of zstd. */
  stream: [0, 50_000],
  /** Decoding a tile, which may be empty. */
  cell: [0, 8],
  /** A cell of a chunk that is packed, and a run of equal ones in it. */
  packedCell: [0, 15],
  run: [0, 50],
  voxel: [0, 250],
  /** A visit to a node of a MagicaVoxel scene. */
  node: [0, 1500],
} as const;

export type Cost = keyof typeof COSTS;

/**
 * What one call may take, so that a small file cannot claim much memory or time. It grows with the size of the files,
 * and with `maxCells` above its default. Callers spend before they work, wherever they know the amount.
 */
export class Budget {
  readonly #maxCells: number;
  #scale: number;
  #fileBytes = 0;
  #cells = 0;
  #memory = 0;
  #time = 0;

  constructor(options: { maxCells?: number }) {
    checkObject("options", options);
    const { maxCells = DEFAULT_MAX_CELLS } = options;
    this.#maxCells = checkLimit("options.maxCells", maxCells);
    this.#scale = this.#scaleForFiles();
  }

  /** Takes in the size of a file that is read for the first time. */
  earn(fileBytes: number): void {
    this.#fileBytes += fileBytes;
    this.#scale = this.#scaleForFiles();
  }

  spend(cost: Cost, count: number, place: Place): void {
    const price = COSTS[cost];
    this.#memory += count * price[0];
    this.#time += count * price[1];
    if (this.#memory > this.#scale * MEMORY) throw this.#refusal("memory", 256, "MiB", place);
    if (this.#time > this.#scale * NANOSECONDS) throw this.#refusal("work", 3, "s", place);
  }

  /** Throws unless `maxCells` has room for so many more. */
  checkCells(count: number, place: Place): void {
    const total = this.#cells + count;
    if (total <= this.#maxCells) return;
    throw place.error(
      `the file comes to ${total} cells, but the limit is ${this.#maxCells}; raise options.maxCells if that is meant`,
    );
  }

  /** A layer's first path marks each cell that a tile covers. That is no part of reading, so it has a limit of its own. */
  checkCovered(count: number, place: Place): void {
    const limit = Math.floor(this.#scale * DEFAULT_MAX_CELLS);
    if (count <= limit) return;
    throw place.error(`its tiles reach over more cells than the limit for the file's size, ${limit}; ${this.#advice}`);
  }

  spendCells(cost: "cell" | "voxel", count: number, place: Place): void {
    this.checkCells(count, place);
    this.#cells += count;
    this.spend(cost, count, place);
  }

  #scaleForFiles(): number {
    return Math.max(1, this.#fileBytes / MIB) * Math.max(1, this.#maxCells / DEFAULT_MAX_CELLS);
  }

  #refusal(resource: string, promised: number, unit: string, place: Place): Error {
    const limit = `the limit for its size, about ${Math.round(promised * this.#scale)} ${unit}`;
    return place.error(`the file takes more ${resource} than ${limit}; ${this.#advice}`);
  }

  get #advice(): string {
    return `raise options.maxCells above ${Math.max(this.#maxCells, DEFAULT_MAX_CELLS)} if that is meant`;
  }
}
