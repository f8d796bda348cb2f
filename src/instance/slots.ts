import { NO_INTEGERS, NO_REALS, resized } from "../internal/arrays.js";
import type { TurnedPose } from "../query/search/relay.js";
import { NONE } from "./box-tree.js";
import type { Part } from "./part.js";

// After the matrix.
const POSITION = 9;
const SCALE = 12;
const LEAST_SCALE = 13;
const POSE_STRIDE = 14;

const ID = 0;
const LAYERS = 1;
const HAS_LAYERS = 2;
/** The other instances of its part, or for `NEXT` of a free slot, the next free one. */
const NEXT = 3;
const PREVIOUS = 4;
const FIELD_STRIDE = 5;

/** The instances, in rows of flat arrays. A slot stays an instance's own until that is deleted. */
export class Slots {
  /** By id, as a signed integer. */
  readonly byId = new Map<number, number>();
  readonly parts: (Part | null)[] = [];
  capacity = 0;
  #poses = NO_REALS;
  #fields = NO_INTEGERS;
  #free = NONE;

  add(id: number): number {
    let slot = this.#free;
    if (slot === NONE) slot = this.parts.push(null) - 1;
    else this.#free = this.nextOf(slot);
    if (slot === this.capacity) {
      // Gently, since spare room counts towards what an instance takes.
      this.capacity += 4 + (this.capacity >> 3);
      this.#poses = resized(this.#poses, POSE_STRIDE * this.capacity);
      this.#fields = resized(this.#fields, FIELD_STRIDE * this.capacity);
    }
    this.byId.set(id, slot);
    this.#fields[FIELD_STRIDE * slot + ID] = id;
    this.setLayers(slot, undefined);
    return slot;
  }

  /** It must have left its part. */
  delete(slot: number): void {
    this.byId.delete(this.idOf(slot) | 0);
    this.#fields[FIELD_STRIDE * slot + NEXT] = this.#free;
    this.#free = slot;
  }

  idOf(slot: number): number {
    return this.#fields[FIELD_STRIDE * slot + ID] >>> 0;
  }

  nextOf(slot: number): number {
    return this.#fields[FIELD_STRIDE * slot + NEXT];
  }

  join(slot: number, part: Part): void {
    const fields = this.#fields;
    this.parts[slot] = part;
    fields[FIELD_STRIDE * slot + NEXT] = part.first;
    fields[FIELD_STRIDE * slot + PREVIOUS] = NONE;
    if (part.first !== NONE) fields[FIELD_STRIDE * part.first + PREVIOUS] = slot;
    part.first = slot;
  }

  leave(slot: number, part: Part): void {
    const fields = this.#fields;
    const next = fields[FIELD_STRIDE * slot + NEXT];
    const previous = fields[FIELD_STRIDE * slot + PREVIOUS];
    this.parts[slot] = null;
    if (next !== NONE) fields[FIELD_STRIDE * next + PREVIOUS] = previous;
    if (previous === NONE) part.first = next;
    else fields[FIELD_STRIDE * previous + NEXT] = next;
  }

  setLayers(slot: number, layers: number | undefined): void {
    this.#fields[FIELD_STRIDE * slot + LAYERS] = layers ?? 0;
    this.#fields[FIELD_STRIDE * slot + HAS_LAYERS] = +(layers !== undefined);
  }

  /** The mask to ask its part with. */
  maskFor(slot: number, mask: number): number {
    if (this.#fields[FIELD_STRIDE * slot + HAS_LAYERS] === 0) return mask;
    return (this.#fields[FIELD_STRIDE * slot + LAYERS] & mask) === 0 ? 0 : -1;
  }

  storePose(slot: number, { matrix, after, scale, leastScale }: TurnedPose): void {
    const poses = this.#poses;
    const at = POSE_STRIDE * slot;
    for (let i = 0; i < POSITION; i++) poses[at + i] = matrix[i];
    poses[at + POSITION] = after.x;
    poses[at + POSITION + 1] = after.y;
    poses[at + POSITION + 2] = after.z;
    poses[at + SCALE] = scale;
    poses[at + LEAST_SCALE] = leastScale;
  }

  loadPose(slot: number, out: TurnedPose): void {
    const poses = this.#poses;
    const at = POSE_STRIDE * slot;
    const { matrix, after } = out;
    for (let i = 0; i < POSITION; i++) matrix[i] = poses[at + i];
    after.x = poses[at + POSITION];
    after.y = poses[at + POSITION + 1];
    after.z = poses[at + POSITION + 2];
    out.scale = poses[at + SCALE];
    out.leastScale = poses[at + LEAST_SCALE];
  }
}
