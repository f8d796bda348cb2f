import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { encodeVoxels, VoxelStore } from "partitia/voxel";
import { WebSocketServer } from "ws";
import { CHUNK_SIZE, cellsOf, checkVoxel, DIG_RADIUS, HEARTBEAT_MS, keyAt, WORLD_RADIUS } from "./chunks.js";

const TICK_MS = 20;
const RETRY_MS = 1000;
// For each client.
const MAX_WATCHED = 8192;
const MAX_SENT_IN_TICK = 64;
const MAX_UNSENT_BYTES = 1_000_000;

const around = ({ x, y, z }, reach) => ({
  from: { x: x - reach, y: y - reach, z: z - reach },
  to: { x: x + reach + 1, y: y + reach + 1, z: z + reach + 1 },
});
const EVERYWHERE = around({ x: 0, y: 0, z: 0 }, 2 * WORLD_RADIUS);

/** Serves a world for as long as the process runs. Call `refresh` with the key of each chunk that another server saves. */
export async function serve({ storage, generate, port, host = "127.0.0.1" }) {
  const world = new VoxelStore({ chunkSize: CHUNK_SIZE, storage, generate });
  /** Each has the keys of the chunks that it watches, and of those that it is owed a copy of. */
  const clients = new Set();
  /** The chunks that may differ from their records; `undefined` stands for all. */
  const stale = new Set();
  const digs = [];
  const refresh = (key) => void stale.add(key);

  world.on("error", console.error);
  world.on("change", ({ from, to }) => {
    // A dig is smaller than a chunk, so its corners are in all that it reaches.
    for (const x of [from.x, to.x - 1])
      for (const y of [from.y, to.y - 1]) for (const z of [from.z, to.z - 1]) refresh(keyAt({ x, y, z }));
  });

  function receive({ socket, watched, owed }, text) {
    const [type, x, y, z] = JSON.parse(text);
    checkVoxel({ x, y, z });
    const key = keyAt({ x, y, z });
    if (type === "watch" && watched.size < MAX_WATCHED) {
      watched.add(key);
      owed.add(key);
    } else if (type === "forget") {
      watched.delete(key);
      owed.delete(key);
    } else if (type === "dig") {
      digs.push({ socket, x, y, z });
      // Until the tick is over, so that digs cannot pile up.
      socket.pause();
    } else {
      throw new Error("Bad request");
    }
  }

  /** If it fails, the client asks again. */
  async function dig({ socket, x, y, z }) {
    const cells = around({ x, y, z }, DIG_RADIUS);
    await world.load(cells);
    world.fill({ center: { x: x + 0.5, y: y + 0.5, z: z + 0.5 }, radius: DIG_RADIUS }, 0);
    // Unlike `flush`, this waits for no other chunk's save.
    await world.unload(cells);
    socket.send(JSON.stringify(["dig", x, y, z]));
  }

  /** Saves and drops the chunk, so that its next load has every server's edits. */
  async function drop(key) {
    await world.unload(key === undefined ? EVERYWHERE : cellsOf(key));
    for (const { watched, owed } of clients) {
      for (const changed of key === undefined ? watched : [key]) if (watched.has(changed)) owed.add(changed);
    }
  }

  async function send(socket, key) {
    await world.load(cellsOf(key));
    socket.send(encodeVoxels(world, cellsOf(key)));
  }

  /** Each step waits for the one before: a chunk that is being loaded would not be dropped, and so would stay stale. */
  async function tick() {
    await Promise.all(digs.splice(0).map((asked) => dig(asked).catch(console.error)));
    await takeFrom(stale, Infinity, drop, refresh);
    const sending = Array.from(clients, ({ socket, watched, owed }) => {
      const room = socket.bufferedAmount < MAX_UNSENT_BYTES ? MAX_SENT_IN_TICK : 0;
      const owe = (key) => watched.has(key) && owed.add(key);
      return takeFrom(owed, room, (key) => send(socket, key), owe);
    });
    await Promise.all(sending);
    for (const { socket } of clients) if (socket.bufferedAmount < MAX_UNSENT_BYTES) socket.resume();
  }

  const server = new WebSocketServer({ host, port, maxPayload: 256 });
  server.on("connection", (socket) => {
    const client = { socket, watched: new Set(), owed: new Set() };
    const heartbeat = setInterval(() => socket.send(""), HEARTBEAT_MS);
    clients.add(client);
    socket.on("message", (text) => {
      try {
        receive(client, text);
      } catch {
        socket.close(1008, "Bad message");
      }
    });
    // Without a listener, a malformed frame would end the process. A "close" follows.
    socket.on("error", () => {});
    socket.on("close", () => {
      clearInterval(heartbeat);
      clients.delete(client);
    });
  });
  await once(server, "listening");
  (async () => {
    for (;;) await Promise.all([tick(), sleep(TICK_MS)]);
  })();
  return { address: server.address(), refresh };
}

/** Takes up to `count` keys out of a set and works on them all at once. One that fails is put back a little later. */
function takeFrom(keys, count, work, putBack) {
  const attempts = [...keys].slice(0, count).map(async (key) => {
    keys.delete(key);
    try {
      await work(key);
    } catch (error) {
      console.error(error);
      setTimeout(putBack, RETRY_MS, key);
    }
  });
  return Promise.all(attempts);
}
