import {
  BodyGrid,
  BspTree,
  combine,
  defineStructure,
  HeightField,
  Instances,
  Mover,
  SegmentStream,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "partitia";
import { describe, expect, test } from "vitest";
import { cube, prism, soup } from "../bsp/meshes.js";
import { axesOfRotation, combination, randomRotation } from "../support/brute/rotation.js";
import { add, along, distance, perAxis, scale, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const crate = new BspTree(soup(cube()));
const matrixOf = (axes, position) => [...axes, position].flatMap(({ x, y, z }, i) => [x, y, z, +(i === 3)]);
const ball = (center, radius = 0.1) => ({ center, radius });
const QUARTER = Math.PI / 2;

test("600 props that are stretched, moved and deleted answer as their triangles baked into one tree", () => {
  const random = new Random(1);
  const meshes = [cube(), prism(5)];
  const trees = meshes.map((triangles) => new BspTree(soup(triangles)));
  const scene = new Instances({ dimensions: 3 });
  const placed = new Map();
  const somewhere = () => perAxis(3, () => random.float(-12, 12));
  let hits = 0;
  for (let round = 0; round < 4; round++) {
    for (let i = 0; i < 500; i++) {
      const id = random.int(0, 599);
      const turned = axesOfRotation(randomRotation(random, 3, false));
      const axes = turned.map((axis) => scale(axis, random.pick([1, 1, 1, -1, 0.01, 3])));
      const position = placed.has(id) && i % 2 ? along(placed.get(id).position, random.direction(), 0.3) : somewhere();
      placed.set(id, { mesh: random.int(0, 1), axes, position });
      scene.set(id, trees[placed.get(id).mesh], matrixOf(axes, position));
      if (random.chance(0.2)) expect([scene.delete(id), scene.has(id)]).toEqual([placed.delete(id), false]);
    }
    expect(scene.size).toBe(placed.size);
    const names = [...placed].flatMap(([id, { mesh }]) => meshes[mesh].map((_, triangle) => `${id} ${triangle}`));
    const positions = [...placed.values()].flatMap(({ mesh, axes, position }) =>
      meshes[mesh].flat().flatMap((corner) => Object.values(add(position, combination(axes, vec(...corner))))),
    );
    const baked = new BspTree({ positions });
    for (let i = 0; i < 100; i++) {
      const [origin, direction] = [somewhere(), random.direction()];
      const shape = random.pick([
        { start: origin, end: along(origin, random.direction(), 1), radius: 0.4 },
        { center: origin, halfSize: vec(0.3, 0.5, 0.2), rotation: randomRotation(random, 3, false) },
      ]);
      const listed = (world, name) =>
        [world.overlap(shape), world.raycastAll({ origin, direction })].map((list) => Array.from(list, name).sort());
      expect(listed(scene, ({ instance, id }) => `${instance} ${id}`)).toEqual(listed(baked, ({ id }) => names[id]));
      const distances = (world) =>
        [
          world.raycast({ origin, direction }),
          world.sweep(shape, scale(direction, 4)),
          ...world.nearest(origin, { count: 3 }),
        ].map((hit) => hit?.distance ?? -1);
      expect(distances(scene)).toEqual(distances(baked).map((value) => expect.closeTo(value, 8)));
      hits += +(scene.sweep(shape, direction) !== null);
    }
  }
  expect(hits).toBeGreaterThan(50);
});

describe.each(["triangles", "bodies", "voxels"])("a sloping floor of turned blocks of %s", (kind) => {
  const block = { triangles: crate, bodies: new BodyGrid({ dimensions: 3 }), voxels: new VoxelStore() }[kind];
  if (kind === "bodies") block.set(0, { min: vec(0, 0, 0), max: vec(1, 1, 1) });
  if (kind === "voxels") block.set(0, 0, 0, 1);

  test.each([0, 5000])("has flush joints, %d from the origin", (away) => {
    const random = new Random(2);
    const rotation = { x: 0.1, y: 0.4, z: 0.05, w: 1 };
    const [u, up, v] = axesOfRotation(rotation);
    const at = (x, y, z) => add(vec(away, 0, away), combination([u, up, v], vec(x, y, z)));
    const floor = new Instances({ dimensions: 3 });
    for (let id = 0; id < 36; id++) {
      const [x, z] = [id % 6, Math.floor(id / 6)];
      // Each is the same cube, turned or mirrored onto itself.
      const axes = random.pick([
        [u, up, v],
        [scale(u, -1), up, v],
        [v, up, u],
        [scale(v, -1), up, u],
      ]);
      floor.set(id, block, matrixOf(axes, along(at(x + 0.5, -0.5, z + 0.5), combination(axes, vec(1, 1, 1)), -0.5)));
    }
    for (let i = 0; i < 200; i++) {
      const joint = [random.int(1, 5), random.pick([random.int(1, 5), random.float(1, 5)])];
      const origin = at(random.float(0, 6), 2, random.float(0, 6));
      const target = at(joint[0], 0, joint[1]);
      expect(floor.raycast({ origin, direction: along(target, origin, -1) }).t).toBeCloseTo(1, 9);
      expect(floor.raycast({ origin: along(target, up, 2), direction: scale(up, -1) }).distance).toBeCloseTo(2, 9);
      expect(floor.overlapPoint(along(target, up, -0.5)).length).toBe(+(kind !== "triangles"));
      const center = at(joint[0], 0.25, joint[1]);
      const shape = random.pick([ball(center, 0.25), { center, halfSize: vec(0.25, 0.25, 0.25), rotation }]);
      expect(
        floor.sweep(shape, combination([u, up, v], vec(random.float(-0.7, 0.7), 0, random.float(-0.7, 0.7)))),
      ).toBeNull();
    }
    const walker = new Mover(floor, {
      shape: { start: vec(0, 0.3, 0), end: vec(0, 1, 0), radius: 0.3 },
      position: at(1, 0.3, 3),
    });
    walker.move(vec(0, -1, 0));
    for (let step = 0; step < 40; step++) {
      walker.move(add(scale(u, 0.1), vec(0, -0.05, 0)));
      expect([walker.onWall, walker.ground?.instance >= 0]).toEqual([false, true]);
    }
  });
});

test("a joint between mirrored tiles belongs to the upper one, however deeply they are nested", () => {
  const tiles = new TileGrid();
  tiles.set(0, 0, 1);
  const [flipped, scene] = [new Instances({ dimensions: 2 }), new Instances({ dimensions: 2 })];
  flipped.set(0, tiles, { scale: vec(-1, 1) });
  scene.set(0, tiles, {});
  scene.set(1, flipped, { position: vec(2, 0) });
  scene.set(2, flipped, { position: vec(2, 0), scale: vec(-1, 1) });
  for (const x of [0, 1, 2]) {
    expect(scene.raycast({ origin: vec(x, 5), direction: vec(0, -1) })).toMatchObject({ instance: x, distance: 4 });
    expect(Array.from(scene.overlapPoint(vec(x, 0)), ({ instance }) => instance)).toEqual([x]);
  }
});

test("a ball whose box reaches a corner of a wrap repeats, however its instance is turned", () => {
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(0, ball(vec(0, 0), 1));
  const scene = new Instances({ dimensions: 2 });
  scene.set(0, bodies, { position: vec(10.9, 10.9), rotation: QUARTER / 2 });
  const world = wrapAround(scene, new WrapBounds({ min: vec(0, 0), max: vec(10, 10) }));
  expect(world.overlapPoint(vec(0.9, 0.9)).length).toBe(1);
});

test("a matrix that is flat but for rounding is singular", () => {
  const random = new Random(4);
  const scene = new Instances({ dimensions: 3 });
  for (let i = 0; i < 100; i++) {
    const [outer, inner] = [0, 1].map(() => axesOfRotation(randomRotation(random, 3, false)));
    const axes = inner.map(({ x, y }) => combination(outer, vec(x, i % 2 ? y : 0, 0)));
    expect(() => scene.set(0, crate, matrixOf(axes, vec(0, 0, 0)))).toThrow(/singular/);
  }
});

test("an answer is never stale", () => {
  const [bodies, tiles, offset, own] = [new BodyGrid({ dimensions: 2 }), new TileGrid(), vec(0, 0), vec(0, 0)];
  const lone = new BodyGrid({ dimensions: 2 });
  lone.set(0, ball(vec(0, 0)));
  const [inner, both] = [new Instances({ dimensions: 2 }), combine(new TileGrid())];
  const late = new BodyGrid({ dimensions: 2 });
  const defined = defineStructure({
    dimensions: 2,
    bounds: () => ({ min: add(own, vec(-1, -1)), max: add(own, vec(1, 1)) }),
    search: (search) => search.offer(0, ball(own)),
  });
  const cases = [
    [bodies, (x) => bodies.set(0, ball(vec(x, 0.5)))],
    [tiles, (x) => tiles.set(Math.floor(x), 0, 1)],
    [translate(lone, offset), (x) => Object.assign(offset, vec(x, 0.5))],
    [defined, (x) => Object.assign(own, vec(x, 0.5))],
    [inner, (x) => inner.set(0, lone, { position: vec(x, 0.5) })],
    [both, (x) => [x < 20 && both.add(late), late.set(0, ball(vec(x, 0.5)))]],
  ];
  for (const [part, moveTo] of cases) {
    const scene = new Instances({ dimensions: 2 });
    const deep = new Instances({ dimensions: 2 });
    deep.set(0, part, {});
    for (let id = 0; id < 9; id++)
      scene.set(id, id % 2 ? part : combine(lone, deep), { position: vec(100 * id, 0), rotation: QUARTER });
    for (const x of [10.5, 500.5, -70.5]) {
      expect(scene.overlapPoint(vec(299.5, x)).length).toBe(0);
      moveTo(x);
      for (const id of [3, 4])
        expect(Array.from(scene.overlapPoint(vec(100 * id - 0.5, x)), ({ instance }) => instance)).toEqual([id]);
    }
  }
});

test("a wrap, a stream and a one-way side turn with their instance", () => {
  const random = new Random(3);
  const tiles = new TileGrid({ kinds: { 2: { oneWay: vec(0, 1) } } });
  for (let i = 0; i < 20; i++) tiles.set(random.int(0, 9), random.int(0, 9), random.int(1, 2));
  const stream = new SegmentStream({
    dimensions: 2,
    track: [tiles],
    loop: true,
    segmentLength: 10,
    geometry: (design) => design,
  });
  const seen = new Set();
  for (const part of [wrapAround(tiles, new WrapBounds({ min: vec(0, 0), max: vec(10, 10) })), stream]) {
    const scene = new Instances({ dimensions: 2 });
    scene.set(1, part, { position: vec(40, -7), rotation: 2, scale: vec(-3, 3) });
    const summary = (hit, size) =>
      hit && [hit.cell, hit.segment, hit.unloaded, Math.round((1e6 * hit.distance) / size)];
    for (let i = 0; i < 200; i++) {
      const [from, to] = [0, 1].map(() => vec(random.float(-15, 25), random.float(-5, 15)));
      const [origin, target] = [from, to].map((point) => scene.toWorld(1, point));
      expect(distance(scene.toLocal(1, origin), from)).toBeLessThan(1e-12);
      const own = [
        part.raycast({ origin: from, direction: along(to, from, -1) }),
        part.sweep(ball(from), along(to, from, -1)),
        ...part.nearest(from, { count: 2 }),
      ];
      const placed = [
        scene.raycast({ origin, direction: along(target, origin, -1) }),
        scene.sweep(ball(origin, 0.3), along(target, origin, -1)),
        ...scene.nearest(origin, { count: 2 }),
      ];
      expect(placed.map((hit) => summary(hit, 3))).toEqual(own.map((hit) => summary(hit, 1)));
      expect(scene.overlap(ball(origin, 9)).incomplete).toBe(part.overlap(ball(from, 3)).incomplete);
      seen.add(own[0]?.id);
    }
  }
  expect([...seen]).toEqual(expect.arrayContaining([1, 2, -1]));
});

test("layers stand in for those of the items, and stay until another kind is given", () => {
  const scene = new Instances({ dimensions: 3 });
  const seenBy = () => [1, 2].filter((mask) => scene.nearest(vec(0, 0, 0), { mask }).length > 0);
  scene.set(0, crate, {}, { layers: 2 });
  scene.set(0, crate, { position: vec(1, 0, 0) });
  expect(seenBy()).toEqual([2]);
  scene.set(0, crate, {}, {});
  expect(seenBy()).toEqual([1]);
});

test("20,000 instances at one place, or in a row, are all found", () => {
  for (const step of [0, 1]) {
    const scene = new Instances({ dimensions: 3 });
    for (let id = 0; id < 20_000; id++) scene.set(id, crate, { position: vec(step * id, 0, 0) });
    const hits = scene.raycastAll({ origin: vec(-1, 0.3, 0.6), direction: vec(1, 0, 0) });
    expect([hits.length, hits.at(0).instance]).toEqual([40_000, 0]);
  }
});

describe("bad input changes nothing", () => {
  const bodies = new BodyGrid({ dimensions: 3 });
  bodies.set(0, ball(vec(0, 0, 0)));
  const scene = new Instances({ dimensions: 3 });
  scene.set(4, crate, {});
  const identity = matrixOf(axesOfRotation(0), vec(0, 0, 0));

  test.each([
    [crate, { position: vec(Number.NaN, 0, 0) }, RangeError, /Instance 4: pose.position.x/],
    [crate, identity.with(5, Number.NaN), RangeError, /pose\[5\]/],
    [crate, { scale: 0 }, RangeError, /singular/],
    [crate, { scale: vec(1, 0, 1) }, RangeError, /singular/],
    [crate, identity.with(4, 1).with(5, 1e-17), RangeError, /singular/],
    [crate, { scale: 1e80 }, RangeError, /scale by/],
    [crate, identity.with(3, 5), RangeError, /last row/],
    [crate, identity.slice(4), RangeError, /16 numbers/],
    [crate, { rotation: 1 }, TypeError, /pose.rotation/],
    [crate, { elements: identity }, TypeError, /"elements"/],
    [crate, vec(1, 2, 3), TypeError, /"x"/],
    [crate, { position: vec(0, 0, 0), quaternion: {} }, TypeError, /"quaternion"/],
    [crate, { translation: vec(1, 2, 3) }, TypeError, /"translation"/],
    [crate, undefined, TypeError, /pose must be/],
    [bodies, { scale: vec(1, 1.001, 1) }, RangeError, /uniform scale/],
    [combine(crate, bodies), identity.with(4, 0.2), RangeError, /uniform scale/],
    [new TileGrid(), {}, TypeError, /2D/],
    [{}, {}, TypeError, /part must be/],
    [scene, {}, RangeError, /contains/],
    [translate(combine(scene), vec(1, 0, 0)), {}, RangeError, /contains/],
  ])("%#", (part, pose, type, message) => {
    const before = [scene.size, scene.bounds(), [...scene.nearest(vec(5, 5, 5))]];
    expect(() => scene.set(4, part, pose)).toThrow(message);
    expect(() => scene.set(5, part, pose)).toThrow(type);
    expect([scene.size, scene.bounds(), [...scene.nearest(vec(5, 5, 5))]]).toEqual(before);
  });

  test("a cycle cannot be closed from the other side, and an unknown id has no frame", () => {
    const [outer, both] = [new Instances({ dimensions: 3 }), combine(crate)];
    outer.set(0, both, {});
    expect(() => both.add(outer)).toThrow(/contains/);
    expect(() => outer.toLocal(1, vec(0, 0, 0))).toThrow(/no instance 1/);
  });

  test("Float32 rounding is forgiven, and a stretched view that gains bodies is refused", () => {
    const [own, both] = [
      new Instances({ dimensions: 3 }),
      combine(crate, new HeightField({ heights: [0, 0, 0, 0], columns: 2 })),
    ];
    const axes = axesOfRotation({ x: 0.3, y: 0.2, z: 0.9, w: 0.1 }).map((axis) => scale(axis, 7));
    own.set(0, bodies, Float32Array.from(matrixOf(axes, vec(50, 0, 0))));
    expect(own.nearest(vec(0, 0, 0)).distanceAt(0)).toBeCloseTo(49.3, 6);
    own.set(1, both, { scale: vec(1, 2, 3) });
    both.add(bodies);
    expect(() => own.nearest(vec(0, 0, 0))).toThrow(/Instance 1: .*uniform scale/);
    both.remove(bodies);
    expect(own.nearest(vec(0, 0, 0)).at(0).instance).toBe(1);
  });
});
