import { PathFollower, Terrain, type Vec3, VoxelPathfinder, type VoxelStore } from "partitia";
import * as THREE from "three";
import { seeded } from "../shared/noise.js";
import { drawSheep } from "./sheep.js";
import { LEAVES, SAND } from "./terrain.js";

const [AMBLE, TROT] = [1.5, 4.5];
/** Sheep keep out of water and trees, and go a long way round to use a road. */
const COSTS: Record<number, number> = {
  [Terrain.Ground]: 2,
  [SAND]: 3,
  [LEAVES]: Infinity,
  [Terrain.WaterSurface]: Infinity,
  [Terrain.Underwater]: Infinity,
};
const random = seeded(8);
const trailMaterial = new THREE.LineBasicMaterial({ color: "#ff2f68", depthTest: false });

interface Sheep {
  follower: PathFollower;
  model: THREE.Object3D;
  trail: THREE.Line;
  /** Where it is going; undefined until it has been put into the world. */
  goal?: Vec3;
}

/** Sheep that wander near the player, and come when called. */
export class Flock {
  readonly models = new THREE.Group();
  readonly trails = new THREE.Group();
  readonly #pathfinder: VoxelPathfinder;
  readonly #sheep: Sheep[];
  /** Those whose path is out of date. One search a step keeps frames even. */
  readonly #rerouting = new Set<Sheep>();
  #turn = 0;

  constructor(
    readonly world: VoxelStore,
    count: number,
  ) {
    this.#pathfinder = new VoxelPathfinder(world, { height: 1, maxDrop: 2, costs: COSTS });
    this.#sheep = Array.from({ length: count }, () => ({
      follower: new PathFollower({ speed: AMBLE, ground: world, gravity: 25 }),
      model: drawSheep(),
      trail: new THREE.Line(undefined, trailMaterial),
    }));
    world.on("change", () => {
      for (const sheep of this.#placed) this.#rerouting.add(sheep);
    });
  }

  get positions(): Vec3[] {
    return this.#placed.map(({ follower }) => follower.position);
  }

  get #placed(): Sheep[] {
    return this.#sheep.filter(({ goal }) => goal);
  }

  call(to: Vec3): void {
    for (const sheep of this.#placed) {
      sheep.goal = this.#groundNear(to, 3) ?? { ...to };
      sheep.follower.speed = TROT;
      this.#rerouting.add(sheep);
    }
  }

  step(seconds: number, player: Vec3): void {
    const [next] = this.#rerouting;
    if (next?.goal) this.#send(next, next.follower.position, next.goal);
    else this.#wander(this.#sheep[this.#turn++ % this.#sheep.length], player);

    for (const { follower, model } of this.#placed) {
      follower.advance(seconds);
      model.position.lerp(follower.position, 0.25);
      const turn = Math.atan2(follower.heading.x, follower.heading.z) - model.rotation.y;
      model.rotation.y += 0.15 * Math.atan2(Math.sin(turn), Math.cos(turn));
    }
  }

  #wander(sheep: Sheep, player: Vec3): void {
    const { follower, model } = sheep;
    const lost = !sheep.goal || model.position.distanceTo(player) > 60;
    if (!lost && (!follower.arrived || random(0, 1) > 0.03)) return;
    const from = lost ? this.#groundNear(player, 22) : follower.position;
    const goal = from && this.#groundNear(from, 12);
    if (!from || !goal) return;
    if (lost) {
      model.position.copy(from);
      this.models.add(model);
      this.trails.add(sheep.trail);
    }
    follower.speed = AMBLE;
    this.#send(sheep, from, goal);
  }

  #send(sheep: Sheep, from: Vec3, goal: Vec3): void {
    // Where the goal cannot be reached, the path leads as near to it as it can.
    const path = this.#pathfinder.smooth(this.#pathfinder.findPath(from, goal, { exactStart: true, maxNodes: 6000 }));
    sheep.goal = goal;
    sheep.follower.follow(path);
    sheep.trail.geometry.dispose();
    sheep.trail.geometry = new THREE.BufferGeometry().setFromPoints(
      path.points.map((point) => new THREE.Vector3().copy(point)),
    );
    this.#rerouting.delete(sheep);
  }

  /** A random place to stand, unless the one that it tries is under water, a tree or not loaded. */
  #groundNear({ x, y, z }: Vec3, reach: number): Vec3 | undefined {
    const origin = {
      x: Math.floor(x + random(-reach, reach)) + 0.5,
      y: y + 12,
      z: Math.floor(z + random(-reach, reach)) + 0.5,
    };
    const hit = this.world.raycast({ origin, direction: { x: 0, y: -1, z: 0 } });
    return hit && !hit.unloaded && !hit.inside && COSTS[hit.id] !== Infinity ? hit.point : undefined;
  }
}
