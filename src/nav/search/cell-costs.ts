import type { Kinds } from "../../cells/kinds.js";
import { UNLOADED } from "../../query/constants.js";

// What a cell is to an agent. A set of cells has the bits of all of them.
export const FREE = 0;
/** On a layer of the agent's mask. */
export const BLOCKED = 1;
/** Not to be on or in. */
export const FORBIDDEN = 2;
export const NOT_LOADED = 4;

/** A power of two. */
const CACHE_SIZE = 256;
/** No cell holds this, so it stands for every value that is not declared. */
const UNDECLARED = -2;
const VACANT = -3;

/** What the values of a grid mean to one agent. */
export class CellCosts {
  readonly #kinds: Kinds;
  readonly #mask: number = 0;
  /** The layers that the agent must stay on, or 0. */
  readonly #medium: number = 0;
  readonly #overrides: ReadonlyMap<number, number>;
  #version = -1;

  readonly #values = new Int32Array(CACHE_SIZE);
  readonly #states = new Uint8Array(CACHE_SIZE);
  readonly #costs = new Float64Array(CACHE_SIZE);

  constructor(kinds: Kinds, mask: number, medium = 0, overrides: ReadonlyMap<number, number> = new Map()) {
    this.#kinds = kinds;
    this.#mask = mask;
    this.#medium = medium;
    this.#overrides = overrides;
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

  /** Whether a value stands for part of a cell. */
  isShaped(value: number): boolean {
    return this.#kinds.kindOf(value)?.shape !== undefined && this.#kinds.colliderOf(value).parts !== null;
  }

  /** The least cost of any value in this state, whether a cell holds it or not. */
  minCellCost(state: number): number {
    let least = Infinity;
    for (const value of [0, UNDECLARED, ...this.#kinds.ids(), ...this.#overrides.keys()]) {
      if (this.stateOf(value) === state) least = Math.min(least, this.costOf(value));
    }
    return least;
  }

  #slotOf(value: number): number {
    const slot = value & (CACHE_SIZE - 1);
    if (this.#values[slot] !== value) this.#fillSlot(value, slot);
    return slot;
  }

  #fillSlot(value: number, slot: number): void {
    const collider = value === 0 ? null : this.#kinds.colliderOf(value);
    const layers = collider === null || collider.parts?.length === 0 ? 0 : collider.layers;
    const cost = this.#overrides.get(value) ?? this.#kinds.kindOf(value)?.cost ?? 1;
    const forbidden = cost === Infinity || (layers & this.#medium) !== this.#medium;
    this.#values[slot] = value;
    this.#costs[slot] = cost;
    this.#states[slot] =
      value === UNLOADED ? NOT_LOADED : (layers & this.#mask ? BLOCKED : FREE) | (forbidden ? FORBIDDEN : FREE);
  }
}
