import { Point } from "../geometry/point.js";
import { IDLE, Pool } from "../internal/pool.js";
import type { Nearby } from "../query/nearby/nearby.js";
import type { Thing } from "../query/nearby/thing.js";
import type { Vec3 } from "../query/types.js";
import type { MoverBody } from "./body.js";

/** Keeps a move of just the mover's size within the limit. */
const SIZE_SLACK = 1 + 1e-9;
/** Below this share of a turn, it is about `up` alone. */
const LEAST_TILT = 1e-6;

const point = /* @__PURE__ */ new Point();
const side = /* @__PURE__ */ new Point();

/** What one thing has done since the mover's last move. */
export class Motion {
  thing: Thing = IDLE;
  old: Thing = IDLE;
  /** Where the mover would be if it had gone with the thing. Seen from the thing, it has come from there. */
  readonly from = new Point();
  /** How far the mover's middle would have gone. */
  readonly shift = new Point();
  /** After `measureTurn`: how much further any other part of it would have, and whether up or down. */
  turn = -1;
  tilts = false;
  /** It has the mover crushed. */
  isCrushing = false;
  isOverlapped = false;
  /** The mover was in it already, and has no side of it to keep. */
  isDropped = false;
}

/** The things near a mover that have moved. */
export class Motions {
  count = 0;
  /** How far the mover is carried. */
  readonly carried = new Point();
  /** Nothing can have passed through the mover without being in it now. */
  areGentle = true;

  readonly #list = new Pool(() => new Motion());
  readonly #middle = new Point();
  #body: MoverBody = IDLE;

  at(i: number): Motion {
    return this.#list.at(i);
  }

  /** Compares the world with what `nearby` knows. `carried` becomes what the mover takes of its ground's motion. */
  gather(
    body: MoverBody,
    nearby: Nearby,
    position: Readonly<Vec3>,
    grounded: boolean,
    groundPoint: Readonly<Vec3>,
  ): void {
    const { carried } = this;
    this.#body = body;
    body.shape.center(this.#middle);
    this.#middle.setAlong(this.#middle, position, 1);
    nearby.lookAgain();
    const { known, latest } = nearby;
    if (grounded && latest.ground >= 0)
      this.#ride(latest.things[latest.ground], known.things[known.ground], groundPoint);
    point.setAlong(position, carried, 1);
    if (!nearby.covers(point)) nearby.lookAlong(position, point);

    for (let i = 0; i < latest.count; i++) {
      const found = known.find(latest.things[i]);
      if (found >= 0) this.#add(latest.things[i], known.things[found], position);
    }
  }

  clear(): void {
    for (let i = 0; i < this.count; i++) this.at(i).thing = this.at(i).old = IDLE;
    this.count = 0;
    this.areGentle = true;
    this.#body = IDLE;
  }

  /** A thing turns, and the mover's shape does not. */
  measureTurn(motion: Motion): void {
    if (motion.turn >= 0) return;
    const { shape, flat, up } = this.#body;
    let turn = 0;
    let tilt = 0;
    for (let axis = 0; axis < (flat ? 2 : 3); axis++) {
      point.copy(this.#middle);
      if (axis === 0) point.x += (shape.maxX - shape.minX) / 2 + shape.radius;
      else if (axis === 1) point.y += (shape.maxY - shape.minY) / 2 + shape.radius;
      else point.z += (shape.maxZ - shape.minZ) / 2 + shape.radius;
      motion.thing.follow(motion.old, flat, point, side);
      side.setDifference(side, motion.shift);
      turn += Math.sqrt(side.dot(side));
      tilt += Math.abs(side.dot(up));
    }
    motion.turn = turn;
    motion.tilts = tilt > (turn + this.#body.minGap) * LEAST_TILT;
  }

  /** The ground carries the point under the mover's middle. */
  #ride(thing: Thing, old: Thing, groundPoint: Readonly<Vec3>): void {
    if (!thing.hasMovedSince(old)) return;
    const { up, flat, rides, size } = this.#body;
    const { carried } = this;
    point.setAlong(this.#middle, up, up.dot(groundPoint) - up.dot(this.#middle));
    thing.follow(old, flat, point, carried);
    if (!rides) carried.setScaled(up, carried.dot(up) < -size ? 0 : Math.min(carried.dot(up), 0));
    // A deck that tilts may drop away under one side. Set too low, the rider is pushed back up to it.
    const motion = this.#begin(thing, old);
    this.measureTurn(motion);
    if (motion.tilts) carried.setAlong(carried, up, -motion.turn);
    motion.thing = motion.old = IDLE;
  }

  #begin(thing: Thing, old: Thing): Motion {
    const motion = this.at(this.count);
    motion.thing = thing;
    motion.old = old;
    motion.turn = -1;
    motion.isDropped = false;
    point.setAlong(this.#middle, old.wayBack, 1);
    thing.follow(old, this.#body.flat, point, motion.shift);
    return motion;
  }

  #add(thing: Thing, old: Thing, position: Readonly<Vec3>): void {
    const { wayBack } = old;
    const isCrushing = wayBack.x !== 0 || wayBack.y !== 0 || wayBack.z !== 0;
    if (!(isCrushing || thing.hasMovedSince(old))) return;
    const { size, graze } = this.#body;
    const motion = this.#begin(thing, old);
    const { shift, from } = motion;
    // Through the world, or past the rider: whichever is less.
    const { x, y, z } = shift;
    side.setDifference(shift, this.carried);
    const speed = Math.sqrt(Math.min(x * x + y * y + z * z, side.x * side.x + side.y * side.y + side.z * side.z));
    if (speed > size) this.measureTurn(motion);
    // What has gone further than could be seen coming has been put there.
    if (!(speed <= size * SIZE_SLACK + Math.max(motion.turn, 0))) {
      motion.thing = motion.old = IDLE;
      return;
    }
    from.setAlong(position, shift, 1);
    from.setAlong(from, wayBack, 1);
    motion.isCrushing = isCrushing;
    this.areGentle &&= !isCrushing && speed < graze;
    this.count++;
  }
}
