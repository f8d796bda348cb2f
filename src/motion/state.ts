import { copyVec, createVec3 } from "../query/input/read-vec.js";
import { Survey } from "../query/nearby/survey.js";
import { createHit } from "../query/results/hit.js";
import { copyHits, Hits } from "../query/results/lists.js";
import { createShape } from "../query/search/swept-body.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Hit } from "../query/types.js";

/** What {@link Mover.save} keeps. It is opaque, and refers to the world's structures, so it cannot be stored or sent. */
export interface MoverState {
  /** @internal */
  readonly world: SpatialQuery;
}

/** What a mover has after a move, beside its shape and what it knows of the world. */
export class Status {
  readonly position = createVec3();
  readonly moved = createVec3();
  readonly contacts = new Hits();
  readonly ground = createHit();
  grounded = false;
  /** The actor's `groundHeight`, from the position. */
  groundRise = 0;
  onRiser = false;
  onWall = false;
  onCeiling = false;
  crushed = false;

  copy(other: Status): void {
    copyVec(other.position, this.position);
    copyVec(other.moved, this.moved);
    copyHits(other.contacts, this.contacts);
    copyHit(other.ground, this.ground);
    this.grounded = other.grounded;
    this.groundRise = other.groundRise;
    this.onRiser = other.onRiser;
    this.onWall = other.onWall;
    this.onCeiling = other.onCeiling;
    this.crushed = other.crushed;
  }
}

export class SavedState implements MoverState {
  world: SpatialQuery;
  readonly status = new Status();
  readonly shape = createShape();
  mask = 0;
  readonly survey = new Survey();

  constructor(world: SpatialQuery) {
    this.world = world;
  }
}

function copyHit(from: Hit, to: Hit): void {
  to.source = from.source;
  to.id = from.id;
  copyVec(from.cell, to.cell);
  copyVec(from.offset, to.offset);
  to.segment = from.segment;
  to.instance = from.instance;
  to.distance = from.distance;
  to.t = from.t;
  copyVec(from.point, to.point);
  copyVec(from.normal, to.normal);
  to.inside = from.inside;
  to.depth = from.depth;
  to.unloaded = from.unloaded;
}
