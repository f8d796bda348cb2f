import { Point } from "../../geometry/point.js";
import { ensureCapacity } from "../../internal/arrays.js";
import { TRIANGLE_STRIDE } from "../../triangles/corners.js";
import { Face } from "../../triangles/face.js";
import { type MeshData, readMesh, type Triangles } from "../../triangles/read-mesh.js";
import { Coplanar, type Faces } from "./coplanar.js";
import { PlaneChooser } from "./plane-chooser.js";
import { ACROSS, BEHIND, CORNER_STRIDE, FIRST_CORNER, type FlatPolygon, IN_FRONT, SOURCE, WITHIN } from "./polygon.js";
import { roundingOf } from "./rounding.js";

/** 2^23, which take 1.2 GB. Triangles that all cross each other make pieces by the cube of their number. */
const MAX_PIECES = 0x80_0000;

/** A plane is its normal, then its offset. */
export const PLANE_STRIDE = 4;

/** Cuts a mesh into a tree of planes. Nodes are numbered parents first, and their pieces follow the same order. */
export class CutMesh {
  count = 0;
  positions = new Float64Array(0);
  sources = new Uint32Array(0);
  weights = new Float64Array(0);

  readonly planes: number[] = [];
  /** For each node, where it hangs: slot 2n + 1 is behind node n, 2n + 2 in front of it, and 0 holds the root. */
  readonly slots: number[] = [];
  /** For each node, the first piece in its plane; then the number of pieces. */
  readonly firstPieces = [0];

  constructor(mesh: MeshData) {
    const triangles = readMesh(mesh);
    const faces = {
      normals: new Float64Array(3 * triangles.count),
      rounding: roundingOf(mesh, triangles),
      heights: new Float64Array(triangles.count),
    };
    const chooser = new PlaneChooser(faces.normals);
    const coplanar = new Coplanar(faces);
    const pending = [{ polygons: toPolygons(triangles, faces), slot: 0 }];
    for (let task = pending.pop(); task !== undefined; task = pending.pop()) {
      const { polygons, slot } = task;
      if (polygons.length === 0) continue;
      const [plane, held] = coplanar.settle(chooser.choose(polygons), polygons);
      const behind: FlatPolygon[] = [];
      const inFront: FlatPolygon[] = [];
      for (const polygon of polygons) {
        const sides = held.has(polygon) ? WITHIN : plane.sidesOf(polygon);
        if (sides === BEHIND) {
          behind.push(polygon);
        } else if (sides === IN_FRONT) {
          inFront.push(polygon);
        } else if (sides === ACROSS) {
          behind.push(plane.clip(polygon, -1));
          inFront.push(plane.clip(polygon, 1));
        } else {
          this.#addFan(polygon);
        }
      }
      const node = this.slots.push(slot) - 1;
      this.planes.push(plane.normal.x, plane.normal.y, plane.normal.z, plane.offset);
      this.firstPieces.push(this.count);
      pending.push({ polygons: inFront, slot: 2 * node + 2 }, { polygons: behind, slot: 2 * node + 1 });
    }
  }

  #addFan(polygon: FlatPolygon): void {
    for (let last = FIRST_CORNER + 2 * CORNER_STRIDE; last < polygon.length; last += CORNER_STRIDE) {
      let to = this.count * TRIANGLE_STRIDE;
      if (this.count === this.sources.length) this.#grow();
      this.sources[this.count++] = polygon[SOURCE];
      for (let corner = 0; corner < 3; corner++) {
        const from = corner === 0 ? FIRST_CORNER : last - (2 - corner) * CORNER_STRIDE;
        for (let i = 0; i < 3; i++, to++) {
          this.positions[to] = polygon[from + i];
          this.weights[to] = polygon[from + 3 + i];
        }
      }
    }
  }

  #grow(): void {
    if (this.count >= MAX_PIECES) {
      throw new RangeError(
        `mesh would be cut into more than ${MAX_PIECES} pieces; simplify it, or order its parts apart.`,
      );
    }
    this.sources = ensureCapacity(this.sources, this.count + 1);
    this.positions = ensureCapacity(this.positions, this.sources.length * TRIANGLE_STRIDE);
    this.weights = ensureCapacity(this.weights, this.positions.length);
  }
}

/** Leaves out triangles without area, and fills in the normals and heights of the others. */
function toPolygons({ count, corners }: Triangles, { normals, heights }: Faces): FlatPolygon[] {
  const polygons: FlatPolygon[] = [];
  const face = new Face();
  const normal = new Point();
  for (let triangle = 0; triangle < count; triangle++) {
    face.load(corners, triangle);
    heights[triangle] = Math.sqrt(face.height.dot(face.height));
    if (!(face.hasArea && face.base.normalize() && face.height.normalize())) continue;
    normal.setCross(face.base, face.height);
    normals.set([normal.x, normal.y, normal.z], 3 * triangle);
    const polygon = [triangle, face.tolerance];
    for (let corner = 0; corner < 3; corner++) {
      const at = triangle * TRIANGLE_STRIDE + 3 * corner;
      polygon.push(corners[at], corners[at + 1], corners[at + 2], +(corner === 0), +(corner === 1), +(corner === 2));
    }
    polygons.push(polygon);
  }
  return polygons;
}
