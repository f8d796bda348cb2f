import { CellMask } from "../../cells/store/cell-mask.js";
import type { Chunk } from "../../cells/store/chunk.js";
import type { UnsavedEdits } from "../types.js";

interface Edits {
  /** What the chunk added to the total. */
  bytes: number;
  /** The voxels that have changed since its last save began. */
  fresh: CellMask | null;
  /** Those that saves have carried, none of which has succeeded. One that failed may have landed all the same. */
  sent: CellMask | null;
}

/** The chunks with unsaved edits, and which of their voxels those changed. A save writes only these. */
export class DirtyChunks implements UnsavedEdits {
  bytes = 0;
  readonly #edits = new Map<Chunk, Edits>();

  get size(): number {
    return this.#edits.size;
  }

  keys(): Iterable<Chunk> {
    return this.#edits.keys();
  }

  has(chunk: Chunk): boolean {
    return this.#edits.has(chunk);
  }

  /** Whether the chunk has an edit that no save has carried. */
  isFresh(chunk: Chunk): boolean {
    return Boolean(this.#edits.get(chunk)?.fresh);
  }

  /** Where an edit marks its voxels, before it calls `add`. */
  changesOf(chunk: Chunk): CellMask {
    const edits = this.#editsOf(chunk);
    edits.fresh ??= new CellMask(volumeOf(chunk));
    return edits.fresh;
  }

  add(chunk: Chunk): void {
    const edits = this.#editsOf(chunk);
    const bytes = chunk.bytes + (volumeOf(chunk) >> 3);
    this.bytes += bytes - edits.bytes;
    edits.bytes = bytes;
  }

  changedIn(chunk: Chunk): CellMask | undefined {
    const edits = this.#edits.get(chunk);
    return edits && new CellMask(volumeOf(chunk)).include(edits.sent).include(edits.fresh);
  }

  beginSave(chunk: Chunk): void {
    const edits = this.#editsOf(chunk);
    edits.sent = edits.sent?.include(edits.fresh) ?? edits.fresh;
    edits.fresh = null;
  }

  /** After a success. An edit made during the save keeps the chunk dirty. */
  endSave(chunk: Chunk): void {
    const edits = this.#editsOf(chunk);
    edits.sent = null;
    if (edits.fresh !== null) return;
    this.bytes -= edits.bytes;
    this.#edits.delete(chunk);
  }

  #editsOf(chunk: Chunk): Edits {
    let edits = this.#edits.get(chunk);
    if (edits === undefined) {
      edits = { bytes: 0, fresh: null, sent: null };
      this.#edits.set(chunk, edits);
    }
    return edits;
  }
}

function volumeOf({ shift }: Chunk): number {
  return 1 << (3 * shift);
}
