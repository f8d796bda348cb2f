import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { connect as connectTcp, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "ioredis";
import { encodeVoxels, Mover, UNLOADED, VoxelStore } from "partitia";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import WebSocket, { WebSocketServer } from "ws";
import { cellsOf, DIG_RADIUS, keyAt } from "../../../examples/multiplayer/chunks.js";
import { connect } from "../../../examples/multiplayer/client.js";
import { generate } from "../../../examples/multiplayer/terrain.js";
import { Project } from "../../docs/project.js";
import { Random } from "../../support/random.js";
import { RedisCluster } from "./redis-cluster.js";

const HOST = "127.0.0.1";
const BUDGET = 40;
const at = (x, y, z) => ({ x, y, z });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

const cluster = new RedisCluster();
const project = new Project();
beforeAll(async () => {
  project.create();
  cpSync("examples/multiplayer", join(project.folder, "multiplayer"), { recursive: true });
  await cluster.start();
});
afterAll(async () => {
  project.remove();
  await cluster.stop();
});

async function startServer(...options) {
  const main = join(project.folder, "multiplayer/main.js");
  const child = spawn(process.execPath, [main, "--port", "0", ...options], { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => child.kill());
  const url = String(await once(child.stdout, "data")).trim();
  return { child, url, port: Number(new URL(url).port) };
}
const startOnRedis = () => startServer("--redis", `redis://${HOST}:${cluster.nodes[0].address.port}`);

function startOnFiles() {
  const folder = mkdtempSync(join(tmpdir(), "partitia-world-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return startServer("--folder", folder);
}

/** A client's line to `line.server`, which can be cut, or go silent. */
async function lineTo(server) {
  const sockets = new Set();
  const proxy = createServer((near) => {
    const far = connectTcp(line.server.port, HOST);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(proxy.listen(0, HOST), "listening");
  const line = {
    server,
    url: `ws://${HOST}:${proxy.address().port}`,
    cut: () => [...sockets].map((socket) => socket.destroy()),
    silence: () => [...sockets].map((socket) => socket.unpipe()),
  };
  onTestFinished(() => {
    line.cut();
    proxy.close();
  });
  return line;
}

function startClient(url) {
  const client = connect(url, { maxChunks: BUDGET });
  onTestFinished(client.close);
  const resident = new Set();
  client.world.on("load", ({ from }) => resident.add(keyAt(from)));
  client.world.on("evict", ({ from }) => resident.delete(keyAt(from)));
  return { ...client, resident };
}

/** The resident chunks of `client` that differ from those of `truth`. */
async function staleChunks({ world, resident }, truth) {
  const stale = [];
  for (const key of [...resident]) {
    const cells = cellsOf(key);
    await truth.load(cells);
    const expected = truth.read(cells);
    if (world.read(cells).some((value, i) => value !== expected[i])) stale.push(key);
  }
  return stale;
}

test("three clients of two servers walk, dig and reconnect, and end with the servers' voxels", async () => {
  const servers = await Promise.all([startOnRedis(), startOnRedis()]);
  const lines = await Promise.all([0, 1, 0].map((i) => lineTo(servers[i])));
  const random = new Random(22);
  const players = lines.map((line, i) => {
    const client = startClient(line.url);
    const position = at(0.5, 6, 2 * i + 0.5);
    const mover = new Mover(client.world, {
      shape: { min: at(-0.3, 0, -0.3), max: at(0.3, 1.8, 0.3) },
      position,
      stepHeight: 1,
    });
    return { ...client, mover, anchor: client.world.anchor(position), digs: [] };
  });
  const confirmations = [];
  const cutSubscribers = () => Promise.all(cluster.nodes.map(({ client }) => client.client("KILL", "TYPE", "pubsub")));
  const mishaps = {
    100: () => lines[0].cut(),
    180: cutSubscribers,
    260: () => Object.assign(lines[2], { server: servers[1] }).cut(),
    340: async () => {
      servers[0].child.kill("SIGKILL");
      lines[0].server = servers[0] = await startOnRedis();
    },
    520: () => lines[1].cut(),
    690: cutSubscribers,
  };

  // Out past what the budget holds and back, digging beside the way, where the others can see it.
  for (let frame = 0; frame < 700; frame++) {
    await mishaps[frame]?.();
    for (const { world, mover, anchor, dig, digs } of players) {
      mover.move(at(frame < 350 ? 0.3 : -0.3, -0.3, 0));
      anchor.moveTo(mover.position);
      world.update();
      expect(world.stats.chunks).toBeLessThanOrEqual(BUDGET);
      const cell = at(Math.floor(mover.position.x) + random.int(-12, 12), random.int(-6, 2), random.int(-14, -5));
      if (!random.chance(0.15)) continue;
      digs.push(cell);
      confirmations.push(dig(cell));
    }
    await sleep(10);
  }

  // Each digs at a place that all hold.
  const last = players.map((_, i) => at(4 * i, -12, 8));
  for (const { anchor } of players) anchor.moveTo(at(4, 0, 0));
  await Promise.all(players.map(({ world }) => world.settle()));
  await Promise.all([...confirmations, ...players.map(({ dig }, i) => dig(last[i]))]);
  const redis = new Cluster(cluster.nodes.map(({ address }) => address));
  onTestFinished(() => redis.disconnect());
  const storage = { get: (key) => redis.getBuffer(`overworld:${key}`), set: () => expect.unreachable() };
  await eventually(async () => {
    const stored = new VoxelStore({ storage, generate });
    for (const player of players) {
      expect(last.map(({ x, y, z }) => player.world.get(x, y, z))).toEqual([0, 0, 0]);
      expect(await staleChunks(player, stored)).toEqual([]);
    }
  });
  for (const { url } of servers) {
    const newcomer = startClient(url);
    for (const player of players) expect(await staleChunks(player, newcomer.world)).toEqual([]);
  }

  // The stored world is the generated one, less every ball that was asked for.
  const [stored, expected] = [new VoxelStore({ storage, generate }), new VoxelStore({ generate })];
  const region = { from: at(-32, -16, -32), to: at(144, 16, 16) };
  await Promise.all([stored.load(region), expected.load(region)]);
  const digs = [...players.flatMap((player) => player.digs), ...last];
  const ballAt = ({ x, y, z }) => ({ center: at(x + 0.5, y + 0.5, z + 0.5), radius: DIG_RADIUS });
  const count = (world) => world.read(region).filter(Boolean).length;
  const [whole, left] = [count(expected), count(stored)];
  for (const cell of digs) expected.fill(ballAt(cell), 0);
  const values = stored.read(region);
  expect(expected.read(region).findIndex((value, i) => value !== values[i])).toBe(-1);
  expect(whole - left).toBeGreaterThan(3000);
  for (const { world } of players) {
    expect(world.stats).toMatchObject({ chunks: BUDGET, dirty: 0, overBudget: false });
    expect(world.stats.evictions).toBeGreaterThan(20);
  }
}, 120_000);

test("what a server did not hear of, and what it could not save at first, reach every client", async () => {
  const [first, second] = await Promise.all([startOnRedis(), startOnRedis()]);
  const [digger, watcher] = [startClient(first.url), startClient(second.url)];
  const cells = cellsOf("0_-2_100");
  await Promise.all([digger.world.load(cells), watcher.world.load(cells)]);
  const onEveryNode = (command) => Promise.all(cluster.nodes.map(({ client }) => command(client)));

  second.child.kill("SIGSTOP");
  await onEveryNode((client) => client.client("KILL", "TYPE", "pubsub"));
  digger.dig(at(4, -24, 1608));
  await eventually(() => expect(digger.world.get(4, -24, 1608)).toBe(0)).finally(() => second.child.kill("SIGCONT"));
  await eventually(() => expect(watcher.world.get(4, -24, 1608)).toBe(0));

  await onEveryNode((client) => client.config("SET", "maxmemory", 1));
  const confirmation = digger.dig(at(12, -24, 1608));
  expect(await Promise.race([confirmation, sleep(500, "unconfirmed")])).toBe("unconfirmed");
  expect(watcher.world.get(12, -24, 1608)).not.toBe(0);
  await onEveryNode((client) => client.config("SET", "maxmemory", 0));
  await eventually(() => expect([digger, watcher].map(({ world }) => world.get(12, -24, 1608))).toEqual([0, 0]));
  await confirmation;
});

test("a dig outlives a server that is killed before it can save", async () => {
  const [first, second] = await Promise.all([startOnRedis(), startOnRedis()]);
  const line = await lineTo(first);
  const { world, dig } = startClient(line.url);
  await world.load(cellsOf("0_-2_200"));
  first.child.kill("SIGSTOP");
  const confirmation = dig(at(8, -24, 3208));
  line.server = second;
  first.child.kill("SIGKILL");
  await confirmation;
  await eventually(() => expect(world.get(8, -24, 3208)).toBe(0));
});

test("a client whose line goes silent connects again", async () => {
  const server = await startOnFiles();
  const line = await lineTo(server);
  const [digger, watcher] = [startClient(server.url), startClient(line.url)];
  await Promise.all([digger, watcher].map(({ world }) => world.load(cellsOf("0_-1_0"))));
  line.silence();
  digger.dig(at(8, -8, 8));
  await eventually(() => expect(watcher.world.get(8, -8, 8)).toBe(0));
});

test("a server listens on loopback, and a bad message ends only its own connection", async () => {
  const { url } = await startOnFiles();
  expect(url).toMatch(/^ws:\/\/127\.0\.0\.1:/);
  const client = startClient(url);
  await client.world.load(cellsOf("0_-1_0"));
  const texts = ["", "{", "null", "7", '["dig"]', '["dig",0.5,0,0]', '["watch",1e300,0,0]', '["fly",0,0,0]'];
  for (const message of [...texts, Buffer.of(255, 0), "[".repeat(1000)]) {
    const socket = new WebSocket(url);
    await once(socket, "open");
    socket.send(message);
    const [code] = await once(socket, "close");
    expect(code).toBe(message.length > 256 ? 1009 : 1008);
  }
  // Or else it would be repeated, and hung up on, for ever.
  expect(() => client.dig(at(0.5, 0, 0))).toThrow("not a voxel");
  client.dig(at(8, -8, 8));
  await eventually(() => expect(client.world.get(8, -8, 8)).toBe(0));
});

test("a client keeps the last copy of a chunk that is on its way in, and none of one that has left", async () => {
  const server = new WebSocketServer({ host: HOST, port: 0 });
  onTestFinished(() => server.close());
  await once(server, "listening");
  const { world } = startClient(`ws://${HOST}:${server.address().port}`);
  const [socket] = await once(server, "connection");
  const cells = cellsOf("0_0_0");
  const heard = async () => JSON.parse(await once(socket, "message").then(([text]) => text))[0];
  /** Resolves once the client has had it. */
  async function send(value) {
    const source = new VoxelStore();
    source.fill(cells, value);
    socket.send(encodeVoxels(source, cells));
    socket.ping();
    await once(socket, "pong");
  }

  const anchor = world.anchor(cells.from, 0);
  world.update();
  expect(await heard()).toBe("watch");
  await send(1);
  await send(2);
  world.update();
  expect(world.get(0, 0, 0)).toBe(2);

  anchor.release();
  await world.unload(cells);
  expect(await heard()).toBe("forget");
  await send(3);
  expect(world.get(0, 0, 0)).toBe(UNLOADED);
  const loading = world.load(cells);
  expect(await heard()).toBe("watch");
  await send(4);
  await loading;
  expect(world.get(0, 0, 0)).toBe(4);
});
