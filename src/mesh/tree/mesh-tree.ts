import { BspTree } from "../../bsp/kd/bsp-tree.js";
import { Point } from "../../geometry/point.js";
import { Pool } from "../../internal/pool.js";
import type { Extent } from "../../query/extent.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import { AT_POINT, type Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Vec, Vec3 } from "../../query/types.js";
import { checkWeighing, weighCorners } from "../../triangles/barycentric.js";
import { borrowBatch, returnBatch } from "../../triangles/batch.js";
import { type Corners, TRIANGLE_STRIDE } from "../../triangles/corners.js";
import { TriangleLayers } from "../../triangles/layers.js";
import { type MeshData, readTopology, type VertexLayout } from "../../triangles/read-mesh.js";
import type { AxisRay } from "../../triangles/solid/axis-ray.js";
import { Solid, type Surface } from "../../triangles/solid/solid.js";
import { type Arena, type Block, sharedArena } from "./arena.js";
import { KernelQuery } from "./kernel-query.js";
import { WideTree } from "./wide-tree.js";

type WideSurface = Surface & { tree: WideTree };

const position = /* @__PURE__ */ new Point();
const oneTriangle = /* @__PURE__ */ new Float64Array(TRIANGLE_STRIDE);
/** The first is for `contains`, which calls nothing of the caller's. Then there is one for each depth. */
const kernelQueries = /* @__PURE__ */ new Pool(() => new KernelQuery(sharedArena() as Arena));
const dropped = /* @__PURE__ */ new FinalizationRegistry<Block>((block) => sharedArena()?.free(block));

/**
 * The answers of a `BspTree` on the same mesh, to the bit, from a four-wide box tree with a SIMD kernel. It builds many
 * times as fast, takes less memory, and can follow a mesh that deforms. Without WebAssembly it is a `BspTree` inside.
 */
export class MeshTree extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  readonly #layout: VertexLayout;
  /** The vertices that triangles have, unless that is all. */
  readonly #used: Uint32Array | undefined;
  readonly #layers: TriangleLayers;
  readonly #size: number;
  // One of these, until it is disposed of.
  #wide: WideTree | null = null;
  #plain: { tree: BspTree; indices: Uint32Array } | null = null;
  #solid: Solid<WideSurface> | undefined;

  /**
   * Copies the mesh and builds the tree.
   * @throws `RangeError` or `TypeError` if a field of `mesh` is malformed. For an index out of range or a position that
   * is not finite, the message names the triangle. `RangeError` if there is no memory for it.
   */
  constructor(mesh: MeshData) {
    super(3);
    const { layout, indices, layers } = readTopology(mesh);
    this.#used = dropUnused(indices, layout.count);
    const vertices = layout.read(mesh.positions, "mesh.positions", this.#used, (vertex) => indices.indexOf(vertex));
    this.#layout = layout;
    this.#layers = new TriangleLayers(layers);
    this.#size = indices.length / 3;
    const arena = indices.length > 0 ? sharedArena() : null;
    if (arena === null) {
      this.#buildPlain(vertices, indices);
      return;
    }
    this.#wide = new WideTree(arena, vertices, indices);
    dropped.register(this, this.#wide.block, this);
  }

  /** The number of triangles, those without area included. */
  get size(): number {
    return this.#size;
  }

  /**
   * The same triangles with moved vertices, laid out as at first, and under the same `transform`. Answers stay exact,
   * but come more slowly once neighbours have moved far apart.
   * @throws `RangeError` or `TypeError` for bad positions, which change nothing.
   */
  refit(positions: MeshData["positions"]): void {
    this.checkEditable();
    this.#checkAlive();
    const vertices = this.#layout.read(positions, "positions", this.#used);
    this.#solid = undefined;
    if (this.#plain !== null) this.#buildPlain(vertices, this.#plain.indices);
    this.#wide?.refit(vertices);
  }

  /**
   * As `BspTree.contains`. The first call, and the first after a refit, takes time linear in `size`.
   * @throws `RangeError` or `TypeError` if `point` is not three finite numbers.
   */
  contains(point: Vec): boolean {
    const tree = this.#wide;
    if (tree === null) return this.#plainTree().contains(point);
    readVec(point, false, position, "point");
    this.#solid ??= new Solid(surfaceOf(tree), countCrossings);
    return this.#solid.contains(position);
  }

  /**
   * The weights of a triangle's three vertices at `point`, as in `BspTree.barycentric`.
   * @throws `RangeError` or `TypeError` if there is no such triangle, or `point` is not three finite numbers.
   */
  barycentric(triangle: number, point: Vec, out: Vec3 = createVec3()): Vec3 {
    const tree = this.#wide;
    if (tree === null) return this.#plainTree().barycentric(triangle, point, out);
    checkWeighing(triangle, this.#size, point, out);
    tree.loadCorners(tree.offsetOf(triangle), oneTriangle, 0);
    return weighCorners(oneTriangle, 0, out);
  }

  /** Gives its memory back now, which the collector otherwise does later. A query then throws. */
  dispose(): void {
    this.checkEditable();
    dropped.unregister(this);
    this.#wide?.arena.free(this.#wide.block);
    this.#wide = this.#plain = null;
    this.#solid = undefined;
  }

  /** @internal */
  get isMesh(): boolean {
    return true;
  }

  /** @internal */
  search(search: Search): void {
    const tree = this.#wide;
    if (tree === null) {
      this.#plainTree().search(search);
    } else if (search.mode !== AT_POINT && this.#layers.isAnyOn(search.mask)) {
      const query = kernelQueries.at(search.depth + 1);
      borrowBatch();
      try {
        query.search(search, tree, this.#layers);
      } finally {
        returnBatch();
      }
    }
  }

  /** @internal */
  measure(out: Extent): void {
    out.clear();
    (this.#wide ?? this.#plainTree()).measure(out);
  }

  #buildPlain(positions: Corners, indices: Uint32Array): void {
    const { masks } = this.#layers;
    this.#plain = { tree: new BspTree({ positions, indices, layers: masks.length === 1 ? masks[0] : masks }), indices };
  }

  #plainTree(): BspTree {
    this.#checkAlive();
    return this.#plain?.tree as BspTree;
  }

  #checkAlive(): void {
    if (this.#wide === null && this.#plain === null) throw new Error("The MeshTree is disposed; build a new one.");
  }
}

/** Renumbers `indices` among the vertices that they name, and returns those, unless that is all `count`. */
function dropUnused(indices: Uint32Array, count: number): Uint32Array | undefined {
  const places = new Uint32Array(count);
  for (let at = 0; at < indices.length; at++) places[indices[at]] = 1;
  if (!places.includes(0)) return undefined;
  const used = new Uint32Array(count);
  let usedCount = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    if (places[vertex] === 0) continue;
    places[vertex] = usedCount;
    used[usedCount++] = vertex;
  }
  for (let at = 0; at < indices.length; at++) indices[at] = places[indices[at]];
  return used.slice(0, usedCount);
}

function surfaceOf(tree: WideTree): WideSurface {
  const { count, bounds, tolerance } = tree;
  const corners = new Float64Array(count * TRIANGLE_STRIDE);
  for (let triangle = 0; triangle < count; triangle++) tree.loadCorners(tree.offsetOf(triangle), corners, triangle);
  return { count, corners, bounds, tolerance, tree };
}

function countCrossings({ tree }: WideSurface, ray: AxisRay, facing: Int8Array): void {
  kernelQueries.at(0).countCrossings(tree, ray, facing);
}
