import { VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { chunk, model, vox } from "../../formats/vox-files.js";
import { testOverlayAndCost, testWithoutWebGL, useExample } from "./example.js";
import { type Game, numbers } from "./game.js";

const openPage = useExample("voxels");
const ready = ({ World }) => World === "ready";
const saved = ({ Unsaved }) => Unsaved === "0";

async function open() {
  const game = await openPage();
  await game.settle(ready);
  return game;
}
testOverlayAndCost(open);
testWithoutWebGL(openPage);

const lookDown = (game: Game) => game.hold(["ArrowDown"], 0.4);

test("what is dug, built and dropped as a .vox file is still there after a reload", async () => {
  const game = await open();
  await game.drop({ "broken.vox": "no voxels here" });
  expect(await game.notice()).toMatch(/VOX/);

  const RED = [255, 0, 0];
  const cube = Array.from({ length: 216 }, (_, i) => [i % 6, Math.floor(i / 6) % 6, Math.floor(i / 36), 1]);
  const palette = Buffer.alloc(1024).fill(Buffer.from([...RED, 255]));
  const redPixels = async () => (await game.picture()).find([200, 0, 0], 55).length;
  expect(await redPixels()).toBe(0);
  await game.drop({ "cube.vox": vox([model([6, 6, 6], cube), chunk("RGBA", palette)]) });
  await game.settle((shown) => shown["Aiming at"].startsWith("Model") && ready(shown));
  expect(await redPixels()).toBeGreaterThan(5000);

  await lookDown(game);
  expect(game.shown["Aiming at"]).toBe("Road 0, 9, -2");
  const below = numbers((await game.press("KeyE"))["Aiming at"]);
  await game.press("KeyE");
  // This cell can be seen only through the hole in the road.
  const built = (await game.press("KeyQ"))["Aiming at"];
  expect(built).toBe(`Wall ${below.join(", ")}`);
  await game.settle(saved);

  await game.reload();
  await game.settle(ready);
  expect(await redPixels()).toBeGreaterThan(5000);
  await lookDown(game);
  expect(game.shown["Aiming at"]).toBe(built);
});

test("it opens aimed at something, builds nothing in the player, and takes over the first release's world", async () => {
  const game = await open();
  expect(game.shown["Aiming at"]).toBe("Ground 0, 9, -8");
  await game.hold(["ArrowDown"], 1);
  const under = game.shown["Aiming at"];
  expect(await game.press("KeyQ")).toMatchObject({ "Aiming at": under, Unsaved: "0" });
  expect(await game.notice()).toMatch(/standing there/);

  // That release kept its records in idb-keyval's store. These bury the starting place in wood.
  const records = new Map();
  const earlier = new VoxelStore({ storage: records });
  const cells = { from: { x: -16, y: 0, z: -16 }, to: { x: 16, y: 16, z: 16 } };
  await earlier.load(cells);
  earlier.fill(cells, 11);
  await earlier.flush();
  await game.page.evaluate(
    async (records) => {
      const request = indexedDB.open("keyval-store");
      await new Promise((resolve) => request.addEventListener("success", resolve));
      const transaction = request.result.transaction("keyval", "readwrite");
      for (const [key, bytes] of records)
        transaction.objectStore("keyval").put(Uint8Array.from(bytes), `voxels/${key}`);
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    },
    [...records].map(([key, bytes]) => [key, [...bytes]]),
  );
  const reopen = async () => {
    await game.reload();
    await game.settle(({ Resident }) => numbers(Resident)[0] >= 605);
    await game.hold(["ArrowDown"], 1);
  };
  await reopen();
  expect(game.shown).toMatchObject({ Underfoot: "Wood", Feet: "0.5, 16.0, 0.5" });

  // What is dug since is not overwritten by the old records.
  expect((await game.press("KeyE"))["Aiming at"]).toBe("Wood 0, 14, 0");
  await game.hold([], 0.5);
  // A block fits under a jump.
  await game.until(["Space"], ({ Feet }) => numbers(Feet)[1] > 16.1);
  expect((await game.press("KeyQ"))["Aiming at"]).toBe("Wall 0, 15, 0");
  await game.settle(saved);
  await reopen();
  expect(game.shown).toMatchObject({ Underfoot: "Wall", Feet: "0.5, 16.0, 0.5" });
});

test("sheep come when called, the lake can be swum, and travel streams chunks within the budget", async () => {
  const game = await open();
  await game.until([], (shown) => shown["Sheep nearby"].endsWith("of 10"));
  expect(game.shown.Underfoot).toBe("Road");
  expect(numbers(game.shown["Sheep nearby"])[0]).toBeLessThan(5);
  await game.press("KeyC");
  await game.until([], (shown) => numbers(shown["Sheep nearby"])[0] >= 8, 12);

  await game.hold(["ArrowRight"], 0.4);
  await game.until(["KeyW"], ({ Underfoot, Feet }) => Underfoot === "Water" && numbers(Feet)[1] < 6.5);
  await game.until(["Space"], ({ Feet }) => numbers(Feet)[1] > 7.3, 2);

  const lit = async () => (await game.picture(0, "#map")).find([94, 234, 212]).length;
  // The anchor holds 11 × 5 × 11 chunks, and each column of them is a square of about 12 pixels.
  const columns = async () => (await lit()) / 13 ** 2;
  expect(await columns()).toBeGreaterThan(100);
  expect(game.shown.Evicted).toBe("0");
  const [before, [x, , z]] = [await columns(), numbers(game.shown.Feet)];
  await game.press("KeyT");
  await game.frame();
  expect(game.shown.World).toBe("loading");
  await game.settle((shown) => {
    expect(numbers(shown.Resident)[0]).toBeLessThanOrEqual(900);
    return ready(shown);
  });
  await game.until([], ({ Underfoot }) => Underfoot !== "Air", 3);
  const [farX, , farZ] = numbers(game.shown.Feet);
  expect(Math.hypot(farX - x, farZ - z)).toBeCloseTo(120, 0);
  expect(Number(game.shown.Evicted)).toBeGreaterThan(100);
  // The map still shows some of the land that was left.
  expect(await columns()).toBeGreaterThan(before);
});
