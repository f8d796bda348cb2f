import type { Kinds } from "../cells/kinds.js";
import { UNLOADED } from "../query/constants.js";

// What a cell is to an agent. A set of cells has the bits of all of them.
export const FREE = 0;
/** On a layer of the agent's mask. */
export const HARD = 1;
/** Not to be on or in. */
export const BARRED = 2;
export const MISSING = 4;

/** A power of two. */
const REMEMBERED = 256;
/** No cell holds this, so it stands for every value that is not declared. */
const UNDECLARED = -2;
const FORGOTTEN = -3;

/** What the values of a grid mean to one agent. */
export class Costs {
  readonly #kinds: Kinds;
  readonly #mask: number = 0;
  /** The layers that the agent must stay on, or 0. */
  readonly #medium: number = 0;
  readonly #own: ReadonlyMap<number, number>;
  #version = -1;

  readonly #values = new Int32Array(REMEMBERED);
  readonly #states = new Uint8Array(REMEMBERED);
  readonly #costs = new Float64Array(REMEMBERED);

  constructor(kinds: Kinds, mask: number, medium = 0, own: ReadonlyMap<number, number> = new Map()) {
    this.#kinds = kinds;
    this.#mask = mask;
    this.#medium = medium;
    this.#own = own;
  }

  /** Returns whether a kind has been defined since the last call. The first call says so too. */
  refresh(): boolean {
    if (this.#version === this.#kinds.version) return false;
    this.#version = this.#kinds.version;
    this.#values.fill(FORGOTTEN);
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
  cheapest(state: number): number {
    let least = Infinity;
    for (const value of [0, UNDECLARED, ...this.#kinds.ids(), ...this.#own.keys()]) {
      if (this.stateOf(value) === state) least = Math.min(least, this.costOf(value));
    }
    return least;
  }

  #slotOf(value: number): number {
    const slot = value & (REMEMBERED - 1);
    if (this.#values[slot] !== value) this.#learn(value, slot);
    return slot;
  }

  #learn(value: number, slot: number): void {
    const collider = value === 0 ? null : this.#kinds.colliderOf(value);
    const layers = collider === null || collider.parts?.length === 0 ? 0 : collider.layers;
    const cost = this.#own.get(value) ?? this.#kinds.kindOf(value)?.cost ?? 1;
    const barred = cost === Infinity || (layers & this.#medium) !== this.#medium;
    this.#values[slot] = value;
    this.#costs[slot] = cost;
    this.#states[slot] = value === UNLOADED ? MISSING : (layers & this.#mask ? HARD : FREE) | (barred ? BARRED : FREE);
  }
}
