import { BOX, POINT, RELATIVE_TOLERANCE, SEGMENT } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import type { Margin, QueryShape } from "../geometry/query-shape.js";
import { towardTriangle } from "./narrow-phase/toward-triangle.js";

/** Covers the rounding of a move that is far longer than the world. */
const ROUND_UP = 1 + RELATIVE_TOLERANCE;
/** Keeps the radius in play along an axis so short that its square vanishes. */
const UNDERFLOW_GUARD = 1e-300;
const LEAST_AXIS = 1e-140;

/** Each costs a twentieth of the full test, and leaves a small part of the gap. */
const ADVANCES = 3;

const from = /* @__PURE__ */ new Point();
const way = /* @__PURE__ */ new Point();

/**
 * Rules out triangles that a shape, moving or still, cannot touch, for far less than the full tests cost.
 * By the separating axis theorem any axis can prove a gap, so rounding in an axis does no harm,
 * and the shape is grown to cover the rest. A triangle is nine numbers of `corners`.
 *
 * It knows a point, a segment and a box, each with any radius. Any other kind of core is culled by its bounds.
 */
export class TriangleCuller {
  /** After `mayTouch`: the shape does not touch the triangle before this multiple of its move. */
  enter = 0;
  /** Nor does it start deeper in it than this. */
  depth = 0;

  // The shape is a box around `#center`, stretched both ways by `#halfSegment`, and rounded by `#radius`.
  readonly #center = new Point();
  readonly #halfBox = new Point();
  readonly #halfSegment = new Point();
  #radius = 0;
  /** False if that only bounds the shape. */
  #isExact = true;
  #isRound = false;
  readonly #move = new Point();

  aim({ shape }: QueryShape, move: Point, { slack }: Margin): void {
    const { kind, vertices } = shape;
    const x = (shape.maxX - shape.minX) / 2;
    const y = (shape.maxY - shape.minY) / 2;
    const z = (shape.maxZ - shape.minZ) / 2;
    this.#center.x = shape.minX + x;
    this.#center.y = shape.minY + y;
    this.#center.z = shape.minZ + z;
    this.#radius = shape.radius + slack;
    this.#move.copy(move);

    this.#isExact = kind === POINT || kind === SEGMENT || kind === BOX;
    this.#isRound = kind === POINT || kind === SEGMENT;
    const boxShare = this.#isRound ? 0 : 1;
    this.#halfBox.x = boxShare * x;
    this.#halfBox.y = boxShare * y;
    this.#halfBox.z = boxShare * z;
    this.#halfSegment.x = kind === SEGMENT ? (vertices[3] - vertices[0]) / 2 : 0;
    this.#halfSegment.y = kind === SEGMENT ? (vertices[4] - vertices[1]) / 2 : 0;
    this.#halfSegment.z = kind === SEGMENT ? (vertices[5] - vertices[2]) / 2 : 0;
  }

