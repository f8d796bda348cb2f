import { BodyGrid, combine, Instances, Mover, TileGrid, translate, WrapBounds, wrapAround } from "partitia";
import { describe, expect, test } from "vitest";
import { HOLDERS, halfOf, holdersFor, playAmongMachines, stateOf } from "./machinery.js";
import { gridOf, Player, RATES, SETTINGS } from "./settings.js";
import { bodiesOf, box, CAPSULE, CRATE, rect, repeat, vec } from "./worlds.js";

/** Plays a scene with each holder of a slab. The holders take turns at the rates, which shift with the setting. */
function withEach(setting, half, needs, play) {
  for (const [i, name] of holdersFor(setting, needs).entries()) {
    const rate = RATES[(i + SETTINGS.indexOf(setting)) % RATES.length];
    play(
      HOLDERS[name](setting, halfOf(setting, ...half), needs.oneWay ? setting.up : null),
      rate,
      `${name}, ${rate} Hz`,
    );
  }
}

describe.each(SETTINGS)("$name", (setting) => {
  const { at, block, height, dimensions } = setting;
  const floor = () => gridOf(setting, [block(-50, -1, 50, 0)]);

  test.each([0.02, 0.95])("is pushed along by a thin wall that goes %d of its size a step", (share) => {
    withEach(setting, [0.01, 2, 2], {}, ({ world, place }, rate, label) => {
      place(at(-0.6, 2.1));
      const player = new Player(setting, combine(floor(), world), rate, [0, 0.01]);
      for (let step = 1; step <= 20; step++) {
        place(at(-0.6 + step * share * height, 1.9));
        player.step();
        expect(player.mover.crushed, label).toBe(false);
      }
      const face = -0.59 + 20 * share * height;
      expect(player.along, label).toBeCloseTo(Math.max(face + 0.3, 0), 2);
    });
  });

  test.each([false, true])("lands on a rising lift after each jump, one-way: %s", (oneWay) => {
    withEach(setting, [2, 0.05, 2], { oneWay }, ({ world, place }, rate, label) => {
      place(at(0, -0.05));
      const player = new Player(setting, world, rate, [0.1, 0.1]).land();
      for (let step = 1; step <= 1.5 * rate; step++) {
        place(at(0, (4 * step) / rate - 0.05));
        player.step(0, step < rate / 2 ? 9 : 0);
        expect(player.height, label).toBeGreaterThan((4 * step) / rate - 1e-9);
      }
      expect(player.height, label).toBeLessThan(6.01);
      expect(player.mover.ground, label).not.toBeNull();
    });
  });

  test("stays on a sinking lift with no option set", () => {
    withEach(setting, [2, 0.05, 2], {}, ({ world, place }, rate, label) => {
      place(at(0, -0.05));
      const player = new Player(setting, world, rate, [0.1, 0.1]).land();
      for (let step = 1; step <= 10; step++) {
        place(at(0, (-4 * step) / rate - 0.05));
        player.step();
        expect(player.mover.ground, label).not.toBeNull();
      }
    });
  });

  test("is pushed up a kerb that it could step on", () => {
    withEach(setting, [0.01, 2, 2], {}, ({ world, place }, rate, label) => {
      place(at(-0.6, 1.9));
      const level = combine(floor(), gridOf(setting, [block(0.5, 0, 9, 0.35)]), world);
      const player = new Player(setting, level, rate, [0, 0.01], { stepHeight: 0.4 }).land();
      for (let step = 1; step <= rate / 2; step++) {
        place(at(-0.6 + (4 * step) / rate, 1.9));
        player.step();
        expect(player.mover.crushed, label).toBe(false);
      }
      expect(player.height, label).toBeCloseTo(0.35, 2);
    });
  });

  test("is crushed by a press, stays under it, and is free when it has gone", () => {
    withEach(setting, [2, 1.5, 2], {}, ({ world, place }, rate, label) => {
      place(at(0, height + 1.75));
      const player = new Player(setting, combine(floor(), world), rate, [0.1, 0.01]).land();
      // All the way down, so that a hollow press holds the mover without touching it.
      const gaps = Array.from({ length: 12 }, (_, i) => height + 0.25 - ((i + 1) * (height + 0.5)) / 12);
      for (const gap of [...gaps, gaps[11], ...gaps.toReversed(), height + 0.25]) {
        place(at(0, gap + 1.5));
        player.step();
        expect([player.mover.crushed, player.along, player.height], label).toEqual([
          gap < height,
          expect.closeTo(0.1, 9),
          expect.closeTo(0, 2),
        ]);
      }
    });
  });

  test("is pinned to a wall by a thin pusher, and does not come out behind it", () => {
    withEach(setting, [0.01, 2, 2], {}, ({ world, place }, rate, label) => {
      place(at(-1, 1.9));
      const player = new Player(
        setting,
        combine(floor(), gridOf(setting, [block(1, 0, 2, 9)]), world),
        rate,
        [0, 0.01],
      );
      for (const along of [-0.6, -0.2, 0.2, 0.6, 0.9, 0.95, 0.6, 0.2]) {
        place(at(along, 1.9));
        player.step();
        expect(player.mover.crushed, label).toBe(along > 0.4);
        if (along > 0.4) expect(player.along, label).toBeCloseTo(0.7, 2);
      }
      expect(player.along, label).toBeCloseTo(0.7, 2);
    });
  });

  test.each([3, 200])("rides a platform that swings at %d m/s, with no callback", (speed) => {
    withEach(setting, [1, 0.05, 1], { oneWay: speed === 3 }, ({ world, place }, rate, label) => {
      place(at(0, -0.05));
      const player = new Player(setting, world, rate, [0.2, 0.1], { carry: true }).land();
      for (let step = 1; step <= 40; step++) {
        const [along, up] = [(speed * step) / rate, ((speed * 4) / rate) * Math.sin(step / 4)];
        place(at(along, up - 0.05));
        player.step();
        expect([player.along, player.height], label).toEqual([expect.closeTo(along + 0.2, 6), expect.closeTo(up, 2)]);
        expect(player.mover.ground, label).not.toBeNull();
      }
    });
  });

  test.each([false, true])("keeps its footing on a deck that rolls, one-way: %s", (oneWay) => {
    const axis = dimensions === 2 || at(1, 0).z === 0 ? "z" : "x";
    withEach(setting, [3, 0.05, 3], { turns: true, oneWay }, ({ world, place }, rate, label) => {
      place(at(0, -0.05));
      const player = new Player(setting, world, rate, [1.5, 0.1], { carry: true }).land();
      for (let step = 1; step <= rate; step++) {
        place(at(0, -0.05), axis, 0.3 * Math.sin((2 * Math.PI * step) / rate));
        player.step();
        expect(player.mover.ground, label).not.toBeNull();
      }
      expect([player.along, player.height], label).toEqual([expect.closeTo(1.5, 1), expect.closeTo(0, 2)]);
    });
  });

  test.runIf(dimensions === 3)("goes round with a turntable", () => {
    withEach(setting, [3, 0.05, 3], { turns: true }, ({ world, place }, rate, label) => {
      place(at(0, -0.05));
      const player = new Player(setting, world, rate, [2, 0.1], { carry: true }).land();
      for (let step = 1; step <= rate; step++) {
        place(at(0, -0.05), "y", (Math.PI * step) / rate);
        player.step();
      }
      expect([player.along, player.height], label).toEqual([expect.closeTo(-2, 6), expect.closeTo(0, 2)]);
    });
  });
});

