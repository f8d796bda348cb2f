import { combine, Mover, TileGrid, translate } from "partitia";
import { describe, expect, test } from "vitest";
import { BALL, bodiesOf, box, CAPSULE, CRATE, meshOfBoxes, rect, repeat, vec } from "./worlds.js";

const UNIT = rect(0, 0, 1, 1);

function tilesOf(cells, options?) {
  const tiles = new TileGrid(options);
  for (const [x, y, id = 1] of cells) tiles.set(x, y, id);
  return tiles;
}

describe.each([1, -1])("with up along %d in y", (up) => {
  test.each([
    [3, 0, 1],
    [-41, -17, 0.1],
    [-7, 900, 32],
  ])("a falling box lands exactly on tile (%d, %d) of size %d, and names it", (x, y, size) => {
    const tiles = tilesOf([[x, y, 42]], { tileSize: size });
    const surface = tiles.cellBox(x, y)[up > 0 ? "max" : "min"].y;
    const shape = rect(0, up > 0 ? 0 : -1.8 * size, 0.8 * size, 1.8 * size);
    const mover = new Mover(tiles, {
      shape,
      up: vec(0, up),
      position: vec((x + 0.1) * size, surface + up * 7.3 * size),
    });
    for (let tick = 1; tick < 30; tick++) mover.move(vec(0, -up * tick * 0.037 * size));
    expect(mover.position.y).toBe(surface);
    expect(mover.ground).toMatchObject({ source: tiles, id: 42, cell: vec(x, y), normal: vec(0, up) });
  });
});

test.each([1, 0.1, 32, 1e-6, 1e6])("joints in a floor catch nothing at scale %d", (scale) => {
  const tiles = new TileGrid({ tileSize: scale });
  tiles.fill({ from: vec(-60, 0), to: vec(60, 1) }, 1);
  for (const heading of [1, -1]) {
    const mover = new Mover(tiles, { shape: rect(0, 0, 0.8 * scale, 0.8 * scale), position: vec(0.1 * scale, scale) });
    repeat(mover, vec(heading * 0.1 * scale, -0.3 * scale), 500, () => expect(mover.onWall).toBe(false));
    expect(mover.position.x / scale).toBeCloseTo(0.1 + heading * 50, 9);
    expect(mover.position.y).toBe(scale);
  }
});

test("touching blocks only the moves that go in", () => {
  const moved = (x, y) => {
    const mover = new Mover(tilesOf([[2, 2]]), { shape: UNIT, position: vec(1, 1) });
    mover.move(vec(x, y));
    return mover;
  };
  expect([moved(-1, 1).moved, moved(0, 3).moved]).toEqual([vec(-1, 1), vec(0, 3)]);
  expect(moved(1, 1).contacts.distanceAt(0)).toBe(0);
});

test("a diagonal move cannot tunnel, however fast", () => {
  for (const speed of [10, 1e9]) {
    const mover = new Mover(tilesOf([[5, 5]]), { shape: UNIT });
    mover.move(vec(speed, speed));
    expect(mover.contacts.at(0).t).toBeCloseTo(4 / speed, 15);
  }
});

test.each([
  [4.9, 4.4],
  [5.1, 5],
  [5, 5],
])("feet at %d falling onto a one-way platform end at %d", (feet, end) => {
  const tiles = tilesOf([[0, 4]], { kinds: { 1: { oneWay: vec(0, 1) } } });
  const mover = new Mover(tiles, { shape: UNIT, position: vec(0, feet) });
  mover.move(vec(0, -0.5));
  expect(mover.position.y).toBeCloseTo(end, 12);
});

test("a mover jumps up through a one-way platform, stands on it, and drops through by its mask", () => {
  const tiles = tilesOf([[0, 4]], { kinds: { 1: { oneWay: vec(0, 1), layers: 4 } } });
  const mover = new Mover(tiles, { shape: UNIT, mask: 5 });
  mover.move(vec(0, 6));
  mover.move(vec(0, -3));
  expect(mover.position.y).toBe(5);
  mover.mask = 1;
  mover.move(vec(0, -0.1));
  mover.mask = 5;
  mover.move(vec(0, -3));
  expect([mover.position.y, mover.ground]).toEqual([5 - 0.1 - 3, null]);
});

