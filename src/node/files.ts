/// <reference types="node" />
import { open } from "node:fs/promises";

/** For the whole process, however many storages it has. */
const MAX_OPEN_FILES = 32;
/** What a system says when it cannot sync a folder at all, as Windows cannot, or may not read it. */
const CANNOT_SYNC = ["EACCES", "EINVAL", "EISDIR", "ENOTSUP", "EPERM", "EROFS"];

/** What Windows says while another program, such as a virus scanner, has a file open. */
const LOCKED = ["EACCES", "EBUSY", "EPERM"];

const turns = { taken: 0, waiting: new Set<() => void>() };

/** Runs work that has one file open at a time, once few enough others are. */
export async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (turns.taken < MAX_OPEN_FILES) turns.taken++;
  else await new Promise<void>((resolve) => turns.waiting.add(resolve));
  try {
    return await work();
  } finally {
    const [next] = turns.waiting;
    if (turns.waiting.delete(next)) next();
    else turns.taken--;
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

export function isLocked(error: unknown): boolean {
  return process.platform === "win32" && LOCKED.includes(codeOf(error));
}

/** For `catch`: only "no such file" means absent. */
export function absent(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
}

/** Fills an empty file, and resolves once its bytes are on the disk. It never creates one. */
export async function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, "r+");
  try {
    await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Resolves once the names in a folder are on the disk. */
export async function syncFolder(path: string): Promise<void> {
  try {
    const folder = await open(path, "r");
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    if (!CANNOT_SYNC.includes(codeOf(error))) throw error;
  }
}