test("among random machines no mover ends in or beyond one unless crushed, and a rollback changes no bit", () => {
  const tally = { crushed: 0, pushed: 0, riding: 0 };
  for (let seed = 0; seed < 30; seed++) playAmongMachines(seed, 150, tally);
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(5);
});

const UNIT = rect(0, 0, 1, 1);

test("a piston that grows pushes as one that moves does", () => {
  const world = bodiesOf(2, [rect(-2, 0, 1, 1)]);
  const mover = new Mover(world, { shape: UNIT });
  for (let step = 1; step <= 10; step++) {
    world.set(0, rect(-2, 0.4, 1 + 0.9 * step, 0.1));
    mover.move(vec(0, 0));
  }
  expect(mover.position).toEqual(vec(8, 0));
});

test.each([
  ["a ball", (x) => ({ center: vec(x, 0.5), radius: 0.1 })],
  ["a capsule", (x) => ({ start: vec(x, -1), end: vec(x, 2), radius: 0.1 })],
  ["a polygon", (x) => ({ points: [vec(x + 0.1, -1), vec(x + 0.1, 2), vec(x, 0)] })],
])("%s pushes too", (_, shapeAt) => {
  const world = bodiesOf(2, [shapeAt(-0.2)]);
  const mover = new Mover(world, { shape: UNIT });
  for (let step = 1; step <= 10; step++) {
    world.set(0, shapeAt(0.9 * step - 0.2));
    mover.move(vec(0, 0));
  }
  expect(mover.position).toEqual(vec(expect.closeTo(8.9, 2), expect.closeTo(0, 9)));
});

