import { type Cells, UNLOADED, type Vec3, type VoxelStore } from "partitia";
import * as THREE from "three";
import { meshChunk } from "./mesher.js";

const MESHES_A_FRAME = 6;
const materials = [
  new THREE.MeshBasicMaterial({ vertexColors: true }),
  new THREE.MeshBasicMaterial({ vertexColors: true, transparent: true, opacity: 0.72, side: THREE.DoubleSide }),
];
const keyOf = ({ x, y, z }: Vec3): string => `${x} ${y} ${z}`;

/** Keeps a mesh for each resident chunk that has something to show, by following the store's events. */
export class ChunkMeshes {
  readonly meshes = new THREE.Group();
  readonly outlines = new THREE.Group();
  readonly #shown = new Map<string, { mesh: THREE.Mesh; outline: THREE.Box3Helper }>();
  readonly #stale = new Map<string, Cells>();

  constructor(readonly world: VoxelStore) {
    world.on("load", (cells) => this.#markAround(cells));
    world.on("change", (cells) => this.#markAround(cells));
    world.on("evict", ({ from }) => this.#remove(keyOf(from)));
  }

  get waiting(): number {
    return this.#stale.size;
  }

  /** Meshes the few stale chunks that are nearest to `eye`. */
  update(eye: THREE.Vector3): void {
    const nearest = [...this.#stale.values()].sort(
      (a, b) => eye.distanceToSquared(a.from) - eye.distanceToSquared(b.from),
    );
    let budget = MESHES_A_FRAME;
    for (const cells of nearest) {
      const { from, to } = cells;
      this.#remove(keyOf(from));
      if (this.world.get(from.x, from.y, from.z) === UNLOADED) continue;
      const geometry = meshChunk(this.world, cells);
      if (!geometry.index?.count) continue;
      const mesh = new THREE.Mesh(geometry, materials);
      const outline = new THREE.Box3Helper(
        new THREE.Box3().setFromArray([from.x, from.y, from.z, to.x, to.y, to.z]),
        "#fff",
      );
      this.meshes.add(mesh);
      this.outlines.add(outline);
      this.#shown.set(keyOf(from), { mesh, outline });
      if (--budget === 0) break;
    }
  }

  /** A chunk's faces also depend on the cells that border it. */
  #markAround({ from, to }: Cells): void {
    const size = this.world.chunkSize;
    const before = (cell: number): number => Math.floor((cell - 1) / size) * size;
    for (let z = before(from.z); z <= to.z; z += size) {
      for (let y = before(from.y); y <= to.y; y += size) {
        for (let x = before(from.x); x <= to.x; x += size) {
          this.#stale.set(keyOf({ x, y, z }), { from: { x, y, z }, to: { x: x + size, y: y + size, z: z + size } });
        }
      }
    }
  }

  #remove(key: string): void {
    const shown = this.#shown.get(key);
    shown?.mesh.removeFromParent().geometry.dispose();
    shown?.outline.removeFromParent().dispose();
    this.#shown.delete(key);
    this.#stale.delete(key);
  }
}
