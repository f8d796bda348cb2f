import { FIRST_BLOCK } from "../kernel/layout.js";

/** The compiled kernel, one character for each byte. The build puts it here. */
declare const KERNEL_BYTES: string;

interface Memory {
  readonly buffer: ArrayBuffer;
}

// Browsers and Node both have it, but the language's own types do not.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
  Memory: new (pages: { initial: number; maximum: number }) => Memory;
};

type Traverse = (query: number, tree: number) => number;

export interface Kernel {
  build(tree: number, count: number, scratch: number): void;
  refit(tree: number): void;
  nextOnRay: Traverse;
  nextSwept: Traverse;
  nextNear: Traverse;
  nextInPlanes: Traverse;
}

/** Bytes of the arena. `at` changes when any block is taken or given back. */
export interface Block {
  at: number;
  size: number;
}

const PAGE = 65_536;
/** So that every address is a positive 32-bit integer. */
const MAX_BYTES = 0x7fff_0000;
/** Waste of less than this is not worth a copy. */
const SPARE_BYTES = 0x10_0000;

/**
 * One memory for all trees, since a page gets only about a hundred. It grows and shrinks by copying its blocks to a new
 * one: `memory.grow` detaches a buffer, after which V8 runs every typed array in the program more slowly.
 */
export class Arena {
  kernel!: Kernel;
  floats!: Float32Array;
  words!: Int32Array;

  readonly #module = new WebAssembly.Module(Uint8Array.from(KERNEL_BYTES, (letter) => letter.charCodeAt(0)));
  readonly #blocks = new Set<Block>();
  #used = FIRST_BLOCK;
  #end = FIRST_BLOCK;

  constructor() {
    this.#moveTo(PAGE);
  }

  /** @throws `RangeError` if there is no room, and then changes nothing. */
  take(bytes: number): Block {
    const size = Math.ceil(bytes / 16) * 16;
    if (this.#end + size > this.words.byteLength) {
      const needed = this.#used + size;
      if (needed > MAX_BYTES) throw outOfMemory(size);
      try {
        this.#moveTo(Math.min(needed + this.#used / 4 + SPARE_BYTES / 4, MAX_BYTES));
      } catch (cause) {
        throw outOfMemory(size, cause);
      }
    }
    const block = { at: this.#end | 0, size };
    this.#blocks.add(block);
    this.#end += size;
    this.#used += size;
    return block;
  }

  /** Keeps the first `bytes` of a block. With none, it is gone. */
  shrink(block: Block, bytes: number): void {
    const freed = block.size - bytes;
    if (block.at + block.size === this.#end) this.#end -= freed;
    this.#used -= freed;
    block.size = bytes;
    if (bytes === 0) this.#blocks.delete(block);
    if (this.words.byteLength < 1.5 * this.#used + 2 * SPARE_BYTES) return;
    try {
      this.#moveTo(this.#used + SPARE_BYTES / 16);
    } catch {
      // Without room for the copy, the old memory serves.
    }
  }

  #moveTo(bytes: number): void {
    const pages = Math.ceil(bytes / PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.kernel = new WebAssembly.Instance(this.#module, { env: { memory } }).exports;
    const words = new Int32Array(memory.buffer);
    let end = FIRST_BLOCK;
    for (const block of this.#blocks) {
      words.set(this.words.subarray(block.at / 4, (block.at + block.size) / 4), end / 4);
      block.at = end | 0;
      end += block.size;
    }
    this.#end = end;
    this.words = words;
    this.floats = new Float32Array(memory.buffer);
  }
}

function outOfMemory(bytes: number, cause?: unknown): RangeError {
  const need = `There is no room for a MeshTree that takes ${Math.ceil(bytes / 1e6)} MB to build`;
  return new RangeError(`${need}; all of them share 2 GB at most. Dispose of others, or use a BspTree.`, { cause });
}

const shared: { arena?: Arena | null } = {};

/** Null where WebAssembly or its SIMD is missing or forbidden. */
export function sharedArena(): Arena | null {
  if (shared.arena !== undefined) return shared.arena;
  try {
    shared.arena = new Arena();
  } catch {
    shared.arena = null;
  }
  return shared.arena;
}
