import { fork } from "node:child_process";
import { once } from "node:events";
import { Cluster } from "ioredis";
import { VoxelStore } from "partitia";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Random } from "../support/random.js";
import { RedisCluster } from "./redis-cluster.js";

/** 32 chunks, on both sides of zero. */
const REGION = { from: { x: -32, y: 0, z: -32 }, to: { x: 32, y: 32, z: 32 } };
const VOLUME = 64 * 32 * 64;

const cluster = new RedisCluster();
const addresses = () => cluster.nodes.map(({ address }) => address);
const onEveryNode = (command) => Promise.all(cluster.nodes.map(({ client }) => command(client)));
beforeAll(() => cluster.start());
afterAll(() => cluster.stop());

/** Starts a server process, and returns the function that gives it a command. */
async function startServer(world) {
  const server = fork("test/integration/world-server.js", [world, JSON.stringify(addresses())], {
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

test("two processes hand a region back and forth with its edits whole", async () => {
  const servers = await Promise.all([startServer("shared"), startServer("shared")]);
  const random = new Random(1);
  const model = new Uint16Array(VOLUME).fill(1);
  for (let turn = 0; turn < 5; turn++) {
    const owner = servers[turn % 2];
    await owner("load", REGION);
    expect(differences(await owner("read", REGION), model)).toBe(0);

    const edits = Array.from({ length: 300 }, () => [
      random.int(-32, 31),
      random.int(0, 31),
      random.int(-32, 31),
      random.int(0, 65535),
    ]);
    for (const [x, y, z, value] of edits) model[x + 32 + 64 * (y + 32 * (z + 32))] = value;
    await owner("edit", edits);
    await owner("unload", REGION);
    expect(await owner("stats")).toMatchObject({ chunks: 0, dirty: 0 });
    await expect(owner("edit", edits)).rejects.toThrow("not loaded");
  }
  const keys = await onEveryNode((client) => client.keys("shared:*"));
  expect(keys.flat().length).toBe(33);
  expect(keys.filter(({ length }) => length > 0).length).toBe(3);
});

test("a full cluster and a dead node are reported, and the edits are saved afterwards", async () => {
  const [writer, reader] = await Promise.all([startServer("outage"), startServer("outage")]);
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
  await writer("unload", REGION);
  await reader("load", REGION);
  expect(differences(await reader("read", REGION), new Uint16Array(VOLUME).fill(3))).toBe(0);
});

test("the client as it is, which speaks text, is caught at the first save", async () => {
  const storage = new Cluster(addresses(), { keyPrefix: "text:" });
  onTestFinished(() => storage.disconnect());
  const world = new VoxelStore({ storage });
  await world.load(REGION);
  world.set(0, 0, 0, 5);
  await expect(world.flush()).rejects.toThrow("gave text");
  expect(world.stats.dirty).toBe(1);
});
