import { Point } from "../geometry/point.js";
import type { Capable } from "../query/capabilities.js";
import type { Skip } from "../query/search/shape-caster.js";
import type { Match } from "../query/types.js";
import type { Actor } from "./actor.js";
import type { GroundMove } from "./ground-move.js";
import type { Motion, Motions } from "./motions.js";
import type { Shove } from "./shove.js";

const MAX_PUSHES = 16;
/** How often a shape that a turn has left just inside a thing is eased out. */
const MAX_EASINGS = 4;

/**
 * Keeps the actor on its own side of each thing that has moved. Seen from such a thing it is the actor that has moved,
 * so that move is swept against the thing alone, and the actor is pushed by as much as the thing would have stopped.
 */
export class Pushing {
  readonly #actor: Actor;
  readonly #motions: Motions;
  readonly #shove: Shove;
  readonly #groundMove: GroundMove;
  readonly #beforeStep = new Point();
  readonly #start = new Point();
  readonly #way = new Point();
  #current = 0;

  readonly #skipOthers: Skip = (item) => !this.#actor.isOffering(this.#motions.at(this.#current).thing, item);
  readonly #skipForPush: Skip = (item, inside) => inside || this.hasMoved(item);
  readonly #noteOverlap = (item: Readonly<Match>): boolean => {
    for (let i = 0; i < this.#motions.count; i++) {
      const motion = this.#motions.at(i);
      motion.isOverlapped ||= this.#actor.isOffering(motion.thing, item);
    }
    return false;
  };

  constructor(actor: Actor, motions: Motions, shove: Shove, groundMove: GroundMove) {
    this.#actor = actor;
    this.#motions = motions;
    this.#shove = shove;
    this.#groundMove = groundMove;
  }

  /** Of an item that a `Skip` has been given. */
  hasMoved(item: Readonly<Match>): boolean {
    for (let i = 0; i < this.#motions.count; i++) {
      const { thing, isDropped } = this.#motions.at(i);
      if (!isDropped && this.#actor.isOffering(thing, item)) return true;
    }
    return false;
  }

  /** False if the actor is crushed. Each thing then keeps the way back to the actor's side of it. */
  run(): boolean {
    const actor = this.#actor;
    const motions = this.#motions;
    const shove = this.#shove;
    const { position } = actor;
    this.#start.copy(position);
    this.#findOverlaps();
    const wasCrushed = this.#releaseThosePast();
    shove.begin();
    let isPinned = false;
    for (let pushes = 0; pushes < MAX_PUSHES; pushes++) {
      if (!this.#findPusher()) return true;
      actor.noteContact();
      // Ground lifts straight up, so that standing on a slope does not creep.
      if (!shove.aim(actor.hitGround ? actor.body.up : actor.hit.normal)) break;
      isPinned = shove.push(this.#skipForPush);
      if (isPinned && this.#stepAway()) shove.begin();
      if (!isPinned && actor.gap === 0) actor.restOnFace();
      if (!isPinned && actor.hitGround) actor.standOnHit();
      this.#findOverlaps();
    }

    // Between two things that move, a push out of one has only led into the other.
    if (wasCrushed || !isPinned) position.copy(this.#start);
    this.#findOverlaps();
    for (this.#current = 0; this.#current < motions.count; this.#current++) {
      const motion = motions.at(this.#current);
      if (this.#stops(motion)) motion.thing.wayBack.setDifference(motion.from, position);
    }
    return false;
  }

  /** A walker that is pushed against a kerb steps onto it. False, changing nothing, if it gets no further. */
  #stepAway(): boolean {
    const actor = this.#actor;
    const { position, body, groundHit, groundHeight, onRiser } = actor;
    const { move, rest } = this.#shove;
    const way = this.#way;
    if (!actor.grounded || body.stepHeight === 0 || actor.hitGround) return false;
    way.setAlong(move, body.up, -move.dot(body.up));
    way.scale(rest);
    this.#beforeStep.copy(position);
    actor.startSkipping(this.#skipForPush, true);
    this.#groundMove.run(way);
    actor.stopSkipping();
    const hasRisen =
      !actor.stuck && actor.grounded && body.up.dot(position) > body.up.dot(this.#beforeStep) + body.minGap;
    actor.stuck = false;
    if (hasRisen) return true;
    position.copy(this.#beforeStep);
    actor.grounded = true;
    actor.groundHit = groundHit;
    actor.groundHeight = groundHeight;
    actor.onRiser = onRiser;
    return false;
  }

  #findOverlaps(): void {
    for (let i = 0; i < this.#motions.count; i++) this.#motions.at(i).isOverlapped = false;
    this.#actor.visitOverlaps(this.#actor.position, this.#noteOverlap);
  }

  /** A crusher lets go once it is clear of the actor. Returns whether any still holds it. */
  #releaseThosePast(): boolean {
    const motions = this.#motions;
    let isHeld = false;
    for (this.#current = 0; this.#current < motions.count; this.#current++) {
      const motion = motions.at(this.#current);
      if (!motion.isCrushing) continue;
      if (motion.isOverlapped || this.#isSealedIn(motion)) {
        isHeld = true;
      } else {
        motion.from.setAlong(this.#actor.position, motion.shift, 1);
        motion.isCrushing = false;
      }
    }
    return isHeld;
  }

  /** A mesh is hollow, so the actor is in it for as long as more of it is to come. */
  #isSealedIn({ thing, from }: Motion): boolean {
    const actor = this.#actor;
    const way = this.#way;
    const { shape, pose } = thing;
    way.setDifference(actor.position, from);
    if (!((thing.source as Capable).isMesh && way.normalize())) return false;
    const stretch = Math.sqrt(pose.matrix.reduce(addSquare, 0));
    way.scale(stretch * (shape.maxX - shape.minX + (shape.maxY - shape.minY) + (shape.maxZ - shape.minZ)));
    return this.#sweepThing(actor.position) >= 0;
  }

  /**
   * True with the actor's `hit` on the thing that must push it first, and the shove's `depth` set. A later one may be
   * only the joint in a platform of several bodies, which the first lifts it over.
   */
  #findPusher(): boolean {
    const actor = this.#actor;
    const motions = this.#motions;
    const { hit } = actor;
    let first = -1;
    let firstHit = -1;
    let earliest = Infinity;
    for (this.#current = 0; this.#current < motions.count; this.#current++) {
      if (!this.#stops(motions.at(this.#current)) || hit.t >= earliest) continue;
      first = this.#current;
      firstHit = actor.hitNumber;
      earliest = hit.t;
    }
    if (first < 0) return false;
    const { from } = motions.at(first);
    const way = this.#way;
    actor.meet(firstHit);
    way.setDifference(actor.position, from);
    from.setAlong(from, way, hit.t);
    this.#shove.depth = (hit.t - 1) * way.dot(hit.normal) + actor.gap;
    return true;
  }

  /** Whether the thing is between `from` and the actor. If not, `from` catches up. */
  #stops(motion: Motion): boolean {
    const actor = this.#actor;
    const { position, hit, body } = actor;
    const { from } = motion;
    const way = this.#way;
    way.setDifference(position, from);
    // A thing that rounds a corner of the actor in a curve cuts it in a straight line.
    const isGraze = !(motion.isOverlapped || motion.isCrushing) && way.dot(way) < body.graze * body.graze;
    if (!(isGraze || motion.isDropped)) {
      this.#motions.measureTurn(motion);
      // A one-way deck only stops what begins clear of it.
      if (motion.tilts) from.setAlong(from, body.up, motion.turn);
      motion.tilts = false;
      for (let easings = 0; !motion.isDropped; easings++) {
        way.setDifference(position, from);
        const found = this.#sweepThing(from);
        if (found < 0) break;
        actor.meet(found);
        actor.stuck = false;
        if (!hit.inside) return true;
        motion.isDropped = easings === MAX_EASINGS || !this.#easeOut(motion);
      }
    }
    from.copy(position);
    return false;
  }

  /** Takes `from` out of the actor's `hit`. False if no turn can have put it there. */
  #easeOut({ from, turn }: Motion): boolean {
    const { hit, gap, body } = this.#actor;
    const way = this.#way;
    if (hit.depth <= 2 * turn + body.groundMargin) {
      from.setAlong(from, hit.normal, hit.depth + gap);
      return true;
    }
    // The way out of a buried cell may be on the far side of a thin wall. The shape's middle tells its own side.
    body.shape.center(way);
    way.setAlong(way, from, 1);
    way.setDifference(way, hit.point);
    if (turn < body.minGap || !way.normalize()) return false;
    from.setAlong(from, way, turn);
    return true;
  }

  #sweepThing(from: Point): number {
    const actor = this.#actor;
    actor.startSkipping(this.#skipOthers, true);
    const found = actor.sweep(from, this.#way);
    actor.stopSkipping();
    return found;
  }
}

function addSquare(sum: number, value: number): number {
  return sum + value * value;
}
