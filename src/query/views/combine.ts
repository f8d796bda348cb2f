import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { isMask } from "../../internal/checks.js";
import type { Capabilities } from "../capabilities.js";
import { Extent } from "../extent.js";
import { type CellCache, type FreeMove, forwardPart } from "../free-move.js";
import { LEAST_SQUARE, MOST_SQUARE } from "../input/read-vec.js";
import { descend, type Frames } from "../search/frames.js";
import { findsNothing } from "../search/run.js";
import { checkIndex, type SpatialQuery } from "../spatial-query.js";
import type { Hit, Ray, RayOptions } from "../types.js";
import { PartBounds } from "./part-bounds.js";
import { checkPart, View } from "./view.js";

/** Done with before any caller's code runs. */
const rayBox = /* @__PURE__ */ new Convex();

/** One world out of several. Ties go to the earlier part. */
export interface Combined extends SpatialQuery {
  /**
   * Appends a part. One that it has already stays where it is.
   * @throws `TypeError` if the dimensions differ, `RangeError` if the part contains this world.
   */
  add(part: SpatialQuery): void;
  /** Returns whether it was a part. */
  remove(part: SpatialQuery): boolean;
}

class CombinedView extends View implements Combined, Capabilities {
  readonly isGroup = true;
  readonly #partExtent = new Extent();

  #members = this.parts.map((part) => new PartBounds(part));

  add(part: SpatialQuery): void {
    this.checkEditable();
    checkPart("part", part, this);
    if (!this.parts.includes(part)) this.#setMembers([...this.#members, new PartBounds(part)]);
  }

  remove(part: SpatialQuery): boolean {
    this.checkEditable();
    const { parts } = this;
    this.#setMembers(this.#members.filter((member) => member.part !== part));
    return this.parts.length < parts.length;
  }

  /** New arrays, since a caller's own structure may edit this from its search. */
  #setMembers(members: PartBounds[]): void {
    this.#members = members;
    this.parts = members.map(({ part }) => part);
  }

  search(frames: Frames): void {
    const members = this.#members;
    for (let i = 0; i < members.length; i++) {
      const member = members[i];
      if (frames.avoidsBodies && member.hasBodies) continue;
      // The first part is mostly the level, and so in reach.
      const box = i === 0 ? null : member.box(this.#partExtent);
      if (box === null || (box.minX <= box.maxX && frames.reaches(box))) descend(frames, member.part, null, i);
      else member.noteSaving();
    }
  }

  /** A short ray mostly has one part in reach, which is quicker to ask directly. */
  override raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    const part = fitRay(ray, options, this.dimensions === 2) ? this.#onlyPartNear(rayBox, options?.mask ?? -1) : null;
    if (part === null) return super.raycast(ray, options, out);
    if (options?.filter === undefined) return part.raycast(ray, options, out);
    this.hold(1);
    try {
      return part.raycast(ray, options, out);
    } finally {
      this.hold(-1);
    }
  }

  /** Null if there may be several. */
  #onlyPartNear(box: Convex, mask: number): SpatialQuery | null {
    const members = this.#members;
    if (!isMask(mask)) return null;
    let only: SpatialQuery | null = null;
    for (let i = members.length - 1; i >= 0; i--) {
      // Where no other is near, the first need not be.
      if ((i > 0 || only !== null) && this.#isClear(members[i], box, mask)) continue;
      if (only !== null) return null;
      only = members[i].part;
    }
    return only;
  }

  /** As `Capabilities.isClear`. */
  #isClear(member: PartBounds, box: Convex, mask: number): boolean {
    return member.part.isClear?.(box, mask) || this.#isApart(member, box);
  }

  #isApart(member: PartBounds, box: Convex): boolean {
    const own = member.box(this.#partExtent);
    if (own === null) return false;
    const isBelow = box.maxX < own.minX || box.maxY < own.minY || box.maxZ < own.minZ;
    if (!(isBelow || box.minX > own.maxX || box.minY > own.maxY || box.minZ > own.maxZ)) return false;
    member.noteSaving();
    return true;
  }

  /** The parts that can tell at a glance go first. Only then does it pay to ask the others a query. */
  allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    const members = this.#members;
    let unsure = 0;
    for (let i = 0; i < members.length; i++) {
      const member = members[i];
      if (!member.judgesMoves) unsure += +!(member.hasBodies && move.avoidsBodies);
      else if (!((i > 0 && this.#isApart(member, move.surroundings())) || member.part.allowsFreeMove?.(move, cache)))
        return false;
    }
    if (unsure === 0) return true;
    if (unsure === members.length || (move.up !== 0 && move.floor === null)) return false;
    const around = move.surroundings();
    for (let i = 0; i < members.length; i++) {
      const member = members[i];
      if (member.judgesMoves || (member.hasBodies && move.avoidsBodies)) continue;
      if (this.#isClear(member, around, move.mask)) continue;
      if (!findsNothing(member.part, around, move.mask, move.filter)) return false;
    }
    return true;
  }

  measure(out: Extent): void {
    const { parts } = this;
    out.clear();
    for (let i = 0; i < parts.length; i++) {
      parts[i].measure(this.#partExtent);
      out.include(this.#partExtent);
    }
  }
}

/** Puts `rayBox` around a ray. False if it has no `maxDistance`, or is not plainly valid. */
function fitRay(ray: Ray, options: RayOptions | undefined, flat: boolean): boolean {
  const limit = options?.maxDistance;
  if (!(typeof limit === "number" && ray?.origin && ray.direction)) return false;
  const { x, y } = ray.origin;
  const { x: wayX, y: wayY } = ray.direction;
  const z = flat ? 0 : ray.origin.z;
  const wayZ = flat ? 0 : ray.direction.z;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return false;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return false;
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  const steps = limit / Math.sqrt(square);
  const margin = 8 * RELATIVE_TOLERANCE * (Math.abs(x) + Math.abs(y) + Math.abs(z) + limit);
  const box = rayBox;
  box.minX = x - forwardPart(-wayX * steps) - margin;
  box.minY = y - forwardPart(-wayY * steps) - margin;
  box.minZ = z - forwardPart(-wayZ * steps) - margin;
  box.maxX = x + forwardPart(wayX * steps) + margin;
  box.maxY = y + forwardPart(wayY * steps) + margin;
  box.maxZ = z + forwardPart(wayZ * steps) + margin;
  return square > LEAST_SQUARE && square < MOST_SQUARE && limit >= 0 && margin < 1e100;
}

/**
 * One world out of several of the same dimensions. It follows their edits.
 * @throws `TypeError` if there is no part, or the dimensions differ.
 */
export function combine(...parts: SpatialQuery[]): Combined {
  if (parts.length === 0) throw new TypeError("parts is empty; combine needs at least one, to know its dimensions.");
  for (const [i, part] of parts.entries()) checkIndex(`parts[${i}]`, part, parts[0]?.dimensions);
  return new CombinedView(parts[0].dimensions, [...new Set(parts)]);
}
