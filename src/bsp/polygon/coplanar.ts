import { Point } from "../../geometry/point.js";
import { CORNER_STRIDE, FIRST_CORNER, type FlatPolygon, Plane, SOURCE, TOLERANCE } from "./polygon.js";

/** The cosine of the widest angle that rounding is taken to put between faces of one wall. */
const PARALLEL = 0.99;

/** What is known of each source triangle. */
export interface Faces {
  /** Of unit length. */
  normals: Float64Array;
  /** How far along x, y and z rounding may have moved it. */
  rounding: Float64Array;
  /** The least distance from a corner to the line of the other two. */
  heights: Float64Array;
}

/**
 * Finds the polygons that only rounding keeps out of a plane. The plane of a small face strays from its wall with
 * distance, and would part a decal from the face under it, so it is drawn again through corners that are far apart.
 */
export class Coplanar {
  readonly #faces: Faces;
  readonly #corner = new Point();

  constructor(faces: Faces) {
    this.#faces = faces;
  }

  /** `plane`, or one that holds more of `polygons`, with those that it holds. */
  settle(plane: Plane, polygons: FlatPolygon[]): [Plane, Set<FlatPolygon>] {
    const { rounding, heights } = this.#faces;
    const { anchor } = plane;
    const source = anchor[SOURCE];
    const error = anchor[TOLERANCE] + rounding[3 * source] + rounding[3 * source + 1] + rounding[3 * source + 2];
    const tilt = error / heights[source];
    const near = polygons.filter((polygon) => this.#isIn(plane, polygon, error, tilt));
    const held = this.#heldBy(plane, near, [anchor]);
    if (held.size === near.length) return [plane, held];

    const fitted = new Plane();
    const [a, b, c] = [new Point(), new Point(), new Point()];
    const { normal } = fitted;
    const corner = this.#corner;
    a.set(anchor[FIRST_CORNER], anchor[FIRST_CORNER + 1], anchor[FIRST_CORNER + 2]);
    const fromA = (): number => {
      corner.setDifference(corner, a);
      return corner.dot(corner);
    };
    const first = this.#farthest(near, fromA, b);
    a.copy(b);
    const second = this.#farthest(near, fromA, b);
    b.setDifference(b, a);
    const fromLine = (): number => {
      corner.setDifference(corner, a);
      normal.setCross(b, corner);
      return normal.dot(normal);
    };
    const third = this.#farthest(near, fromLine, c);
    c.setDifference(c, a);
    normal.setCross(b, c);
    if (!normal.normalize()) return [plane, held];
    fitted.offset = normal.dot(a);
    fitted.tolerance = Math.max(first[TOLERANCE], second[TOLERANCE], third[TOLERANCE]);
    const more = this.#heldBy(fitted, near, [first, second, third]);
    return more.size > held.size ? [fitted, more] : [plane, held];
  }

  /** `supports` are the polygons whose corners the plane passes through. */
  #heldBy(plane: Plane, polygons: FlatPolygon[], supports: FlatPolygon[]): Set<FlatPolygon> {
    const error = Math.max(...supports.map((polygon) => this.#errorOf(polygon, plane)));
    return new Set(polygons.filter((polygon) => this.#isIn(plane, polygon, error, 0)));
  }

  /** The plane is right within `error` at its anchor, and within `tilt` more for each unit from there. */
  #isIn(plane: Plane, polygon: FlatPolygon, error: number, tilt: number): boolean {
    const { normal, offset, anchor } = plane;
    const corner = this.#corner;
    corner.load(this.#faces.normals, polygon[SOURCE]);
    if (Math.abs(corner.dot(normal)) < PARALLEL) return false;
    const slack = Math.max(error, this.#errorOf(polygon, plane));
    for (let at = FIRST_CORNER; at < polygon.length; at += CORNER_STRIDE) {
      corner.set(polygon[at], polygon[at + 1], polygon[at + 2]);
      let lever = 0;
      for (let axis = 0; axis < 3 && tilt > 0; axis++)
        lever += Math.abs(polygon[at + axis] - anchor[FIRST_CORNER + axis]);
      if (!(Math.abs(corner.dot(normal) - offset) <= slack + tilt * lever)) return false;
    }
    return true;
  }

  #errorOf(polygon: FlatPolygon, { normal: { x, y, z } }: Plane): number {
    const { rounding } = this.#faces;
    const at = 3 * polygon[SOURCE];
    return (
      polygon[TOLERANCE] + Math.abs(x) * rounding[at] + Math.abs(y) * rounding[at + 1] + Math.abs(z) * rounding[at + 2]
    );
  }

  /** Writes the corner for which `measure`, which reads it from `#corner`, is greatest, and returns its polygon. */
  #farthest(polygons: FlatPolygon[], measure: () => number, out: Point): FlatPolygon {
    let best = polygons[0];
    let most = -1;
    for (const polygon of polygons) {
      for (let at = FIRST_CORNER; at < polygon.length; at += CORNER_STRIDE) {
        this.#corner.set(polygon[at], polygon[at + 1], polygon[at + 2]);
        const value = measure();
        if (!(value > most)) continue;
        most = value;
        best = polygon;
        out.set(polygon[at], polygon[at + 1], polygon[at + 2]);
      }
    }
    return best;
  }
}
