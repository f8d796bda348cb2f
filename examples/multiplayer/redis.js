import { once } from "node:events";
import { Cluster, Redis } from "ioredis";

/** The streaming guide's compare-and-set, which also announces the save: no crash can come between the two. */
const SAVE = `
  if (redis.call("GET", KEYS[2]) or "0") ~= ARGV[1] then return 0 end
  redis.call("SET", KEYS[1], ARGV[2])
  redis.call("PUBLISH", "overworld", ARGV[3])
  return redis.call("INCR", KEYS[2])`;

/** A storage in the Redis Cluster that has a node at `address`, and a way to hear of every server's saves. */
export async function openCluster(address) {
  const redis = new Cluster([address], { enableOfflineQueue: false, redisOptions: { commandTimeout: 2000 } });
  redis.on("error", console.error);
  await once(redis, "ready");

  const storage = {
    get: (key) => redis.getBuffer(`overworld:${key}`),
    set: (key, bytes) => storage.update(key, () => bytes),
    async update(key, merge) {
      const keys = [`overworld:${key}`, `{overworld:${key}}:v`];
      for (;;) {
        const [stored, version] = await redis.mgetBuffer(keys);
        const bytes = Buffer.from(merge(stored ?? undefined));
        if (await redis.eval(SAVE, 2, ...keys, version ?? "0", bytes, key)) return;
      }
    },
  };

  /** Calls `listener` with the key of each saved chunk, or with nothing when some may have gone unheard. */
  function onSave(listener) {
    // News can be lost between nodes, so it is taken from each master itself.
    for (const { options } of redis.nodes("master")) {
      const subscriber = new Redis({ host: options.host, port: options.port, keepAlive: 5000 });
      subscriber.on("error", console.error);
      subscriber.on("message", (_, key) => key === "meta" || listener(key));
      subscriber.on("ready", () => subscriber.subscribe("overworld").then(() => listener(), console.error));
    }
  }
  return { storage, onSave };
}
