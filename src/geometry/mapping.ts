import { BOX, CENTER, type Convex, HALF_SIZE, ORIENTED, POINT, POLYGON, TRIANGLE } from "./convex.js";
import { settleOriented, startOriented } from "./oriented-box.js";
import { Point } from "./point.js";
import { windCounterClockwise } from "./polygon.js";

const point = /* @__PURE__ */ new Point();
const sides = /* @__PURE__ */ new Float64Array(12);

/** An affine map between two frames. It moves by `before`, applies `matrix`, and moves by `after`. */
export class Mapping {
  /** Column-major 3×3. */
  readonly matrix = new Float64Array(9);
  readonly before = new Point();
  readonly after = new Point();
  /** No length grows by more. A similarity multiplies every length by just this. */
  scale = 1;

  /** Becomes the inverse, all but its `scale`. */
  invert({ matrix: m, before, after }: Mapping): void {
    const out = this.matrix;
    const x = m[4] * m[8] - m[5] * m[7];
    const y = m[5] * m[6] - m[3] * m[8];
    const z = m[3] * m[7] - m[4] * m[6];
    const k = 1 / (m[0] * x + m[1] * y + m[2] * z);
    out[0] = x * k;
    out[1] = (m[2] * m[7] - m[1] * m[8]) * k;
    out[2] = (m[1] * m[5] - m[2] * m[4]) * k;
    out[3] = y * k;
    out[4] = (m[0] * m[8] - m[2] * m[6]) * k;
    out[5] = (m[2] * m[3] - m[0] * m[5]) * k;
    out[6] = z * k;
    out[7] = (m[1] * m[6] - m[0] * m[7]) * k;
    out[8] = (m[0] * m[4] - m[1] * m[3]) * k;
    this.before.setOpposite(after);
    this.after.setOpposite(before);
  }

  mapPoint(from: Point, out: Point): void {
    const { matrix: m, before, after } = this;
    const x = from.x + before.x;
    const y = from.y + before.y;
    const z = from.z + before.z;
    out.x = m[0] * x + m[3] * y + m[6] * z + after.x;
    out.y = m[1] * x + m[4] * y + m[7] * z + after.y;
    out.z = m[2] * x + m[5] * y + m[8] * z + after.z;
  }

  /** Takes the normal of a plane the other way, from the frame that this leads to, by the transpose. */
  pullNormal({ x, y, z }: Point, out: Point): void {
    const m = this.matrix;
    out.x = m[0] * x + m[1] * y + m[2] * z;
    out.y = m[3] * x + m[4] * y + m[5] * z;
    out.z = m[6] * x + m[7] * y + m[8] * z;
  }

  /** Exact for a similarity, and for points, segments and triangles without a radius. Otherwise a radius only encloses. */
  mapShape(shape: Convex, flat: boolean, out: Convex): void {
    const { kind } = shape;
    if (kind === POINT) {
      point.x = shape.minX;
      point.y = shape.minY;
      point.z = shape.minZ;
      this.mapPoint(point, point);
      out.setPoint(point);
    } else if (kind === BOX || kind === ORIENTED) {
      this.#mapBox(shape, out);
      settleOriented(out, flat);
    } else {
      const vertices = out.reset(kind, shape.count);
      for (let i = 0; i < shape.count; i++) {
        point.load(shape.vertices, i);
        this.mapPoint(point, point);
        point.store(vertices, i);
      }
      if (kind === POLYGON) windCounterClockwise(out);
      out.fitBounds();
    }
    out.radius = shape.radius * this.scale;
  }

  /** A mirror turns the winding of a mapped triangle round. This turns it back. */
  keepFront({ kind, vertices }: Convex): void {
    const m = this.matrix;
    const determinant =
      m[0] * (m[4] * m[8] - m[5] * m[7]) + m[1] * (m[5] * m[6] - m[3] * m[8]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
    if (kind !== TRIANGLE || determinant > 0) return;
    point.load(vertices, 0);
    vertices.copyWithin(0, 3, 6);
    point.store(vertices, 1);
  }

  /** Writes a box around a shape, which may be infinite, and may be `out`. */
  mapBounds(shape: Convex, out: Convex): void {
    const { matrix, before, after } = this;
    const { radius } = shape;
    sides[0] = shape.minX + before.x;
    sides[1] = shape.minY + before.y;
    sides[2] = shape.minZ + before.z;
    sides[3] = shape.maxX + before.x;
    sides[4] = shape.maxY + before.y;
    sides[5] = shape.maxZ + before.z;
    // Arvo's method: each term is least at one side and greatest at the other.
    for (let row = 0; row < 3; row++) {
      let low = 0;
      let high = 0;
      let squares = 0;
      for (let column = 0; column < 3; column++) {
        const factor = matrix[3 * column + row];
        if (factor === 0) continue;
        const flips = 3 * +(factor < 0);
        low += factor * sides[column + flips];
        high += factor * sides[column + 3 - flips];
        squares += factor * factor;
      }
      const reach = radius === 0 ? 0 : radius * Math.sqrt(squares);
      sides[6 + row] = low - reach;
      sides[9 + row] = high + reach;
    }
    out.loadBox(sides, 1, 3);
    out.setMoved(out, after);
  }

  #mapBox(box: Convex, out: Convex): void {
    const { matrix, scale } = this;
    const to = startOriented(out);
    if (box.kind === BOX) {
      for (let i = 0; i < 9; i++) to[i] = matrix[i] / scale;
      to[HALF_SIZE] = (box.maxX / 2 - box.minX / 2) * scale;
      to[HALF_SIZE + 1] = (box.maxY / 2 - box.minY / 2) * scale;
      to[HALF_SIZE + 2] = (box.maxZ / 2 - box.minZ / 2) * scale;
      box.center(point);
    } else {
      for (let axis = 0; axis < 3; axis++) {
        point.load(box.vertices, axis);
        point.setTransformed(matrix, point);
        to[3 * axis] = point.x / scale;
        to[3 * axis + 1] = point.y / scale;
        to[3 * axis + 2] = point.z / scale;
        to[HALF_SIZE + axis] = box.vertices[HALF_SIZE + axis] * scale;
      }
      point.load(box.vertices, CENTER / 3);
    }
    this.mapPoint(point, point);
    point.store(to, CENTER / 3);
  }
}