test("contact flags hold steady", () => {
  const world = bodiesOf(2, [rect(0, 0, 9, 1), rect(5, 1, 1, 5), rect(0, 4, 5, 1)]);
  const mover = new Mover(world, { shape: UNIT, position: vec(4, 1) });
  repeat(mover, vec(1e-6, -1e-6), 100, () => expect([mover.ground?.id, mover.onWall]).toEqual([0, true]));
  mover.move(vec(0, 0));
  expect([mover.ground.id, mover.position]).toEqual([0, vec(4, 1)]);
  mover.move(vec(-1, 9));
  expect(mover).toMatchObject({ ground: null, onWall: false, onCeiling: true, position: vec(3, 3) });
  expect([...mover.contacts].map((hit) => hit.id)).toEqual([2]);
});

test("moving the origin does not round the mover into a wall", () => {
  const offset = vec(0, 0);
  const world = translate(bodiesOf(2, [rect(33, 0, 1, 1)]), offset);
  const mover = new Mover(world, { shape: rect(0, 0, 0.3, 1), position: vec(32.7, 0) });
  offset.x = -25;
  mover.teleport(vec(32.7 - 25, 0));
  mover.move(vec(1, 0));
  expect([mover.onWall, mover.contacts.at(0).inside]).toEqual([true, false]);
  expect(mover.position.x).toBeCloseTo(7.7, 12);
});

describe("push-out", () => {
  test("takes the shallowest way", () => {
    const mover = new Mover(tilesOf([[2, 2]]), { shape: UNIT, position: vec(2, 2.75) });
    mover.move(vec(0, 0));
    expect([mover.position, mover.moved, mover.crushed]).toEqual([vec(2, 3), vec(0, 0.25), false]);
  });

  test("goes up from a joint in the floor", () => {
    const mover = new Mover(bodiesOf(2, [rect(-5, -5, 5, 5), rect(0, -5, 5, 5)]), {
      shape: rect(0, 0, 1, 2),
      position: vec(-0.5, -1.5),
    });
    mover.move(vec(0.25, -1));
    expect([mover.position, mover.crushed]).toEqual([vec(-0.25, 0), false]);
  });

  test("leaves a wedge", () => {
    const wedge = bodiesOf(2, [rect(-20, -1, 40, 1), { points: [vec(0, 0), vec(20, 4), vec(0, 4)] }]);
    const mover = new Mover(wedge, { shape: { x: 0, y: 0.5, radius: 0.5 }, position: vec(4.5, 0) });
    mover.move(vec(0, 0));
    expect(mover.crushed).toBe(false);
    expect(wedge.overlap({ x: mover.position.x, y: mover.position.y + 0.5, radius: 0.5 }).length).toBe(0);
  });

  test("does not force the mover through a thin wall: it is crushed, and stays put", () => {
    const world = bodiesOf(2, [rect(-9, -9, 9.9, 30), rect(1, -9, 0.01, 30)]);
    const mover = new Mover(world, { shape: UNIT });
    mover.move(vec(0, -1));
    expect([mover.crushed, mover.position]).toEqual([true, vec(0, 0)]);
    world.delete(0);
    mover.move(vec(0, -1));
    expect([mover.crushed, mover.position]).toEqual([false, vec(0, -1)]);
  });
});

describe("carry", () => {
  test.each([
    ["a body", () => bodiesOf(2, [rect(-1, -1, 3, 1)])],
    [
      "tiles",
      () =>
        tilesOf([
          [-1, -1],
          [0, -1],
          [1, -1],
        ]),
    ],
  ])("a rider's feet stay on a lift made of %s", (_, makeLift) => {
    const offset = vec(0, 0);
    const speed = vec(0, 0);
    const mover = new Mover(translate(makeLift(), offset), { shape: UNIT, position: vec(0.5, 0), carry: () => speed });
    mover.move(vec(0, -0.01));
    for (let tick = 0; tick < 80; tick++) {
      Object.assign(speed, vec(0.125, tick < 40 ? 0.25 : -0.25));
      offset.x += speed.x;
      offset.y += speed.y;
      mover.move(vec(0, -0.01));
      expect([mover.position, mover.ground !== null]).toEqual([vec(offset.x + 0.5, offset.y), true]);
    }
  });

  test("a conveyor is stopped by a wall of the same grid", () => {
    const tiles = tilesOf([[3, 1]]);
    tiles.fill({ from: vec(0, 0), to: vec(9, 1) }, 2);
    const carry = ({ id }) => (id === 2 ? vec(0.3, 0) : undefined);
    const mover = new Mover(tiles, { shape: UNIT, position: vec(0, 1), carry });
    repeat(mover, vec(0, -0.1), 20);
    expect(mover.position).toEqual(vec(2, 1));
  });

  test("a lift crushes its rider against a ceiling", () => {
    const offset = vec(0, 0);
    const world = combine(translate(bodiesOf(2, [rect(-5, -5, 11, 5)]), offset), bodiesOf(2, [rect(-5, 1.5, 11, 1)]));
    const mover = new Mover(world, { shape: UNIT, carry: () => vec(0, 0.25) });
    const crushed = [0, 0.25, 0.5, 0.75].map((y) => {
      offset.y = y;
      mover.move(vec(0, -0.1));
      return mover.crushed;
    });
    expect([crushed, mover.position]).toEqual([[false, false, false, true], vec(0, 0.5)]);
  });
});

