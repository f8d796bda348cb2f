import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import type { CellSpace } from "../cell-space.js";
import { larger, smaller } from "../compare.js";
import type { Lattice } from "../lattice.js";
import { offerCell } from "../search/offer-cell.js";
import { isLoadedAir, ROUNDING } from "./is-air.js";
import { DONE, FaceHit, ON_FACE, reportFace, UNSURE } from "./outcome.js";

/** In cells: the sides of the shape and its move, added up. Past this, the tree is the quicker way over empty space. */
const MAX_REACH = 96;

/** One axis of a moving shape. */
class Span {
  // The bounds of its core, and its move.
  min = 0;
  max = 0;
  move = 0;
  // Of the lattice.
  origin = 0;
  size = 0;
  scale = 0;
  // The layers of cells that the shape is in.
  from = 0;
  to = 0;
  /** How far off the next layer is, and when the shape meets it: never, if it stops short. */
  gap = 0;
  time = 0;
  /** A field, since V8 would allocate for a number that is returned. */
  contact = 0;

  lieAlong({ origin, size, cellsPerUnit }: Lattice, axis: "x" | "y" | "z"): void {
    this.origin = origin[axis];
    this.size = size[axis];
    this.scale = cellsPerUnit[axis];
  }

  start(sweep: CellSweep): void {
    const { origin, scale } = this;
    const { outset } = sweep;
    this.from = Math.floor((this.min - outset - origin) * scale) | 0;
    this.to = (Math.floor((this.max + outset - origin) * scale) + 1) | 0;
    this.lookAhead(sweep);
  }

  /** To the same bits as the general test's slabs. */
  lookAhead({ radius, tolerance }: CellSweep): void {
    const { origin, size, move } = this;
    const above = origin + this.to * size - this.max - radius;
    const below = this.min - (origin + this.from * size) - radius;
    // Most moves reach no layer, so these branches are easier to guess than the sign of the move.
    const gap = above < move && move > 0 ? above : below < -move && move < 0 ? below : Infinity;
    this.gap = gap;
    if (gap === Infinity) this.time = gap;
    else this.time = gap > tolerance ? gap / Math.abs(move) : 0;
  }

  /** Drops the layers that the shape has left by the time that `leader` meets its next. */
  leaveBehind(leader: Span, { radius, margin }: CellSweep): void {
    const { origin, scale, move } = this;
    const moved = move * leader.time - origin;
    if (move > 0) this.from = Math.max(this.from, Math.floor((this.min + moved - radius - margin) * scale) | 0);
    else this.to = Math.min(this.to, (Math.floor((this.max + moved + radius + margin) * scale) + 1) | 0);
  }

  /** Whether, when `leader` meets its layer, the box is well into this axis of a cell, and stays so as it sinks in. */
  surelyCovers(cell: number, leader: Span, { margin, length }: CellSweep): boolean {
    if (this === leader) return Math.abs(this.move) - this.gap > margin;
    const { origin, size } = this;
    const moved = this.move * leader.time;
    const sure = margin + (margin * length) / Math.abs(leader.move);
    return (
      // A layer met at the very same time only adds corners, which lose to a face.
      (this.gap - Math.abs(moved) > margin || this.time === leader.time) &&
      this.max + moved - (origin + cell * size) > sure &&
      origin + (cell + 1) * size - (this.min + moved) > sure
    );
  }

  /** Sets `contact`. */
  touch(cell: number, leader: Span): this {
    const low = this.origin + cell * this.size;
    const high = this.origin + (cell + 1) * this.size;
    const moved = this.move * leader.time;
    if (this === leader) this.contact = this.move < 0 ? high : low;
    else
      this.contact =
        smaller(larger(smaller(larger(low / 2 + high / 2, this.min + moved), this.max + moved), low), high) + 0;
    return this;
  }

  normalOn(leader: Span): number {
    return this !== leader ? 0 : this.move < 0 ? 1 : -1;
  }
}

/**
 * Moves a shape's bounds into one layer of cells after another, in the order that their faces meet them: the traversal
 * of Amanatides and Woo, for a box. It works out for itself where a box meets a full cell squarely, and offers the rest.
 */
export class CellSweep extends FaceHit {
  #stoppedAt = 0;
  /** The one that the spans have copied. */
  #lattice: Lattice | null = null;

  // What is asked.
  readonly x = new Span();
  readonly y = new Span();
  readonly z = new Span();
  radius = 0;
  isBox = true;
  length = 0;
  tolerance = 0;
  mask = -1;

  /** Takes the core to the shape's bounds, less the cells that it only touches, such as the floor that it slides on. */
  outset = 0;
  /** Well above the tolerance anywhere on the way. */
  margin = 0;

