import { randomInt, randomUUID } from "node:crypto";
import { access, mkdir, readdir, readFile, rename, stat, unlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { badType } from "../internal/checks.js";
import { crc32 } from "../internal/crc32.js";
import { FormatError } from "../internal/format-error.js";
import { inOrder } from "../internal/in-order.js";
import type { ChunkStorage } from "../voxel/types.js";
import { absent, inTurn, isLocked, syncFolder, writeDurably } from "./files.js";

const LAYOUT_VERSION = 1;
const SHARD_MASK = 0xfff;
/** Against other writers of the same record. */
const MAX_TRIES = 100;
/** About 4 seconds in all. */
const MAX_LOCKED_TRIES = 30;
const MAX_BACKOFF_MS = 2000;
/** An hour: no save takes so long, so a temporary file of this age was left by a crash. */
const STALE_MS = 3_600_000;

/** The write in hand of each file, so that a process is not its own rival. */
const writes = new Map<string, Promise<void>>();

class Displaced extends Error {}

class Folder {
  readonly #directory: string;
  readonly #root: string;
  readonly #temporaries: string;
  /** The folders whose own names are known to be on the disk. */
  readonly #durable = new Set<string>();
  /** Whether the root has been seen on the disk. */
  #exists = false;
  #swept = false;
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

  /** `make` is called once for each try, when no rival that began earlier can write any more. */
  async write(key: string, make: () => Uint8Array | Promise<Uint8Array>): Promise<void> {
    const path = this.#pathOf(key);
    await inOrder(writes, path, () => persist(() => this.#replace(path, make)));
  }

  async *keys(): AsyncGenerator<string> {
    await this.#open();
    if (this.#exists) await access(this.#root);
    for (const shard of (await readdir(this.#root).catch(absent)) ?? []) {
      if (!/^[\da-f]{3}$/.test(shard)) continue;
      for (const file of await readdir(join(this.#root, shard))) {
        const name = /^([a-z\d_%-]*)\.bin$/.exec(file)?.[1];
        if (name !== undefined) yield name.replace(/%(.{4})/g, (_, unit) => String.fromCharCode(Number(`0x${unit}`)));
      }
    }
  }

  /** Once, unless it fails. */
  #open(): Promise<void> {
    this.#opening ??= this.#checkLayout().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  async #checkLayout(): Promise<void> {
    const names = (await readdir(this.#directory).catch(absent)) ?? [];
    const newer = names.find((name) => /^v\d+$/.test(name) && Number(name.slice(1)) > LAYOUT_VERSION);
    if (newer !== undefined) {
      throw new FormatError(`${this.#directory} has layout ${newer}, newer than this partitia reads: upgrade it.`);
    }
  }

  /** Any key makes one plain name, which no other shares even where case does not count. */
  #pathOf(key: string): string {
    const name = key.replace(/[^a-z\d_-]/g, (unit) => `%${hex(unit.charCodeAt(0), 4)}`);
    return join(this.#root, hex(crc32(Buffer.from(name)) & SHARD_MASK, 3), `${name}.bin`);
  }

  /**
   * Compare-and-swap without a lock, which a killed process would leave behind. A writer creates its temporary file,
   * deletes those of its rivals, and only then reads. So its rename succeeds only if nobody has written since.
   */
  async #replace(path: string, make: () => Uint8Array | Promise<Uint8Array>): Promise<void> {
    await this.#open();
    if (this.#exists) await access(this.#root);
    await mkdir(this.#temporaries, { recursive: true });
    await mkdir(dirname(path), { recursive: true });
    const prefix = `${hex(crc32(Buffer.from(basename(path))), 8)}.`;
    const temporary = join(this.#temporaries, `${prefix}${randomUUID()}.tmp`);
    try {
      await writeFile(temporary, "", { flag: "wx" });
      const others = (await readdir(this.#temporaries)).filter((name) => name !== basename(temporary));
      for (const name of others) if (name.startsWith(prefix)) await unlink(join(this.#temporaries, name)).catch(absent);
      if (!this.#swept) await this.#sweep(others, temporary);
      const bytes = await make();
      await writeDurably(temporary, bytes)
        .then(() => rename(temporary, path))
        .catch((cause) => {
          absent(cause);
          throw new Displaced(`Other writers kept replacing ${path}.`, { cause });
        });
    } catch (error) {
      await discard(temporary);
      throw error;
    }
    this.#exists = true;
    await this.#syncUpwards(dirname(path));
  }

  /** Deletes what crashes left. A `fresh` file tells the time by the disk's own clock. */
  async #sweep(names: string[], fresh: string): Promise<void> {
    this.#swept = true;
    const timeOf = (path: string): Promise<number> =>
      stat(path).then(
        ({ mtimeMs }) => mtimeMs,
        () => Number.NaN,
      );
    const now = await timeOf(fresh);
    for (const name of names) {
      const path = join(this.#temporaries, name);
      if (now - (await timeOf(path)) > STALE_MS) await discard(path);
    }
  }

  async #syncUpwards(folder: string): Promise<void> {
    await syncFolder(folder);
    if (this.#durable.has(folder) || dirname(folder) === folder) return;
    await this.#syncUpwards(dirname(folder));
    this.#durable.add(folder);
  }
}

/** Tries again, after a random and growing wait, while a rival or a lock is in the way. */
async function persist<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await inTurn(work);
    } catch (error) {
      const mayPass = error instanceof Displaced ? tries < MAX_TRIES : isLocked(error) && tries < MAX_LOCKED_TRIES;
      if (!mayPass) throw error;
    }
    await sleep(randomInt(Math.min(tries * tries, MAX_BACKOFF_MS)));
  }
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

/** A temporary file that cannot be removed does no harm. */
function discard(path: string): Promise<void> {
  return unlink(path).catch(() => undefined);
}

/**
 * Chunks in a folder, which the first save creates. A crash at any moment leaves each chunk whole, old or new, and
 * a save resolves once it is on the disk. Any number of processes may edit one world. The methods reject with the
 * system's error, or with a `FormatError` if a newer partitia laid the folder out.
 * @param directory A relative path starts from the present working directory.
 * @throws `TypeError` if `directory` is not a path.
 */
export function fileStorage(directory: string): ChunkStorage & Required<Pick<ChunkStorage, "keys">> {
  if (typeof directory !== "string" || directory === "") throw badType("directory", directory, "the path of a folder");
  const folder = new Folder(resolve(directory));
  return {
    get: (key): Promise<Uint8Array | undefined> => persist(() => folder.read(key)),
    set: (key, bytes): Promise<void> => folder.write(key, () => bytes),
    update: (key, merge): Promise<void> => folder.write(key, () => folder.read(key).then(merge)),
    keys: (): AsyncIterable<string> => folder.keys(),
  };
}
