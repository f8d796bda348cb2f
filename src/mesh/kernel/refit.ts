import { least, loadVertex, most } from "./lanes";
import {
  LANE_BYTES,
  LEAF_COUNT_MASK,
  LINKS,
  MAX_SIDES,
  NODE_BYTES,
  NODE_COUNT,
  NODES_AT,
  ROUNDING,
  TRIANGLE_BYTES,
  TRIANGLES_AT,
} from "./layout";

/** Fits every box to the vertices. Children come after their parents, so one pass from the back does it. */
export function refit(tree: usize): void {
  const triangles = tree + load<u32>(tree, TRIANGLES_AT);
  const nodes = tree + load<u32>(tree, NODES_AT);
  for (let node = nodes + load<u32>(tree, NODE_COUNT) * NODE_BYTES; node > nodes; ) {
    node -= NODE_BYTES;
    for (let lane = node; lane < node + LANE_BYTES; lane += 4) {
      const link = load<i32>(lane, LINKS);
      if (link < 0) fitLeaf(lane, tree, triangles + (~link & ~LEAF_COUNT_MASK), ~link & LEAF_COUNT_MASK);
      else fitNode(lane, nodes + link);
    }
  }
}

function fitLeaf(lane: usize, tree: usize, first: usize, count: i32): void {
  let low = f32x4.splat(f32.MAX_VALUE);
  let high = f32x4.neg(low);
  for (let triangle = first; triangle < first + count * TRIANGLE_BYTES; triangle += TRIANGLE_BYTES) {
    const a = loadVertex(tree, triangle);
    const b = loadVertex(tree, triangle + 4);
    const c = loadVertex(tree, triangle + 8);
    low = f32x4.pmin(low, least(a, b, c));
    high = f32x4.pmax(high, most(a, b, c));
  }
  // The vertices may have been rounded from doubles.
  const share = f32x4.splat(f32(ROUNDING / 4));
  low = f32x4.sub(low, f32x4.mul(f32x4.abs(low), share));
  high = f32x4.add(high, f32x4.mul(f32x4.abs(high), share));
  v128.store32_lane(lane, low, 0);
  v128.store32_lane(lane + LANE_BYTES, low, 1);
  v128.store32_lane(lane + 2 * LANE_BYTES, low, 2);
  v128.store32_lane(lane + MAX_SIDES, high, 0);
  v128.store32_lane(lane + MAX_SIDES + LANE_BYTES, high, 1);
  v128.store32_lane(lane + MAX_SIDES + 2 * LANE_BYTES, high, 2);
}

function fitNode(lane: usize, child: usize): void {
  for (let side = 0; side < MAX_SIDES; side += LANE_BYTES) {
    let low = v128.load(child + side);
    let high = v128.load(child + side, MAX_SIDES);
    low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
    high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
    v128.store32_lane(lane + side, f32x4.pmin(low, v128.shuffle<f32>(low, low, 1, 0, 3, 2)), 0);
    v128.store32_lane(lane + side + MAX_SIDES, f32x4.pmax(high, v128.shuffle<f32>(high, high, 1, 0, 3, 2)), 0);
  }
}