test("a crouching mover stands up only where there is room", () => {
  const world = bodiesOf(2, [rect(-9, -1, 18, 1), rect(2, 1.2, 2, 1)]);
  const mover = new Mover(world, { shape: rect(0, 0, 1, 1.8) });
  mover.move(vec(2.5, -1));
  expect([mover.position.x, mover.reshape(UNIT)]).toEqual([1, true]);
  mover.move(vec(1.5, -1));
  expect(mover.reshape(rect(0, 0, 1, 1.8))).toBe(false);
  mover.move(vec(2, -1));
  expect([mover.position.x, mover.reshape(rect(0, 0, 1, 1.8))]).toEqual([4.5, true]);
});

test.each([CRATE, CAPSULE, BALL])("a shape slides along a wall and down a crease, of bodies or triangles", (shape) => {
  const walls = [box(1, -50, -50, 2, 50, 50), box(-50, -50, 3, 50, 50, 4)];
  for (const world of [bodiesOf(3, walls), meshOfBoxes(walls)]) {
    const mover = new Mover(world, { shape });
    mover.move(vec(5, -7, 5));
    expect(mover.position).toEqual({ x: expect.closeTo(0.7, 2), y: expect.closeTo(-7, 9), z: expect.closeTo(2.7, 2) });
  }
});

test("teleport leaves the ground unless told to keep it", () => {
  const mover = new Mover(tilesOf([[0, -1]]), { shape: UNIT });
  mover.move(vec(0, -1));
  mover.teleport(vec(50, 0), { keepGround: true });
  expect(mover.ground.id).toBe(1);
  mover.teleport(vec(50, 0));
  expect([mover.ground, mover.position]).toEqual([null, vec(50, 0)]);
});

test("a bad move, or a filter that throws, changes nothing", () => {
  let filter = (_) => true;
  const world = bodiesOf(2, [rect(-9, -1, 18, 1), rect(3, 0, 1, 5)]);
  const mover = new Mover(world, { shape: UNIT, filter: (item) => filter(item) });
  mover.move(vec(0, -1));
  expect(() => mover.move(vec(Number.NaN, 0))).toThrow(/delta\.x/);
  expect(() => mover.teleport({ x: 1 })).toThrow(/position\.y/);
  expect(() => mover.reshape(rect(0, 0, 0, 1))).toThrow(/no volume/);
  filter = ({ id }) => id === 1 || mover.move(vec(1, 0));
  expect(() => mover.move(vec(9, -1))).toThrow(/its own filter/);
  expect([mover.position, mover.ground.id, mover.onWall]).toEqual([vec(0, 0), 0, false]);
  filter = ({ id }) => id === 0;
  mover.move(vec(5, -1));
  expect(mover.position).toEqual(vec(5, 0));
});

test.each([
  [{ shape: undefined }, /shape must be/],
  [{ up: vec(0, 0) }, /up is zero/],
  [{ stepHeight: -1 }, /stepHeight/],
  [{ maxSlope: Number.NaN }, /maxSlope/],
  [{ snapDistance: Infinity }, /snapDistance/],
  [{ skin: -1 }, /skin/],
  [{ carry: 1 }, /carry/],
  [{ mask: 0.5 }, /mask/],
])("the option %j is refused", (options, message) => {
  expect(() => new Mover(tilesOf([]), { shape: UNIT, ...options })).toThrow(message);
});
