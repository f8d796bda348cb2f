// A seeded game of 1,000 ticks on every structure. It prints a hash of every bit of every answer, twice: played
// straight through, and with all structures rebuilt in another order half way. It runs on any engine, so it uses only
// arithmetic and `sqrt` itself.

import * as partitia from "partitia";
import { Random } from "../../support/random.ts";

const { BodyGrid, BspTree, combine, Mover, PathFollower, PolygonBsp, SegmentStream, TileGrid } = partitia;
const {
  FlowField,
  HeightField,
  Instances,
  MeshTree,
  TilePathfinder,
  translate,
  VoxelPathfinder,
  VoxelStore,
  WrapBounds,
  wrapAround,
} = partitia;

const TICKS = 1000;
const SIDE = 40;
const vec = (x, y, z = 0) => ({ x, y, z });
const SLOPE = { shape: { points: [vec(0, 0), vec(1, 0), vec(1, 1)] } };
const TILE_KINDS = { 2: SLOPE, 3: { oneWay: vec(0, 1) }, 4: { layers: 2, cost: 2.5 } };
const VOXEL_KINDS = { 2: { shape: { min: vec(0, 0, 0), max: vec(1, 0.5, 1) } }, 3: { cost: 0.7 } };
const WRAP = new WrapBounds({ min: vec(0, 0), max: vec(SIDE, SIDE) });
const CAPSULE = { start: vec(0, 0.3), end: vec(0, 1.2), radius: 0.3 };

class Hash {
  #bits = new DataView(new ArrayBuffer(8));
  #low = 1;
  #high = 2;

  /** Takes every number and flag in `value`, but not the structures that hits name. */
  add(value) {
    if (typeof value === "string") this.add([...value].map((letter) => letter.charCodeAt(0)));
    else if (typeof value !== "object" || value === null) this.#addNumber(value === null ? -7 : Number(value));
    else if (Symbol.iterator in value) for (const element of value) this.add(element);
    else for (const key of Object.keys(value)) if (key !== "source") this.add(value[key]);
  }

