import { FlowField, PathFollower, Terrain, type Vec3, VoxelPathfinder, type VoxelStore } from "partitia";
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
  position: THREE.Vector3;
  follower: PathFollower;
  model: THREE.Object3D;
  trail: THREE.Line;
  /** Where it is going; undefined until it has been put into the world. */
  goal?: Vec3;
  /** What it follows instead of a path, while it answers a call. */
  call?: FlowField;
}

/** Sheep that wander near the player, each by a path of its own, and come by one flow field when called. */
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
      position: new THREE.Vector3(),
      follower: new PathFollower({ speed: AMBLE, ground: world, gravity: 25 }),
      model: drawSheep(),
      trail: new THREE.Line(undefined, trailMaterial),
    }));
    world.on("change", () => {
      for (const sheep of this.#placed) if (!sheep.call) this.#rerouting.add(sheep);
    });
  }

  get positions(): Vec3[] {
    return this.#placed.map(({ position }) => position);
  }

  get #placed(): Sheep[] {
    return this.#sheep.filter(({ goal }) => goal);
  }

  call(to: Vec3): void {
    // Each makes for the nearest of several places, so they gather round. The field follows edits by itself.
    const places = Array.from({ length: 12 }, () => this.#groundNear(to, 3) ?? to);
    const field = new FlowField(this.#pathfinder, places, { maxCost: 150 });
    for (const sheep of this.#placed) sheep.call = field;
    this.#rerouting.clear();
  }

  step(seconds: number, player: Vec3): void {
    const [next] = this.#rerouting;
    if (next?.goal) this.#send(next, next.goal);
    else this.#wander(this.#sheep[this.#turn++ % this.#sheep.length], player);

    for (const sheep of this.#placed) {
      const { position, follower, model, trail } = sheep;
      const way = sheep.call?.directionAt(position);
      if (way) position.addScaledVector(new THREE.Vector3().copy(way), TROT * seconds);
      // It has arrived, or cannot come.
      else if (sheep.call) this.#send(sheep, this.#groundNear(position, 2) ?? position.clone());
      else {
        follower.advance(seconds);
        position.copy(follower.position);
      }
      trail.visible = !way;
      model.position.lerp(position, 0.25);
      const { x, z } = way ?? follower.heading;
      const turn = Math.atan2(x, z) - model.rotation.y;
      model.rotation.y += 0.15 * Math.atan2(Math.sin(turn), Math.cos(turn));
    }
  }

  #wander(sheep: Sheep, player: Vec3): void {
    const { position, follower, model } = sheep;
    const lost = !sheep.goal || position.distanceTo(player) > 60;
    if (!lost && (sheep.call || !follower.arrived || random(0, 1) > 0.03)) return;
    const from = lost ? this.#groundNear(player, 22) : position;
    const goal = from && this.#groundNear(from, 12);
    if (!from || !goal) return;
    if (lost) {
      model.position.copy(position.copy(from));
      this.models.add(model);
      this.trails.add(sheep.trail);
    }
    this.#send(sheep, goal);
  }

  #send(sheep: Sheep, goal: Vec3): void {
    // With exactStart it turns where it is, without a jump. A goal that cannot be reached is walked up to.
    const found = this.#pathfinder.findPath(sheep.position, goal, { exactStart: true, maxNodes: 6000 });
    const path = this.#pathfinder.smooth(found);
    sheep.goal = goal;
    sheep.call = undefined;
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
