// One process of a world that lives in Redis. Its parent sends `[command, ...arguments]`, and is sent the outcome.

import { pathToFileURL } from "node:url";

const places = {
  ioredis: import.meta.resolve("ioredis"),
  "partitia/voxel": pathToFileURL(`${process.env.PARTITIA_TEST_BUILD}/voxel.js`).href,
};
const recipe = process.argv[2].replace(/from "(.*)"/g, (_, name) => `from "${places[name] ?? name}"`);
const { redis, storage, world } = await import(
  `data:text/javascript,${encodeURIComponent(`${recipe}export { redis, storage, world };`)}`
);
// The outages are meant, and the commands report them.
redis.removeAllListeners("error").on("error", () => {});
world.on("error", () => {});

let heldWrite = [];

const commands = {
  load: (cells) => world.load(cells),
  unload: (cells) => world.unload(cells),
  flush: () => world.flush(),
  read: (cells) => world.read(cells),
  stats: () => world.stats,
  /** With a turn of the event loop after each, so that saves are in flight among the edits. */
  async edit(edits) {
    for (const edit of edits) {
      world.set(...edit);
      await new Promise(setImmediate);
    }
  },
  fill: (cells, value) => world.fill(cells, value),
  async backUp() {
    const backup = new Map();
    for await (const key of storage.keys()) backup.set(key, await storage.get(key));
    return backup;
  },
  /** As a slow network would. */
  holdBackNextWrite() {
    redis.eval = async (...command) => {
      heldWrite = command;
      delete redis.eval;
      throw new Error("Command timed out");
    };
  },
  sendHeldWrite: () => redis.eval(...heldWrite),
};

process.on("disconnect", () => process.exit());
process.on("message", async ([command, ...values]) => {
  try {
    process.send({ value: await commands[command](...values) });
  } catch (error) {
    process.send({ error: String(error) });
  }
});
process.send({});
