import { BspTree, Mover, TileGrid, translate } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { gridOf, Player, RATES, SETTINGS } from "./settings.js";
import { BALL, bodiesOf, box, CAPSULE, CRATE, meshOfBoxes, rect, repeat, vec } from "./worlds.js";

const polygon = (...points) => ({ points: points.map(([x, y]) => vec(x, y)) });
const meshOf = (...corners) => new BspTree({ positions: Float64Array.from(corners.flat(2)) });

describe.each([
  ["a box", CRATE],
  ["a capsule", CAPSULE],
  ["a ball", BALL],
])("%s", (_, shape) => {
  test.each([0.01, -0.01])("keeps rising or falling by %d while it pushes into a blunt corner", (lift) => {
    const left = [
      [0, -99, 0],
      [0, 99, 0],
      [-40, 0, -20],
    ];
    const right = left.map(([x, y, z]) => [-x, y, z]);
    const mover = new Mover(meshOf(left, right), { shape, position: vec(-1, 0, -2) });
    repeat(mover, vec(0.05, lift, 0.3), 100);
    expect(mover.position.y).toBeCloseTo(100 * lift, 3);
    expect(mover.position.z).toBeGreaterThan(-0.6);
  });

  const rim = [
    [9, 20, 0],
    [-5, 20, 8],
    [-5, 20, -8],
  ];
  const groove = (tilt) =>
    meshOf(
      ...[9, -9].map((x) => [
        [0, -50 * tilt, -50],
        [0, 50 * tilt, 50],
        [x, 20, 0],
      ]),
    );
  test.each([
    ["a V", () => bodiesOf(2, [polygon([0, 0], [9, 20], [9, 0]), polygon([0, 0], [-9, 20], [-9, 0])])],
    ["the foot of a wall", () => bodiesOf(2, [polygon([0, 0], [9, 20], [9, 0]), rect(-1, 0, 1, 20)])],
    ["a level groove", () => groove(0)],
    ["a gently sloping groove", () => groove(0.1)],
    ["a three-sided pit", () => meshOf(...rim.map((corner, i) => [[0, 0, 0], corner, rim[(i + 1) % 3]]))],
  ])("stands still in %s between steep faces, and cannot walk up them", (_, makeWorld) => {
    const mover = new Mover(makeWorld(), { shape, position: vec(1, 6, 0.2), stepHeight: 0.3 });
    repeat(mover, vec(0, -0.2, 0), 100);
    const { x, y, z } = mover.position;
    const rest = { x: expect.closeTo(x, 2), y: expect.closeTo(y, 2), z: expect.closeTo(z, 2) };
    for (const push of [0, 0.1, -0.1]) {
      repeat(mover, vec(push, -0.2, 0), 20, () => expect(mover.ground?.normal.y).toBeGreaterThan(0.99));
      if (push === 0) expect(mover.position).toEqual(rest);
      expect(mover.position.y).toBeLessThan(y + 0.01);
    }
    const restored = new Mover(makeWorld(), { shape });
    restored.teleport(mover.position, { keepGround: true });
    expect(restored.ground).not.toBeNull();
  });

  test("slides down a groove that is itself too steep, even while pushing up it", () => {
    const steep = [9, -9].map((x) => [
      [0, -60, -30],
      [0, 60, 30],
      [x, 4, -8],
    ]);
    const mover = new Mover(meshOf(...steep), { shape, position: vec(0, 3, 0) });
    repeat(mover, vec(0, -0.1, 0.02), 100, () => expect(mover.ground).toBeNull());
    expect(mover.position.y).toBeLessThan(-2);
  });

  test.each([3, -3])("rides a cabin of cells or triangles that moves %d a tick", (speed) => {
    const tiles = new TileGrid();
    tiles.fill({ from: vec(-2, -1), to: vec(2, 3) }, 1);
    tiles.fill({ from: vec(-1, 0), to: vec(1, 2) }, 0);
    for (const cabin of [tiles, meshOfBoxes([box(-2, -1, -2, 2, 0, 2), box(-2, 2, -2, 2, 3, 2)])]) {
      const offset = vec(0, 0);
      const carry = () => vec(0.5, speed);
      const mover = new Mover(translate(cabin, offset), { shape, position: vec(0.05, 0.1), carry });
      mover.move(vec(0, -1));
      for (let tick = 0; tick < 20; tick++) {
        offset.x += 0.5;
        offset.y += speed;
        mover.move(vec(0, -0.01));
      }
      expect(mover.position).toEqual({ x: expect.closeTo(10.05, 9), y: expect.closeTo(20 * speed, 2), z: 0 });
    }
  });

  test("takes the same course after a rollback", () => {
    const random = new Random(7);
    const rubble = Array.from({ length: 12 }, (_, i) =>
      polygon([i, 0], [i + 2, 0], [i + random.float(0, 2), random.float(0.1, 0.9)]),
    );
    const world = bodiesOf(2, [rect(-99, -1, 200, 1), ...rubble]);
    const options = { shape, position: vec(6, 2), stepHeight: 0.3, snapDistance: 0.3 };
    const [mover, replayed] = [new Mover(world, options), new Mover(world, options)];
    for (let tick = 0; tick < 500; tick++) {
      replayed.move(vec(random.float(-1, 1), random.pick([2, -9])));
      replayed.teleport(mover.position, { keepGround: mover.ground !== null });
      const delta = vec(random.float(-0.4, 0.4), random.chance(0.05) ? 0.5 : -0.1);
      mover.move(delta);
      replayed.move(delta);
      expect([replayed.position, replayed.ground?.id], `tick ${tick}`).toEqual([mover.position, mover.ground?.id]);
    }
  });

  test("walks up a one-way slope that faces along its normal", () => {
    const world = bodiesOf(2, [rect(-9, -1, 30, 1)]);
    world.set(1, polygon([1, 0], [9, 0], [9, 8]), { oneWay: vec(-1, 1) });
    const mover = new Mover(world, { shape });
    repeat(mover, vec(0.1, -0.1), 60);
    expect([mover.ground.id, mover.position.y > 5]).toEqual([1, true]);
  });
});

