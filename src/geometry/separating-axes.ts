import { BOX, type Convex, ORIENTED, POLYGON, SEGMENT, TRIANGLE } from "./convex.js";
import { normalOfFace } from "./distance/closest-point.js";
import { Point } from "./point.js";

// A slab is a unit axis, and the range of moves along it over which the query's shadow overlaps the item's.
const AXIS_X = 0;
const AXIS_Y = 1;
const AXIS_Z = 2;
export const LOW = 3;
export const HIGH = 4;
/** Of the query along the axis; set by `orient`. */
export const SPEED = 5;
export const SLAB_STRIDE = 6;
export const NO_SLAB = -1;

/** The least cosine between directions that count as one: the rounding of a Float32 mesh. */
const PARALLEL = 1 - 1e-10;

const axis = /* @__PURE__ */ new Point();
const itemEdge = /* @__PURE__ */ new Point();
const queryEdge = /* @__PURE__ */ new Point();
/** The least and greatest projection of a shape on `axis`. */
const shadow = /* @__PURE__ */ new Float64Array(2);

/** The separating axis theorem, for shapes that may move: the moves that make them overlap lie in every slab. */
class SeparatingAxes {
  values: Float64Array = new Float64Array(16 * SLAB_STRIDE);
  /** Where in `values` the slabs end. The world's axes come first. */
  end = 0;
  worldEnd = 0;
  /** The slabs along the item's own face normals lie between these. */
  facesStart = 0;
  facesEnd = 0;

  /** Takes the world's axes and both shapes' face normals. That is every axis needed in 2D, and between boxes. */
  gatherFaces(query: Convex, item: Convex, flat: boolean): void {
    const radius = query.radius + item.radius;
    const { values } = this;
    this.end = 0;
    values[LOW] = item.minX - query.maxX - radius;
    values[HIGH] = item.maxX - query.minX + radius;
    values[SLAB_STRIDE + LOW] = item.minY - query.maxY - radius;
    values[SLAB_STRIDE + HIGH] = item.maxY - query.minY + radius;
    values[2 * SLAB_STRIDE + LOW] = item.minZ - query.maxZ - radius;
    values[2 * SLAB_STRIDE + HIGH] = item.maxZ - query.minZ + radius;
    this.#addWorldAxis(1, 0, 0);
    this.#addWorldAxis(0, 1, 0);
    if (!flat) this.#addWorldAxis(0, 0, 1);
    this.worldEnd = this.end;

    this.facesStart = item.kind <= BOX ? 0 : this.end;
    if (item.kind === TRIANGLE) {
      if (normalOfFace(item, axis)) this.#add(query, item);
    } else if (flat || item.kind === ORIENTED) {
      this.#addFaceNormals(item, query, item);
    }
    this.facesEnd = this.end;
    if (flat || query.kind === ORIENTED) this.#addFaceNormals(query, query, item);
  }

  /** Takes every axis that can separate the cores. */
  gatherAll(query: Convex, item: Convex, flat: boolean): void {
    this.gatherFaces(query, item, flat);
    if (flat) return;
    const queryEdges = edgeCount(query);
    // The world's axes are the edges of a box. They also stand in for those that thin shapes lack.
    const needsWorld = query.kind === BOX || item.kind === BOX || (query.kind !== ORIENTED && item.kind !== ORIENTED);
    for (let edge = 0; needsWorld && edge < queryEdges; edge++) {
      loadEdge(query, edge, queryEdge);
      this.#addWorldCrossings(queryEdge, query, item);
    }
    for (let edge = 0; edge < edgeCount(item); edge++) {
      loadEdge(item, edge, itemEdge);
      if (needsWorld) this.#addWorldCrossings(itemEdge, query, item);
      for (let other = 0; other < queryEdges; other++) {
        loadEdge(query, other, queryEdge);
        axis.setCross(queryEdge, itemEdge);
        if (axis.normalize()) this.#add(query, item);
      }
    }
  }

