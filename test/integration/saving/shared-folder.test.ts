import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { VoxelStore } from "partitia";
import { fileStorage } from "partitia/node";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../support/random.js";

const WRITERS = 4;
const KILLS = 8;

/** Returns the indices that the writer had flushed. */
async function runAndKill(folder, first, lifetime) {
  const writer = spawn(process.execPath, ["test/integration/programs/chunk-writer.js", folder, first, WRITERS]);
  onTestFinished(() => writer.kill("SIGKILL"));
  const closed = once(writer, "close");
  let printed = "";
  writer.stdout.on("data", (text) => (printed += text));
  writer.stderr.pipe(process.stderr);
  await Promise.race([once(writer.stdout, "data"), closed]);
  await sleep(lifetime);
  writer.kill("SIGKILL");
  await closed;
  expect(writer.signalCode).toBe("SIGKILL");
  return printed.trim().split("\n").map(Number);
}

test("four processes that edit one chunk, and are killed at random, lose no flushed edit", async () => {
  const folder = mkdtempSync(join(tmpdir(), "partitia-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const random = new Random(1);
  const flushed = [];
  await Promise.all(
    Array.from({ length: WRITERS }, async (_, writer) => {
      for (let kills = 0, next = writer; kills < KILLS; kills++) {
        flushed.push(...(await runAndKill(folder, next, random.float(0, 400))));
        next = flushed.at(-1) + WRITERS;
      }
    }),
  );

  const world = new VoxelStore({ chunkSize: 32, storage: fileStorage(folder) });
  const cells = { from: { x: 0, y: 0, z: 0 }, to: { x: 32, y: 32, z: 32 } };
  await world.load(cells);
  const values = world.read(cells);
  expect(flushed.length).toBeGreaterThan(WRITERS * KILLS);
  expect(flushed.filter((index) => values[index] !== 1 + (index % 13))).toEqual([]);
});
