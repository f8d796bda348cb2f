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
const SPARE_BYTES = 0x20_0000;

/** An instance of the kernel, with views of its memory. */
export class Heap {
  readonly kernel: Kernel;
  readonly floats: Float32Array;
  readonly words: Int32Array;

  /** @throws `RangeError` if there is no room. */
  constructor(module: object, bytes: number) {
    const pages = Math.ceil(bytes / PAGE);
    let memory: Memory;
    try {
      memory = new WebAssembly.Memory({ initial: pages, maximum: Math.min(pages, MAX_BYTES / PAGE) });
    } catch (cause) {
      const need = `There is no room for the ${Math.ceil(bytes / 1e6)} MB that MeshTrees would take, of 2 GB at most`;
      throw new RangeError(`${need}. Dispose of others, or use a BspTree.`, { cause });
    }
    this.kernel = new WebAssembly.Instance(module, { env: { memory } }).exports;
    this.floats = new Float32Array(memory.buffer);
    this.words = new Int32Array(memory.buffer);
  }
}

/**
 * One memory for all trees, since a page gets only about a hundred. It grows and shrinks by copying its blocks to a new
 * one: `memory.grow` detaches a buffer, after which V8 runs every typed array in the program more slowly.
 */
export class Arena {
  readonly #module = new WebAssembly.Module(Uint8Array.from(KERNEL_BYTES, (letter) => letter.charCodeAt(0)));
  heap = new Heap(this.#module, PAGE);
  readonly #smallWorkshop = new Heap(this.#module, SPARE_BYTES / 8);
  readonly #blocks = new Set<Block>();
  #used = FIRST_BLOCK;
  #end = FIRST_BLOCK;

  /** A heap to build in, which takes three times what the tree will. */
  workshop(bytes: number): Heap {
    return bytes <= this.#smallWorkshop.words.byteLength ? this.#smallWorkshop : new Heap(this.#module, bytes);
  }

  /** `size` is a multiple of 16. Without room it throws, and changes nothing. */
  take(size: number): Block {
    if (this.#end + size > this.heap.words.byteLength) this.#moveTo(this.#used + size);
    const block = { at: this.#end | 0, size };
    this.#blocks.add(block);
    this.#end += size;
    this.#used += size;
    return block;
  }

  free(block: Block): void {
    if (block.at + block.size === this.#end) this.#end = block.at;
    this.#used -= block.size;
    this.#blocks.delete(block);
    if (this.heap.words.byteLength < 1.5 * this.#used + SPARE_BYTES) return;
    try {
      this.#moveTo(this.#used);
    } catch {
      // Without room for the copy, the old memory serves.
    }
  }

  #moveTo(needed: number): void {
    const heap = new Heap(this.#module, Math.max(needed, Math.min(needed + this.#used / 16, MAX_BYTES)));
    let end = FIRST_BLOCK;
    for (const block of this.#blocks) {
      heap.words.set(this.heap.words.subarray(block.at / 4, (block.at + block.size) / 4), end / 4);
      block.at = end | 0;
      end += block.size;
    }
    this.#end = end;
    this.heap = heap;
  }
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
