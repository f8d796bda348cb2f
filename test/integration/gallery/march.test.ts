import { expect, test, vi } from "vitest";
import { testOverlayAndCost, testWithoutWebGL, useExample } from "./example.js";
import { type Game, numbers, VIEWPORT } from "./game.js";

const open = useExample("march");
testOverlayAndCost(open);
testWithoutWebGL(open);

const SOLDIER = [0xf0, 0x47, 0x5c];
const UNEXPLORED = [0x1c, 0x25, 0x40];

async function armyOf(game: Game) {
  const pixels = (await game.picture()).find(SOLDIER, 50);
  const mean = (axis: string) => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length;
  return { x: mean("x"), y: mean("y") };
}

async function openBare() {
  const game = await open();
  // The panels would cover most of so small a window.
  await game.page.addStyleTag({ content: "header, footer { display: none }" });
  return game;
}

test("the army goes where a finger taps, and the fog lifts on its way", async () => {
  const game = await openBare();
  await game.hold([], 0.4);
  const [before, dark] = [await armyOf(game), (await game.picture()).find(UNEXPLORED, 4).length];
  const tap = { x: 0.35 * VIEWPORT.width, y: 0.85 * VIEWPORT.height };
  const touch = await game.page.context().newCDPSession(game.page);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [tap] });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await game.hold([], 3);
  const gap = ({ x, y }) => Math.hypot(x - tap.x, y - tap.y);
  expect(gap(await armyOf(game))).toBeLessThan(gap(before) - 25);
  expect((await game.picture()).find(UNEXPLORED, 4).length).toBeLessThan(dark - 500);
  await game.press("KeyF");
  await game.hold([], 0.25);
  expect((await game.picture()).find(UNEXPLORED, 4).length).toBeLessThan(500);
});

test("one quick drag builds a wall without gaps, and the keys take it down again", async () => {
  const game = await openBare();
  const { mouse } = game.page;
  await game.press("KeyB");
  const x = 0.4 * VIEWPORT.width;
  await mouse.move(x, 3);
  await mouse.down();
  await mouse.move(x, VIEWPORT.height - 3);
  await mouse.up();
  await mouse.move(x, VIEWPORT.height / 2);
  const built = Number((await game.frame()).Walls);
  expect(built).toBeGreaterThan(25);
  // They make for the wall, which is as near as they can get.
  expect(numbers(game.shown.Marching)[0]).toBeGreaterThan(2900);
  await game.hold(["Space", "ArrowUp"], 0.3);
  expect(Number(game.shown.Walls)).toBeLessThan(built - 2);
});

/** The game without its page. */
async function simulate(innerWidth: number, innerHeight: number) {
  vi.resetModules();
  vi.stubGlobal("innerWidth", innerWidth);
  vi.stubGlobal("innerHeight", innerHeight);
  const land = await import("../../../examples/gallery/march/land.js");
  const army = await import("../../../examples/gallery/march/army.js");
  vi.unstubAllGlobals();
  return { land, army };
}

test("in a window of any shape, everyone starts on open ground with a way to every village", async () => {
  for (const width of [200, 390, 600, 800, 1100, 1422, 1700, 4000]) {
    const { land, army } = await simulate(width, 800);
    for (const { center } of land.villages) {
      expect(land.finder.findPath(land.villages[0].center, center).status).toBe("found");
      army.lead(center);
      army.march(1 / 60);
      expect(army.tally.cutOff, `${width}`).toBe(0);
    }
  }
});

test("with the flag on water behind a wall, the army camps by the wall, and nobody passes it or swims", async () => {
  const { land, army } = await simulate(1280, 720);
  const { map, cells, groundOf, WALL, WATER } = land;
  const fence = 17;
  map.fill({ from: { x: fence, y: 0 }, to: { x: fence + 1, y: land.ROWS } }, WALL);
  const lake = cells.find((cell) => cell.x > fence && cell.y === land.villages[0].y && groundOf(cell) === WATER);
  army.lead(lake.center);
  const { x, y } = army.soldiers;
  let steps = 0;
  do {
    army.march(1 / 60);
    army.jostle();
    const strays = x.filter((_, id) => {
      const cell = map.cellAt({ x: x[id], y: y[id] });
      return cell.x >= fence || map.get(cell.x, cell.y) === WATER;
    });
    expect(strays).toHaveLength(0);
  } while (army.tally.marching > 30 && ++steps < 900);
  // The last few take long to shoulder their way into the camp.
  expect(army.tally.marching).toBeLessThanOrEqual(30);
  expect(army.tally.cutOff).toBe(0);
  expect(Math.max(...army.homes.map((cell) => cell.x))).toBe(fence - 1);
});
