import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { runStretch, STRETCHES, worldsOf } from "./course.js";
import { RATES, SETTINGS } from "./settings.js";

// test/integration runs every speed at every rate.
test.each(Object.keys(STRETCHES))("%s has one outcome for every shape, structure, speed and step rate", (name) => {
  const random = new Random(1);
  const faults = [];
  for (const setting of SETTINGS) {
    for (const [kind, world] of Object.entries(worldsOf(setting, STRETCHES[name]))) {
      for (const rate of [15, random.pick(RATES)]) {
        const speed = random.pick(rate > 60 ? [6, 12] : [2, 5, 12, 30]);
        const fault = runStretch(setting, world, STRETCHES[name], speed, rate, random.float(-2, -1));
        if (fault) faults.push(`${setting.name}, on ${kind}: ${fault}`);
      }
    }
  }
  expect(faults).toEqual([]);
});