test("the joints of a platform of several bodies catch nothing as it rises and slides", () => {
  for (const speed of [0.3, -0.3]) {
    const world = new BodyGrid({ dimensions: 2 });
    const place = (step) => {
      for (let id = 0; id < 40; id++) world.set(id, rect(id - 20 + speed * step, step / 4 - 1, 1, 1));
    };
    place(0);
    const mover = new Mover(world, { shape: UNIT, position: vec(0.1, 0) });
    for (let step = 1; step <= 20; step++) {
      place(step);
      mover.move(vec(0, -0.01));
      expect([mover.position, mover.onWall]).toEqual([vec(0.1, step / 4), false]);
    }
  }
});

test("an overhang holds a rider back while the platform goes on under it", () => {
  const world = bodiesOf(2, [rect(-9, -1, 10, 1), { points: [vec(1, 3), vec(4, 0.5), vec(4, 3)] }]);
  const mover = new Mover(world, { shape: CAPSULE, carry: true });
  for (let step = 0; step < 40; step++) {
    world.set(0, rect(step / 5 - 9, -1, 10, 1));
    mover.move(vec(0, -0.01));
    expect([mover.crushed, mover.position.y]).toEqual([false, expect.closeTo(0, 9)]);
  }
  expect(mover.position.x).toBeCloseTo(2.33, 1);
});

test("a body that is put on the other side from afar does not drag the mover along", () => {
  const world = bodiesOf(2, [rect(-0.5, 0, 0.2, 1)]);
  const mover = new Mover(world, { shape: UNIT });
  world.set(0, rect(1.2, 0, 0.2, 1));
  mover.move(vec(0, 0));
  expect(mover.position).toEqual(vec(0, 0));
});

test("a rider stays on its own lift when another of the same design leaves the world", () => {
  const design = bodiesOf(2, [rect(0, -1, 1.5, 1)]);
  const offsets = [vec(-1.5, 0), vec(0, 0), vec(1.5, 0)];
  const lifts = offsets.map((offset) => translate(design, offset));
  const world = combine(...lifts);
  const mover = new Mover(world, { shape: UNIT, position: vec(0.25, 0), carry: true });
  mover.move(vec(0, -0.1));
  world.remove(lifts[0]);
  offsets[1].y = -0.5;
  mover.move(vec(0, -0.01));
  expect(mover.position).toEqual(vec(0.25, -0.5));
});

test("a rider goes with a lift that moves within a ship that turns", () => {
  const deck = bodiesOf(3, [box(1, -1, -1, 3, 0, 1)]);
  const fleet = new Instances({ dimensions: 3 });
  const steer = (angle) =>
    fleet.set(0, deck, { rotation: { x: 0, y: Math.sin(angle / 2), z: 0, w: Math.cos(angle / 2) } });
  steer(0);
  const mover = new Mover(fleet, { shape: CAPSULE, position: vec(2, 0, 0), carry: true });
  mover.move(vec(0, -0.1, 0));
  for (let step = 1; step <= 20; step++) {
    steer((Math.PI * step) / 40);
    deck.set(0, box(1, -1 - step / 10, -1, 3, -step / 10, 1));
    mover.move(vec(0, -0.01, 0));
  }
  expect(mover.position).toEqual(vec(expect.closeTo(0, 9), expect.closeTo(-2, 2), expect.closeTo(-2, 9)));
});