  /** With a search, it is only unsure before it has offered anything. Without one, it also watches for unloaded space. */
  run(space: CellSpace, search: Search | null): number {
    const { x, y, z } = this;
    if (!this.#start(space)) return UNSURE;
    if (!isLoadedAir(space.store, x.from, y.from, z.from, x.to, y.to, z.to)) {
      if (!this.#meetCells(space, search, null, x.from, y.from, z.from, x.to, y.to, z.to)) return UNSURE;
    }
    this.#stoppedAt = Infinity;
    for (;;) {
      const leader = y.time <= x.time && y.time <= z.time ? y : x.time <= z.time ? x : z;
      if (leader.time === Infinity || leader.time > this.#stoppedAt) break;
      if (search !== null && leader.gap - this.margin > Math.abs(leader.move) * search.limit) {
        leader.time = Infinity;
      } else if (!this.#enterLayer(space, search, leader)) {
        return UNSURE;
      }
    }
    return this.#stoppedAt < Infinity && search === null ? ON_FACE : DONE;
  }

  /** False if the shape is thin, or its way is long or far out. That includes any number that is not finite. */
  #start({ lattice }: CellSpace): boolean {
    const { x, y, z, radius, length, tolerance } = this;
    const { cellsPerUnit: scale, reach, flat } = lattice;
    const margin = 4 * (tolerance + (reach + length) * RELATIVE_TOLERANCE);
    const width = x.max - x.min + 2 * radius;
    const height = y.max - y.min + 2 * radius;
    const depth = z.max - z.min + 2 * radius;
    const isThick = width > margin && height > margin && (flat || depth > margin);
    const cells = (width + length) * scale.x + (height + length) * scale.y + depth * scale.z;
    if (!(isThick && cells < MAX_REACH && margin * (scale.x + scale.y) < 1 / 512)) return false;
    this.margin = margin;
    this.outset = radius - (tolerance / 2 - (reach + length) * ROUNDING);
    if (lattice !== this.#lattice) {
      this.#lattice = lattice;
      x.lieAlong(lattice, "x");
      y.lieAlong(lattice, "y");
      z.lieAlong(lattice, "z");
    }
    x.start(this);
    y.start(this);
    z.start(this);
    return true;
  }

  #enterLayer(space: CellSpace, search: Search | null, leader: Span): boolean {
    const { x, y, z } = this;
    if (leader.time > 0) {
      if (x !== leader) x.leaveBehind(leader, this);
      if (y !== leader) y.leaveBehind(leader, this);
      if (z !== leader) z.leaveBehind(leader, this);
    }
    const layer = leader.move < 0 ? leader.from - 1 : leader.to;
    const fromX = leader === x ? layer : x.from;
    const fromY = leader === y ? layer : y.from;
    const fromZ = leader === z ? layer : z.from;
    const toX = leader === x ? layer + 1 : x.to;
    const toY = leader === y ? layer + 1 : y.to;
    const toZ = leader === z ? layer + 1 : z.to;
    if (!this.#meetCells(space, search, leader, fromX, fromY, fromZ, toX, toY, toZ)) return false;
    if (leader.time === Infinity) return true;
    if (leader.move < 0) leader.from--;
    else leader.to++;
    leader.lookAhead(this);
    return true;
  }

  /** Goes in the order that breaks ties, so the first face that is kept ends the leader's way. False if it takes a search. */
  #meetCells(
    space: CellSpace,
    search: Search | null,
    leader: Span | null,
    fromX: number,
    fromY: number,
    fromZ: number,
    toX: number,
    toY: number,
    toZ: number,
  ): boolean {
    const { store, kinds, lattice } = space;
    const { table, shift } = store;
    for (let z = fromZ; z < toZ; z++) {
      for (let y = fromY; y < toY; y++) {
        for (let x = fromX; x < toX; x++) {
          const chunk = table.find(x >> shift, y >> shift, z >> shift);
          if (chunk === null && search === null && store.keeper !== null) return false;
          const value = chunk === null ? 0 : chunk.get(x, y, z);
          if (value === 0) continue;
          const collider = kinds.colliderOf(value);
          if ((collider.layers & this.mask) === 0) continue;
          const isSquarely =
            leader !== null &&
            this.isBox &&
            collider.plain &&
            this.x.surelyCovers(x, leader, this) &&
            this.y.surelyCovers(y, leader, this) &&
            (lattice.flat || this.z.surelyCovers(z, leader, this));
          if (isSquarely) {
            if (this.#meetFace(space, search, leader, x, y, z, value)) return true;
          } else if (search === null) {
            return false;
          } else {
            offerCell(space, search, x, y, z, value);
          }
        }
      }
    }
    return true;
  }

  /** False if a filter or a view refuses the cell. */
  #meetFace(
    space: CellSpace,
    search: Search | null,
    leader: Span,
    x: number,
    y: number,
    z: number,
    value: number,
  ): boolean {
    const { time } = leader;
    if (search === null ? this.#stoppedAt === Infinity || this.#precedes(x, y, z) : time <= search.limit) {
      if (search === null && !this.keep(x, y, z, value)) return false;
      const contact = search === null ? this.contact : search.contact;
      const { point, normal } = contact;
      contact.distance = time;
      point.x = this.x.touch(x, leader).contact;
      point.y = this.y.touch(y, leader).contact;
      point.z = this.z.touch(z, leader).contact;
      normal.x = this.x.normalOn(leader);
      normal.y = this.y.normalOn(leader);
      normal.z = this.z.normalOn(leader);
      if (search !== null && !reportFace(space, search, x, y, z, value)) return false;
    }
    this.#stoppedAt = time;
    leader.time = Infinity;
    leader.gap = Infinity;
    return true;
  }

  /** Whether a cell wins a tie with the one that it has stopped at. */
  #precedes(x: number, y: number, z: number): boolean {
    return (z - this.cellZ || y - this.cellY || x - this.cellX) < 0;
  }
}
