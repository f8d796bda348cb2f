import { decodeVoxels, UNLOADED, VoxelStore } from "partitia";
// A browser has its own.
import WebSocket from "ws";
import { CHUNK_SIZE, cellsOf, checkVoxel, HEARTBEAT_MS, keyAt } from "./chunks.js";

const RECONNECT_MS = 500;

/** A copy of the server's world that streams like any other: give it an anchor, and call `update` in each frame. */
export function connect(url, { maxChunks = 512 } = {}) {
  /** For each chunk that is resident or awaited, the `bytes` that last came, and what to `resolve` at the first. */
  const watched = new Map();
  /** The digs that no server has confirmed, each with its `message` and what to `resolve` then. */
  const digs = new Set();
  let socket;
  let timer;

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
  }

  /** Resolves once the dig is saved. */
  function dig(cell) {
    const message = messageOf("dig", cell);
    send(message);
    return new Promise((resolve) => digs.add({ message, resolve }));
  }

  function confirm(message) {
    for (const waiting of digs) if (waiting.message === message && digs.delete(waiting)) waiting.resolve();
  }

  /** Digging twice does no harm. */
  function repeatDigs() {
    for (const { message } of digs) send(message);
  }

  const world = new VoxelStore({
    chunkSize: CHUNK_SIZE,
    maxChunks,
    keepEdits: false,
    async generate({ from }, values) {
      send(messageOf("watch", from));
      const chunk = {};
      watched.set(keyAt(from), chunk);
      await new Promise((resolve) => Object.assign(chunk, { resolve }));
      values.set(decode(chunk.bytes).values);
    },
  });
  world.on("load", (cells) => {
    // A newer copy may have come while the chunk waited for `update`.
    world.write(cells, decode(watched.get(keyAt(cells.from)).bytes).values);
  });
  world.on("evict", ({ from }) => {
    watched.delete(keyAt(from));
    send(messageOf("forget", from));
  });

  function receive(bytes) {
    const { cells, values } = decode(bytes);
    const chunk = watched.get(keyAt(cells.from));
    if (chunk === undefined) return;
    chunk.bytes = bytes;
    chunk.resolve();
    if (world.get(cells.from.x, cells.from.y, cells.from.z) !== UNLOADED) world.write(cells, values);
  }

  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function hangUp() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function reconnect() {
    hangUp();
    after(RECONNECT_MS, open);
  }

  function open() {
    socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    after(3 * HEARTBEAT_MS, reconnect);
    socket.onopen = () => {
      // Any of them may have changed meanwhile.
      for (const key of watched.keys()) send(messageOf("watch", cellsOf(key).from));
      repeatDigs();
    };
    socket.onmessage = ({ data }) => {
      after(3 * HEARTBEAT_MS, reconnect);
      if (data === "") repeatDigs();
      else if (typeof data === "string") confirm(data);
      else receive(new Uint8Array(data));
    };
    socket.onclose = reconnect;
    // A "close" follows.
    socket.onerror = () => {};
  }

  open();
  return { world, dig, close: hangUp };
}

/** It throws for what the server would hang up on. */
function messageOf(type, { x, y, z }) {
  checkVoxel({ x, y, z });
  return JSON.stringify([type, x, y, z]);
}

const decode = (bytes) => decodeVoxels(bytes, { maxCells: CHUNK_SIZE ** 3 });
