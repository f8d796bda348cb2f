import type { Extent } from "../query/extent.js";
import { AT_POINT, NEAREST, type Probe, RAY } from "../query/probe.js";
import { SpatialQuery } from "../query/spatial-query.js";
import { partition } from "./build.js";
import { type FlatTree, flatten } from "./flat-tree.js";
import { type MeshData, readMesh } from "./read-mesh.js";
import { walkFor } from "./walk.js";
import { walkOutwards } from "./walk-outwards.js";
import { walkPath } from "./walk-path.js";
import { walkRegion } from "./walk-region.js";

/**
 * 3D queries over two-sided triangles, at their input precision. A result's `id` is the triangle's index.
 *
 * Rays do not leak between triangles that share an edge or a corner. A triangle has no inside: it holds no
 * point, and a ray that starts on it misses it.
 */
export class BspTree extends SpatialQuery {
  readonly #tree: FlatTree;

  /**
   * Copies the mesh and builds the tree, in time proportional to n log n.
   * @throws `RangeError` or `TypeError` if a field of `mesh` is malformed. For an index out of range or a
   * position that is not finite, the message names the triangle.
   */
  constructor(mesh: MeshData) {
    super(3);
    const triangles = readMesh(mesh);
    this.#tree = flatten(triangles, partition(triangles));
  }

  /** The number of triangles, those without area included. */
  get size(): number {
    return this.#tree.count;
  }

  /** @internal */
  override get isMesh(): boolean {
    return true;
  }

  /** @internal */
  search(probe: Probe): void {
    probe.enter(this);
    const tree = this.#tree;
    const { mode } = probe;
    if (mode === AT_POINT || !tree.hasLayer(probe.mask)) return;
    const walk = walkFor(probe);
    walk.begin(probe, tree);
    if (mode >= RAY) walkPath(probe, tree, walk);
    else if (mode === NEAREST) walkOutwards(probe, tree, walk);
    else walkRegion(probe, tree, walk);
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
