import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "ioredis";
import { VoxelStore } from "partitia";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { blocksOf } from "../../docs/blocks.js";
import { Random } from "../../support/random.js";
import { RedisCluster } from "./redis-cluster.js";

/** 32 chunks, on both sides of zero. */
const REGION = { from: { x: -32, y: 0, z: -32 }, to: { x: 32, y: 32, z: 32 } };
const VOLUME = 64 * 32 * 64;

const cluster = new RedisCluster();
const addresses = () => cluster.nodes.map(({ address }) => address);
const onEveryNode = (command) => Promise.all(cluster.nodes.map(({ client }) => command(client)));
beforeAll(() => cluster.start());
beforeEach(() => onEveryNode((client) => client.flushall()));
afterAll(() => cluster.stop());

/** Starts a process that runs the guide's recipe, and returns the function that gives it a command. */
async function startServer() {
  const recipe = blocksOf("docs/streaming.md").find(({ needs }) => needs === "a Redis Cluster.").code;
  const server = fork("test/integration/world-server.js", [recipe.replace("7000", `${addresses()[0].port}`)], {
    serialization: "advanced",
    execArgv: [],
  });
  onTestFinished(() => server.kill());
  await once(server, "message");
  return async (...command) => {
    server.send(command);
    const [{ value, error }] = await once(server, "message");
    if (error) throw new Error(error);
    return value;
  };
}

const differences = (values, model) => model.filter((value, i) => value !== values[i]).length;

/** A process of its own reads what is stored. */
async function stored() {
  const reader = await startServer();
  await reader("load", REGION);
  return reader("read", REGION);
}

const succeeds = (promise) =>
  promise.then(
    () => true,
    () => false,
  );
/** The client takes a moment to notice that an outage is over. */
const eventually = (command) => vi.waitUntil(() => succeeds(command()), 30_000);

test("two writers lose no edit while the cluster is frozen, and then killed", async () => {
  const servers = await Promise.all([startServer(), startServer()]);
  await Promise.all(servers.map((server) => server("load", REGION)));
  const random = new Random(1);
  const model = new Uint16Array(VOLUME);
  const rejections = [0, 0];
  let editing = true;
  // They edit every chunk, one the even columns and the other the odd.
  const writers = servers.map(async (server, parity) => {
    while (editing) {
      const edits = Array.from({ length: 40 }, () => [
        2 * random.int(-16, 15) + parity,
        random.int(0, 31),
        random.int(-32, 31),
        random.int(1, 65535),
      ]);
      for (const [x, y, z, value] of edits) model[x + 32 + 64 * (y + 32 * (z + 32))] = value;
      await server("edit", edits);
      if (!(await succeeds(server("flush")))) rejections[parity]++;
    }
    await eventually(() => server("flush"));
  });
  async function untilBothAreRejected() {
    const before = [...rejections];
    await vi.waitUntil(() => rejections.every((count, i) => count > before[i]), 30_000);
  }

  await sleep(700);
  for (const node of cluster.nodes) node.freeze();
  await untilBothAreRejected().finally(() => cluster.nodes.map((node) => node.thaw()));
  await sleep(700);
  await Promise.all(cluster.nodes.map((node) => node.kill()));
  await untilBothAreRejected().finally(() => Promise.all(cluster.nodes.map((node) => node.start())));
  await cluster.whole();
  editing = false;
  await Promise.all(writers);

  expect(differences(await stored(), model)).toBe(0);
  const keys = await onEveryNode((client) => client.keys("overworld:*"));
  expect([keys.flat().length, keys.filter(({ length }) => length > 0).length]).toEqual([33, 3]);
});

test("a world is backed up from every node", async () => {
  const server = await startServer();
  await server("load", REGION);
  await server("fill", REGION, 2);
  await server("flush");
  const backup = await (await startServer())("backUp");
  const copy = new VoxelStore({ storage: backup });
  await copy.load(REGION);
  expect([backup.size, differences(copy.read(REGION), new Uint16Array(VOLUME).fill(2))]).toEqual([33, 0]);
});

test("a write that arrives after its undo does no harm", async () => {
  const server = await startServer();
  await server("load", REGION);
  await server("edit", [[-32, 0, -32, 1]]);
  await server("flush");
  await server("holdBackNextWrite");
  await server("edit", [[-32, 0, -32, 2]]);
  await server("edit", [[-32, 0, -32, 1]]);
  await eventually(() => server("flush"));
  expect(await server("sendHeldWrite")).toBe(0);
  expect((await stored())[0]).toBe(1);
});

test("a full cluster and a dead node are reported, and the edits are saved afterwards", async () => {
  const [writer, reader] = await Promise.all([startServer(), startServer()]);
  await writer("load", REGION);
  await writer("fill", REGION, 2);
  await writer("flush");

  await onEveryNode((client) => client.config("SET", "maxmemory", 1));
  await writer("fill", REGION, 3);
  await expect(writer("flush")).rejects.toThrow("OOM");
  expect(await writer("stats")).toMatchObject({ dirty: 32, failed: 32 });
  await onEveryNode((client) => client.config("SET", "maxmemory", 0));

  await cluster.nodes[1].kill();
  await expect(writer("unload", REGION)).rejects.toThrow();
  const { chunks, dirty } = await writer("stats");
  expect([chunks, dirty > 0]).toEqual([dirty, true]);
  await expect(reader("load", REGION)).rejects.toThrow();

  await cluster.nodes[1].start();
  await cluster.whole();
  await eventually(() => writer("unload", REGION));
  await eventually(() => reader("load", REGION));
  expect(differences(await reader("read", REGION), new Uint16Array(VOLUME).fill(3))).toBe(0);
});

test("the client as it is, which speaks text, is caught at the first save", async () => {
  const storage = new Cluster(addresses(), { keyPrefix: "text:" });
  onTestFinished(() => storage.disconnect());
  const world = new VoxelStore({ storage });
  world.on("error", () => {});
  await world.load(REGION);
  world.set(0, 0, 0, 5);
  await expect(world.flush()).rejects.toThrow("gave text");
  expect(world.stats.dirty).toBe(1);
});