  #addNumber(value) {
    if (Number.isNaN(value)) throw new Error("An answer holds NaN.");
    this.#bits.setFloat64(0, value);
    this.#low = Math.imul(this.#low ^ (this.#high >>> 13) ^ this.#bits.getInt32(0), 0x9e3779b1);
    this.#high = Math.imul(this.#high ^ (this.#low >>> 15) ^ this.#bits.getInt32(4), 0x85ebca6b);
  }

  toString() {
    return [this.#high, this.#low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

const pointIn = (random) => vec(random.float(0, SIDE), random.float(0, 12), random.float(0, SIDE));

const rotationOf = (random, dimensions) =>
  dimensions === 2 ? random.float(-9, 9) : { ...random.direction(3), w: 0.6 };

function shapeAt(random, dimensions, at) {
  const far = vec(at.x + random.float(0.1, 2), at.y + random.float(0.1, 2), at.z + random.float(0.1, 2));
  const radius = random.float(0.1, 1);
  const shapes = [
    { min: at, max: far },
    { center: at, radius },
    { start: at, end: far, radius },
    { center: at, halfSize: vec(radius, 0.4, 0.7), rotation: rotationOf(random, dimensions) },
  ];
  return random.pick(dimensions === 2 ? [...shapes, { points: [at, vec(far.x, at.y), far] }] : shapes);
}

/** Rolling ground of two triangles a square. */
function makeMesh(random) {
  const heights = Array.from({ length: 121 }, () => random.float(0, 2));
  const corner = (i) => [(i % 11) * 4, heights[i], Math.floor(i / 11) * 4];
  const squares = Array.from({ length: 100 }, (_, i) => i + Math.floor(i / 10));
  return { positions: squares.flatMap((i) => [i, i + 11, i + 1, i + 1, i + 11, i + 12].flatMap(corner)) };
}

/** Generated ground that ends in unloaded space. */
function makeStreamed() {
  const store = new VoxelStore({ generate: ({ from }, values) => void (from.y === 0 && values.fill(1, 0, 2000)) });
  store.anchor(vec(8, 8, 8), 1);
  store.update();
  return store;
}

/** The structures, and movers and pathfinders in them. `edit` is how they get their contents. */
class Stage {
  constructor(mesh, { cellSize, chunkSize }) {
    this.tiles = new TileGrid({ kinds: TILE_KINDS });
    this.voxels = new VoxelStore({ kinds: VOXEL_KINDS, chunkSize });
    this.rocks = new BodyGrid({ dimensions: 2, cellSize });
    this.crates = new BodyGrid({ dimensions: 3, cellSize });
    this.tree = cellSize ? BspTree.fromBytes(new BspTree(mesh).toBytes()) : new BspTree(mesh);
    // Built on other heights in one run, so that its tree differs.
    this.skin = new MeshTree({
      positions: mesh.positions.map((value, at) => (cellSize && at % 3 === 1 ? at % 7 : value)),
    });
    this.skin.refit(mesh.positions);
    this.faces = new PolygonBsp(mesh);
    const geometry = (design) => design;
    this.track = new SegmentStream({
      dimensions: 3,
      track: [this.tree, this.voxels],
      loop: true,
      segmentLength: SIDE,
      geometry,
    });

    const flat = wrapAround(combine(this.tiles, this.rocks), WRAP);
    const solid = combine(this.voxels, this.crates, translate(this.tree, vec(0.1, 2.3, -0.7)));
    this.worlds = [this.tiles, this.rocks, flat, this.voxels, this.crates, this.tree, solid, this.track];
    const heights = Array.from({ length: 121 }, (_, i) => mesh.positions[3 * i + 1]);
    this.parts = {
      rooms: [this.tiles, this.rocks],
      props: [this.tree, new HeightField({ heights, columns: 11, cellSize: 4 })],
    };
    this.rooms = new Instances({ dimensions: 2 });
    this.props = new Instances({ dimensions: 3 });
    this.worlds.push(makeStreamed(), this.rooms, this.props, this.skin);
    const gait = { stepHeight: 0.6, snapDistance: 0.3 };
    this.movers = [
      new Mover(this.tiles, { shape: { x: 0, y: 0, width: 0.7, height: 1.4 }, ...gait }),
      new Mover(flat, { shape: { x: 0, y: 0, radius: 0.4 }, ...gait }),
      new Mover(this.voxels, { shape: { min: vec(0, 0, 0), max: vec(0.6, 1.8, 0.6) }, ...gait }),
      new Mover(solid, { shape: CAPSULE, ...gait }),
      new Mover(this.track, { shape: CAPSULE, ...gait }),
    ];
    const area = { from: vec(0, 0, 0), to: vec(SIDE, SIDE, SIDE) };
    this.finders = [
      new TilePathfinder(this.tiles, { area, wrap: WRAP }),
      // With the costly tiles as walls, and no `wrap`, these search by jumps, which they keep between searches.
      new TilePathfinder(this.tiles, { area, mask: -1 }),
      new TilePathfinder(this.tiles, { area, mask: -1, diagonal: false }),
      new VoxelPathfinder(this.voxels, { area }),
      new VoxelPathfinder(this.voxels, { area, mode: "fly" }),
    ];
  }

  edit([part, place, content]) {
    if (part === "tiles" || part === "voxels") this[part].set(...place, ...content);
    else if (content === null) this[part].delete(place);
    else if (part in this.parts) this[part].set(place, this.parts[part][place % 2], content);
    else this[part].set(place, content);
  }
}

function randomEdit(random) {
  const part = random.pick(["tiles", "voxels", "rocks", "crates", "rooms", "props"]);
  if (part === "rooms" || part === "props") {
    const scale = part === "rooms" ? random.float(0.2, 0.5) : vec(0.3, random.float(-1, -0.1), 0.4);
    return [
      part,
      random.int(0, 9),
      { position: pointIn(random), rotation: rotationOf(random, part === "rooms" ? 2 : 3), scale },
    ];
  }
  const [x, y, z] = [random.int(0, SIDE - 1), random.int(1, 11), random.int(0, SIDE - 1)];
  if (part === "tiles") return [part, [x, y], random.chance(0.8) ? [0] : [random.int(1, 4), random.int(0, 7)]];
  if (part === "voxels") return [part, [x, 1 + (y % 2), z], [random.int(0, 3)]];
  const shape = shapeAt(random, part === "rocks" ? 2 : 3, pointIn(random));
  return [part, random.int(0, part === "rocks" ? 30 : 200), random.chance(0.2) ? null : shape];
}

/** A frustum that opens along x and ends 6 further on. */
function wedgeAt(tip) {
  const planeThrough = (normal, { x, y }) => ({ normal, constant: -normal.x * x - normal.y * y });
  const sides = [vec(0.6, 0.8), vec(0.6, -0.8)].map((normal) => planeThrough(normal, tip));
  return { planes: [...sides, planeThrough(vec(-1, 0), vec(tip.x + 6, 0))] };
}

function askEverything(world, random, hash) {
  const { dimensions } = world;
  const point = pointIn(random);
  const shape = shapeAt(random, dimensions, point);
  const ray = { origin: point, direction: random.direction(dimensions), length: 30 };
  hash.add([world.overlapPoint(point).sort(), world.overlap(shape).sort(), world.nearest(point, { count: 3 })]);
  hash.add([world.raycast(ray), world.raycastAll(ray), world.sweep(shape, vec(ray.direction.x * 5, -4, 1.3))]);
  hash.add([world.bounds(), world.overlap(shape).incomplete]);
  hash.add(world.overlap(wedgeAt(point)).sort());
}

function travel(finder, random, hash) {
  const [from, to] = [0, 1].map(() => ({ ...pointIn(random), y: finder instanceof TilePathfinder ? 4.5 : 1 }));
  const path = finder.findPath(from, to, { prune: random.chance(0.3) });
  const smooth = finder.smooth(path, { cornerRadius: 1 });
  const follower = new PathFollower({ speed: 3 });
  follower.follow(smooth);
  follower.advance(1.7);
  hash.add([path, smooth, follower.position, follower.heading]);
  if (finder instanceof TilePathfinder) {
    const field = new FlowField(finder, [to]);
    hash.add([field.costAt(from), field.directionAt(from)]);
  }
  return path.status === "found" && !path.direct;
}

function play(rebuildAt) {
  const random = new Random(1);
  const hash = new Hash();
  const mesh = makeMesh(random);
  const contents = new Map();
  let stage = new Stage(mesh, {});
  const apply = (edit) => {
    contents.set(`${edit[0]} ${edit[1]}`, edit);
    stage.edit(edit);
  };
  for (let x = 0; x < SIDE; x++) {
    apply(["tiles", [x, 0], [1]]);
    for (let z = 0; z < SIDE; z++) apply(["voxels", [x, 0, z], [1]]);
  }

  const searched = stage.finders.map(() => 0);
  const grounded = stage.movers.map(() => 0);
  for (let tick = 0; tick < TICKS; tick++) {
    if (tick === rebuildAt) {
      const { distance } = stage.track;
      stage = new Stage(mesh, { cellSize: 7, chunkSize: 8 });
      for (const edit of new Random(2).shuffled(contents.values())) stage.edit(edit);
      stage.track.seek(distance);
    }
    if (tick % 100 === 0) for (const mover of stage.movers) mover.teleport({ ...pointIn(random), y: 6 });
    for (let i = 0; i < 6; i++) apply(randomEdit(random));
    stage.track.advance(0.125);

    askEverything(stage.worlds[tick % stage.worlds.length], random, hash);
    for (const [i, mover] of stage.movers.entries()) {
      mover.move(vec(random.float(-0.2, 0.3), random.chance(0.05) ? 1 : -0.3, random.float(-0.2, 0.2)));
      hash.add([mover.position, mover.ground, mover.contacts, mover.onWall, mover.crushed]);
      if (mover.ground) grounded[i]++;
    }
    hash.add([stage.rocks.pairs({ wrap: WRAP }).sort(), stage.crates.pairs().sort()]);
    if (tick % 2 > 0) continue;
    const turn = tick % stage.finders.length;
    if (travel(stage.finders[turn], random, hash)) searched[turn]++;
    hash.add(stage.faces.backToFront({ eye: pointIn(random) }));
  }
  if (Math.min(...searched) < 10 || Math.min(...grounded) < 100) {
    throw new Error(`Too dull: ${searched} searches, ${grounded} steps on ground.`);
  }
  return hash;
}

(globalThis.print ?? console.log)(`${play(-1)} ${play(TICKS / 2)}`);
