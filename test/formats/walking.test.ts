import { Mover } from "partitia";
import { readTiled, readVox } from "partitia/formats";
import { expect, test } from "vitest";
import { repeat } from "../motion/worlds.js";
import { CAVE } from "./ldtk-files.js";
import { readFiles, vec } from "./levels.js";
import { csvLayer, H, sheet, tmx } from "./tiled-files.js";
import { model, vox } from "./vox-files.js";

const ON_A_MAP = { shape: { x: -1, y: -4, width: 2, height: 4 }, up: vec(0, -1), snapDistance: 2 };

test("a mover walks up a Tiled slope and down the same tile flipped", async () => {
  const slope = '<object><polygon points="0,16 16,0 16,16"/></object>';
  const { layers } = await readTiled(
    tmx(
      sheet([slope]) +
        csvLayer([
          [0, 1, 2, H + 1, 0],
          [2, 2, 2, 2, 2],
        ]),
    ),
  );
  const mover = new Mover(layers[0].tiles, { ...ON_A_MAP, position: vec(4, 16) });
  mover.move(vec(0, 1));
  repeat(mover, vec(1, 0.5), 70, () => {
    const { x, y } = mover.position;
    // The box rests on whichever of its corners is uphill.
    expect(y).toBeCloseTo(Math.min(16, Math.max(0, 31 - x, x - 49)), 1);
    expect(mover.ground).not.toBeNull();
  });
  expect(mover.position.x).toBeGreaterThan(72);
});

test("a mover lands on an LDtk floor and walks to a wall", async () => {
  const [{ layers, objects }] = await readFiles(CAVE);
  const mover = new Mover(layers.find(({ name }) => name === "IntGrid").tiles, {
    ...ON_A_MAP,
    position: objects[0].position,
  });
  repeat(mover, vec(1, 1), 30);
  expect([mover.position, mover.ground.id, mover.onWall]).toEqual([vec(-41, 40), 1, true]);
});

test("a mover climbs MagicaVoxel stairs", () => {
  const stairs = [0, 0, 1, 1, 2, 2].map((z, x) => [x, 0, z, z + 1]);
  const { voxels } = readVox(vox([model([6, 1, 3], stairs)]));
  const shape = { min: vec(-0.25, 0, -0.25), max: vec(0.25, 1, 0.25) };
  const mover = new Mover(voxels, { shape, position: vec(0.5, 1, -0.5), stepHeight: 1 });
  repeat(mover, vec(0.25, -0.25, 0), 20);
  expect([mover.position, mover.ground.id]).toEqual([vec(5.5, 3, -0.5), 3]);
});
