// Each of these goes on from the query's stack until it has found some triangles, and returns how many: 0 at the end.
// In between, the caller tests them and may lower the limit.

import { cullForRay, cullForShape, gather, keepsBest } from "./cull";
import { dot, least, most } from "./lanes";
import {
  BEST,
  BOUNDS,
  ENTRIES,
  FOUND,
  HIGH,
  INVERSE,
  LANE_BYTES,
  LEAF_COUNT_MASK,
  LEAF_SIZE,
  LIMIT,
  LINKS,
  LOW,
  MAX_FOUND,
  MAX_SIDES,
  NODES_AT,
  PLANE_COUNT,
  PLANES,
  ROUNDING,
  STACK,
  TOP,
  TRIANGLE_BYTES,
  TRIANGLES_AT,
} from "./layout";

const RAY = 0;
const SWEPT = 1;
const NEAR = 2;
const IN_PLANES = 3;
const ENTRY_BYTES = 8;

export function nextOnRay(query: usize, tree: usize): i32 {
  return inline.always(traverse(query, tree, RAY));
}

/** A shape that is still has no move, and a limit of 0. */
export function nextSwept(query: usize, tree: usize): i32 {
  return inline.always(traverse(query, tree, SWEPT));
}

export function nextNear(query: usize, tree: usize): i32 {
  return inline.always(traverse(query, tree, NEAR));
}

/** Every triangle of the leaves that meet the region, and lie outside none of the planes. */
export function nextInPlanes(query: usize, tree: usize): i32 {
  return inline.always(traverse(query, tree, IN_PLANES));
}

/** Depth first, with the nearest child first. */
function traverse(query: usize, tree: usize, kind: i32): i32 {
  const triangles = tree + load<u32>(tree, TRIANGLES_AT);
  const nodes = tree + load<u32>(tree, NODES_AT);
  const lowersLimit = (kind === NEAR || kind === SWEPT) && keepsBest(query);
  let limit = inline.always(limitFor(query, kind));
  // The sides of a box that the move meets first, and those of the region that meet them.
  const nearX: usize = MAX_SIDES * (load<u32>(query, INVERSE) >>> 31);
  const nearY: usize = MAX_SIDES * (load<u32>(query, INVERSE + 4) >>> 31);
  const nearZ: usize = MAX_SIDES * (load<u32>(query, INVERSE + 8) >>> 31);
  const frontX = v128.load32_splat(query + HIGH - nearX / 4);
  const frontY = v128.load32_splat(query + HIGH - nearY / 4, 4);
  const frontZ = v128.load32_splat(query + HIGH - nearZ / 4, 8);
  const backX = v128.load32_splat(query + LOW + nearX / 4);
  const backY = v128.load32_splat(query + LOW + nearY / 4, 4);
  const backZ = v128.load32_splat(query + LOW + nearZ / 4, 8);
  const inverseX = v128.load32_splat(query, INVERSE);
  const inverseY = v128.load32_splat(query, INVERSE + 4);
  const inverseZ = v128.load32_splat(query, INVERSE + 8);
  const zero = f32x4.splat(0);

  const stack = query + STACK;
  let top = stack + load<u32>(query, TOP);
  let found = 0;
  while (top > stack) {
    top -= ENTRY_BYTES;
    if (load<f32>(top, 4) > limit) continue;
    let link = load<i32>(top);
    while (link >= 0) {
      const node = nodes + link;
      const beforeX = f32x4.sub(v128.load(node + nearX), frontX);
      const beforeY = f32x4.sub(v128.load(node + nearY, LANE_BYTES), frontY);
      const beforeZ = f32x4.sub(v128.load(node + nearZ, 2 * LANE_BYTES), frontZ);
      const pastX = f32x4.sub(v128.load(node + (nearX ^ MAX_SIDES)), backX);
      const pastY = f32x4.sub(v128.load(node + (nearY ^ MAX_SIDES), LANE_BYTES), backY);
      const pastZ = f32x4.sub(v128.load(node + (nearZ ^ MAX_SIDES), 2 * LANE_BYTES), backZ);
      let entries = zero;
      let exits = f32x4.splat(limit);
      if (kind === NEAR) {
        const x = most(zero, beforeX, f32x4.neg(pastX));
        const y = most(zero, beforeY, f32x4.neg(pastY));
        const z = most(zero, beforeZ, f32x4.neg(pastZ));
        entries = dot(x, y, z, x, y, z);
      } else {
        // The slab test of Kay and Kajiya.
        entries = f32x4.pmax(
          zero,
          most(f32x4.mul(beforeX, inverseX), f32x4.mul(beforeY, inverseY), f32x4.mul(beforeZ, inverseZ)),
        );
        const leaves = least(f32x4.mul(pastX, inverseX), f32x4.mul(pastY, inverseY), f32x4.mul(pastZ, inverseZ));
        exits = f32x4.pmin(exits, f32x4.mul(leaves, f32x4.splat(f32(1 + ROUNDING))));
      }
      let met = i32x4.bitmask(f32x4.le(entries, exits));
      if (kind === IN_PLANES) met &= ~outsidePlanes(query, node);

      link = -1;
      if (met === 0) break;
      let lane = 4 * ctz(met);
      link = load<i32>(node + lane, LINKS);
      met &= met - 1;
      if (met === 0) continue;

      // The nearest is kept in hand, and the others are sorted onto the stack.
      v128.store(query, entries, ENTRIES);
      let entry = load<f32>(query + lane, ENTRIES);
      for (const floor = top; met !== 0; met &= met - 1, top += ENTRY_BYTES) {
        lane = 4 * ctz(met);
        const otherEntry = load<f32>(query + lane, ENTRIES);
        const other = load<i32>(node + lane, LINKS);
        const isNearer = otherEntry < entry;
        const laterEntry = select(entry, otherEntry, isNearer);
        const later = select(link, other, isNearer);
        entry = select(otherEntry, entry, isNearer);
        link = select(other, link, isNearer);
        let at = top;
        for (; at > floor && load<f32>(at - 4) < laterEntry; at -= ENTRY_BYTES)
          store<i64>(at, load<i64>(at - ENTRY_BYTES));
        store<i32>(at, later);
        store<f32>(at, laterEntry, 4);
      }
    }

    const count = ~link & LEAF_COUNT_MASK;
    if (count === 0) continue;
    const first = triangles + (~link & ~LEAF_COUNT_MASK);
    let kept = (1 << count) - 1;
    if (kind === RAY) kept &= inline.always(cullForRay(query, inline.always(gather(query, tree, first, count))));
    else if (kind !== IN_PLANES) kept &= cullForShape(query, gather(query, tree, first, count), kind === NEAR);
    for (; kept !== 0; kept &= kept - 1, found++) {
      store<usize>(query + 4 * found, first - tree + TRIANGLE_BYTES * ctz(kept), FOUND);
      if (lowersLimit) store<f32>(query + 4 * found, load<f32>(query + 4 * ctz(kept), ENTRIES), BOUNDS);
    }
    if (lowersLimit) {
      found = dropFurther(query, found);
      limit = inline.always(limitFor(query, kind));
    }
    // One hit of a ray or near a point rules out most of the rest.
    if (found > (kind === RAY || (kind === NEAR && !lowersLimit) ? 0 : MAX_FOUND - LEAF_SIZE)) break;
  }
  store<u32>(query, top - stack, TOP);
  return found;
}

