// One process of a world that lives in Redis. Its parent sends `[command, ...arguments]`, and is sent the outcome.

import { pathToFileURL } from "node:url";
import { Cluster } from "ioredis";
import { redisStorage } from "./redis-storage.js";

const { VoxelStore } = await import(pathToFileURL(`${process.env.PARTITIA_TEST_BUILD}/voxel.js`).href);
const [name, addresses] = process.argv.slice(2);

const redis = new Cluster(JSON.parse(addresses), { retryDelayOnFailover: 10, retryDelayOnClusterDown: 10 });
// The commands fail too, which is how the store hears of it.
redis.on("error", () => {});
const world = new VoxelStore({ storage: redisStorage(redis, name), generate: (_, values) => values.fill(1) });

const commands = {
  load: (cells) => world.load(cells),
  unload: (cells) => world.unload(cells),
  flush: () => world.flush(),
  read: (cells) => world.read(cells),
  stats: () => world.stats,
  /** With a frame after each, so that saves are in flight among the edits. */
  async edit(edits) {
    for (const edit of edits) {
      world.set(...edit);
      world.update();
      await new Promise(setImmediate);
    }
  },
  fill: (cells, value) => world.fill(cells, value),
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
