import { MOVE_MASK, NONE } from "../graph/node-table.js";
import { PLATFORM } from "../graph/voxel-kinds.js";
import type { Floor, Floors } from "./floors.js";
import { HEIGHT_SHIFT, ROUNDING, stepBetween, VOXEL } from "./surface.js";

/** A move that rises or falls by part of a voxel. Any other is twice its change of height, plus 1 on a diagonal. */
export const FRACTIONAL = MOVE_MASK - 1;
/** The move of a diagonal past the corner of a step. A line may ride over it, but for a search it is endless. */
export const OVER_CORNER = MOVE_MASK;

/** The move to a floor that is `beside` another, or `NONE`. */
export function straightMove(floors: Floors, from: Floor, to: Floor, direction: number): number {
  const rise = (to.y - from.y) * VOXEL;
  const up = stepBetween(from.surface, to.surface, rise, direction);
  const down = stepBetween(to.surface, from.surface, -rise, direction ^ 2);
  // A mover that is below a platform goes through it.
  if (up > (to.isPlatform ? 0 : floors.stepUp) + ROUNDING || down > floors.maxDrop + ROUNDING) return NONE;
  if (!(spans(from, direction) && spans(to, direction))) return NONE;
  // From the low side of a stair or the foot of a post, it may fit under what is in its way at the top.
  if (!floors.leadsUp(from, to, from.surface.top - from.surface.edgeLow[direction])) return NONE;
  // In a gap it would sink below the platform that it has left, and might end up under that.
  if (from.isPlatform && to.surface.spine[direction & 1] === 0) return NONE;
  // One that steps up comes down on the highest floor within its step.
  if (up > ROUNDING) {
    const least = to.above(from);
    // On stairs, it takes steps from every height on the way.
    const isLevel = to.surface.isLevel;
    const most = floors.stepUp + (isLevel ? 0 : Math.max(least, 0));
    if (floors.hasPlatform(from.x, from.z, from, isLevel ? Math.max(least, 0) : 0, most)) return NONE;
    if (floors.hasPlatform(to.x, to.z, from, least, most)) return NONE;
  }
  return moveOf(to.above(from), 0);
}

/** The same across a corner, given the floors that the straight moves on each side lead to. */
export function diagonalMove(floors: Floors, from: Floor, left: Floor, right: Floor, to: Floor): number {
  const { stepUp, maxDrop } = floors;
  const rise = to.above(from);
  const lowSide = Math.min(left.above(from), right.above(from));
  const highSide = Math.max(left.above(from), right.above(from));
  if (rise - Math.min(lowSide, 0) > stepUp + ROUNDING) return NONE;
  if (Math.max(highSide, 0) - rise > maxDrop + ROUNDING) return NONE;
  // The body is over all four columns at once, and so as high as the highest.
  const top = Math.max(0, rise, highSide);
  if (floors.clearance.hasShapes && !crossesShapes(floors, from, left, right, to, top)) return NONE;
  const fits =
    floors.hasRoom(left, top - left.above(from)) &&
    floors.hasRoom(right, top - right.above(from)) &&
    floors.hasRoom(to, top - rise);
  // It may come down on a side, and must not go on from there under the floor at the end.
  if (!(fits && floors.leadsUp(left, to, 0) && floors.leadsUp(right, to, 0))) return NONE;
  if (stepUp > floors.height && climbsToDeck(floors, [from, left, right, to])) return NONE;
  const level = Math.max(0, rise);
  if (top === level) return moveOf(rise, 1);
  // A follower looks for the floor from the path's height, and would go through a corner that hangs above that.
  return floors.hangsAbove(left, from, level) || floors.hangsAbove(right, from, level) ? NONE : OVER_CORNER;
}

/** A line may cross the square of a diagonal anywhere, so no two points of an uneven one may be over a step apart. */
function crossesShapes(floors: Floors, from: Floor, left: Floor, right: Floor, to: Floor, top: number): boolean {
  const low = Math.min(from.lowAbove(from), left.lowAbove(from), right.lowAbove(from), to.lowAbove(from));
  if (top - low <= ROUNDING) return true;
  if (floors.clearance.met & PLATFORM) return false;
  if (from.surface.isLevel && left.surface.isLevel && right.surface.isLevel && to.surface.isLevel) return true;
  const stride = Math.min(floors.stepUp, floors.maxDrop, floors.height);
  // Off its middle, a narrow body would sink into a gap, or slide off anything round.
  return (
    top - low <= stride + ROUNDING &&
    Math.min(from.surface.low, left.surface.low, right.surface.low, to.surface.low) > 0
  );
}

/** A mover that meets a step by its corner may miss the way under a deck, and go on top if that is within its step. */
function climbsToDeck(floors: Floors, square: Floor[]): boolean {
  const [from, left, right, to] = square;
  const climbs = (foot: Floor, step: Floor): boolean =>
    (step.above(foot) > ROUNDING || !(foot.surface.isLevel && step.surface.isLevel)) &&
    square.some((floor) => floors.hasDeck(floor, foot.above(floor) + floors.stepUp));
  return climbs(from, left) || climbs(from, right) || climbs(from, to) || climbs(left, to) || climbs(right, to);
}

/** Whether a floor bears a body all the way across its middle. */
function spans({ isBacked, surface }: Floor, direction: number): boolean {
  return isBacked || surface.spine[direction & 1] > 0;
}

export function moveOf(rise: number, diagonal: number): number {
  return (rise & (VOXEL - 1)) === 0 ? 2 * (Math.abs(rise) >> HEIGHT_SHIFT) + diagonal : FRACTIONAL;
}