/** Draws the query's limit in to its best score, and returns it in the units of the entries: squared, near a point. */
function limitFor(query: usize, kind: i32): f32 {
  const best = load<f32>(query, BEST);
  if ((kind === NEAR || kind === SWEPT) && best < load<f32>(query, LIMIT)) store<f32>(query, max<f32>(best, 0), LIMIT);
  return kind === NEAR ? load<f32>(query, LIMIT) * load<f32>(query, LIMIT) : load<f32>(query, LIMIT);
}

/** Keeps the triangles found that may still be the best, and returns how many. */
function dropFurther(query: usize, found: i32): i32 {
  let kept = 0;
  for (let from = query, end = query + 4 * found; from < end; from += 4) {
    const bound = load<f32>(from, BOUNDS);
    store<u32>(query + 4 * kept, load<u32>(from, FOUND), FOUND);
    store<f32>(query + 4 * kept, bound, BOUNDS);
    kept += i32(!(bound > load<f32>(query, BEST)));
  }
  return kept;
}

/** A bit for each child whose box lies outside some plane. */
function outsidePlanes(query: usize, node: usize): i32 {
  let outside = 0;
  for (let plane = query + PLANES, end = plane + 16 * load<u32>(query, PLANE_COUNT); plane < end; plane += 16) {
    const x = v128.load(node + MAX_SIDES * usize(load<f32>(plane) > 0));
    const y = v128.load(node + MAX_SIDES * usize(load<f32>(plane, 4) > 0), LANE_BYTES);
    const z = v128.load(node + MAX_SIDES * usize(load<f32>(plane, 8) > 0), 2 * LANE_BYTES);
    const side = dot(x, y, z, v128.load32_splat(plane), v128.load32_splat(plane, 4), v128.load32_splat(plane, 8));
    outside |= i32x4.bitmask(f32x4.lt(f32x4.add(side, v128.load32_splat(plane, 12)), f32x4.splat(0)));
  }
  return outside;
}
