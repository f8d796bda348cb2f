import { BspTree, combine, TileGrid } from "partitia";
import { describe, expect, test } from "vitest";
import { gridOf, Player, RATES, SETTINGS } from "./settings.js";

const meshOf = (...quads) =>
  new BspTree({ positions: quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].flatMap((i) => Object.values(quad[i]))) });

describe.each(SETTINGS)("$name", (setting) => {
  const { at, block, up, dimensions } = setting;
  const oneWay = { oneWay: up };

  /** A one-way plank from 0 to 12 that rises by `slope`, in `count` pieces. */
  function plank(slope, count) {
    const pieces = Array.from({ length: count }, (_, i) => {
      const [from, to] = [(12 * i) / count, (12 * (i + 1)) / count];
      if (slope === 0) return block(from, -0.5, to, 0);
      if (dimensions === 2) return { points: [at(from, slope * from), at(to, slope * from), at(to, slope * to)] };
      const length = Math.hypot(1, slope);
      const axes = [at(1 / length, slope / length), at(-slope / length, 1 / length), at(0, 0, 1)];
      const center = at((from + to) / 2 + (0.1 * slope) / length, (slope * (from + to)) / 2 - 0.1 / length);
      const elements = axes.flatMap((axis) => Object.values(axis));
      return { center, halfSize: { x: ((to - from) * length) / 2, y: 0.1, z: 9 }, rotation: { elements } };
    });
    return gridOf(setting, pieces, oneWay);
  }

  test.each([0, 0.5, 1])(
    "sunk into a one-way plank of slope %d, falls through its joints as through one piece",
    (slope) => {
      for (const rate of RATES) {
        for (const speed of [5, -5, 0]) {
          const ends = [1, 24].map((count) => {
            const player = new Player(setting, plank(slope, count), rate, [6.2, 6.2 * slope - 0.05]);
            // Downhill it would come out above the plank.
            const pace = speed < 0 ? speed * (slope === 0 ? 1 : 0) : speed;
            for (let step = 0; step < rate / 2; step++) player.step(pace);
            return [player.along, player.height];
          });
          expect(ends[1], `${speed} m/s at ${rate} Hz`).toEqual(ends[0]);
        }
      }
    },
  );

  test.each([0, 0.5, 1])("walks up and down a one-way plank of slope %d", (slope) => {
    for (const rate of RATES) {
      const world = combine(gridOf(setting, [block(-9, -1, 0, 0)]), plank(slope, 24));
      const player = new Player(setting, world, rate, [-1, 0.1]).land();
      for (const speed of [6, -6]) {
        for (let step = 0; step < rate; step++) {
          player.step(speed);
          expect([player.mover.ground !== null, player.mover.onWall], `${rate} Hz`).toEqual([true, false]);
        }
        expect(player.along).toBeCloseTo(speed > 0 ? 5 : -1, 6);
        expect(player.height).toBeGreaterThan(speed > 0 ? 5 * slope - 1e-9 : -1e-9);
      }
    }
  });

  test.runIf(dimensions === 2)("stays on a one-way floor while it walks through the back of a one-way ramp", () => {
    const floor = new TileGrid({ kinds: { 1: oneWay } });
    floor.fill({ from: { x: -20, y: up.y > 0 ? -1 : 0 }, to: { x: 20, y: up.y > 0 ? 0 : 1 } }, 1);
    const ramp = gridOf(setting, [{ points: [at(0, 0), at(3, 0), at(3, 3)] }], oneWay);
    const player = new Player(setting, combine(floor, ramp), 60, [5, 0.1]).land();
    for (let step = 0; step < 120; step++) player.step(-4);
    expect([player.along, player.height]).toEqual([expect.closeTo(-3, 9), expect.closeTo(0, 2)]);
  });

  const hillside = (grade, lean) =>
    meshOf(
      [at(-30, 30 * grade, -20), at(30, -30 * grade, -20), at(30, -30 * grade, 20), at(-30, 30 * grade, 20)],
      [at(-30, -30, 1 - 30 * lean), at(30, -30, 1 - 30 * lean), at(30, 30, 1 + 30 * lean), at(-30, 30, 1 + 30 * lean)],
    );

  test.runIf(dimensions === 3).each([0.02, 0.3, 0.8, -0.2])(
    "keeps to a slope beside a wall that leans by %d",
    (lean) => {
      for (const rate of RATES) {
        for (const [grade, speed] of [0.3, 0.9, -0.3].flatMap((grade) => [2, 9].map((speed) => [grade, speed]))) {
          const player = new Player(setting, hillside(grade, lean), rate, [0, 0.4]).land();
          for (let step = 0; step < rate; step++) {
            player.step(speed, 0, 2);
            expect(player.mover.ground, `grade ${grade}, ${speed} m/s at ${rate} Hz`).not.toBeNull();
          }
        }
      }
    },
  );

  test.runIf(dimensions === 3).each([0.02, 0.3, 0.8])("comes to rest pushing at a face that leans by %d", (lean) => {
    for (const rate of RATES) {
      for (const grade of [0, 0.05, 0.5]) {
        const player = new Player(setting, hillside(grade, lean), rate, [0, 0.4], { stepHeight: 0.3 }).land();
        // Square to the face, which is then no way along it.
        for (let step = 0; step < rate; step++) player.step(0, 0, 6);
        const { x, y, z } = player.mover.position;
        for (let step = 0; step < 20; step++) {
          player.step(0, 0, 6);
          expect(player.mover.ground).not.toBeNull();
        }
        const rest = { x: expect.closeTo(x, 3), y: expect.closeTo(y, 3), z: expect.closeTo(z, 3) };
        expect(player.mover.position, `grade ${grade} at ${rate} Hz`).toEqual(rest);
      }
    }
  });
});
