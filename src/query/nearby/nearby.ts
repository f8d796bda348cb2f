import type { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { ensureCapacity, NO_REALS } from "../../internal/arrays.js";
import { Pool } from "../../internal/pool.js";
import type { Capable } from "../capabilities.js";
import { queries } from "../search/depth.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Vec3 } from "../types.js";
import type { View } from "../views/view.js";
import { Survey } from "./survey.js";
import { Surveyor } from "./surveyor.js";

/** In sizes: how far a mover goes before it needs a new survey. That grows while it finds few things. */
const LEAST_ROOM = 1 / 2;
const MOST_ROOM = 8;
const FEW = 6;
/** The share of that room by which the range lies ahead of a mover on its way. */
const LEAD = 7 / 8;
/** In sizes: how far beyond its range a survey looks. */
const REACH = 1 + 1 / 64;
/** In sizes: the longest way that one survey covers. */
const LONGEST_WAY = 4;

const lead = /* @__PURE__ */ new Point();
const surveyors = /* @__PURE__ */ new Pool(() => new Surveyor());

/** What a survey needs to know of a mover. */
interface Subject {
  readonly world: SpatialQuery;
  readonly flat: boolean;
  readonly shape: Convex;
  readonly size: number;
  readonly minGap: number;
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
  /** The body grids and combined worlds, and the sum of their versions when last seen. Each only grows. */
  readonly #watched: SpatialQuery[] = [];
  #versions = 0;
  #watchedCount = 0;
  /** A view can move its parts without an edit. */
  #isVolatile = false;
  #isStale = true;
  /** The last look's range and region, then a box around each of its bodies. Every move reads these, so they lie together. */
  #boxes = NO_REALS;
  /** Or -1 if views hold some of them. */
  #boxesEnd = -1;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.known.range.setEmpty();
  }

  /** False if the world is surely as `known` has it. */
  get mayHaveChanged(): boolean {
    if (this.#isStale) return true;
    const watched = this.#watched;
    let versions = 0;
    for (let i = 0; i < watched.length; i++) versions = (versions + watched[i].version) | 0;
    return versions !== this.#versions;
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
    this.#aim(from, to);
    this.#look();
  }

  #aim(from: Readonly<Vec3>, to: Readonly<Vec3>): void {
    const { range } = this.latest;
    const { size, flat } = this.#subject;
    const length = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) + Math.abs(to.z - from.z);
    const { x, y, z } = length > LONGEST_WAY * size ? to : from;
    const { room, count } = this.known;
    this.latest.room = Math.min(
      Math.max(count < FEW ? 2 * room : count > 2 * FEW ? room / 2 : room, LEAST_ROOM),
      MOST_ROOM,
    );
    const margin = size * this.latest.room;
    range.minX = Math.min(x, to.x) - margin;
    range.minY = Math.min(y, to.y) - margin;
    range.minZ = flat ? 0 : Math.min(z, to.z) - margin;
    range.maxX = Math.max(x, to.x) + margin;
    range.maxY = Math.max(y, to.y) + margin;
    range.maxZ = flat ? 0 : Math.max(z, to.z) + margin;
  }

  /** Whether the last look shows that no body grid has anything near `path`. The world must not have changed since. */
  showsClear(path: Convex): boolean {
    const boxes = this.#boxes;
    const end = this.#boxesEnd;
    const { minX, minY, minZ, maxX, maxY, maxZ } = path;
    // Without branches, which the processor would guess wrong.
    let isNear = +(minX < boxes[6]) | +(minY < boxes[7]) | +(minZ < boxes[8]);
    isNear |= +(maxX > boxes[9]) | +(maxY > boxes[10]) | +(maxZ > boxes[11]);
    for (let at = 12; at < end; at += 6) {
      const reaches = +(maxX >= boxes[at]) & +(maxY >= boxes[at + 1]) & +(maxZ >= boxes[at + 2]);
      isNear |= reaches & +(minX <= boxes[at + 3]) & +(minY <= boxes[at + 4]) & +(minZ <= boxes[at + 5]);
    }
    return end > 0 && isNear === 0;
  }

  /** After a move, which leaves `known` as the last look. The world must not have changed since. */
  keepUp(position: Readonly<Vec3>, heading: Readonly<Vec3>): void {
    const { x, y, z } = position;
    const range = this.#boxes;
    if (x >= range[0] && y >= range[1] && z >= range[2] && x <= range[3] && y <= range[4] && z <= range[5]) return;
    this.#moveOn(position, heading);
  }

  #moveOn(position: Readonly<Vec3>, heading: Readonly<Vec3>): void {
    const { known, latest } = this;
    this.#aim(position, position);
    const longest = Math.max(Math.abs(heading.x), Math.abs(heading.y), Math.abs(heading.z));
    lead.setScaled(heading, (LEAD * latest.room * this.#subject.size) / longest);
    if (lead.dot(lead) < Infinity) latest.range.setMoved(latest.range, lead);
    this.#look();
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
    this.#watchedCount = this.#versions = 0;
    this.#watch(world);
    if (this.#watched.length > this.#watchedCount) this.#watched.length = this.#watchedCount;
    const ground = known.ground < 0 ? null : known.things[known.ground];
    surveyor.run(world, ground, latest);
    if (ground !== null) latest.ground = latest.find(ground);
    this.#pack(region);
  }

  #pack(region: Convex): void {
    const { things, range } = this.latest;
    const { minGap } = this.#subject;
    const count = this.#isVolatile ? 0 : this.latest.count;
    const boxes = ensureCapacity(this.#boxes, 6 * count + 12);
    for (let i = -2, at = 0; i < count; i++, at += 6) {
      const { minX, minY, minZ, maxX, maxY, maxZ, radius } = i >= 0 ? things[i].shape : i === -1 ? region : range;
      const margin = i >= 0 ? radius + minGap : i === -1 ? -minGap : 0;
      const marginZ = this.#subject.flat ? 0 : margin;
      boxes[at] = minX - margin;
      boxes[at + 1] = minY - margin;
      boxes[at + 2] = minZ - marginZ;
      boxes[at + 3] = maxX + margin;
      boxes[at + 4] = maxY + margin;
      boxes[at + 5] = maxZ + marginZ;
    }
    this.#boxes = boxes;
    this.#boxesEnd = this.#isVolatile ? -1 : 6 * count + 12;
  }

  #watch(part: Capable): void {
    const { parts } = part as View;
    if (part.isGroup) for (let i = 0; i < parts.length; i++) this.#watch(parts[i]);
    else if (parts !== undefined) this.#isVolatile = true;
    if (!part.isGroup && part.loadBody === undefined) return;
    this.#watched[this.#watchedCount++] = part;
    this.#versions = (this.#versions + part.version) | 0;
  }
}
