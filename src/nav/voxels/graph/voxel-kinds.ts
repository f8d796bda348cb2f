import type { Kinds } from "../../../cells/kinds.js";
import { UNLOADED } from "../../../query/constants.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import { Surface, surfaceOf } from "../walkers/surface.js";

// More bits of a voxel's state.
/** It is not a whole voxel that blocks from every side. */
export const SHAPED = 8;
/** One-way and upwards: it bears a walker, and is in the way of none. */
export const PLATFORM = 16;

/** What the values of a store mean to one agent. */
export class VoxelKinds {
  /** The surface of a whole voxel. */
  readonly whole = new Surface();
  /** Whether any kind is `SHAPED`. */
  hasShapes = false;
  // Of all that the agent could pay for, whether the world holds it or not.
  minCost = 0.5;
  maxCost = 0.5;

  readonly #kinds: Kinds;
  readonly #walks: boolean;
  readonly #mask: number = 0;
  /** The layers that the agent must stay on, or 0. */
  readonly #medium: number = 0;
  readonly #overrides: ReadonlyMap<number, number>;
  #version = -1;
  // By value, from `UNLOADED` up. The last entry stands for all higher values, which are not declared.
  #states = new Uint8Array(0);
  #costs = new Float64Array(0);
  #last = 0;
  readonly #surfaces = new Map<number, Surface>();

  constructor(kinds: Kinds, walks: boolean, mask: number, medium: number, overrides: ReadonlyMap<number, number>) {
    this.#kinds = kinds;
    this.#walks = walks;
    this.#mask = mask;
    this.#medium = medium;
    this.#overrides = overrides;
  }

  /** Returns whether a kind has been defined since the last call. The first call says so too. */
  refresh(): boolean {
    if (this.#version === this.#kinds.version) return false;
    this.#version = this.#kinds.version;
    const values = [0, ...this.#kinds.ids(), ...this.#overrides.keys()];
    const undeclared = values.reduce((a, b) => Math.max(a, b)) + 1;
    this.#last = undeclared - UNLOADED;
    this.#surfaces.clear();
    this.#states = new Uint8Array(this.#last + 1).fill(this.#classify(undeclared, 1));
    this.#costs = new Float64Array(this.#last + 1).fill(1);
    this.#states[0] = NOT_LOADED;
    this.minCost = Infinity;
    this.maxCost = 0;
    for (const value of [undeclared, ...values]) {
      const cost = this.#overrides.get(value) ?? this.#kinds.kindOf(value)?.cost ?? 1;
      this.#states[value - UNLOADED] = this.#classify(value, cost);
      this.#costs[value - UNLOADED] = cost;
      if (!this.isPaidFor(value)) continue;
      this.minCost = Math.min(this.minCost, cost);
      this.maxCost = Math.max(this.maxCost, cost);
    }
    if (this.maxCost === 0) this.minCost = this.maxCost = 1;
    this.hasShapes = this.#surfaces.size > 0;
    return true;
  }

  stateOf(value: number): number {
    return this.#states[Math.min(value - UNLOADED, this.#last)];
  }

  costOf(value: number): number {
    return this.#costs[Math.min(value - UNLOADED, this.#last)];
  }

  /** For a value that bears a walker. */
  surfaceOf(value: number): Surface {
    return this.#surfaces.get(value) ?? this.whole;
  }

  /** Whether a walker can stand on it, or any other agent be in it. */
  isPaidFor(value: number): boolean {
    const state = this.stateOf(value);
    return this.#walks ? bears(state) : state === FREE;
  }

  #classify(value: number, cost: number): number {
    const collider = value === 0 ? null : this.#kinds.colliderOf(value);
    const layers = collider === null || collider.parts?.length === 0 ? 0 : collider.layers;
    const ban = cost === Infinity || (layers & this.#medium) !== this.#medium ? FORBIDDEN : FREE;
    if (collider === null || (layers & this.#mask) === 0) return ban;
    if (collider.plain) return BLOCKED | ban;
    if (!this.#walks) return BLOCKED | SHAPED | ban;
    const { parts, oneWay } = collider;
    const surface = parts === null ? this.whole : surfaceOf(parts);
    this.#surfaces.set(value, surface);
    if (oneWay === null) return BLOCKED | SHAPED | ban;
    // A mover would fall through any other one-way voxel, or walk through its steps.
    return SHAPED | (oneWay.y === 1 && surface.isLevel ? PLATFORM | ban : FORBIDDEN);
  }
}

/** Whether voxels in this state make a floor. */
export function bears(state: number): boolean {
  return (state & (BLOCKED | PLATFORM)) !== 0 && (state & (FORBIDDEN | NOT_LOADED)) === 0;
}
