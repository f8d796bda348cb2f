// Retakes the gallery's pictures: npx tsx test/integration/gallery-screenshots.ts [example...]
import type { Game } from "./gallery-game.js";
import { GALLERY, serveExample } from "./gallery-site.js";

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
    await game.hold(["ArrowRight", "Space"], 0.3);
  },
  async voxels(game) {
    await game.settle((shown) => shown.World === "ready");
    await game.hold([], 3);
  },
  async level(game) {
    await game.hold(["ArrowRight"], 0.15);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(POSES)) {
  const site = await serveExample(name);
  try {
    const game = await site.open({ width: 960, height: 540 });
    await POSES[name](game);
    // The cost of a frame drawn in software would mislead, and the readouts hide the view in a small picture.
    await game.frame(0, true);
    await game.page.addStyleTag({ content: "dl, header, footer { display: none } #map { top: 12px }" });
    await game.page.screenshot({ path: `${GALLERY}/screenshots/${name}.jpg`, quality: 82 });
  } finally {
    await site.close();
  }
}
