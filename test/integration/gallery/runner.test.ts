import { expect, test } from "vitest";
import { testOverlayAndCost, testWithoutWebGL, useExample } from "./example.js";
import { type Game, numbers } from "./game.js";

const open = useExample("runner");
testOverlayAndCost(open);
testWithoutWebGL(open);

const distanceOf = (shown) => numbers(shown.Distance)[0];
const ENDLESS = {
  hurdles: [87, 231, 291, 327, 351],
  /** The lane to be in, up to each distance. */
  lanes: [
    [116, 0],
    [151, 3],
    [211, -3],
    [296, 0],
    [Infinity, 3],
  ],
};
const COURSE = {
  hurdles: [141, 171, 279],
  lanes: [
    [36, 0],
    [72, 3],
    [198, -3],
    [234, 3],
    [Infinity, 0],
  ],
};

/** Rides without a fault, and returns what each frame showed. */
async function ride(game: Game, { hurdles, lanes }: typeof COURSE, to: number) {
  const seen = [];
  while (distanceOf(game.shown) < to && game.shown.Crashes === "0") {
    const distance = distanceOf(game.shown);
    const astray = numbers(game.shown.Rider)[0] - lanes.find(([until]) => distance < until)[1];
    const keys = Math.abs(astray) < 1 ? [] : [astray < 0 ? "ArrowRight" : "ArrowLeft"];
    if (hurdles.some((hurdle) => distance > hurdle - 11 && distance < hurdle - 7)) keys.push("Space");
    seen.push(...(await game.hold(keys, 0)));
  }
  return seen;
}

test("the course can be ridden to its finish, where the clock stops and the record is kept", async () => {
  const game = await open();
  const seen = await ride(game, COURSE, 360);
  expect(game.shown).toMatchObject({ Crashes: "0", Distance: "360 m" });
  const { Time } = game.shown;
  expect(Math.abs(numbers(Time)[0] - seen.length / 12)).toBeLessThan(0.1);
  expect(await game.notice()).toContain(`Finished in ${Time}`);
  expect((await game.hold([], 0.25)).at(-1)).toMatchObject({ Time, Rider: seen.at(-1).Rider });

  expect(await game.press("KeyR")).toMatchObject({ Time: "0.00 s", Distance: "0 m", "Course record": Time });
  await game.until([], (shown) => distanceOf(shown) > 1, 1);
});

test("the rider stays put while the track moves, and segments that were passed are used again", async () => {
  const game = await open();
  await game.press("KeyC");
  const seen = await ride(game, ENDLESS, 361);
  expect(game.shown).toMatchObject({ Crashes: "0", Checkpoint: "360 m" });
  expect(new Set(seen.map(({ Rider }) => numbers(Rider)[2]))).toEqual(new Set([0]));
  expect(Math.max(...seen.map(({ Rider }) => numbers(Rider)[1]))).toBeGreaterThan(1.3);

  // The one just passed, and 200 m ahead, in segments of 60 m.
  expect(game.shown["Live segments"]).toBe("5 6 7 8 9");
  const built = (shown) => numbers(shown["Live segments"]).length + Number(shown.Pooled);
  const builtByNow = built(game.shown);
  expect(builtByNow).toBeLessThan(13);
  await game.press("KeyR");
  expect(game.shown).toMatchObject({ Distance: "0 m", Checkpoint: "0 m", "Live segments": "0 1 2 3" });
  expect(built(game.shown)).toBe(builtByNow);
});

test("a crash stops the bike at the obstacle, and puts it back at the last checkpoint", async () => {
  const game = await open();
  await game.press("KeyC");
  // The bike is 2 m long. The first hurdle's face is at 86.875 m, and the first containers' at 30.25 m.
  await game.until([], ({ Crashes }) => Crashes === "1");
  expect(game.shown).toMatchObject({ Distance: "84 m", Checkpoint: "60 m" });
  await game.until([], (shown) => distanceOf(shown) < 84, 1);
  expect(game.shown.Distance).toBe("60 m");

  expect((await game.press("KeyR")).Crashes).toBe("0");
  await game.until(["ArrowLeft"], ({ Crashes }) => Crashes === "1");
  expect(game.shown).toMatchObject({ Distance: "28 m", Checkpoint: "0 m", Rider: "-3.9, 0.0, 0.0" });
});
