import {
  BspTree,
  combine,
  Mover,
  SegmentStream,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "partitia";
import { describe, expect, test } from "vitest";
import { BALL, bodiesOf, box, CAPSULE, CRATE, meshOfBoxes, rect, repeat, vec } from "./worlds.js";

const SHAPES = [
  ["a box", CRATE],
  ["a capsule", CAPSULE],
];
const FLOOR = box(-50, -1, -50, 50, 0, 50);

describe.each([2, 3])("one staircase in %dD", (dimensions) => {
  // In cells of 0.25: each column's height, up four steps, along, down two, and against a wall.
  const heights = [0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4, 3, 3, 2, 2, 2, 2, 2, 2, 2, 9];
  const columns = heights.map((height, x) => box(x, -1, -8, x + 1, height, 8));
  const boxes = columns.map(({ min, max }) => box(min.x / 4, min.y / 4, -2, max.x / 4, max.y / 4, 2));
  const cells = () => {
    const grid = dimensions === 2 ? new TileGrid({ tileSize: 0.25 }) : new VoxelStore({ voxelSize: 0.25 });
    for (const { min, max } of columns) grid.fill({ from: min, to: max }, 1);
    return grid;
  };
  const shifted = (some, x) =>
    bodiesOf(
      dimensions,
      some.map(({ min, max }) => ({ min: { ...min, x: min.x + x }, max: { ...max, x: max.x + x } })),
    );
  const worlds = {
    cells,
    bodies: () => bodiesOf(dimensions, boxes),
    ...(dimensions === 3 && { triangles: () => meshOfBoxes(boxes) }),
    combine: () => combine(shifted(boxes.slice(0, 9), 0), shifted(boxes.slice(9), 0)),
    translate: () => translate(shifted(boxes, 1000.1), vec(-1000.1, 0)),
    wrapAround: () => {
      const depth = dimensions === 3 ? 2 : 0;
      const rotated = combine(shifted(boxes.slice(0, 9), 7), shifted(boxes.slice(9), 0));
      return wrapAround(rotated, new WrapBounds(box(2.25, -9, -depth, 9.25, 9, depth), { axes: ["x"] }));
    },
    stream: () =>
      new SegmentStream({
        ...{ dimensions, axis: "x", track: [0, 1, 2, 3], segmentLength: 1.75, initial: 4 },
        geometry: (i) => shifted(boxes.slice(7 * i, 7 * i + 7), -1.75 * i),
      }),
  };

  describe.each(SHAPES)("walked by %s", (_, shape) => {
    test.each(Object.keys(worlds))("is the same through %s", (name) => {
      const mover = new Mover(worlds[name](), { shape, position: vec(0.5, 0.2), stepHeight: 0.25, snapDistance: 0.3 });
      mover.move(vec(0, -1));
      repeat(mover, vec(0.05, -0.02, 0.01), 64, (tick) => {
        expect([mover.ground !== null, mover.onWall], `tick ${tick}`).toEqual([true, false]);
        expect(mover.moved.x).toBeCloseTo(0.05, 9);
      });
      expect(mover.position.y).toBeCloseTo(1, name === "triangles" ? 2 : 12);
      repeat(mover, vec(0.07, -0.02, -0.01), 60, (tick) => expect(mover.ground, `tick ${tick}`).not.toBeNull());
      expect(mover.onWall).toBe(true);
      const end = vec(6.45, 0.5, dimensions === 3 ? 0.04 : 0);
      for (const axis of "xyz") expect(mover.position[axis]).toBeCloseTo(end[axis], name === "triangles" ? 2 : 9);
    });

    test("is climbed in one long move", () => {
      const mover = new Mover(cells(), { shape, position: vec(0.5, 0), stepHeight: 0.25 });
      mover.move(vec(3.25, -0.1));
      expect(mover.position).toEqual({ x: expect.closeTo(3.75, 9), y: 1, z: 0 });
    });
  });
});

test("a step is climbed while sliding along a wall, unless there is no headroom", () => {
  const level = [FLOOR, box(-9, 0, 1, 9, 9, 2), box(2, 0, -9, 9, 0.5, 9)];
  const stepped = (shapes) => {
    const shape = box(0, 0, 0, 0.6, 1.8, 0.6);
    const mover = new Mover(bodiesOf(3, shapes), { shape, position: vec(1.4, 0, 0.4), stepHeight: 0.5 });
    mover.move(vec(0.1, -0.01, 0.1));
    return mover.position;
  };
  for (const shapes of [level, level.toReversed()]) {
    expect(stepped(shapes)).toEqual(vec(expect.closeTo(1.5, 12), 0.5, 0.4));
    expect(stepped([...shapes, box(-9, 2, -9, 9, 3, 9)])).toEqual(vec(1.4, 0, 0.4));
  }
});

describe.each([...SHAPES, ["a ball", BALL]])("%s", (_, shape) => {
  test.each([0.2, 0.5])("climbs a step of exactly stepHeight %d, and none higher", (stepHeight) => {
    for (const build of [(boxes) => bodiesOf(3, boxes), meshOfBoxes]) {
      const heightAfter = (height) => {
        const mover = new Mover(build([FLOOR, box(1, 0, -9, 9, height, 9)]), {
          shape,
          position: vec(0, 0.1),
          stepHeight,
        });
        repeat(mover, vec(0.03, -0.1), 100);
        return mover.position.y;
      };
      expect(heightAfter(stepHeight)).toBeCloseTo(stepHeight, 2);
      expect(heightAfter(stepHeight * 1.02)).toBeCloseTo(0, 2);
    }
  });

  const slopeOf = (rise) =>
    bodiesOf(2, [rect(-50, -1, 100, 1), { points: [vec(1, 0), vec(21, 0), vec(21, 20 * rise)] }]);

  test.each([0.5, 1, 2])("climbs a slope of exactly maxSlope %d at full pace, and stands still on it", (maxSlope) => {
    const mover = new Mover(slopeOf(maxSlope), { shape, maxSlope });
    repeat(mover, vec(0.1, -0.2), 60, () => expect([mover.onWall, mover.ground !== null]).toEqual([false, true]));
    const { x, y } = mover.position;
    expect(x).toBeCloseTo(6, 9);
    repeat(mover, vec(0, -0.5), 50);
    expect(mover.position).toEqual({ x, y: expect.closeTo(y, 3), z: 0 });
  });

  test("never climbs a steeper face, walking, stepping or jumping at it, and slides down it", () => {
    const mover = new Mover(slopeOf(1.05), { shape, stepHeight: 0.4 });
    repeat(mover, vec(0.1, -0.01), 100);
    expect([mover.position.y, mover.onWall, mover.ground?.id]).toEqual([0, true, 0]);
    mover.move(vec(5, 0.01));
    expect(mover.position.y).toBeLessThanOrEqual(0.01);
    mover.teleport(vec(5, 5));
    repeat(mover, vec(0.3, -0.1), 100);
    expect([mover.position.y, mover.ground?.id]).toEqual([0, 0]);
  });

  test("stays on descending ground by snapDistance, but never when moving up", () => {
    const airborneTicks = (snapDistance, lift) => {
      const mover = new Mover(slopeOf(0.5), { shape, position: vec(15, 9), snapDistance });
      mover.move(vec(0, -9));
      let ticks = 0;
      repeat(mover, vec(-0.2, lift), 20, () => (ticks += Number(mover.ground === null)));
      return ticks;
    };
    expect([airborneTicks(0.11, -0.01), airborneTicks(0, -0.01), airborneTicks(5, 1e-3)]).toEqual([0, 20, 20]);
  });

  test("crosses a finely cut Float32 ramp far from the origin without catching", () => {
    const corner = (u, v) => [300 + 0.8 * u - 0.6 * v, 100 + 0.37 * u, 200 + 0.6 * u + 0.8 * v];
    const positions = [];
    for (let u = -2; u < 20; u += 0.5) {
      for (let v = -6; v < 6; v += 0.5) {
        for (const [du, dv] of ["00", "10", "11", "00", "11", "01"]) positions.push(...corner(u + du / 2, v + dv / 2));
      }
    }
    const ramp = new BspTree({ positions: Float32Array.from(positions) });
    const mover = new Mover(ramp, { shape, position: vec(300, 101, 200), snapDistance: 0.1 });
    mover.move(vec(0, -5));
    for (const delta of [vec(0.07, -0.1, 0.03), vec(-0.04, -0.1, -0.06)]) {
      repeat(mover, delta, 120, () => {
        expect([mover.onWall, mover.ground !== null]).toEqual([false, true]);
        expect(Math.hypot(mover.moved.x - delta.x, mover.moved.z - delta.z)).toBeLessThan(1e-9);
      });
    }
  });

  test("walks on ground that faces any way", () => {
    const wall = bodiesOf(2, [{ points: [vec(-40, 30), vec(40, -30), vec(-30, -40)] }]);
    const mover = new Mover(wall, { shape, position: vec(1.2, 1.6), up: vec(3, 4) });
    mover.move(vec(-3, -4));
    const { x, y } = mover.position;
    repeat(mover, vec(0.08, -0.06), 100, () => expect(mover.ground).not.toBeNull());
    expect(mover.position).toEqual({ x: expect.closeTo(x + 8, 9), y: expect.closeTo(y - 6, 9), z: 0 });
  });
});

describe("a runner that stays at the origin while the track moves", () => {
  function runner(geometry, options?) {
    const stream = new SegmentStream({
      dimensions: 3,
      track: (i) => i,
      segmentLength: 7.3,
      behind: 2,
      ahead: 20,
      geometry,
      ...options,
    });
    const mover = new Mover(stream, { shape: CAPSULE, position: vec(0, 0.5, 0) });
    mover.move(vec(0, -1, 0));
    const tick = (distance) => {
      mover.move(vec(0, -0.1, distance));
      stream.advance(Math.max(mover.position.z, 0));
      mover.teleport(vec(mover.position.x, mover.position.y, Math.min(mover.position.z, 0)), { keepGround: true });
    };
    return { stream, mover, tick };
  }
  const road = box(-2, -1, 0, 2, 0, 7.3);

  describe.each([
    ["bodies", (boxes) => bodiesOf(3, boxes)],
    ["triangles", meshOfBoxes],
  ])("over %s", (_, build) => {
    test.each([0.3, 17, 1e3, 1e9])("hits a thin wall at %d a tick", (speed) => {
      const [plain, walled] = [build([road]), build([road, box(-2, 0, 3, 2, 3, 3.001)])];
      const { stream, mover, tick } = runner((i) => (i === 40 ? walled : plain));
      for (let ticks = 0; ticks < 1100; ticks++) tick(speed);
      expect(stream.distance).toBeCloseTo(40 * 7.3 + 2.7, 2);
      expect([mover.onWall, mover.contacts.at(0).segment]).toEqual([true, 40]);
    });

    test("crosses joints without a bump, however far along", () => {
      const plain = build([road]);
      const { stream, mover, tick } = runner(() => plain);
      stream.seek(1e9);
      const { y } = mover.position;
      for (let ticks = 0; ticks < 1000; ticks++) {
        tick(0.73);
        expect([mover.moved.z, mover.onWall, mover.ground !== null]).toEqual([0.73, false, true]);
        expect(mover.position.y).toBeCloseTo(y, 9);
      }
    });
  });

  test("stops where the track is not loaded yet", () => {
    const plain = bodiesOf(3, [road]);
    const { stream, mover, tick } = runner(() => plain, { load: (i) => (i < 2 ? i : new Promise(() => {})) });
    tick(100);
    expect(stream.distance).toBeCloseTo(14.3, 9);
    expect(mover.contacts.at(0).unloaded).toBe(true);
  });
});