  /**
   * A bit for each of the first `count` triangles whose bounds meet those of the move up to the query's limit.
   * Most triangles end here, too unpredictably for a branch.
   */
  cull({ limit }: QueryShape, corners: Float64Array, count: number): number {
    const box = this.#halfBox;
    const segment = this.#halfSegment;
    const halfMoveX = (this.#move.x * limit) / 2;
    const halfMoveY = (this.#move.y * limit) / 2;
    const halfMoveZ = (this.#move.z * limit) / 2;
    const x = this.#center.x + halfMoveX;
    const y = this.#center.y + halfMoveY;
    const z = this.#center.z + halfMoveZ;
    const radius = this.#radius;
    const reachX = (box.x + Math.abs(segment.x) + Math.abs(halfMoveX)) * ROUND_UP + radius;
    const reachY = (box.y + Math.abs(segment.y) + Math.abs(halfMoveY)) * ROUND_UP + radius;
    const reachZ = (box.z + Math.abs(segment.z) + Math.abs(halfMoveZ)) * ROUND_UP + radius;
    let near = 0;
    for (let i = 0, at = 0; i < count; i++, at += 9) {
      const apart =
        areBeyond(corners[at] - x, corners[at + 3] - x, corners[at + 6] - x, reachX) |
        areBeyond(corners[at + 1] - y, corners[at + 4] - y, corners[at + 7] - y, reachY) |
        areBeyond(corners[at + 2] - z, corners[at + 5] - z, corners[at + 8] - z, reachZ);
      near |= (apart ^ 1) << i;
    }
    return near;
  }

  /** True only if a corner of the triangle at `first` is well inside the shape where it starts. */
  holdsCorner({ slack }: Margin, corners: Float64Array, first: number): boolean {
    if (!this.#isExact) return false;
    const center = this.#center;
    const box = this.#halfBox;
    const segment = this.#halfSegment;
    const radius = Math.max(this.#radius - 2 * slack, 0);
    const lengthSquared = segment.dot(segment);
    for (let at = first; at < first + 9; at += 3) {
      let x = corners[at] - center.x;
      let y = corners[at + 1] - center.y;
      let z = corners[at + 2] - center.z;
      if (Math.abs(x) < box.x - slack && Math.abs(y) < box.y - slack && Math.abs(z) < box.z - slack) return true;
      if (lengthSquared > 0) {
        const along = Math.min(Math.max((x * segment.x + y * segment.y + z * segment.z) / lengthSquared, -1), 1);
        x -= along * segment.x;
        y -= along * segment.y;
        z -= along * segment.z;
      }
      if (x * x + y * y + z * z < radius * radius) return true;
    }
    return false;
  }

  /**
   * Whether the shape may touch the triangle at `at`, going by its normal and those of its edges in its plane.
   * Each narrows the stretch of the move to where the shadows on it overlap.
   */
  mayTouch({ limit }: QueryShape, corners: Float64Array, at: number): boolean {
    const { x: centerX, y: centerY, z: centerZ } = this.#center;
    const { x: boxX, y: boxY, z: boxZ } = this.#halfBox;
    const { x: segmentX, y: segmentY, z: segmentZ } = this.#halfSegment;
    const { x: moveX, y: moveY, z: moveZ } = this.#move;
    const radius = this.#radius;
    const ax = corners[at] - centerX;
    const ay = corners[at + 1] - centerY;
    const az = corners[at + 2] - centerZ;
    const bx = corners[at + 3] - centerX;
    const by = corners[at + 4] - centerY;
    const bz = corners[at + 5] - centerZ;
    const cx = corners[at + 6] - centerX;
    const cy = corners[at + 7] - centerY;
    const cz = corners[at + 8] - centerZ;
    const normalX = (by - ay) * (cz - bz) - (bz - az) * (cy - by);
    const normalY = (bz - az) * (cx - bx) - (bx - ax) * (cz - bz);
    const normalZ = (bx - ax) * (cy - by) - (by - ay) * (cx - bx);
    // Scaled so that products with it neither overflow nor vanish. Without area it is NaN, which rules nothing out.
    const scale = 1 / (Math.abs(normalX) + Math.abs(normalY) + Math.abs(normalZ));
    let x = normalX * scale;
    let y = normalY * scale;
    let z = normalZ * scale;
    let enter = 0;
    let exit = limit;
    let depth = Infinity;
    for (let edge = 0; ; edge++) {
      const length = Math.sqrt(x * x + y * y + z * z + UNDERFLOW_GUARD);
      const reach =
        radius * length +
        Math.abs(x * segmentX + y * segmentY + z * segmentZ) +
        (Math.abs(x) * boxX + Math.abs(y) * boxY + Math.abs(z) * boxZ);
      const a = x * ax + y * ay + z * az;
      const b = x * bx + y * by + z * bz;
      const c = x * cx + y * cy + z * cz;
      // The least and the greatest of the three, without a branch, or a call for which V8 might allocate.
      const lowOfTwo = (a + b - Math.abs(a - b)) * 0.5;
      const highOfTwo = a + b - lowOfTwo;
      const low = (lowOfTwo + c - Math.abs(lowOfTwo - c)) * 0.5 - reach;
      const high = (highOfTwo + c + Math.abs(highOfTwo - c)) * 0.5 + reach;
      const speed = x * moveX + y * moveY + z * moveZ;
      if (speed === 0) {
        if (low > 0 || high < 0) return false;
      } else {
        const arrives = (speed < 0 ? high : low) / speed;
        const leaves = (speed < 0 ? low : high) / speed;
        if (arrives > enter) enter = arrives;
        if (leaves < exit) exit = leaves;
        if (enter > exit) return false;
      }
      if (enter === 0 && Math.min(-low, high) < depth * length) depth = Math.min(-low, high) / length;
      if (edge === 3) break;
      const edgeX = (edge === 0 ? bx - ax : edge === 1 ? cx - bx : ax - cx) * scale;
      const edgeY = (edge === 0 ? by - ay : edge === 1 ? cy - by : ay - cy) * scale;
      const edgeZ = (edge === 0 ? bz - az : edge === 1 ? cz - bz : az - cz) * scale;
      x = edgeY * normalZ - edgeZ * normalY;
      y = edgeZ * normalX - edgeX * normalZ;
      z = edgeX * normalY - edgeY * normalX;
    }
    this.enter = enter;
    this.depth = depth;
    return true;
  }

  /**
   * Mirtich's conservative advancement, after `mayTouch`, whose axes are loose for a small triangle and a round shape.
   * Each step goes to where the gap closes along the line between their closest points. False if it never does.
   */
  advance({ limit }: QueryShape, corners: Float64Array, at: number): boolean {
    if (!this.#isRound) return true;
    const { x: centerX, y: centerY, z: centerZ } = this.#center;
    const { x: segmentX, y: segmentY, z: segmentZ } = this.#halfSegment;
    const { x: moveX, y: moveY, z: moveZ } = this.#move;
    const lengthSquared = segmentX * segmentX + segmentY * segmentY + segmentZ * segmentZ;
    // The triangle's closest point so far, from the shape's centre at the start.
    let pointX = corners[at] - centerX;
    let pointY = corners[at + 1] - centerY;
    let pointZ = corners[at + 2] - centerZ;
    let { enter } = this;
    for (let step = 0; step < ADVANCES; step++) {
      const ahead =
        (pointX - moveX * enter) * segmentX + (pointY - moveY * enter) * segmentY + (pointZ - moveZ * enter) * segmentZ;
      const along = (Math.abs(ahead + lengthSquared) - Math.abs(ahead - lengthSquared)) / (2 * lengthSquared) || 0;
      from.x = centerX + moveX * enter + segmentX * along;
      from.y = centerY + moveY * enter + segmentY * along;
      from.z = centerZ + moveZ * enter + segmentZ * along;
      towardTriangle(corners, at, from, way);
      pointX = from.x + way.x - centerX;
      pointY = from.y + way.y - centerY;
      pointZ = from.z + way.z - centerZ;
      // Beside the middle of a capsule, the true axis is square to it.
      const slant =
        Math.abs(along) < 0.999 ? (way.x * segmentX + way.y * segmentY + way.z * segmentZ) / lengthSquared || 0 : 0;
      const x = way.x - slant * segmentX;
      const y = way.y - slant * segmentY;
      const z = way.z - slant * segmentZ;
      const length = Math.sqrt(x * x + y * y + z * z + UNDERFLOW_GUARD);
      const a = x * (corners[at] - centerX) + y * (corners[at + 1] - centerY) + z * (corners[at + 2] - centerZ);
      const b = x * (corners[at + 3] - centerX) + y * (corners[at + 4] - centerY) + z * (corners[at + 5] - centerZ);
      const c = x * (corners[at + 6] - centerX) + y * (corners[at + 7] - centerY) + z * (corners[at + 8] - centerZ);
      const gap = Math.min(a, b, c) - this.#radius * length - Math.abs(x * segmentX + y * segmentY + z * segmentZ);
      const speed = x * moveX + y * moveY + z * moveZ;
      // A core that cuts the triangle gives no axis.
      if (length > LEAST_AXIS && -gap < this.depth * length) this.depth = -gap / length;
      if (!(gap > speed * enter)) continue;
      if (speed <= 0 || gap > speed * limit) return false;
      enter = gap / speed;
    }
    this.enter = enter;
    return true;
  }
}

/** 1 if all three are above `reach`, or all below minus it. */
function areBeyond(a: number, b: number, c: number, reach: number): number {
  return (+(a > reach) & +(b > reach) & +(c > reach)) | (+(a < -reach) & +(b < -reach) & +(c < -reach));
}