test("a rider crosses the seam of a wrapped world on its platform", () => {
  const platforms = bodiesOf(2, [rect(0, -1, 2, 1)]);
  const bounds = new WrapBounds(box(0, -9, 0, 10, 9, 0), { axes: ["x"] });
  const mover = new Mover(wrapAround(platforms, bounds), { shape: UNIT, position: vec(0.5, 0), carry: true });
  mover.move(vec(0, -0.1));
  for (let step = 1; step <= 100; step++) {
    platforms.set(0, rect((step / 4) % 10, -1, 2, 1));
    mover.move(vec(0, -0.1));
    mover.teleport(vec(mover.position.x % 10, mover.position.y), { keepGround: true });
    expect(mover.position).toEqual(vec((step / 4 + 0.5) % 10, 0));
  }
});

test("moving the origin and then teleporting carries nobody", () => {
  const offset = vec(0, 0);
  const mover = new Mover(translate(bodiesOf(2, [rect(-9, -1, 18, 1)]), offset), { shape: UNIT, carry: true });
  mover.move(vec(0, -0.1));
  offset.x = -500;
  mover.teleport(vec(-500, 0), { keepGround: true });
  mover.move(vec(0, -0.1));
  expect(mover.position).toEqual(vec(-500, 0));
});

test("a filter that throws makes the mover forget nothing", () => {
  const world = bodiesOf(2, [rect(-0.2, -9, 0.1, 18)]);
  let isBroken = true;
  const mover = new Mover(world, { shape: UNIT, filter: () => !isBroken || JSON.parse("") });
  world.set(0, rect(0.7, -9, 0.1, 18));
  expect(() => mover.move(vec(0, 0))).toThrow(SyntaxError);
  isBroken = false;
  mover.move(vec(0, 0));
  expect(mover.position.x).toBeCloseTo(0.8, 12);
});

test.each([CRATE, CAPSULE])("two movers that are bodies meet head-on at any speed, and neither gives way", (shape) => {
  for (const speed of [0.05, 1, 30]) {
    const world = new BodyGrid({ dimensions: 3 });
    const moved = (point, { x }) => ({ ...point, x: point.x + x });
    const publish = (id, { position }) =>
      world.set(
        id,
        Object.fromEntries(Object.entries(shape).map(([k, v]) => [k, k === "radius" ? v : moved(v, position)])),
      );
    const movers = [0, 1].map(
      (id) => new Mover(world, { shape, position: vec(3 * id, 0), filter: (item) => item.id !== id }),
    );
    for (const [id, mover] of movers.entries()) publish(id, mover);
    for (let step = 0; step < 40; step++) {
      for (const [id, mover] of movers.entries()) {
        mover.move(vec(id ? -speed : speed, 0));
        publish(id, mover);
        expect([mover.crushed, (id ? -1 : 1) * mover.moved.x > -1e-9]).toEqual([false, true]);
      }
    }
    expect(movers[1].position.x - movers[0].position.x).toBeCloseTo(0.6, 2);
  }
});

describe("restore", () => {
  const floor = () => {
    const tiles = new TileGrid();
    tiles.fill({ from: vec(-9, -1), to: vec(9, 0) }, 1);
    tiles.set(3, 1, 1);
    return tiles;
  };

  test("brings back the shape, the mask, and ground that has since crumbled", () => {
    const tiles = floor();
    const mover = new Mover(tiles, { shape: UNIT });
    repeat(mover, vec(0.1, -0.1), 3);
    tiles.set(0, -1, 0);
    const [saved, before] = [mover.save(), stateOf(mover)];
    mover.reshape(rect(0, 0, 1, 2));
    mover.mask = 2;
    mover.move(vec(0, -5));
    mover.restore(saved);
    expect(stateOf(mover)).toBe(before);
    mover.move(vec(5, 0));
    expect(mover.position).toEqual(vec(expect.closeTo(5.3, 12), 0));
  });

  test("refuses what is not a state of its world, and changes nothing", () => {
    const mover = new Mover(floor(), { shape: UNIT });
    const other = new Mover(floor(), { shape: UNIT, position: vec(1, 1) });
    expect(() => mover.restore({})).toThrow(/state must be a state from mover.save/);
    expect(() => mover.save(null)).toThrow(/out must be/);
    expect(() => mover.restore(other.save())).toThrow(/another world/);
    expect(mover.position).toEqual(vec(0, 0));
  });
});
