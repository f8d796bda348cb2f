import type { Kinds } from "../../cells/kinds.js";

// What a cell is to an agent. A set of cells has the bits of all of them.
export const FREE = 0;
/** On a layer of the agent's mask. */
export const BLOCKED = 1;
/** Not to be on or in. */
export const FORBIDDEN = 2;
export const NOT_LOADED = 4;

/** A power of two. */
const CACHE_SIZE = 256;
const VACANT = -3;

/** What the values of a grid mean to one agent. */
export class CellCosts {
  readonly #kinds: Kinds;
  readonly #mask: number = 0;
  #version = -1;

  readonly #values = new Int32Array(CACHE_SIZE);
  readonly #states = new Uint8Array(CACHE_SIZE);
  readonly #costs = new Float64Array(CACHE_SIZE);

  constructor(kinds: Kinds, mask: number) {
    this.#kinds = kinds;
    this.#mask = mask;
  }

  /** Returns whether a kind has been defined since the last call. The first call says so too. */
  refresh(): boolean {
    if (this.#version === this.#kinds.version) return false;
    this.#version = this.#kinds.version;
    this.#values.fill(VACANT);
    return true;
  }

  stateOf(value: number): number {
    return this.#states[this.#slotOf(value)];
  }

  costOf(value: number): number {
    return this.#costs[this.#slotOf(value)];
  }

  #slotOf(value: number): number {
    const slot = value & (CACHE_SIZE - 1);
    if (this.#values[slot] !== value) this.#fillSlot(value, slot);
    return slot;
  }

  #fillSlot(value: number, slot: number): void {
    const collider = value === 0 ? null : this.#kinds.colliderOf(value);
    const layers = collider === null || collider.parts?.length === 0 ? 0 : collider.layers;
    const cost = this.#kinds.kindOf(value)?.cost ?? 1;
    const forbidden = cost === Infinity;
    this.#values[slot] = value;
    this.#costs[slot] = cost;
    this.#states[slot] = (layers & this.#mask ? BLOCKED : FREE) | (forbidden ? FORBIDDEN : FREE);
  }
}
