import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { type Game, numbers } from "./game.js";
import { serveExample } from "./site.js";

/** Serves an example to the tests of one file. Returns what opens it in a new page, which must log no error. */
export function useExample(name: string) {
  // Only a hang comes near this.
  vi.setConfig({ testTimeout: 180_000 });
  let site: Awaited<ReturnType<typeof serveExample>>;
  beforeAll(async () => {
    site = await serveExample(name);
  }, 180_000);
  afterAll(() => site?.close());

  async function open(prepare?: () => void) {
    const game = await site.open(undefined, prepare);
    onTestFinished(async () => {
      await game.page.close();
      expect(game.problems).toEqual([]);
    });
    return game;
  }

  let kept: Game | undefined;
  /** Opening a page takes longer than most tests, so those that can start from the R key share one. */
  async function restart() {
    kept ??= await site.open();
    await kept.press("KeyR");
    return kept;
  }
  return Object.assign(open, { restart });
}

async function expectFitsPhone({ page }: Game) {
  await page.setViewportSize({ width: 390, height: 700 });
  const boxesOf = (selector: string) =>
    page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  for (const { width, height } of await boxesOf("button, label, header a"))
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  const panels = await boxesOf("header, dl, footer, #map");
  for (const a of panels) {
    expect(a.left >= 0 && a.right <= 390 && a.top >= 0 && a.bottom <= 700).toBe(true);
    const touching = panels.filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    expect(touching).toEqual([a]);
  }
}

/** For the examples that need WebGL. */
export function testWithoutWebGL(open: (prepare: () => void) => Promise<Game>) {
  test("without WebGL there is a message that stays, and a way back", async () => {
    const game = await open(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
      };
    });
    await game.notice();
    await game.page.keyboard.press("Tab");
    expect(await game.page.locator("#notice").textContent()).toMatch(/needs WebGL/);
    expect(await game.page.locator(":focus").getAttribute("href")).toBe("../index.html");
    expect(game.problems.splice(0)).toEqual([expect.stringContaining("No WebGL")]);
  });
}

/** What every example has in common. */
export function testOverlayAndCost(open: () => Promise<Game>) {
  test("it draws a scene, O lays the partition over it by key or button; it shows its frame cost and fits a phone", async () => {
    const game = await open();
    await game.hold([], 0.6);
    for (const name of ["Simulation", "Drawing"]) expect(game.shown[name]).toMatch(/^\d+\.\d\d ms$/);
    expect(numbers(game.shown.Drawing)[0]).toBeGreaterThan(0);

    const plain = await game.picture();
    expect(new Set(new Uint32Array(Uint8Array.from(plain.data).buffer)).size).toBeGreaterThan(100);
    await game.press("KeyO");
    expect((await game.picture()).changesFrom(plain).length).toBeGreaterThan(1000);
    // The buttons at the foot of the page press keys too.
    await game.page.locator("button[value=KeyO]").dispatchEvent("pointerdown");
    expect((await game.picture()).changesFrom(plain)).toHaveLength(0);

    await game.page.locator("button[value=KeyO]").focus();
    await game.press("Enter");
    expect((await game.picture()).changesFrom(plain).length).toBeGreaterThan(1000);
    await game.press("Space");
    expect((await game.picture()).changesFrom(plain)).toHaveLength(0);
    await expectFitsPhone(game);
  });
}
