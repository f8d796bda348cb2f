import type { Vec3 } from "../query/types.js";
import { WALKING } from "./metric.js";
import type { Moves } from "./moves.js";
import { NONE, Y } from "./nodes.js";
import type { Trail } from "./trail.js";

/** In cells along any axis. */
const MAX_SPAN = 65_536;

/**
 * Follows straight lines, given in cells. Between centres a body covers all the cells around it, so the line is
 * walked through the squares, or cubes, whose corners are centres. Cost and height are sampled once for each cell
 * along the longest axis, which for a single move gives just what a search pays.
 */
export class Line {
  /** Of the last line that was clear. */
  cost = 0.5;
  /** Where it ended. A walker follows the floor, whatever height it was sent to. */
  height = 0.5;
  /** Whether to give up at ground that is not the cheapest. */
  thrifty = false;
  readonly #moves: Moves;

  constructor(moves: Moves) {
    this.#moves = moves;
  }

  /** Whether the line is clear and ends at the height of `to`. */
  reaches(from: Vec3, to: Vec3, trail?: Trail): boolean {
    return this.follow(from, to, trail) && this.height === to.y;
  }

  /** Returns whether the line is clear. Adds a walker's changes of height to `trail`, and the end. */
  follow(from: Vec3, to: Vec3, trail?: Trail): boolean {
    const moves = this.#moves;
    const { metric, room } = moves;
    const walks = metric.gait === WALKING;
    const dx = to.x - from.x;
    const dy = walks ? 0 : to.y - from.y;
    const dz = to.z - from.z;
    const span = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz));
    if (span > MAX_SPAN || (walks && !Number.isInteger(from.y))) return false;
    const pace = span === 0 ? 0 : metric.length(dx, dy, dz) / span;
    const dearest = this.thrifty ? room.cheapest : Infinity;

    // The corner of the square that the line leaves behind, and the way to the opposite one.
    const wayX = wayOf(from.x, dx);
    const wayY = wayOf(from.y, dy);
    const wayZ = wayOf(from.z, dz);
    let x = cornerOf(from.x, dx);
    let y = cornerOf(from.y, dy);
    let z = cornerOf(from.z, dz);
    let place = moves.enter(centreOf(from.x), centreOf(from.y), centreOf(from.z));
    if (place !== NONE) place = moves.step(place, x - centreOf(from.x), z - centreOf(from.z));
    // The share of the line at which it leaves the square along each axis.
    let leaveX = dx === 0 ? 2 : (x + wayX - from.x) / dx;
    let leaveY = dy === 0 ? 2 : (y + wayY - from.y) / dy;
    let leaveZ = dz === 0 ? 2 : (z + wayZ - from.z) / dz;

    let { x: lastX, y: lastY, z: lastZ } = from;
    let cost = 0;
    for (let share = span === 0 ? 1 : 0; share < 1; ) {
      if (place === NONE || !moves.clears(place, x, y, z, wayX, wayY, wayZ)) return false;
      share = Math.min(leaveX, leaveY, leaveZ, 1);
      const stepX = leaveX === share ? wayX : 0;
      const stepY = leaveY === share ? wayY : 0;
      const stepZ = leaveZ === share ? wayZ : 0;
      place = moves.step(place, stepX, stepZ);
      x += stepX;
      y += stepY;
      z += stepZ;
      if (stepX !== 0) leaveX = (x + wayX - from.x) / dx;
      if (stepY !== 0) leaveY = (y + wayY - from.y) / dy;
      if (stepZ !== 0) leaveZ = (z + wayZ - from.z) / dz;
      if (share < 1 && stepX * dx < span && stepY * dy < span && stepZ * dz < span) continue;

      const atX = stepX !== 0 ? x : share === 1 ? to.x : from.x + dx * share;
      let atY = stepY !== 0 ? y : share === 1 ? to.y : from.y + dy * share;
      const atZ = stepZ !== 0 ? z : share === 1 ? to.z : from.z + dz * share;
      const cellX = centreOf(atX);
      const cellZ = centreOf(atZ);
      const under = moves.step(place, cellX - x, cellZ - z);
      const rate = moves.costOf(under, cellX, centreOf(atY), cellZ);
      if (rate > dearest) return false;
      let length = pace * Math.max(Math.abs(atX - lastX), walks ? 0 : Math.abs(atY - lastY), Math.abs(atZ - lastZ));
      if (walks) atY = room.nodes.word(under, Y);
      if (walks && atY !== lastY) {
        const rise = (atY - lastY) * metric.unit;
        length = Math.sqrt(length * length + rise * rise);
        trail?.add(lastX, lastY, lastZ);
        trail?.add(atX, atY, atZ);
      }
      cost += length * rate;
      lastX = atX;
      lastY = atY;
      lastZ = atZ;
    }
    trail?.add(lastX, lastY, lastZ);
    this.cost = cost;
    this.height = lastY;
    return place !== NONE;
  }
}

function centreOf(place: number): number {
  return Math.floor(place + 0.5) | 0;
}

function cornerOf(place: number, delta: number): number {
  return (delta < 0 ? Math.ceil(place) : Math.floor(place)) | 0;
}

/** A body that stays between two centres covers both. */
function wayOf(place: number, delta: number): number {
  if (delta < 0) return -1;
  return delta > 0 || !Number.isInteger(place) ? 1 : 0;
}
