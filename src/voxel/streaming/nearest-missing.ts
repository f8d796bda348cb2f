import type { Chunk } from "../../cells/store/chunk.js";
import type { AnchorHost, ChunkAnchor } from "./anchors.js";

/**
 * Up to `count` of the chunks that anchors miss and that `accept` takes, nearest to their anchor first. It takes one
 * distance at a time from every anchor's list, so it never sorts them all. Anchors that are ready stop waiting.
 */
export function nearestMissing(
  { waiting, chunks }: AnchorHost,
  count: number,
  accept: (chunk: Chunk) => boolean,
): Chunk[] {
  let cursors: { anchor: ChunkAnchor; missing: readonly Chunk[]; at: number }[] = [];
  for (const anchor of waiting) {
    const missing = anchor.listMissing();
    if (anchor.ready) waiting.delete(anchor);
    else cursors.push({ anchor, missing, at: missing.length - 1 });
  }
  const found = new Set<Chunk>();
  for (let distance = 0; cursors.length > 0 && found.size < count; cursors = cursors.filter(({ at }) => at >= 0)) {
    let nextDistance = Infinity;
    for (const cursor of cursors) {
      const { anchor, missing } = cursor;
      for (; cursor.at >= 0 && found.size < count; cursor.at--) {
        const chunk = missing[cursor.at];
        const arrived = chunks.has(chunk);
        if (arrived) anchor.passedOver++;
        if (arrived || !accept(chunk)) continue;
        if (anchor.distanceTo(chunk) > distance) {
          nextDistance = Math.min(nextDistance, anchor.distanceTo(chunk));
          break;
        }
        found.add(chunk);
      }
    }
    distance = nextDistance;
  }
  return [...found];
}
