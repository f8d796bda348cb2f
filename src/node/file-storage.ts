import { randomUUID } from "node:crypto";
import { access, mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { badType } from "../internal/checks.js";
import { crc32 } from "../internal/crc32.js";
import { FormatError } from "../internal/format-error.js";
import type { ChunkStorage } from "../voxel/types.js";
import { absent, codeOf, inTurn, syncFolder, writeDurably } from "./files.js";

const LAYOUT_VERSION = 1;
const SHARD_MASK = 0xfff;
/** Each process that opens the folder can spoil one try, by clearing the temporary file as if it were stale. */
const MAX_TRIES = 8;

class Folder {
  readonly #directory: string;
  readonly #root: string;
  readonly #temporaries: string;
  /** The folders whose own names are known to be on the disk. */
  readonly #durable = new Set<string>();
  /** Whether the root has been seen on the disk. */
  #exists = false;
  #opening: Promise<void> | undefined;

  constructor(directory: string) {
    this.#directory = directory;
    this.#root = join(directory, `v${LAYOUT_VERSION}`);
    this.#temporaries = join(this.#root, "tmp");
  }

  async read(key: string): Promise<Uint8Array | undefined> {
    await this.#open();
    const bytes = await readFile(this.#pathOf(key)).catch(absent);
    // A disk that has gone away must not pass for an empty world, whose chunks would later replace the saved ones.
    if (bytes === undefined && this.#exists) await access(this.#root);
    this.#exists ||= bytes !== undefined;
    return bytes;
  }

  async write(key: string, bytes: Uint8Array): Promise<void> {
    await this.#open();
    const path = this.#pathOf(key);
    for (let tries = 1; ; tries++) {
      try {
        await this.#replace(path, bytes);
        break;
      } catch (error) {
        if (codeOf(error) !== "ENOENT" || tries === MAX_TRIES) throw error;
      }
    }
    this.#exists = true;
    await this.#syncUpwards(dirname(path));
  }

  /** Once, unless it fails. */
  #open(): Promise<void> {
    this.#opening ??= this.#checkAndClear().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  async #checkAndClear(): Promise<void> {
    const names = (await readdir(this.#directory).catch(absent)) ?? [];
    const newer = names.find((name) => /^v\d+$/.test(name) && Number(name.slice(1)) > LAYOUT_VERSION);
    if (newer !== undefined) {
      throw new FormatError(`${this.#directory} has layout ${newer}, newer than this partitia reads: upgrade it.`);
    }
    // A folder that may only be read keeps its leftovers.
    const leftovers = await readdir(this.#temporaries).catch(() => []);
    for (const name of leftovers) await discard(join(this.#temporaries, name));
  }

  /** Any key makes one plain name, which no other shares even where case does not count. */
  #pathOf(key: string): string {
    const name = key.replace(/[^a-z\d_-]/g, (unit) => `%${hex(unit.charCodeAt(0), 4)}`);
    return join(this.#root, hex(crc32(Buffer.from(name)) & SHARD_MASK, 3), `${name}.bin`);
  }

  async #replace(path: string, bytes: Uint8Array): Promise<void> {
    await mkdir(this.#temporaries, { recursive: true });
    await mkdir(dirname(path), { recursive: true });
    const temporary = join(this.#temporaries, `${randomUUID()}.tmp`);
    try {
      await writeDurably(temporary, bytes);
      await rename(temporary, path);
    } catch (error) {
      await discard(temporary);
      throw error;
    }
  }

  async #syncUpwards(folder: string): Promise<void> {
    await syncFolder(folder);
    if (this.#durable.has(folder) || dirname(folder) === folder) return;
    await this.#syncUpwards(dirname(folder));
    this.#durable.add(folder);
  }
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

/** A temporary file that cannot be removed does no harm. */
function discard(path: string): Promise<void> {
  return rm(path).catch(() => undefined);
}

/**
 * Chunks in a folder, which the first save creates. A crash at any moment leaves each chunk whole, old or new, and
 * a save resolves once it is on the disk. Several processes may share the folder. `get` and `set` reject with the
 * system's error, or with a `FormatError` if a newer partitia laid the folder out.
 * @param directory A relative path starts from the present working directory.
 * @throws `TypeError` if `directory` is not a path.
 */
export function fileStorage(directory: string): ChunkStorage {
  if (typeof directory !== "string" || directory === "") throw badType("directory", directory, "the path of a folder");
  const folder = new Folder(resolve(directory));
  return {
    get: (key): Promise<Uint8Array | undefined> => inTurn(() => folder.read(key)),
    set: (key, bytes): Promise<void> => inTurn(() => folder.write(key, bytes)),
  };
}
