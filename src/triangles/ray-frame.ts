import type { QueryShape } from "../geometry/query-shape.js";

/** Shears space so that a ray runs along an axis, w. Seen along it, the ray is the origin of u and v. */
export class RayFrame {
  // Which of x, y and z each is.
  axisU = 0;
  axisV = 1;
  axisW = 2;
  // A point's place in the frame is `u - slopeU * w - shiftU`, and likewise for v.
  slopeU = 0;
  slopeV = 0;
  shiftU = 0;
  shiftV = 0;

  readonly #origin = new Float64Array(3);
  readonly #direction = new Float64Array(3);

  aim({ shape, direction: { x, y, z } }: QueryShape): void {
    const origin = this.#origin;
    const direction = this.#direction;
    origin[0] = shape.minX;
    origin[1] = shape.minY;
    origin[2] = shape.minZ;
    direction[0] = x;
    direction[1] = y;
    direction[2] = z;

    const longer = Math.abs(x) > Math.abs(y) ? 0 : 1;
    const w = Math.abs(z) > Math.abs(direction[longer]) ? 2 : longer;
    const u = (w + 1) % 3;
    const v = (w + 2) % 3;
    this.axisU = u;
    this.axisV = v;
    this.axisW = w;
    this.slopeU = direction[u] / direction[w];
    this.slopeV = direction[v] / direction[w];
    this.shiftU = origin[u] - this.slopeU * origin[w];
    this.shiftV = origin[v] - this.slopeV * origin[w];
  }
}
