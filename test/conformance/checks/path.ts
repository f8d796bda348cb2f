import { boundsOfPoints } from "../../support/brute/bounds.js";
import { boundsOf, moved, swept } from "../../support/brute/convex.js";
import { firstContact, gaps, signedDistance } from "../../support/brute/distance.js";
import { along, distance, dot, largest, midpoint, scale, subtract } from "../../support/brute/vector.js";
import { Scene } from "./scene.js";

/**
 * A scene through which a shape moves; for a ray, a point.
 *
 * Answers are verified, not recomputed: a hit is right if the shape is in contact there and has sunk into
 * nothing on the way. That leaves exactly the freedom that the tolerance gives.
 */
export class Path extends Scene {
  constructor(world, query, outcomes, { shape, direction, limit }) {
    const start = boundsOf(shape);
    const bounded = Number.isFinite(limit);
    const end = scale(direction, bounded ? limit : 0);
    const region = boundsOfPoints([start.min, start.max, along(start.min, end, 1), along(start.max, end, 1)]);
    super(world, query, outcomes, region, bounded ? 0 : Infinity);
    Object.assign(this, { shape, direction, limit, origin: midpoint(start.min, start.max) });

    const thickness = distance(start.min, start.max) / 2 + this.loose;
    const beside = ({ bounds }) => {
      const centre = midpoint(bounds.min, bounds.max);
      const passing = Math.min(limit, Math.max(0, dot(subtract(centre, this.origin), direction)));
      return distance(centre, along(this.origin, direction, passing)) <= thickness + distance(centre, bounds.max);
    };
    this.visible = this.visible.filter(beside);
    this.required = this.visible.filter((item) => !item.optional);
  }

  shapeAt(travelled) {
    return moved(this.shape, scale(this.direction, travelled));
  }

  /** How deep the shape's trail up to `travelled` cuts into `piece`; negative if it stays clear. */
  sinks(piece, travelled = this.limit) {
    return -signedDistance(swept(this.shape, this.direction, this.within(piece, travelled)), piece, this.slack);
  }

  /** `travelled`, cut short once `piece` is far behind, as a long trail would cost precision. */
  within(piece, travelled) {
    if (piece.type === "slab") return Math.min(travelled, this.unit * 2 ** 20);
    const furthest = Math.max(...piece.vertices.map((vertex) => largest(subtract(vertex, this.origin))));
    return Math.min(travelled, 2 * (furthest + piece.radius) + 8 * this.unit);
  }

  /** The shape may not get as far as `travelled` without hitting `item`. */
  isBlockedBy(item, travelled = this.limit) {
    if (!item.pieces.some((piece) => this.sinks(piece, travelled) > this.slack)) return false;
    return !item.oneWay || this.meetsBlockingSide(item);
  }

  /** False too where it is in doubt, as at a corner between the side that blocks and one that does not. */
  meetsBlockingSide(item) {
    const { shape, direction, noise, loose } = this;
    if (dot(direction, item.oneWay) > -1e-6 || this.gapTo(shape, item) < -noise) return false;
    const times = item.pieces.map((piece) => firstContact(shape, piece, direction, noise));
    const first = Math.min(...times);
    if (first === Infinity) return false;
    const normals = item.pieces
      .filter((_, i) => times[i] <= first + loose)
      .flatMap((piece) => gaps(this.shapeAt(first), piece))
      .filter(({ gap }) => gap >= -loose);
    return normals.every(({ normal }) => dot(normal, item.oneWay) > 1e-2);
  }

  isBlockedByUnloaded(travelled = this.limit) {
    return this.stopsAtUnloaded && this.unloaded.some((space) => this.sinks(space, travelled) > this.slack);
  }

  /** The items that the shape touches or enters before `travelled`. */
  touched(travelled = this.limit) {
    return this.visible.filter((item) => item.pieces.some((piece) => this.sinks(piece, travelled) >= -this.slack));
  }
}