  /** Turns each axis so that `direction` does not go against it. A path then enters at `LOW` and leaves at `HIGH`. */
  orient(direction: Point): void {
    const { values, end } = this;
    const { x, y, z } = direction;
    for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
      const speed = values[slab + AXIS_X] * x + values[slab + AXIS_Y] * y + values[slab + AXIS_Z] * z;
      values[slab + SPEED] = Math.abs(speed);
      if (speed >= 0) continue;
      const low = values[slab + LOW];
      values[slab + LOW] = -values[slab + HIGH];
      values[slab + HIGH] = -low;
      values[slab + AXIS_X] = -values[slab + AXIS_X];
      values[slab + AXIS_Y] = -values[slab + AXIS_Y];
      values[slab + AXIS_Z] = -values[slab + AXIS_Z];
    }
  }

  isFace(slab: number): boolean {
    return slab >= this.facesStart && slab < this.facesEnd;
  }

  /** Whether two slabs face the same way. */
  areParallel(a: number, b: number): boolean {
    const { values } = this;
    const cosine =
      values[a + AXIS_X] * values[b + AXIS_X] +
      values[a + AXIS_Y] * values[b + AXIS_Y] +
      values[a + AXIS_Z] * values[b + AXIS_Z];
    return cosine > PARALLEL;
  }

  /** If `normal` is that of one of the item's faces, as when a capsule lies across its rim, makes it exactly so. */
  snapToFace(normal: Point): boolean {
    for (let slab = this.facesStart; slab < this.facesEnd; slab += SLAB_STRIDE) {
      this.lowNormal(slab, axis);
      if (axis.dot(normal) <= PARALLEL) continue;
      normal.copy(axis);
      return true;
    }
    return false;
  }

  /** Writes the outward normal of a slab's low side. */
  lowNormal(slab: number, out: Point): void {
    const { values } = this;
    out.set(0 - values[slab + AXIS_X], 0 - values[slab + AXIS_Y], 0 - values[slab + AXIS_Z]);
  }

  #addWorldAxis(x: number, y: number, z: number): void {
    const { values, end } = this;
    values[end + AXIS_X] = x;
    values[end + AXIS_Y] = y;
    values[end + AXIS_Z] = z;
    this.end = end + SLAB_STRIDE;
  }

  /** For an outline in 2D, or an oriented box, whose faces look along its edges. */
  #addFaceNormals(shape: Convex, query: Convex, item: Convex): void {
    for (let edge = 0; edge < edgeCount(shape); edge++) {
      loadEdge(shape, edge, axis);
      if (shape.kind !== ORIENTED) {
        // Not by `set`, here or in `loadEdge`: V8 runs out of room to inline it, and then boxes its arguments.
        const { x, y } = axis;
        axis.x = y;
        axis.y = -x;
        axis.z = 0;
      }
      if (axis.normalize()) this.#add(query, item);
    }
  }

  /** Adds the axes square to both `edge` and an edge of a box. */
  #addWorldCrossings(edge: Point, query: Convex, item: Convex): void {
    const { x, y, z } = edge;
    // With a zero in the pair, the axis is one of the world's.
    if (y !== 0 && z !== 0) {
      axis.set(0, z, -y);
      if (axis.normalize()) this.#add(query, item);
    }
    if (z !== 0 && x !== 0) {
      axis.set(-z, 0, x);
      if (axis.normalize()) this.#add(query, item);
    }
    if (x !== 0 && y !== 0) {
      axis.set(y, -x, 0);
      if (axis.normalize()) this.#add(query, item);
    }
  }

  /** Adds the slab along `axis`. */
  #add(query: Convex, item: Convex): void {
    const slab = this.end;
    if (slab === this.values.length) {
      const larger = new Float64Array(2 * slab);
      larger.set(this.values);
      this.values = larger;
    }
    const { values } = this;
    const radius = query.radius + item.radius;
    item.project(axis, shadow);
    const itemMin = shadow[0];
    const itemMax = shadow[1];
    query.project(axis, shadow);
    values[slab + AXIS_X] = axis.x;
    values[slab + AXIS_Y] = axis.y;
    values[slab + AXIS_Z] = axis.z;
    values[slab + LOW] = itemMin - shadow[1] - radius;
    values[slab + HIGH] = itemMax - shadow[0] + radius;
    this.end = slab + SLAB_STRIDE;
  }
}

/** The one set that all shape tests share. */
export const axes = /* @__PURE__ */ new SeparatingAxes();

function edgeCount(shape: Convex): number {
  if (shape.kind === TRIANGLE || shape.kind === POLYGON) return shape.count;
  return shape.kind === SEGMENT ? 1 : shape.kind === ORIENTED ? 3 : 0;
}

function loadEdge({ kind, vertices, count }: Convex, edge: number, out: Point): void {
  if (kind === ORIENTED) {
    out.load(vertices, edge);
    return;
  }
  const from = 3 * edge;
  const to = edge + 1 === count ? 0 : from + 3;
  out.x = vertices[to] - vertices[from];
  out.y = vertices[to + 1] - vertices[from + 1];
  out.z = vertices[to + 2] - vertices[from + 2];
}
