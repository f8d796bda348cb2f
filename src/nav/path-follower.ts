import { Point } from "../geometry/point.js";
import { checkNonNegative, checkObject } from "../internal/checks.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Vec3 } from "../query/types.js";
import { GroundProbe } from "./ground-probe.js";
import { readFootprint, readPoints } from "./read-path.js";
import type { Path } from "./types.js";

/** Ground may fall away this much more steeply than its normal says, for rounding, and still be a slope. */
const SLOPE_SLACK = 1 / 1024;

/**
 * Travels a path at an even speed. With `ground`, where y is up, the speed is horizontal: it keeps to the surface
 * under the path, steps up at once and falls off ledges.
 */
export class PathFollower {
  /** Updated in place. */
  readonly position: Readonly<Vec3>;
  /** The unit direction of travel, which is level with `ground`; zero until there is one. Updated in place. */
  readonly heading: Readonly<Vec3>;

  readonly #position = new Point();
  readonly #heading = new Point();
  readonly #ground: GroundProbe | undefined;
  readonly #gravity: number = 0.5;
  #speed = 0.5;
  #points: Vec3[] = [];
  /** The point that it is heading for, how long the leg to it is, and how much of that is left. */
  #target = 0;
  #length = 0.5;
  #left = 0.5;
  #falling = false;
  #fallSpeed = 0.5;
  /** The height that it is falling to. */
  #floor = 0.5;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(options: {
    /** World units a second, 0 or more. */
    speed: number;
    /** What to walk on: its `SOLID` layer. */
    ground?: SpatialQuery;
    /** World units a second squared. Default 9.81. With 0 it drops at once. */
    gravity?: number;
  }) {
    checkObject("options", options, "{ speed }");
    const { speed, ground, gravity = 9.81 } = options;
    if (ground !== undefined) checkIndex("options.ground", ground);
    this.#speed = checkNonNegative("options.speed", speed);
    this.#gravity = checkNonNegative("options.gravity", gravity);
    this.#ground = ground && new GroundProbe(ground, this.#position, this.#heading);
    this.position = this.#position;
    this.heading = this.#heading;
  }

  /** World units a second. Setting it throws a `RangeError` or `TypeError` unless it is finite and 0 or more. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = checkNonNegative("speed", speed);
  }

  /** Whether it has reached the path's last point and landed. True before there is a path. */
  get arrived(): boolean {
    return this.#target >= this.#points.length && !this.#falling;
  }

  /**
   * Moves to the path's first point, and sets out from there. The points are copied.
   * @throws `RangeError` or `TypeError` if there are no points, or one is not finite.
   */
  follow(path: Path): void {
    const points = readPoints(path, false);
    if (this.#ground) this.#ground.footprint = readFootprint(path);
    const { x, y, z } = points[0];
    const position = this.#position;
    // A path that begins just where the follower is carries on its fall.
    if (x !== position.x || y !== position.y || z !== position.z) this.#falling = false;
    // Looking down from so high, it would find any roof that it is to go under.
    if (this.#falling) points[0].y = this.#floor;
    position.set(x, y, z);
    this.#points = points;
    this.#target = 0;
    this.#nextLeg();
    // A path that goes nowhere still ends on the ground.
    if (this.arrived) this.#followGround(0, 0);
  }

  /** @throws `RangeError` or `TypeError` unless `seconds` is finite and 0 or more. */
  advance(seconds: number): void {
    checkNonNegative("seconds", seconds);
    const position = this.#position;
    const heading = this.#heading;
    let time = seconds;
    while (time > 0 && this.#speed > 0 && this.#target < this.#points.length) {
      const distance = Math.min(this.#left, this.#speed * time);
      const spent = distance < this.#left ? time : distance / this.#speed;
      if (this.#isHeldUp(distance)) {
        time -= this.#followGround(time, 0);
        continue;
      }
      this.#left -= distance;
      const { x, y, z } = this.#points[this.#target];
      const left = this.#left;
      position.set(x - heading.x * left, this.#ground ? position.y : y - heading.y * left, z - heading.z * left);
      this.#followGround(spent, distance);
      time -= spent;
      if (left === 0) this.#nextLeg();
    }
    if (time > 0 && this.#falling) this.#followGround(time, 0);
  }

  /** Passes over legs without length. */
  #nextLeg(): void {
    const points = this.#points;
    while (++this.#target < points.length) {
      const from = points[this.#target - 1];
      const to = points[this.#target];
      const x = to.x - from.x;
      const y = this.#ground ? 0 : to.y - from.y;
      const z = to.z - from.z;
      const length = Math.sqrt(x * x + y * y + z * z);
      if (length === 0) continue;
      this.#length = this.#left = length;
      this.#heading.set(x / length, y / length, z / length);
      return;
    }
  }

  /** The higher end of the leg that it is on, or the last point. */
  #pathHeight(): number {
    const points = this.#points;
    return Math.max(points[this.#target - 1].y, points[this.#target]?.y ?? -Infinity);
  }

  /** Whether it is still so far above the path that it would fly into an overhang. */
  #isHeldUp(distance: number): boolean {
    return this.#falling && this.#position.y > this.#pathHeight() && this.#ground?.isBlocked(distance) === true;
  }

  /** Rises or falls towards the floor after a level move of `distance`. Returns the time until it landed, or all. */
  #followGround(seconds: number, distance: number): number {
    if (this.#ground === undefined) return seconds;
    const position = this.#position;
    const gravity = this.#gravity;
    const onLeg = this.#heightOnLeg();
    const hit = this.#ground.findFloor(this.#pathHeight(), onLeg, this.#length);
    const floor = hit?.point.y ?? onLeg;
    const gap = position.y - floor;
    this.#floor = floor;
    if (!this.#falling) {
      this.#fallSpeed = 0;
      // It stays on a slope that accounts for the gap, and on the path itself where there is no ground.
      const level = hit?.normal.y ?? 0;
      const steep = Math.sqrt(Math.max(1 - level * level, 0));
      this.#falling = gravity > 0 && gap * level > distance * (steep + SLOPE_SLACK);
    }
    const speed = this.#fallSpeed;
    const fall = (speed + (gravity * seconds) / 2) * seconds;
    if (this.#falling && fall < gap) {
      position.y -= fall;
      this.#fallSpeed += gravity * seconds;
      return seconds;
    }
    position.y = floor;
    this.#falling = false;
    return gap > 0 && gravity > 0 ? (Math.sqrt(speed * speed + 2 * gravity * gap) - speed) / gravity : 0;
  }

  #heightOnLeg(): number {
    const from = this.#points[this.#target - 1].y;
    const to = this.#points[this.#target]?.y ?? from;
    return to + ((from - to) * this.#left) / this.#length;
  }
}
