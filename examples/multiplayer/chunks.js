// What the server and its clients agree on. A client sends JSON, and chunks come as `encodeVoxels` makes them.
//
//   ["watch", x, y, z]    Send the chunk that holds this voxel, now and whenever it changes.
//   ["forget", x, y, z]   Stop sending it.
//   ["dig", x, y, z]      Clear a ball around this voxel, and send this message back once that is saved.

export const CHUNK_SIZE = 16;
export const DIG_RADIUS = 3;
/** The server sends an empty text this often, so that a client can tell a quiet world from a dead line. */
export const HEARTBEAT_MS = 3000;
/** In voxels from the origin. */
export const WORLD_RADIUS = 1_000_000;

export function checkVoxel({ x, y, z }) {
  if ([x, y, z].every((at) => Number.isInteger(at) && Math.abs(at) <= WORLD_RADIUS)) return;
  throw new RangeError(`(${x}, ${y}, ${z}) is not a voxel of this world.`);
}

/** The chunk that holds a voxel, by its key in storage. */
export const keyAt = ({ x, y, z }) => [x, y, z].map((at) => Math.floor(at / CHUNK_SIZE)).join("_");

export function cellsOf(key) {
  const [x, y, z] = key.split("_").map((at) => at * CHUNK_SIZE);
  return { from: { x, y, z }, to: { x: x + CHUNK_SIZE, y: y + CHUNK_SIZE, z: z + CHUNK_SIZE } };
}
