import { Point } from "./point.js";

/** 2^-40. Times the largest coordinate involved, it is the depth below which shapes only touch. */
export const RELATIVE_TOLERANCE = 9.094947017729282e-13;

// The kinds of core. Up to BOX, the bounds are the core; up to POLYGON, its vertices are listed.
export const POINT = 0;
export const BOX = 1;
export const SEGMENT = 2;
export const TRIANGLE = 3;
/** 2D, counter-clockwise. */
export const POLYGON = 4;
/** A turned box in 3D. In place of vertices it has three unit axes, its centre, and half its size along each axis. */
export const ORIENTED = 5;
export const CENTER = 9;
export const HALF_SIZE = 12;

const LOWEST = /* @__PURE__ */ onDiagonal(-Infinity);
const HIGHEST = /* @__PURE__ */ onDiagonal(Infinity);

function onDiagonal(coordinate: number): Point {
  const point = new Point();
  point.set(coordinate, coordinate, coordinate);
  return point;
}

/** Any shape: a convex core plus a radius. A sphere is a point with one, a capsule a segment. In 2D, every z is 0. */
export class Convex {
  kind = POINT;
  radius = 0;
  // The bounds of the core, without the radius.
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;
  /** x, y and z of each of `count` vertices. Unused by points and boxes. */
  vertices: Float64Array = new Float64Array(9);
  count = 0;
  /** After `measure`: the tolerance that this shape's own coordinates call for. */
  tolerance = 0;

  // No setter takes the six numbers, for which V8 would allocate wherever it does not inline the call.

  /** Becomes the box that another object's bounds give. */
  copyBounds(other: Readonly<Record<`${"min" | "max"}${"X" | "Y" | "Z"}`, number>>): void {
    this.kind = BOX;
    this.radius = 0;
    this.minX = other.minX;
    this.minY = other.minY;
    this.minZ = other.minZ;
    this.maxX = other.maxX;
    this.maxY = other.maxY;
    this.maxZ = other.maxZ;
  }

  /** Becomes the box at `index` of an array that holds each as its min then its max. */
  loadBox(boxes: Float64Array, index: number, dimensions: number): void {
    const min = 2 * dimensions * index;
    const max = min + dimensions;
    this.kind = BOX;
    this.radius = 0;
    this.minX = boxes[min];
    this.minY = boxes[min + 1];
    this.minZ = dimensions === 3 ? boxes[min + 2] : 0;
    this.maxX = boxes[max];
    this.maxY = boxes[max + 1];
    this.maxZ = dimensions === 3 ? boxes[max + 2] : 0;
  }

  setCorners(min: Point, max: Point): void {
    this.kind = BOX;
    this.radius = 0;
    this.minX = min.x;
    this.minY = min.y;
    this.minZ = min.z;
    this.maxX = max.x;
    this.maxY = max.y;
    this.maxZ = max.z;
  }

  /** Becomes a box with nothing in it, ready to be grown. */
  setEmpty(): void {
    this.setCorners(HIGHEST, LOWEST);
  }

  setAllSpace(): void {
    this.setCorners(LOWEST, HIGHEST);
  }

  /** Becomes a point; set `radius` afterwards for a sphere. */
  setPoint(point: Point): void {
    this.setCorners(point, point);
    this.kind = POINT;
  }

  /** Starts a shape of `count` vertices and no radius. Fill the returned array, then call `fitBounds`. */
  reset(kind: number, count: number): Float64Array {
    if (this.vertices.length < 3 * count) this.vertices = new Float64Array(6 * count);
    this.kind = kind;
    this.count = count;
    this.radius = 0;
    return this.vertices;
  }

  fitBounds(): void {
    const { vertices, count } = this;
    if (this.kind === ORIENTED) {
      this.#fitOriented();
      return;
    }
    this.minX = this.maxX = vertices[0];
    this.minY = this.maxY = vertices[1];
    this.minZ = this.maxZ = vertices[2];
    for (let at = 3; at < 3 * count; at += 3) {
      this.minX = Math.min(this.minX, vertices[at]);
      this.maxX = Math.max(this.maxX, vertices[at]);
      this.minY = Math.min(this.minY, vertices[at + 1]);
      this.maxY = Math.max(this.maxY, vertices[at + 1]);
      this.minZ = Math.min(this.minZ, vertices[at + 2]);
      this.maxZ = Math.max(this.maxZ, vertices[at + 2]);
    }
  }

