import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FormatError, VoxelStore } from "partitia";
import { fileStorage } from "partitia/node";
import { expect, onTestFinished, test } from "vitest";
import { seeds } from "../conformance/worlds.js";
import { Random } from "../support/random.js";
import { row, vec } from "../voxel/worlds.js";

const BYTES = Uint8Array.of(0, 255, 10, 13);

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "partitia-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => /\.(bin|tmp)$/.test(name));

test("the first save creates the folder, and each key has a file of its own inside it", async () => {
  const folder = join(newFolder(), "saves", "world");
  const storage = fileStorage(folder);
  expect(await storage.get("0_0_0")).toBeUndefined();
  expect(existsSync(folder)).toBe(false);
  const keys = ["0_0_0", "-1_0_0", "nether/0_0_0", "../a", "a", "A", "%0041", "é", ""];
  await Promise.all(keys.map((key, i) => storage.set(key, Uint8Array.of(i))));
  await storage.set("a", BYTES);
  const found = await Promise.all(keys.map(async (key) => [...(await fileStorage(folder).get(key))]));
  expect(found).toEqual(keys.map((key, i) => (key === "a" ? [...BYTES] : [i])));
  expect(filesIn(folder).map((name) => /^v1.[\da-f]{3}.[\w%-]*\.bin$/.test(name))).toEqual(keys.map(() => true));
});

test("a folder of version 1 opens", async () => {
  const folder = newFolder();
  cpSync("test/fixtures/voxel-folder-v1", folder, { recursive: true });
  const world = new VoxelStore({ chunkSize: 4, storage: fileStorage(folder), generate: (_, values) => values.fill(1) });
  await world.load(row(-1, 2));
  expect([-4, -3, 0, 4, 8].map((x) => world.get(x, 0, 0))).toEqual([65535, 1, 0, 300, 1]);
});

test("a folder of a newer layout is not taken for an empty one", async () => {
  const folder = newFolder();
  mkdirSync(join(folder, "v2"));
  await expect(fileStorage(folder).get("meta")).rejects.toThrow(FormatError);
  await expect(fileStorage(folder).set("meta", BYTES)).rejects.toThrow("layout v2");
  expect(readdirSync(folder)).toEqual(["v2"]);
});

test("only a missing file is absent; other faults are reported, leave no temporary, and pass", async () => {
  const folder = join(newFolder(), "world");
  writeFileSync(folder, "a file in the way");
  const storage = fileStorage(folder);
  await expect(storage.get("0_0_0")).rejects.toMatchObject({ code: "ENOTDIR" });
  rmSync(folder);
  await storage.set("0_0_0", BYTES);

  const [file] = filesIn(folder).map((name) => join(folder, name));
  rmSync(file);
  mkdirSync(file);
  await expect(storage.get("0_0_0")).rejects.toMatchObject({ code: "EISDIR" });
  await expect(storage.set("0_0_0", BYTES)).rejects.toThrow();
  expect(readdirSync(join(folder, "v1/tmp"))).toEqual([]);
  for (const path of ["", undefined, 3]) expect(() => fileStorage(path)).toThrow("directory must be");
});

test("opening a folder clears its temporaries, without failing another's save", async () => {
  const folder = newFolder();
  const storage = fileStorage(folder);
  await storage.set("meta", BYTES);
  const temporaries = join(folder, "v1/tmp");
  writeFileSync(join(temporaries, "left-by-a-crash.tmp"), "half");
  const saved = storage.set("large", new Uint8Array(4 << 20).fill(9));
  while (readdirSync(temporaries).length < 2) await new Promise(setImmediate);
  await fileStorage(folder).get("meta");
  await saved;
  expect([readdirSync(temporaries), (await storage.get("large")).length]).toEqual([[], 4 << 20]);
});

test.skipIf(process.platform === "win32")("hundreds of calls at once fit a low limit on open files", async () => {
  const folder = newFolder();
  await fileStorage(folder).set("meta", BYTES);
  const script = `const storage = require(process.env.PARTITIA_TEST_BUILD + "/node.cjs").fileStorage(process.argv[1]);
    Promise.all(Array.from({ length: 300 }, (_, i) => i % 10 ? storage.get("meta") : storage.set("k" + i, Buffer.of(1))))
      .then((all) => console.log(String(all.filter(Boolean).length)));`;
  const shell = ["-c", 'ulimit -n 80 && exec "$@"', "sh", process.execPath, "-e", script, folder];
  expect(execFileSync("sh", shell, { encoding: "utf8" })).toBe("270\n");
});

test("a process killed while saving leaves every flushed edit, and every chunk whole", { timeout: 0 }, async () => {
  const chunks = 24;
  const folder = newFolder();
  let flushed = 0;
  for (const seed of seeds(3)) {
    const writer = spawn(process.execPath, ["test/node/writer.js", folder, `${flushed + 2}`, `${chunks}`]);
    onTestFinished(() => writer.kill("SIGKILL"));
    const closed = once(writer, "close");
    let printed = "";
    writer.stdout.on("data", (text) => (printed += text));
    writer.stderr.pipe(process.stderr);
    await Promise.race([once(writer.stdout, "data"), closed]);
    await sleep(new Random(seed).float(0, 60));
    writer.kill("SIGKILL");
    await closed;
    expect(writer.signalCode).toBe("SIGKILL");
    flushed = Number(printed.trim().split("\n").at(-1));

    const world = new VoxelStore({ storage: fileStorage(folder) });
    for (let chunk = 0; chunk < chunks; chunk++) {
      const cells = { from: vec(0, 0, 16 * chunk), to: vec(16, 16, 16 * chunk + 16) };
      await world.load(cells);
      const values = world.read(cells);
      expect([flushed, flushed + 1]).toContain(values[0]);
      expect(values.every((value, i) => value === values[0] + (i % 512))).toBe(true);
    }
    expect(filesIn(folder).length).toBe(chunks + 1);
  }
});

test("a folder that has gone away is an error, not an empty world", async () => {
  const parent = newFolder();
  const [folder, away] = [join(parent, "saves"), join(parent, "away")];
  const [writer, reader] = [fileStorage(folder), fileStorage(folder)];
  await writer.set("a", BYTES);
  await reader.get("a");
  renameSync(folder, away);
  for (const storage of [writer, reader]) await expect(storage.get("a")).rejects.toMatchObject({ code: "ENOENT" });
  renameSync(away, folder);
  expect([await writer.get("b"), [...(await writer.get("a"))]]).toEqual([undefined, [...BYTES]]);
});
