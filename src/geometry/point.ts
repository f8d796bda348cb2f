type Coordinates = Readonly<Record<"x" | "y" | "z", number>>;

/**
 * A point or direction. Routines pass these rather than three numbers, because V8 allocates for each
 * fractional argument of a call that it does not inline, but updates number fields in place.
 */
export class Point {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  copy(other: Coordinates): void {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
  }

  /** Reads vertex `index` of a flat x, y, z array. */
  load(vertices: Float64Array, index: number): void {
    this.x = vertices[3 * index];
    this.y = vertices[3 * index + 1];
    this.z = vertices[3 * index + 2];
  }

  store(vertices: Float64Array, index: number): void {
    vertices[3 * index] = this.x;
    vertices[3 * index + 1] = this.y;
    vertices[3 * index + 2] = this.z;
  }

  setDifference(to: Coordinates, from: Coordinates): void {
    this.x = to.x - from.x;
    this.y = to.y - from.y;
    this.z = to.z - from.z;
  }

  setCross(a: Point, b: Point): void {
    this.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  /** Becomes a vector times a column-major 3×3 matrix. */
  setTransformed(matrix: Float64Array, { x, y, z }: Coordinates): void {
    this.x = matrix[0] * x + matrix[3] * y + matrix[6] * z;
    this.y = matrix[1] * x + matrix[4] * y + matrix[7] * z;
    this.z = matrix[2] * x + matrix[5] * y + matrix[8] * z;
  }

  setScaled(direction: Coordinates, factor: number): void {
    this.x = direction.x * factor;
    this.y = direction.y * factor;
    this.z = direction.z * factor;
  }

  /** Becomes `start + direction * t`. */
  setAlong(start: Coordinates, direction: Coordinates, t: number): void {
    this.x = start.x + direction.x * t;
    this.y = start.y + direction.y * t;
    this.z = start.z + direction.z * t;
  }

  /** Subtracts from zero, so that no component becomes -0. */
  setOpposite(other: Point): void {
    this.x = 0 - other.x;
    this.y = 0 - other.y;
    this.z = 0 - other.z;
  }

  dot(other: Coordinates): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  scale(factor: number): void {
    this.x *= factor;
    this.y *= factor;
    this.z *= factor;
  }

  /** Takes out the part that goes against a unit `normal`. */
  clip(normal: Point): void {
    const along = this.dot(normal);
    if (along < 0) this.setAlong(this, normal, -along);
  }

  /** Scales to unit length, unless it is zero. Returns whether it could. */
  normalize(): boolean {
    const length = Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
    if (length === 0) return false;
    this.x /= length;
    this.y /= length;
    this.z /= length;
    return true;
  }
}

/** No move, or no offset. */
export const ZERO: Readonly<Point> = /* @__PURE__ */ new Point();