test("a rollback to the same place asks the world for the ground", () => {
  const tiles = new TileGrid();
  tiles.set(0, -1, 1);
  tiles.set(0, 1, 1);
  const mover = new Mover(tiles, { shape: rect(0, 0, 1, 1) });
  const mispredictions = [vec(0, -0.1), vec(0, 0.2)];
  for (const delta of mispredictions) {
    tiles.set(0, -1, 2);
    mover.move(delta);
    expect(mover.position).toEqual(vec(0, 0, 0));
    tiles.set(0, -1, 1);
    mover.teleport(vec(0, 0), { keepGround: true });
    expect(mover.ground?.id).toBe(1);
  }
});

test("keepGround does not end a jump that has just come through a one-way platform", () => {
  const world = bodiesOf(2, []);
  world.set(0, rect(-9, 0.9, 18, 0.1), { oneWay: vec(0, 1) });
  const mover = new Mover(world, { shape: CRATE });
  mover.move(vec(0, 1.001));
  mover.teleport(mover.position, { keepGround: true });
  expect(mover.ground).toBeNull();
  mover.teleport(vec(0, 1), { keepGround: true });
  expect(mover.ground?.id).toBe(0);
});

test("keepGround does not end a jump", () => {
  const mover = new Mover(bodiesOf(2, [rect(-9, -1, 18, 1)]), { shape: CRATE, skin: 0.05, snapDistance: 1 });
  mover.move(vec(0, 0.02));
  mover.teleport(vec(1, 0.02), { keepGround: true });
  expect(mover.ground).toBeNull();
});

