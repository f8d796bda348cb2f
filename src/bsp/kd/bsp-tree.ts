import { Point } from "../../geometry/point.js";
import { checkFunction } from "../../internal/checks.js";
import type { Extent } from "../../query/extent.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import { AT_POINT, OUTWARDS, PATH, type Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Bounds, Vec, Vec3 } from "../../query/types.js";
import { checkWeighing, weighCorners } from "../../triangles/barycentric.js";
import { type MeshData, readMesh } from "../../triangles/read-mesh.js";
import { Solid } from "../../triangles/solid/solid.js";
import { partition } from "./build.js";
import { countCrossings } from "./count-crossings.js";
import { FlatTree, flatten } from "./flat-tree.js";
import { KIND_MASK, LEAF } from "./layout.js";
import { readTree, writeTree } from "./stored-tree.js";
import { acquireTraversal, releaseTraversal } from "./traversal.js";
import { traverseOutwards } from "./traverse-outwards.js";
import { traversePath } from "./traverse-path.js";
import { traverseRegion } from "./traverse-region.js";
import { visitNodes } from "./visit-nodes.js";

const position = /* @__PURE__ */ new Point();

/**
 * 3D queries over two-sided triangles, at their input precision, in a k-d tree: a BSP with axis-aligned planes.
 * A result's `id` is the triangle's index.
 *
 * Rays do not leak between triangles that share an edge or a corner. A triangle has no inside: it holds no
 * point, and a ray that starts on it misses it.
 */
export class BspTree extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  readonly #tree: FlatTree;
  #solid: Solid<FlatTree> | undefined;

  /**
   * Copies the mesh and builds the tree, in time proportional to n log n.
   * @throws `RangeError` or `TypeError` if a field of `mesh` is malformed. For an index out of range or a
   * position that is not finite, the message names the triangle.
   */
  constructor(mesh: MeshData);
  /** @internal */
  constructor(tree: FlatTree);
  constructor(source: MeshData | FlatTree) {
    super(3);
    if (source instanceof FlatTree) {
      this.#tree = source;
    } else {
      const triangles = readMesh(source);
      this.#tree = flatten(triangles, partition(triangles));
    }
  }

  /**
   * Opens what `toBytes` gave, without rebuilding. Bytes that start at a multiple of 8 in their buffer are borrowed,
   * shared ones too, and must not change afterwards; others are copied.
   * @param options `verify`, default true, checks the checksum and every coordinate. The header and the nodes are
   * checked either way.
   * @throws `FormatError` if the bytes are not a tree, or are truncated, damaged or of a newer version.
   */
  static fromBytes(bytes: Uint8Array, options: { verify?: boolean } = {}): BspTree {
    return new BspTree(readTree(bytes, options));
  }

  /** The number of triangles, those without area included. */
  get size(): number {
    return this.#tree.count;
  }

  /**
   * Whether the mesh encloses `point`, whatever its layers. Solids may overlap or lack faces, and a shell wound against
   * the one around it is a cavity. On the surface it may go either way. The first call takes time linear in `size`.
   * @throws `RangeError` or `TypeError` if `point` is not three finite numbers.
   */
  contains(point: Vec): boolean {
    readVec(point, false, position, "point");
    this.#solid ??= new Solid(this.#tree, countCrossings);
    return this.#solid.contains(position);
  }

  /**
   * The weights of a triangle's three vertices at `point`, as x, y and z, for UVs and smooth normals. They add up
   * to 1. A point off the triangle's plane is projected onto it, and one beyond an edge has a negative weight.
   * A triangle without area is treated as its longest edge.
   * @throws `RangeError` or `TypeError` if there is no such triangle, or `point` is not three finite numbers.
   */
  barycentric(triangle: number, point: Vec, out: Vec3 = createVec3()): Vec3 {
    checkWeighing(triangle, this.size, point, out);
    return weighCorners(this.#tree.corners, triangle, out);
  }

  /**
   * Visits each node's cell, parents first, for debug drawing. The root has depth 0, and the leaves, empty ones
   * included, fill its cell. `box` is one object, overwritten for each call. A tree without triangles has no nodes.
   */
  forEachNode(visit: (box: Readonly<Bounds>, depth: number, leaf: boolean) => void): void {
    checkFunction("visit", visit);
    if (this.size === 0) return;
    const box = { min: createVec3(), max: createVec3() };
    visitNodes(this.#tree, (link, depth, cell) => {
      const { min, max } = box;
      [min.x, min.y, min.z, max.x, max.y, max.z] = cell;
      visit(box, depth, (link & KIND_MASK) === LEAF);
    });
  }

  /** The whole tree in a new buffer of its own, to store, transfer or share. The same mesh gives the same bytes. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return writeTree(this.#tree);
  }

  /** @internal */
  get isMesh(): boolean {
    return true;
  }

  /** @internal */
  get isConstant(): boolean {
    return true;
  }

  /** @internal */
  search(search: Search): void {
    const tree = this.#tree;
    if (search.mode === AT_POINT || !tree.layers.isAnyOn(search.mask)) return;
    const traversal = acquireTraversal(tree);
    try {
      traversal.aim(search, tree);
      if (search.walk === PATH) traversePath(search, tree, traversal);
      else if (search.walk === OUTWARDS) traverseOutwards(search, tree, traversal);
      else traverseRegion(search, tree, traversal);
    } finally {
      releaseTraversal(traversal);
    }
  }

  /** @internal */
  measure(out: Extent): void {
    const { count, bounds, itemSize } = this.#tree;
    out.clear();
    if (count === 0) return;
    out.min.load(bounds, 0);
    out.max.load(bounds, 1);
    out.itemSize.load(itemSize, 0);
    out.shapeSize.copy(out.itemSize);
  }
}
