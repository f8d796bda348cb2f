import { expect, test } from "vitest";
import { runStretch, STRETCHES, worldsOf } from "../motion/course.js";
import { playAmongMachines } from "../motion/machinery.js";
import { RATES, SETTINGS } from "../motion/settings.js";
import { Random } from "../support/random.js";

test.each(Object.keys(STRETCHES))("%s has one outcome at every speed and step rate, square on or not", (name) => {
  const random = new Random(2);
  const stretch = STRETCHES[name];
  const paces = RATES.flatMap((rate) => [1, 2, 5, 12, 30].map((speed) => [speed, rate]));
  const faults = SETTINGS.flatMap((setting) =>
    Object.entries(worldsOf(setting, stretch)).flatMap(([kind, world]) =>
      paces.flatMap(([speed, rate]) => {
        const across = stretch.stop === undefined ? random.pick([0, 0.1]) : 0;
        const fault = runStretch(setting, world, stretch, speed, rate, random.float(-2, -1), across);
        return fault ? [`${setting.name}, on ${kind}: ${fault}`] : [];
      }),
    ),
  );
  expect(faults).toEqual([]);
});

test.each([0, 200, 400, 600, 800])(
  "in 200 yards from seed %d no mover ends in or beyond a machine unless crushed, and no rollback changes a bit",
  (first) => {
    const tally = { crushed: 0, pushed: 0, riding: 0 };
    for (let seed = first; seed < first + 200; seed++) playAmongMachines(seed, 300, tally);
    expect(Math.min(...Object.values(tally))).toBeGreaterThan(20);
  },
);
