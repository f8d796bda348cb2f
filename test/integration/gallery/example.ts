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

  return async () => {
    const game = await site.open();
    onTestFinished(async () => {
      await game.page.close();
      expect(game.problems).toEqual([]);
    });
    return game;
  };
}

/** What every example has in common. */
export function testOverlayAndCost(open: () => Promise<Game>) {
  test("it draws a scene, O lays the partition over it, and it shows its frame cost", async () => {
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
  });
}
