import { type ChunkStorage, indexedDbStorage } from "partitia";

/** Where the first release of this example kept its chunks: in idb-keyval's default store, under this prefix. */
const PREFIX = "voxels/";

/** Copies the records that `storage` lacks from there. A new game needs none of this. */
export async function adoptEarlierWorld(storage: ChunkStorage): Promise<void> {
  const earlier = indexedDbStorage();
  const missing = new Set<string>();
  for await (const key of earlier.keys?.() ?? []) if (key.startsWith(PREFIX)) missing.add(key.slice(PREFIX.length));
  for await (const key of storage.keys?.() ?? []) missing.delete(key);
  await Promise.all(
    [...missing].map(async (key) => {
      const bytes = await earlier.get(PREFIX + key);
      // Another tab may have saved this chunk meanwhile.
      if (bytes) await storage.update?.(key, (stored) => (stored ?? bytes).slice());
    }),
  );
}
