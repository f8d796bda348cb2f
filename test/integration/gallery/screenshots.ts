// Retakes the gallery's pictures:
// node scripts/install.js examples/gallery test/integration && npx tsx test/integration/gallery/screenshots.ts [example...]
import type { Game } from "./game.js";
import { GALLERY, serveExample } from "./site.js";

const POSES: Record<string, (game: Game) => Promise<unknown>> = {
  async runner(game) {
    await game.until([], (shown) => Number.parseFloat(shown.Distance) > 20);
    await game.hold(["ArrowRight"], 0.08);
  },
  async asteroids(game) {
    await game.hold(["ArrowRight", "Space"], 2);
    await game.hold(["ArrowUp", "Space"], 0.6);
    await game.page.keyboard.down("ArrowUp");
  },
  async platformer(game) {
    await game.until(["ArrowRight"], (shown) => Number.parseFloat(shown.Feet) > 14);
    await game.hold(["ArrowRight", "Space"], 0.4);
  },
  async march(game) {
    await game.press("KeyB");
    await game.page.mouse.move(235, 190);
    await game.page.mouse.down();
    await game.page.mouse.move(330, 260);
    await game.page.mouse.up();
    await game.hold([], 9);
  },
  async voxels(game) {
    await game.settle((shown) => shown.World === "ready");
    await game.hold([], 2);
    await game.press("KeyC");
    await game.hold([], 9);
    await game.hold(["KeyS"], 1.3);
    await game.hold(["ArrowRight", "Space"], 0.08);
    await game.hold([], 0.25);
  },
  async level(game) {
    await game.hold(["KeyD"], 0.3);
    await game.hold(["ArrowRight"], 0.08);
    await game.hold([], 0.7);
    await game.hold(["Space"], 0.3);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(POSES)) {
  const site = await serveExample(name);
  try {
    const game = await site.open({ width: 960, height: 540 });
    await POSES[name](game);
    await game.frame(0, true);
    // The panels would hide much of so small a picture.
    await game.page.addStyleTag({ content: "dl, header, footer, #crosshair { display: none } #map { top: 12px }" });
    await game.page.screenshot({ path: `${GALLERY}/screenshots/${name}.jpg`, quality: 82 });
  } finally {
    await site.close();
  }
}