test("a wall that a step goes along is reported", () => {
  const level = [box(-9, -1, -9, 9, 0, 9), box(2, 0, -9, 9, 0.5, 9), box(-9, 0, 1, 9, 9, 2)];
  const mover = new Mover(bodiesOf(3, level), { shape: CRATE, position: vec(1.7, 0, 0.7), stepHeight: 0.5 });
  mover.move(vec(0, -0.1, 0));
  mover.move(vec(0.1, -0.01, 0.1));
  expect([mover.position.y, mover.onWall]).toEqual([0.5, true]);
  expect([...mover.contacts].map((hit) => hit.id)).toContain(2);
});

test.each([1, -1])("seen from above, a slanted wall is slid along on side %d", (side) => {
  const world = bodiesOf(2, [polygon([0, -5 * side], [10, 5 * side], [10, -5 * side])]);
  const mover = new Mover(world, { shape: { x: 0, y: 0, radius: Math.SQRT1_2 }, up: vec(0, 0, 1) });
  mover.move(vec(8, 0));
  expect(mover.position).toEqual({ x: expect.closeTo(6, 2), y: expect.closeTo(2 * side, 2), z: 0 });
  expect([mover.onWall, mover.ground]).toEqual([true, null]);
});

test("a move too long to measure is refused", () => {
  const mover = new Mover(bodiesOf(2, [rect(-9, -1, 18, 1)]), { shape: CAPSULE });
  expect(() => mover.move(vec(1e160, -1e160))).toThrow(/delta is too long/);
  expect(mover.position).toEqual(vec(0, 0));
});

describe.each([
  ["bodies", (boxes) => bodiesOf(3, boxes)],
  ["triangles", meshOfBoxes],
])("a doorway of %s, with a sill lower than the highest step,", (_, worldOf) => {
  const cases = [CRATE, CAPSULE].flatMap((shape) =>
    [0.05, 0.2, 0.4, 1].flatMap((sill) => [0.01, 0.1, 0.5].map((pace) => ({ shape, sill, pace }))),
  );
  const walk = ({ shape, sill, pace }, height) => {
    const level = [box(-9, -1, -9, 9, 0, 9), box(1, 0, -9, 2, sill, 9), box(1, sill + height, -9, 2, 9, 9)];
    const mover = new Mover(worldOf(level), { shape, position: vec(0, 0.01), stepHeight: sill + 0.6 });
    repeat(mover, vec(pace, -0.1, pace / 3), 4 / pace);
    return mover.position.x;
  };

  test("lets in what fits under its lintel", () => {
    for (const each of cases) expect(walk(each, 1.85), JSON.stringify(each)).toBeGreaterThan(3.5);
  });

  test("keeps out what does not", () => {
    for (const each of cases) expect(walk(each, 1.75), JSON.stringify(each)).toBeLessThan(1);
  });
});

test.each([
  ["bodies", (boxes) => bodiesOf(3, boxes)],
  ["triangles", meshOfBoxes],
])("a mover that can step higher than itself finds the doorway in a wall of stacked %s", (_, worldOf) => {
  const courses = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => box(1, 2.4 + i / 2, -9, 2, 2.9 + i / 2, 9));
  const world = worldOf([box(-9, -1, -9, 9, 0, 9), box(1, 0, -9, 2, 0.5, 9), ...courses]);
  for (const shape of [CRATE, CAPSULE]) {
    for (const stepHeight of [2.5, 3.2, 5]) {
      const mover = new Mover(world, { shape, position: vec(0, 0.01), stepHeight });
      repeat(mover, vec(0.1, -0.1), 15);
      expect([mover.position.x, mover.position.y]).toEqual([expect.closeTo(1.5, 1), expect.closeTo(0.5, 2)]);
    }
  }
});

test("keepGround given in place of the options is refused", () => {
  const mover = new Mover(new TileGrid(), { shape: CRATE });
  expect(() => mover.teleport(vec(1, 1), true)).toThrow("options must be an object");
  expect(mover.position).toEqual(vec(0, 0));
});

