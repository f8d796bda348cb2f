import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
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
function runWithStorage(script, folder) {
  const start = `const storage = require(process.env.PARTITIA_TEST_BUILD + "/node.cjs").fileStorage(process.argv[1]);`;
  return execFileSync(process.execPath, ["-e", start + script, folder], { encoding: "utf8" });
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
  const listed = [];
  for await (const key of storage.keys()) listed.push(key);
  expect(listed.sort()).toEqual(keys.sort());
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

test("only a save clears temporaries, and only old ones", async () => {
  const folder = newFolder();
  await fileStorage(folder).set("meta", BYTES);
  const temporaries = join(folder, "v1/tmp");
  for (const name of ["in-use.tmp", "left-by-a-crash.tmp"]) writeFileSync(join(temporaries, name), "half");
  const yesterday = Date.now() / 1000 - 86_400;
  utimesSync(join(temporaries, "left-by-a-crash.tmp"), yesterday, yesterday);
  await fileStorage(folder).get("meta");
  expect(readdirSync(temporaries).length).toBe(2);
  await fileStorage(folder).set("a", BYTES);
  expect(readdirSync(temporaries)).toEqual(["in-use.tmp"]);
});

test("an update that another process overtakes starts again from what that wrote", async () => {
  const folder = newFolder();
  const seen = [];
  await fileStorage(folder).update("a", (stored) => {
    if (seen.push(stored && [...stored]) === 1) runWithStorage(`storage.set("a", Buffer.of(7))`, folder);
    return Uint8Array.of(...(stored ?? []), 8);
  });
  expect([seen, [...(await fileStorage(folder).get("a"))]]).toEqual([
    [undefined, [7]],
    [7, 8],
  ]);
});

test("updates in one process take turns, and one whose merge throws writes nothing", async () => {
  const folder = newFolder();
  let merges = 0;
  const append = (byte) =>
    fileStorage(folder).update("a", (stored = []) => {
      merges++;
      if (byte === 2) throw new Error("refused");
      return Uint8Array.of(...stored, byte);
    });
  const outcomes = await Promise.allSettled([0, 1, 2, 3].map(append));
  expect([outcomes[2].reason.message, merges, [...(await fileStorage(folder).get("a"))]]).toEqual([
    "refused",
    4,
    [0, 1, 3],
  ]);
  expect(filesIn(folder).length).toBe(1);
});

test.each([
  ["win32", "saved"],
  ["linux", "EPERM"],
])("on %s, a rename that is refused three times ends in %s", (platform, outcome) => {
  const script = `const { promises } = require("node:fs");
    const { rename } = promises;
    let locks = 3;
    promises.rename = (...paths) => (locks-- > 0 ? Promise.reject({ code: "EPERM" }) : rename(...paths));
    Object.defineProperty(process, "platform", { value: "${platform}" });
    storage.set("a", Buffer.of(1)).then(() => "saved", (error) => error.code).then(console.log)`;
  expect(runWithStorage(script, newFolder())).toBe(`${outcome}\n`);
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
    expect(filesIn(folder).filter((name) => name.endsWith(".bin")).length).toBe(chunks + 1);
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
  await expect(writer.set("a", BYTES)).rejects.toMatchObject({ code: "ENOENT" });
  renameSync(away, folder);
  expect([await writer.get("b"), [...(await writer.get("a"))]]).toEqual([undefined, [...BYTES]]);
});
