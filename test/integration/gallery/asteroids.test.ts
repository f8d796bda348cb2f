import { expect, test } from "vitest";
import { testOverlayAndCost, useExample } from "./example.js";
import { numbers } from "./game.js";

const open = useExample("asteroids");
testOverlayAndCost(open);

const SHIP = [0x2d, 0xff, 0xc4];
const [STRAIGHT, CIRCLING] = [
  [0x8f, 0xb4, 0xff],
  [0xff, 0x8f, 0xb8],
];

test("the ship shows on both sides of a seam as it crosses, and never in between", async () => {
  const game = await open();
  await game.until(["ArrowUp"], ({ Ship }) => numbers(Ship)[0] > 33);
  const sides = [];
  await game.page.keyboard.down("ArrowUp");
  // Several frames to a step, so that some fall between the positions before and after the wrap.
  for (let after = 0; after < 4; after += Number(numbers(game.shown.Ship)[0] < 0)) {
    const picture = await game.picture(1 / 100);
    const across = picture.find(SHIP, 40).map(({ x }) => (70 * x) / picture.width - 35);
    expect(Math.min(...across.map(Math.abs))).toBeGreaterThan(30);
    sides.push(new Set(across.map(Math.sign)).size);
  }
  expect(Math.min(...sides)).toBeGreaterThan(0);
  expect(sides).toContain(2);
  expect(numbers(game.shown.Ship)[0]).toBeLessThan(-33);
});

test("shots split rocks, also those that reach over a seam, and the ship rams them", async () => {
  const game = await open();
  expect(game.shown).toMatchObject({ Rocks: "24", Hits: "0", "Hits over a seam": "0", Rammed: "0" });
  await game.until(["ArrowRight", "Space"], ({ Hits }) => Hits !== "0");
  expect(Number(game.shown.Rocks)).toBe(24 + Number(game.shown.Hits));
  await game.until(["ArrowRight", "Space"], (shown) => shown["Hits over a seam"] !== "0");
  await game.until(["ArrowUp"], ({ Rammed }) => Rammed !== "0");
});

test("some rocks fly straight and some circle, and they collide across a seam", async () => {
  const game = await open();
  // The rocks are drawn by moving the pen to each, in the order of their ids.
  await game.page.evaluate(() => {
    const pen = document.querySelector("#view").getContext("2d");
    const { fillRect, translate } = pen;
    pen.fillRect = (...values) => {
      if (values[2] === 70) window.places = [];
      fillRect.apply(pen, values);
    };
    pen.translate = (x, y) => {
      const place = { x: (x + 105) % 70, y: (y + 60) % 40 };
      const last = window.places.at(-1);
      if (!last || Math.hypot(last.x - place.x, last.y - place.y) > 1e-6) window.places.push(place);
      translate.call(pen, x, y);
    };
  });
  const frames = [];
  for (let i = 0; i < 60; i++) {
    await game.frame();
    frames.push(await game.page.evaluate(() => window.places.slice(0, 24)));
  }
  const shortest = (a, b) => ({ x: ((b.x - a.x + 105) % 70) - 35, y: ((b.y - a.y + 60) % 40) - 20 });
  const turnAt = (frame: number, id: number) => {
    const [a, b] = [0, 1].map((i) => shortest(frames[frame + i][id], frames[frame + i + 1][id]));
    return Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
  };
  const starts = [...frames.keys()].slice(0, -2);
  const ids = [...frames[0].keys()];
  // The median leaves out the bounces.
  const rates = ids.map((id) => 12 * starts.map((frame) => turnAt(frame, id)).sort((a, b) => a - b)[29]);
  expect(rates.filter((rate) => Math.abs(rate) < 1e-6)).toHaveLength(16);
  expect(rates.filter((rate) => rate > 0.4 && rate < 1.3)).toHaveLength(8);

  const bouncesOverSeam = starts.filter((frame) => {
    const bounced = ids.filter((id) => Math.abs(turnAt(frame, id)) > 0.2).map((id) => frames[frame + 1][id]);
    const near = (a, b) => Math.hypot(shortest(a, b).x, shortest(a, b).y) < 5.6;
    return bounced.some((a) => bounced.some((b) => near(a, b) && Math.hypot(a.x - b.x, a.y - b.y) > 30));
  });
  expect(bouncesOverSeam.length).toBeGreaterThan(0);
});

test("M switches to 50,000 rocks that collide and can be shot, and back", async () => {
  const game = await open();
  expect((await game.press("KeyM")).Rocks).toBe("50,000");
  const picture = await game.picture();
  expect(picture.find(STRAIGHT, 50).length).toBeGreaterThan(500);
  expect(picture.find(CIRCLING, 50).length).toBeGreaterThan(200);

  await game.until(["Space"], ({ Hits }) => Hits !== "0", 1);
  const { Rocks, Hits, Rammed } = game.shown;
  expect(Number(Rocks.replace(",", ""))).toBe(50_000 - Number(Hits) - Number(Rammed));
  // For n circles scattered over an area A, about n² / 2 × π (r₁ + r₂)² / A pairs touch.
  const expected = (50_000 ** 2 / 2) * ((Math.PI * 0.06 ** 2) / (70 * 40));
  expect(Number(game.shown["Touching pairs"]) / expected).toBeCloseTo(1, 0);
  expect((await game.press("KeyM")).Rocks).toBe("24");
});
