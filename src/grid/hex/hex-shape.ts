import { type Contact, FACE } from "../../geometry/contact.js";
import { BOX, type Convex, POINT } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { HexLayout } from "./hex-layout.js";

// What a quick test can tell.
export const APART = 0;
export const MEETS = 1;
/** It hangs on the tolerance, or on more than the test looks at. */
export const UNCLEAR = 2;

/**
 * The outline that every cell has, and the tests on it that its symmetry makes quick. A test is of the cell around
 * `center`, decides only what is clear by `margin`, and never calls out.
 */
export class HexShape {
  readonly center = new Point();
  margin = 0;
  /** From the centre, going round from +x towards +y. The list goes round twice. */
  readonly corners: Point[];
  /** Of the side that begins at each corner. */
  readonly normals: Point[];
  readonly sides: number;
  /** Half the size of the box around it. */
  readonly half = new Point();
  // The side that faces +x and +y, of which the other slanted ones are mirror images.
  readonly #from: Point;
  readonly #to: Point;
  readonly #normal: Point;

  constructor(layout: HexLayout) {
    const { sides } = layout;
    this.sides = sides;
    this.corners = Array.from({ length: 2 * sides }, (_, i) => layout.cornerOf(i % sides, new Point()));
    this.normals = this.corners.map((from, i) => {
      const to = this.corners[(i + 1) % sides];
      const normal = new Point();
      normal.set(to.y - from.y, from.x - to.x, 0);
      normal.normalize();
      return normal;
    });
    const slanted = +(sides === 6 && !layout.inColumns);
    this.#from = this.corners[slanted];
    this.#to = this.corners[slanted + 1];
    this.#normal = this.normals[slanted];
    this.half.set(this.#from.x, this.#to.y, 0);
  }

  /** The sides that face this way are half of them. This is the first, from 1 to `sides`. */
  firstSideFacing(way: Point): number {
    const { normals, sides } = this;
    const half = sides >> 1;
    let away = 0;
    let firstFaces = 0;
    for (let side = half - 1; side >= 0; side--) {
      const normal = normals[side];
      // Of the sides that lie along the way, those on its right count.
      const facing = normal.dot(way);
      firstFaces = +((facing === 0 ? normal.x * way.y - normal.y * way.x : facing) > 0);
      away += 1 - firstFaces;
    }
    return away + firstFaces * (sides - 2 * away);
  }

  /** Whether a shape stays within the outline around the origin, but for its tolerance. */
  surrounds(shape: Convex): boolean {
    const shadow = new Float64Array(2);
    return this.normals.every((normal, side) => {
      shape.project(normal, shadow);
      return shadow[1] + shape.radius <= normal.dot(this.corners[side]) + shape.tolerance;
    });
  }

  /** Whether it clearly holds a point. */
  holds({ x, y }: Point): boolean {
    const { margin } = this;
    const awayX = Math.abs(x - this.center.x);
    const awayY = Math.abs(y - this.center.y);
    const beyond = (awayX - this.#from.x) * this.#normal.x + (awayY - this.#from.y) * this.#normal.y;
    return beyond < -margin && awayX - this.half.x < -margin && awayY - this.half.y < -margin;
  }

  /** Whether a shape overlaps it. That is clear for most boxes and circles, and for other shapes that are far off. */
  meets(shape: Convex): number {
    const { margin, center, half } = this;
    const { minX, minY, maxX, maxY, radius } = shape;
    // From the centre to the nearest corner of the shape's bounds, mirrored to +x and +y.
    const x = Math.abs((minX + maxX) / 2 - center.x) - (maxX - minX) / 2;
    const y = Math.abs((minY + maxY) / 2 - center.y) - (maxY - minY) / 2;
    const from = this.#from;
    const normal = this.#normal;
    const slanted = (x - from.x) * normal.x + (y - from.y) * normal.y;
    const far = radius + margin;
    if (x - half.x > far || y - half.y > far || slanted > far) return APART;
    if (shape.kind === BOX) return x - half.x < -margin && y - half.y < -margin && slanted < -margin ? MEETS : UNCLEAR;
    if (shape.kind !== POINT || radius <= margin) return UNCLEAR;

    // The nearest point of the slanted side, drawn in along the straight one.
    const sideX = this.#to.x - from.x;
    const sideY = this.#to.y - from.y;
    const along = ((x - from.x) * sideX + (y - from.y) * sideY) / (sideX * sideX + sideY * sideY);
    const share = Math.min(Math.max(along, 0), 1);
    const gapX = Math.max(x - from.x - share * sideX, 0);
    const gapY = Math.max(y - from.y - share * sideY, 0);
    const depth = radius - Math.sqrt(gapX * gapX + gapY * gapY);
    return depth > margin ? MEETS : depth < -margin ? APART : UNCLEAR;
  }

  /** Whether it is clearly off the trail of a shape's bounds, by their separating axes. */
  isOffTrail({ minX, minY, maxX, maxY, radius }: Convex, move: Point): boolean {
    const { center, half } = this;
    const normal = this.#normal;
    const far = radius + this.margin;
    const wide = (maxX - minX) / 2;
    const high = (maxY - minY) / 2;
    const moveX = move.x / 2;
    const moveY = move.y / 2;
    const x = (minX + maxX) / 2 + moveX - center.x;
    const y = (minY + maxY) / 2 + moveY - center.y;
    const slanted = (this.#from.x + wide) * normal.x + (this.#from.y + high) * normal.y + far;
    const beside = (half.y + high + far) * Math.abs(moveX) + (half.x + wide + far) * Math.abs(moveY);
    return (
      Math.abs(x) - Math.abs(moveX) > half.x + wide + far ||
      Math.abs(y) - Math.abs(moveY) > half.y + high + far ||
      Math.abs(x * normal.x + y * normal.y) - Math.abs(moveX * normal.x + moveY * normal.y) > slanted ||
      Math.abs(x * normal.x - y * normal.y) - Math.abs(moveX * normal.x - moveY * normal.y) > slanted ||
      Math.abs(x * moveY - y * moveX) > beside
    );
  }

  /** Whether a ray with a unit direction enters it. It is clear if it comes from outside, and passes no corner. */
  enter(start: Point, way: Point, out: Contact): number {
    const { corners, margin, sides } = this;
    const x = this.center.x - start.x;
    const y = this.center.y - start.y;
    const aside = way.x * y - way.y * x;
    let side = -1;
    for (let i = 0, before = aside + way.x * corners[0].y - way.y * corners[0].x; i < sides; i++) {
      const next = corners[i + 1];
      const after = aside + way.x * next.y - way.y * next.x;
      if (!(Math.abs(after) > margin)) return UNCLEAR;
      if (before > 0 && after < 0) side = i;
      before = after;
    }
    if (side < 0) return APART;
    const normal = this.normals[side];
    const gap = (x + corners[side].x) * normal.x + (y + corners[side].y) * normal.y;
    if (!(gap < -margin)) return UNCLEAR;
    out.distance = gap / (way.x * normal.x + way.y * normal.y);
    out.point.setAlong(start, way, out.distance);
    out.normal.copy(normal);
    out.inside = false;
    out.depth = 0;
    out.feature = FACE;
    return MEETS;
  }
}
