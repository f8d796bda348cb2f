/**
 * A `ChunkStorage` over an ioredis client, for one server or a cluster.
 * @param {import("ioredis").Redis | import("ioredis").Cluster} redis
 * @param {string} world Begins every key. Without braces in it, a cluster spreads the chunks over its nodes.
 */
export function redisStorage(redis, world) {
  return {
    // Plain `get` would give text, and `set` takes anything but a Buffer as text.
    get: (key) => redis.getBuffer(`${world}:${key}`),
    set: (key, bytes) => redis.set(`${world}:${key}`, Buffer.from(bytes.buffer)),
  };
}