describe.each(SETTINGS)("$name", (setting) => {
  const { at, block, height } = setting;
  const round = (along, up, radius) => ({ center: at(along, up), radius });
  /** Where it ends after a walk of 3 from 0. */
  function walk(level, stepHeight, rate, start = [0, 0.01]) {
    const player = new Player(setting, gridOf(setting, [block(-9, -1, 9, 0), ...level]), rate, start, { stepHeight });
    player.land();
    for (let step = 0; step < rate; step++) player.step(3);
    return player;
  }

  test("climbs a step under anything that leaves it room, whatever the shapes of both", () => {
    const steps = [round(1.25, 0.25, 0.25), block(1, 0, 1.5, 0.5)];
    const roofs = (y, x) => [round(x + 0.25, y + 0.25, 0.25), round(x + 0.5, y + 0.5, 0.5), block(x, y, 2, 9)];
    for (const step of steps) {
      for (const rate of RATES) {
        for (const roof of [0.75, 1, 1.2].flatMap((x) => roofs(0.53 + height, x))) {
          for (const stepHeight of [0.6, 1, 2]) {
            const label = JSON.stringify({ step, roof, stepHeight, rate });
            expect(walk([step, roof], stepHeight, rate).along, label).toBeGreaterThan(2.3);
          }
        }
        expect(walk([step, block(1, 0.47 + height, 2, 9)], 1, rate).along).toBeLessThan(1.25);
      }
    }
  });

  test("does not climb a face that is too high for having a roof over it", () => {
    for (const rate of RATES) {
      for (const roof of [round(1.2, height + 0.8, 0.5), block(0.9, height + 0.3, 2, 9)]) {
        expect(walk([round(3, -0.2, 2), roof], 0.5, rate).height).toBeLessThan(0.01);
      }
    }
  });

  test("takes the lower of two floors that are within a step", () => {
    for (const rate of RATES) {
      const player = walk([block(1, 0, 9, 0.3), block(1, 2.2, 9, 2.4)], 3, rate);
      expect([player.along, player.height]).toEqual([expect.closeTo(3, 1), expect.closeTo(0.3, 2)]);
    }
  });

  test("gets onto a rock that has a wall close behind it", () => {
    for (const rate of RATES) {
      expect(walk([round(1.5, 0.3, 0.5), block(2.5, 0, 3, 9)], 6, rate).along).toBeCloseTo(2.2, 2);
    }
  });

  test("climbs out from between a wall and a rock", () => {
    for (const rate of RATES) {
      const player = walk([block(-1, 0, -0.3, 9), round(0.65, 0.5, 0.5)], 1, rate, [0, 0.9]);
      expect(player.along).toBeGreaterThan(2);
    }
  });
});

describe.each([
  ["ball", BALL, 0.6],
  ["capsule", CAPSULE, 1.8],
])("a %s with a step higher than itself keeps to its line", (_, shape, height) => {
  const floor = box(-9, -1, -9, 9, 0, 9);
  const deck = box(0, 1.1 + height, -2, 2, 1.3 + height, 0);
  test.each([
    ["over the corner of a block", [box(0, 0, -2, 2, 2, 0)], 2],
    ["over the corner of a block under a deck", [box(0, 0, -2, 2, 1, 0), deck], 1],
    ["over the side of a post", [{ start: vec(0.4, 0, -0.2), end: vec(0.4, 1.6, -0.2), radius: 0.4 }], 2],
  ])("%s", (_, level, top) => {
    const random = new Random(1);
    for (let trial = 0; trial < 20; trial++) {
      const z = 0.25 * random.next();
      const mover = new Mover(bodiesOf(3, [floor, ...level]), { shape, position: vec(-1, 0, z), stepHeight: 4 });
      repeat(mover, vec(0.1, -0.05), 14);
      expect(mover.position).toMatchObject({ x: expect.closeTo(0.4, 2), z: expect.closeTo(z, 2) });
      expect(mover.position.y).toBeLessThan(top + 0.01);
    }
  });
});
