import type { Convex } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Capable, FreeMove } from "../capabilities.js";
import { queries } from "../search/depth.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Vec3 } from "../types.js";
import type { View } from "../views/view.js";
import { Survey } from "./survey.js";
import { Surveyor } from "./surveyor.js";

/** In sizes: how far a mover goes before it needs a new survey. That grows while it finds few things. */
const LEAST_ROOM = 1 / 2;
const MOST_ROOM = 8;
const FEW = 4;
/** In sizes: how far beyond its range a survey looks. */
const REACH = 1 + 1 / 64;
/** In sizes: the longest way that one survey covers. */
const LONGEST_WAY = 4;

const surveyors = /* @__PURE__ */ new Pool(() => new Surveyor());

/** What a survey needs to know of a mover. */
interface Subject {
  readonly world: SpatialQuery;
  readonly flat: boolean;
  readonly shape: Convex;
  readonly size: number;
  readonly mask: number;
}

/** Whether anything in a world can move. */
export function canMove(world: Capable): boolean {
  return (world as View).parts !== undefined || world.loadBody !== undefined;
}

/**
 * A mover's memory of what is within its own size of it, which is all that can reach it in a step. A move works on
 * `latest`, and only `commit` changes what is `known`, so a move that throws forgets nothing.
 */
export class Nearby {
  known = new Survey();
  latest = new Survey();

  readonly #subject: Subject;
  /** The body grids and combined worlds, and their versions when last seen. */
  readonly #watched: SpatialQuery[] = [];
  readonly #versions: number[] = [];
  #watchedCount = 0;
  /** A view can move its parts without an edit. */
  #isVolatile = false;
  #isStale = true;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.known.range.setEmpty();
  }

  /** False if the world is surely as `known` has it. */
  get mayHaveChanged(): boolean {
    if (this.#isStale) return true;
    for (let i = 0; i < this.#watchedCount; i++) if (this.#watched[i].version !== this.#versions[i]) return true;
    return false;
  }

  /** The next move must look again. */
  doubt(): void {
    this.#isStale = true;
  }

  /** Makes `latest` the world as it is now, where `known` looked. */
  lookAgain(): void {
    this.latest.range.copyBounds(this.known.range);
    this.latest.room = this.known.room;
    this.#look();
  }

  /** The same, around a way. Of a long one it takes the end. */
  lookAlong(from: Readonly<Vec3>, to: Readonly<Vec3>): void {
    const { range } = this.latest;
    const { size, flat } = this.#subject;
    const length = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) + Math.abs(to.z - from.z);
    const { x, y, z } = length > LONGEST_WAY * size ? to : from;
    const { room, count } = this.known;
    this.latest.room = Math.min(
      Math.max(count < FEW ? 2 * room : count > 3 * FEW ? room / 2 : room, LEAST_ROOM),
      MOST_ROOM,
    );
    const margin = size * this.latest.room;
    range.minX = Math.min(x, to.x) - margin;
    range.minY = Math.min(y, to.y) - margin;
    range.minZ = flat ? 0 : Math.min(z, to.z) - margin;
    range.maxX = Math.max(x, to.x) + margin;
    range.maxY = Math.max(y, to.y) + margin;
    range.maxZ = flat ? 0 : Math.max(z, to.z) + margin;
    this.#look();
  }

  /** Takes `known` to a position that it does not cover. The world must not have changed. */
  moveOn(position: Readonly<Vec3>): void {
    const { known, latest } = this;
    this.lookAlong(position, position);
    for (let i = 0; i < known.count; i++) {
      const { wayBack } = known.things[i];
      const found = wayBack.dot(wayBack) > 0 ? latest.find(known.things[i]) : -1;
      if (found >= 0) latest.things[found].wayBack.copy(wayBack);
    }
    this.commit();
  }

  /** Whether `known` serves at this position. */
  covers({ x, y, z }: Readonly<Vec3>): boolean {
    const { minX, minY, minZ, maxX, maxY, maxZ } = this.known.range;
    return x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ;
  }

  /** Whether `known`, which must be up to date, shows that a move from `from` is clear of all bodies behind no pose. */
  rulesOutBodies(from: Readonly<Vec3>, move: FreeMove): boolean {
    if (!(this.covers(from) && this.covers(move.position))) return false;
    const { things, count } = this.known;
    const { path } = move;
    for (let i = 0; i < count; i++) {
      const { shape } = things[i];
      const gap = shape.radius + move.margin;
      if (shape.minX - path.maxX > gap || path.minX - shape.maxX > gap) continue;
      if (shape.minY - path.maxY > gap || path.minY - shape.maxY > gap) continue;
      if (!(shape.minZ - path.maxZ > gap || path.minZ - shape.maxZ > gap)) return false;
    }
    return true;
  }

  commit(): void {
    const { known, latest } = this;
    this.known = latest;
    this.latest = known;
    known.clear();
    this.#isStale = this.#isVolatile;
  }

  #look(): void {
    const { known, latest } = this;
    const { world, shape, size, flat, mask } = this.#subject;
    const surveyor = surveyors.at(queries.underWay);
    const { region } = surveyor;
    const { range } = latest;
    const reach = shape.radius + size * REACH;
    region.copyBounds(range);
    region.minX += shape.minX - reach;
    region.minY += shape.minY - reach;
    region.minZ += flat ? 0 : shape.minZ - reach;
    region.maxX += shape.maxX + reach;
    region.maxY += shape.maxY + reach;
    region.maxZ += flat ? 0 : shape.maxZ + reach;
    // A layer that is left out for a moment, to drop through it, must not be forgotten.
    latest.mask = known.mask | mask;

    this.#isStale = true;
    this.#isVolatile = false;
    this.#watchedCount = 0;
    this.#watch(world);
    if (this.#watched.length > this.#watchedCount) this.#watched.length = this.#watchedCount;
    const ground = known.ground < 0 ? null : known.things[known.ground];
    surveyor.run(world, ground, latest);
    if (ground !== null) latest.ground = latest.find(ground);
  }

  #watch(part: Capable): void {
    const { parts } = part as View;
    if (part.isGroup) for (let i = 0; i < parts.length; i++) this.#watch(parts[i]);
    else if (parts !== undefined) this.#isVolatile = true;
    if (!part.isGroup && part.loadBody === undefined) return;
    this.#watched[this.#watchedCount] = part;
    this.#versions[this.#watchedCount++] = part.version;
  }
}
