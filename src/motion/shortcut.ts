import { type Point, ZERO } from "../geometry/point.js";
import { Pool } from "../internal/pool.js";
import { CellCache, FreeMove } from "../query/free-move.js";
import { copyVec } from "../query/input/read-vec.js";
import type { Nearby } from "../query/nearby/nearby.js";
import { clearHits, holdOnly, moveOnlyPoint } from "../query/results/lists.js";
import { queries } from "../query/search/depth.js";
import { LoneFilter } from "../query/search/lone-filter.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { MoverBody } from "./body.js";
import type { Status } from "./state.js";

/** In tolerances. A smaller shape, so far from the origin, is left to the sweeps. */
const LEAST_GAP = 64;

const freeMoves = /* @__PURE__ */ new Pool(() => new FreeMove());
const loneFilters = /* @__PURE__ */ new Pool(() => new LoneFilter());

/** Moves without a sweep, where the world can vouch that the way is free. */
export class Shortcut {
  /** The last move was free, over `ground`, which is its one contact. */
  isResting = false;
  readonly #body: MoverBody;
  readonly #status: Status;
  readonly #cellCache = new CellCache();

  constructor(body: MoverBody, status: Status) {
    this.#body = body;
    this.#status = status;
  }

  /** Sets the ground and contacts, and returns where the move ends. Null, with nothing changed, if it needs a sweep. */
  attempt(delta: Point, nearby: Nearby | null): Point | null {
    const { isBox, flat, filter, shape, up, mask, minGap } = this.#body;
    if (delta.x === 0 && delta.y === 0 && delta.z === 0) return null;
    const move = freeMoves.at(queries.underWay);
    move.up = 0;
    if (this.#status.grounded) {
      if (!isBox || Math.abs(up.y) !== 1 || delta.y * up.y > 0) return null;
      move.up = up.y > 0 ? 1 : -1;
    }
    move.mask = mask;
    move.margin = minGap;
    move.aim(shape, flat, this.#status.position, delta);
    if (!(minGap >= LEAST_GAP * move.tolerance)) return null;
    move.avoidsBodies = nearby?.showsClear(move.path) === true;
    try {
      if (!(filter === undefined ? this.#isFree(move) : this.#isFreeWithFilter(move))) return null;
      if (move.floor === null) clearHits(this.#status.contacts);
      else this.#restOnFloor(move, move.floor);
    } finally {
      move.floor = null;
    }
    return move.position;
  }

  #isFree(move: FreeMove): boolean {
    return this.#body.world.allowsFreeMove?.(move, this.#cellCache) === true && (move.up === 0 || move.floor !== null);
  }

  #isFreeWithFilter(move: FreeMove): boolean {
    const { world, filter } = this.#body;
    const lone = loneFilters.at(queries.underWay);
    lone.begin(world, filter, undefined);
    move.filter = filter;
    try {
      return this.#isFree(move) && (move.floor === null || lone.keepsIn(move.floor, move.id, move.cell));
    } finally {
      move.filter = undefined;
      lone.end(world);
    }
  }

  #restOnFloor({ position, point, cell, id, up }: FreeMove, floor: SpatialQuery): void {
    const ground = this.#status.ground;
    const { shape } = this.#body;
    position.y = point.y - (up > 0 ? shape.minY : shape.maxY);
    const resting = ground.point;
    resting.x = point.x;
    resting.y = point.y;
    resting.z = point.z;
    const isSameCell = ground.cell.x === cell.x && ground.cell.z === cell.z && ground.id === id;
    if (this.isResting && isSameCell && ground.source === floor && moveOnlyPoint(this.#status.contacts, point)) return;
    this.isResting = true;
    this.#status.groundRise = -this.#body.footDepth;
    this.#status.onRiser = false;
    ground.source = floor;
    ground.id = id;
    ground.segment = -1;
    ground.instance = -1;
    ground.unloaded = false;
    ground.distance = 0;
    ground.t = 0;
    ground.normal.x = 0;
    ground.normal.y = up;
    ground.normal.z = 0;
    copyVec(ZERO, ground.offset);
    copyVec(cell, ground.cell);
    holdOnly(this.#status.contacts, ground);
  }
}
