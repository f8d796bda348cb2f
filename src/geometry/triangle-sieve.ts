import { BOX, SEGMENT } from "./convex.js";
import type { Margin } from "./margin.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";

/**
 * Rules out triangles that a shape, moving or still, cannot touch, for far less than the full tests cost.
 * Any axis can prove a gap, so rounding in an axis does no harm, and the shape is grown to cover the rest.
 */
export class TriangleSieve {
  /** After `admits`: the shape does not touch the triangle before this multiple of its move. */
  enter = 0;
  #exit = 0;

  // The shape is a box around `#center`, stretched both ways by `#halfSegment`, and rounded by `#radius`.
  readonly #center = new Float64Array(3);
  readonly #halfBox = new Point();
  readonly #halfSegment = new Point();
  #radius = 0;
  readonly #move = new Point();
  // By world axis: half the size of the whole shape, and the move.
  readonly #halfSize = new Float64Array(3);
  readonly #travel = new Float64Array(3);

  /** The triangle's corners, from the centre. */
  readonly #corners = new Float64Array(9);
  readonly #edge = new Point();
  readonly #normal = new Point();
  readonly #axis = new Point();

  aim({ shape }: QueryShape, move: Point, { slack }: Margin): void {
    const { kind, vertices } = shape;
    const radius = shape.radius + slack;
    const x = (shape.maxX - shape.minX) / 2;
    const y = (shape.maxY - shape.minY) / 2;
    const z = (shape.maxZ - shape.minZ) / 2;
    this.#center[0] = shape.minX + x;
    this.#center[1] = shape.minY + y;
    this.#center[2] = shape.minZ + z;
    this.#halfSize[0] = x + radius;
    this.#halfSize[1] = y + radius;
    this.#halfSize[2] = z + radius;
    this.#travel[0] = move.x;
    this.#travel[1] = move.y;
    this.#travel[2] = move.z;
    this.#radius = radius;
    this.#move.copy(move);

    const boxShare = kind === BOX ? 1 : 0;
    this.#halfBox.x = boxShare * x;
    this.#halfBox.y = boxShare * y;
    this.#halfBox.z = boxShare * z;
    this.#halfSegment.x = kind === SEGMENT ? (vertices[3] - vertices[0]) / 2 : 0;
    this.#halfSegment.y = kind === SEGMENT ? (vertices[4] - vertices[1]) / 2 : 0;
    this.#halfSegment.z = kind === SEGMENT ? (vertices[5] - vertices[2]) / 2 : 0;
  }

  /**
   * Takes the triangle whose nine coordinates begin at `at`, and returns whether its bounds meet those of the move
   * up to the query's limit. Most triangles end here, unpredictably, so absolute values stand in for branches.
   */
  load({ limit }: QueryShape, coordinates: Float32Array | Float64Array, at: number): boolean {
    const corners = this.#corners;
    let apart = 0;
    for (let axis = 0; axis < 3; axis++) {
      const center = this.#center[axis];
      const a = coordinates[at + axis] - center;
      const b = coordinates[at + 3 + axis] - center;
      const c = coordinates[at + 6 + axis] - center;
      corners[axis] = a;
      corners[3 + axis] = b;
      corners[6 + axis] = c;
      const lowOfTwo = (a + b - Math.abs(a - b)) / 2;
      const highOfTwo = a + b - lowOfTwo;
      const low = (lowOfTwo + c - Math.abs(lowOfTwo - c)) / 2;
      const high = (highOfTwo + c + Math.abs(highOfTwo - c)) / 2;
      const travel = this.#travel[axis] * limit;
      const forwards = (travel + Math.abs(travel)) / 2;
      const ahead = low - this.#halfSize[axis] - forwards;
      const behind = travel - forwards - this.#halfSize[axis] - high;
      apart += ahead + Math.abs(ahead) + (behind + Math.abs(behind));
    }
    return !(apart > 0);
  }

  /** Whether a corner of the loaded triangle is well inside the shape where it starts. */
  holdsCorner({ slack }: Margin): boolean {
    const corners = this.#corners;
    const box = this.#halfBox;
    const segment = this.#halfSegment;
    const radius = Math.max(this.#radius - 2 * slack, 0);
    const lengthSquared = segment.dot(segment);
    for (let at = 0; at < 9; at += 3) {
      let x = corners[at];
      let y = corners[at + 1];
      let z = corners[at + 2];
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

  /** Whether the shape may touch the loaded triangle, going by its normal and those of its edges in its plane. */
  admits({ limit }: QueryShape): boolean {
    this.enter = 0;
    this.#exit = limit;
    const axis = this.#axis;
    const edge = this.#edge;
    const normal = this.#normal;
    this.#loadEdge(0, axis);
    this.#loadEdge(3, edge);
    normal.setCross(axis, edge);
    if (!normal.normalize()) return true;
    if (this.#separates(normal)) return false;
    for (let from = 0; from < 9; from += 3) {
      this.#loadEdge(from, edge);
      axis.setCross(edge, normal);
      if (this.#separates(axis)) return false;
    }
    return true;
  }

  #loadEdge(from: number, out: Point): void {
    const corners = this.#corners;
    const to = from === 6 ? 0 : from + 3;
    out.x = corners[to] - corners[from];
    out.y = corners[to + 1] - corners[from + 1];
    out.z = corners[to + 2] - corners[from + 2];
  }

  /** Narrows the stretch of the move to where the shadows on `axis` overlap. True if nothing is left. */
  #separates({ x, y, z }: Point): boolean {
    const corners = this.#corners;
    const box = this.#halfBox;
    const segment = this.#halfSegment;
    const move = this.#move;
    const reach =
      this.#radius * Math.sqrt(x * x + y * y + z * z) +
      Math.abs(x * segment.x + y * segment.y + z * segment.z) +
      (Math.abs(x) * box.x + Math.abs(y) * box.y + Math.abs(z) * box.z);
    const a = x * corners[0] + y * corners[1] + z * corners[2];
    const b = x * corners[3] + y * corners[4] + z * corners[5];
    const c = x * corners[6] + y * corners[7] + z * corners[8];
    const low = Math.min(a, b, c) - reach;
    const high = Math.max(a, b, c) + reach;
    const speed = x * move.x + y * move.y + z * move.z;
    if (speed === 0) return low > 0 || high < 0;
    const arrives = (speed < 0 ? high : low) / speed;
    const leaves = (speed < 0 ? low : high) / speed;
    if (arrives > this.enter) this.enter = arrives;
    if (leaves < this.#exit) this.#exit = leaves;
    return this.enter > this.#exit;
  }
}
