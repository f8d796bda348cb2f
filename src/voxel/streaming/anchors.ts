import { Block } from "../../cells/block.js";
import { type Lattice, MAX_CELL } from "../../cells/lattice.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { checkInteger, checkObject } from "../../internal/checks.js";
import { createVec3 } from "../../query/input/read-vec.js";
import type { Vec, Vec3 } from "../../query/types.js";
import type { Anchor } from "../types.js";
import type { Pace } from "./pace.js";
import type { ResidentSet } from "./resident-set.js";

/** In chunks. */
const MAX_RADIUS = 32;

const cell = /* @__PURE__ */ createVec3();

/** What anchors need of a store that streams. */
export interface AnchorHost {
  readonly chunks: ResidentSet;
  /** The anchors that may have chunks missing. */
  readonly waiting: Set<ChunkAnchor>;
  readonly pace: Pace;
  /** Gives back a hold of an anchor's. */
  letGo(chunk: Chunk): void;
}

/** Without a host all of space is loaded, and it only checks its arguments. */
export class ChunkAnchor implements Anchor {
  readonly #host: AnchorHost | null;
  readonly #lattice: Lattice;
  readonly #shift: number;
  readonly #radius: Vec3;
  readonly #center = createVec3();
  /** The chunks that it holds. Empty once it is released. */
  #held = new Block();
  /** Those that were not resident when last seen. A chunk that is held stays once it has arrived. */
  #missing: Chunk[] = [];
  #sorted = true;
  /** How often a search has passed over one of `#missing` that has arrived. */
  passedOver = 0;

  constructor(host: AnchorHost | null, lattice: Lattice, shift: number, point: Vec, radius: number | Vec) {
    this.#host = host;
    this.#lattice = lattice;
    this.#shift = shift;
    this.#radius = readRadius(radius);
    this.#centerOn(point);
    this.#hold(this.#surroundings());
  }

  get ready(): boolean {
    const missing = this.#missing;
    while (missing.length > 0 && this.#host?.chunks.has(missing[missing.length - 1])) missing.pop();
    return missing.length === 0 && !this.#held.empty;
  }

  moveTo(point: Vec): void {
    if (this.#held.empty) throw new Error("This anchor was released; make a new one.");
    if (this.#centerOn(point)) this.#hold(this.#surroundings());
  }

  release(): void {
    this.#hold(new Block());
  }

  /** The chunks that may be missing, the nearest last. */
  listMissing(): readonly Chunk[] {
    // Behind a near chunk that keeps failing, all that have arrived would be looked at in every update.
    if (this.passedOver > this.#missing.length) {
      this.#missing = this.#missing.filter((chunk) => !this.#host?.chunks.has(chunk));
      this.passedOver = 0;
    }
    if (!this.#sorted) this.#missing.sort((a, b) => this.distanceTo(b) - this.distanceTo(a));
    this.#sorted = true;
    return this.#missing;
  }

  /** Squared, in chunks. */
  distanceTo(chunk: Chunk): number {
    const x = chunk.x - this.#center.x;
    const y = chunk.y - this.#center.y;
    const z = chunk.z - this.#center.z;
    return x * x + y * y + z * z;
  }

  /** Returns whether the point is in another chunk than the last. */
  #centerOn(point: Vec): boolean {
    const { x, y, z } = this.#lattice.cellAt(point, cell);
    const center = this.#center;
    const shift = this.#shift;
    if (x >> shift === center.x && y >> shift === center.y && z >> shift === center.z) return false;
    center.x = x >> shift;
    center.y = y >> shift;
    center.z = z >> shift;
    return true;
  }

  #surroundings(): Block {
    const { x, y, z } = this.#center;
    const radius = this.#radius;
    const last = MAX_CELL >> this.#shift;
    const world = new Block();
    world.set(-last, -last, -last, last + 1, last + 1, last + 1);
    const block = new Block();
    block.set(x - radius.x, y - radius.y, z - radius.z, x + radius.x + 1, y + radius.y + 1, z + radius.z + 1);
    block.setIntersection(block, world);
    return block;
  }

  #hold(block: Block): void {
    const host = this.#host;
    const old = this.#held;
    this.#held = block;
    if (host === null) return;
    const missing = this.#missing.filter(({ x, y, z }) => block.has(x, y, z));
    const missingBefore = missing.length;
    block.visit((x, y, z) => {
      if (old.has(x, y, z)) return;
      const chunk = host.chunks.hold(x, y, z);
      chunk.anchors++;
      if (!host.chunks.has(chunk)) missing.push(chunk);
    });
    old.visit((x, y, z) => {
      if (block.has(x, y, z)) return;
      const chunk = host.chunks.find(x, y, z) as Chunk;
      chunk.anchors--;
      host.letGo(chunk);
    });
    // A teleport counts as one diagonal step, since it says nothing of the frames to come.
    const { x, y, z } = this.#radius;
    host.pace.demand(Math.min(missing.length - missingBefore, block.volume - 8 * x * y * z));
    this.#missing = missing;
    this.#sorted = false;
    if (missing.length > 0) host.waiting.add(this);
    else host.waiting.delete(this);
  }
}

function readRadius(radius: number | Vec): Vec3 {
  if (typeof radius === "number") {
    checkInteger("radius", radius, 0, MAX_RADIUS);
    return { x: radius, y: radius, z: radius };
  }
  checkObject("radius", radius, "a number or { x, y, z }");
  const [x, y, z] = (["x", "y", "z"] as const).map((axis) =>
    checkInteger(`radius.${axis}`, radius[axis] as number, 0, MAX_RADIUS),
  );
  return { x, y, z };
}