  #fitOriented(): void {
    const box = this.vertices;
    const a = box[HALF_SIZE];
    const b = box[HALF_SIZE + 1];
    const c = box[HALF_SIZE + 2];
    const x = Math.abs(box[0]) * a + Math.abs(box[3]) * b + Math.abs(box[6]) * c;
    const y = Math.abs(box[1]) * a + Math.abs(box[4]) * b + Math.abs(box[7]) * c;
    const z = Math.abs(box[2]) * a + Math.abs(box[5]) * b + Math.abs(box[8]) * c;
    this.minX = box[CENTER] - x;
    this.minY = box[CENTER + 1] - y;
    this.minZ = box[CENTER + 2] - z;
    this.maxX = box[CENTER] + x;
    this.maxY = box[CENTER + 1] + y;
    this.maxZ = box[CENTER + 2] + z;
  }

  /** Becomes `shape` moved by `offset`. */
  setMoved(shape: Convex, offset: Readonly<Record<"x" | "y" | "z", number>>): void {
    const { x, y, z } = offset;
    if (shape.kind > BOX) {
      const from = shape.vertices;
      const to = this.reset(shape.kind, shape.count);
      for (let at = 0; at < 3 * shape.count; at += 3) {
        const isPlace = shape.kind !== ORIENTED || at === CENTER;
        to[at] = isPlace ? from[at] + x : from[at];
        to[at + 1] = isPlace ? from[at + 1] + y : from[at + 1];
        to[at + 2] = isPlace ? from[at + 2] + z : from[at + 2];
      }
    }
    this.kind = shape.kind;
    this.radius = shape.radius;
    this.minX = shape.minX + x;
    this.minY = shape.minY + y;
    this.minZ = shape.minZ + z;
    this.maxX = shape.maxX + x;
    this.maxY = shape.maxY + y;
    this.maxZ = shape.maxZ + z;
  }

  /** Moves each side of a box out by `tolerance`. */
  growByTolerance(): void {
    const { tolerance } = this;
    this.minX -= tolerance;
    this.minY -= tolerance;
    this.minZ -= tolerance;
    this.maxX += tolerance;
    this.maxY += tolerance;
    this.maxZ += tolerance;
  }

  /** Writes the middle of the bounds. */
  center(out: Point): void {
    out.set(this.minX / 2 + this.maxX / 2, this.minY / 2 + this.maxY / 2, this.minZ / 2 + this.maxZ / 2);
  }

  /** Writes the least and the greatest projection of the core on `axis`: its support in both directions. */
  project({ x, y, z }: Point, shadow: Float64Array): void {
    const { kind, vertices } = this;
    if (kind <= BOX) {
      const { minX, minY, minZ, maxX, maxY, maxZ } = this;
      shadow[0] = x * (x > 0 ? minX : maxX) + y * (y > 0 ? minY : maxY) + z * (z > 0 ? minZ : maxZ);
      shadow[1] = x * (x > 0 ? maxX : minX) + y * (y > 0 ? maxY : minY) + z * (z > 0 ? maxZ : minZ);
    } else if (kind === ORIENTED) {
      const middle = x * vertices[CENTER] + y * vertices[CENTER + 1] + z * vertices[CENTER + 2];
      const half =
        Math.abs(x * vertices[0] + y * vertices[1] + z * vertices[2]) * vertices[HALF_SIZE] +
        Math.abs(x * vertices[3] + y * vertices[4] + z * vertices[5]) * vertices[HALF_SIZE + 1] +
        Math.abs(x * vertices[6] + y * vertices[7] + z * vertices[8]) * vertices[HALF_SIZE + 2];
      shadow[0] = middle - half;
      shadow[1] = middle + half;
    } else {
      let min = Infinity;
      let max = -Infinity;
      for (let at = 0; at < 3 * this.count; at += 3) {
        const along = x * vertices[at] + y * vertices[at + 1] + z * vertices[at + 2];
        if (along < min) min = along;
        if (along > max) max = along;
      }
      shadow[0] = min;
      shadow[1] = max;
    }
  }

  /** Brings `tolerance` up to date. Returning the number itself would allocate wherever this is not inlined. */
  measure(): this {
    const largest = Math.max(-this.minX, -this.minY, -this.minZ, this.maxX, this.maxY, this.maxZ);
    this.tolerance = (largest + this.radius) * RELATIVE_TOLERANCE;
    return this;
  }
}

/** For code that sets only the bounds. */
export function createBox(): Convex {
  const box = new Convex();
  box.kind = BOX;
  return box;
}
