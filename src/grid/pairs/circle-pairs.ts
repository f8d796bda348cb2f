import { LEAST_SLACK, SIZE_SLACK } from "../bodies/body-boxes.js";
import type { Buckets } from "../bodies/index/buckets.js";
import { cellNumber, type Tier } from "../bodies/index/tier.js";
import { FIRST, type Pairs } from "./pairs.js";

/** Room is made for this many pairs at a time. */
const BATCH = 1024;
/** Up to this many keys stay in the cache, so that looking one up beats working it out. */
const MAX_CACHED = 32_768;

/**
 * The 2D loop of `PairFinder` for circles alone, which goes straight from the cells to the list. It returns the first
 * entry that it cannot take, which is also one that all but touches a neighbour.
 */
export function listCircles(buckets: Buckets, tier: Tier, first: number, last: number, out: Pairs): number {
  const words = out.reservePairs(BATCH);
  if (words === undefined) return first;
  const { starts, boxes, keyOf, slots, ids } = buckets;
  const { rowStep, cellsPerX, cellsPerY, firstBucket } = tier;
  const mask = tier.bucketCount - 1;
  const lastKey = firstBucket + mask - rowStep - 1;
  const largest = 2 * tier.sizeX;
  const isCached = slots.length < MAX_CACHED;
  let end = 2 * out.length;
  const most = end + 2 * BATCH;
  let entry = first;
  for (; entry < last; entry++) {
    const minX = boxes[entry << 2];
    const minY = boxes[(entry << 2) | 1];
    const key = isCached
      ? keyOf[slots[entry]]
      : firstBucket + (cellNumber(minX * cellsPerX, minY * cellsPerY, rowStep) & mask);
    if (key > lastKey) break;
    const rowEnd = starts[key + 2];
    const gap = starts[key + rowStep - 1] - rowEnd;
    const to = starts[key + rowStep + 2] - gap;
    if (end + 2 * (to - entry) > most) break;
    // Lengths are doubled.
    const size = boxes[(entry << 2) | 2] - minX;
    const x = 2 * minX + size;
    const y = 2 * minY + size;
    const slack = (Math.abs(x) + Math.abs(y) + largest) * SIZE_SLACK + LEAST_SLACK;
    const id = ids[entry];
    let at = end;
    let next = entry + 1;
    for (; next < to; next++) {
      const other = (next + (gap & ((rowEnd - 1 - next) >> 31))) | 0;
      const left = boxes[other << 2];
      const right = boxes[(other << 2) | 2];
      const dx = left + right - x;
      const dy = 2 * boxes[(other << 2) | 1] + (right - left) - y;
      const reach = right - left + size;
      const excess = dx * dx + dy * dy - reach * reach;
      if (!(Math.abs(excess) > (2 * reach + slack) * slack)) break;
      const side = FIRST ^ +(id >>> 0 > ids[other] >>> 0);
      words[at | side] = id;
      words[at | (side ^ 1)] = ids[other];
      at = (at + (+(excess < 0) << 1)) | 0;
    }
    if (next < to) break;
    end = at;
  }
  out.endPairsAt(end >> 1);
  return entry;
}
