// Builds a four-wide tree top down, by Wald's binned surface area heuristic. `refit` then fills in the boxes.

import { least, loadVertex, most } from "./lanes";
import {
  BUILD_BYTES,
  LEAF_SIZE,
  LINKS,
  MAX_SAH_DEPTH,
  NODE_BYTES,
  NODE_COUNT,
  NODES_AT,
  SCRATCH,
  TRIANGLE_BYTES,
  TRIANGLE_ID,
  TRIANGLES_AT,
} from "./layout";

// An item is a triangle's box, with its number in the last lane of the min. Centres are doubled, to save a step.
const MAX = 16;
const ITEM_ID = 12;

// A range of items: the bounds of the centres of its sample, where they begin and end, and the area of their box.
const FROM = 32;
const TO = 36;
const AREA = 40;
const RANGE_BYTES = 48;

// A bin: the box of its items and their number, and the area of all the bins from it on.
const BIN_COUNT = 32;
const AREA_ON = 36;
const BIN_BYTES = 48;
const MAX_BINS = 16;
/** A larger range is judged by a sample of one to two times this many, which leaves time to try every axis. */
const SAMPLE_SIZE: u32 = 64;
const ALL_AXES_FROM: u32 = 32;
const BINS: usize = SCRATCH;
const RANGES: usize = BINS + MAX_BINS * BIN_BYTES;

let items: usize = 0;
let nodes: usize = 0;
let nodeBytes: usize = 0;
// The best plane so far, in bins.
let leastCost: f32 = 0;
let bestAxis: usize = 0;
let bestScale: f32 = 0;
let bestBorder: f32 = 0;

/** The block holds its vertices and triangles. `scratch` lies past all the nodes that it may come to. */
export function build(tree: usize, count: u32, scratch: usize): void {
  const triangles = tree + load<u32>(tree, TRIANGLES_AT);
  items = scratch;
  nodes = tree + load<u32>(tree, NODES_AT);
  nodeBytes = 0;
  for (let id: u32 = 0; id < count; id++) {
    const triangle = triangles + id * TRIANGLE_BYTES;
    const a = loadVertex(tree, triangle);
    const b = loadVertex(tree, triangle + 4);
    const c = loadVertex(tree, triangle + 8);
    // As a Float32 that is not denormal, which would slow every sum.
    v128.store(items + id * BUILD_BYTES, i32x4.replace_lane(least(a, b, c), 3, id | 0x4000_0000));
    v128.store(items + id * BUILD_BYTES, f32x4.replace_lane(most(a, b, c), 3, 0), MAX);
  }
  setRange(RANGES, items, items + count * BUILD_BYTES);
  buildNode(RANGES, 0);
  store<u32>(tree, nodeBytes / NODE_BYTES, NODE_COUNT);

  for (let item = items, end = items + count * BUILD_BYTES; item < end; item += BUILD_BYTES) {
    const id = load<u32>(item, ITEM_ID) & 0x3fff_ffff;
    v128.store(item, v128.load(triangles + id * TRIANGLE_BYTES));
    store<u32>(item, id, TRIANGLE_ID);
  }
  for (let i: u32 = 0; i < count; i++) v128.store(triangles + i * TRIANGLE_BYTES, v128.load(items + i * BUILD_BYTES));
}

/** Splits the range at `first` into up to four there, the largest first, and returns the link of their node. */
function buildNode(first: usize, depth: i32): i32 {
  const link = nodeBytes;
  nodeBytes += NODE_BYTES;
  let end = first + RANGE_BYTES;
  for (; end < first + 4 * RANGE_BYTES; end += RANGE_BYTES) {
    let largest: usize = 0;
    for (let range = first; range < end; range += RANGE_BYTES) {
      if (i32(countOf(range)) <= LEAF_SIZE) continue;
      if (largest === 0 || load<f32>(range, AREA) > load<f32>(largest, AREA)) largest = range;
    }
    if (largest === 0) break;
    if (depth >= MAX_SAH_DEPTH || !splitByArea(largest, end)) splitByCount(largest, end);
  }

  v128.store(nodes + link, i32x4.splat(-1), LINKS);
  for (let range = first, lane = nodes + link; range < end; range += RANGE_BYTES, lane += 4) {
    const count = countOf(range);
    let child = ~i32(((load<usize>(range, FROM) - items) / BUILD_BYTES) * TRIANGLE_BYTES + count);
    if (i32(count) > LEAF_SIZE) {
      v128.store(end, v128.load(range));
      v128.store(end, v128.load(range, MAX), MAX);
      v128.store(end, v128.load(range, FROM), FROM);
      child = buildNode(end, depth + 1);
    }
    store<i32>(lane, child, LINKS);
  }
  return i32(link);
}

/** Moves the upper part of `range` to `other`. False if no plane parts its centres. */
function splitByArea(range: usize, other: usize): bool {
  const size = f32x4.sub(v128.load(range, MAX), v128.load(range));
  const x = f32x4.extract_lane(size, 0);
  const y = f32x4.extract_lane(size, 1);
  const z = f32x4.extract_lane(size, 2);
  leastCost = Infinity;
  if (countOf(range) < ALL_AXES_FROM) tryAxis(range, other, 4 * usize(y > x && y >= z) + 8 * usize(z > x && z > y));
  else for (let axis: usize = 0; axis < 12; axis += 4) tryAxis(range, other, axis);
  if (leastCost === Infinity) return false;

  // Lomuto's partition, which swaps at every step, since the processor cannot guess the sides.
  const from = load<usize>(range, FROM);
  const to = load<usize>(range, TO);
  const axis = bestAxis;
  const start = load<f32>(range + axis);
  const scale = bestScale;
  const border = bestBorder;
  let middle = from;
  for (let item = from; item < to; item += BUILD_BYTES) {
    const isBelow = placeOf(item, axis, start, scale) < border;
    const itemMin = v128.load(item);
    const itemMax = v128.load(item, MAX);
    v128.store(item, v128.load(middle));
    v128.store(item, v128.load(middle, MAX), MAX);
    v128.store(middle, itemMin);
    v128.store(middle, itemMax, MAX);
    middle += usize(isBelow) * BUILD_BYTES;
  }
  setRange(range, from, middle);
  setRange(other, middle, to);
  return true;
}

/** Keeps any plane across this axis that costs less than the best so far, and writes the areas of its two sides. */
function tryAxis(range: usize, other: usize, axis: usize): void {
  const binCount = min<u32>(MAX_BINS, 2 + (countOf(range) >> 2));
  const start = load<f32>(range + axis);
  const scale = (f32(binCount) * 0.999) / (load<f32>(range + axis, MAX) - start);
  if (!(scale < 1e30)) return;

  const binsEnd = BINS + binCount * BIN_BYTES;
  for (let bin = BINS; bin < binsEnd; bin += BIN_BYTES) {
    v128.store(bin, f32x4.splat(Infinity));
    v128.store(bin, f32x4.splat(-Infinity), MAX);
    store<u32>(bin, 0, BIN_COUNT);
  }
  let count = 0;
  for (
    let item = load<usize>(range, FROM), to = load<usize>(range, TO), step = stepIn(range);
    item < to;
    item += step
  ) {
    const bin = BINS + BIN_BYTES * i32(placeOf(item, axis, start, scale));
    v128.store(bin, f32x4.pmin(v128.load(bin), v128.load(item)));
    v128.store(bin, f32x4.pmax(v128.load(bin, MAX), v128.load(item, MAX)), MAX);
    store<u32>(bin, load<u32>(bin, BIN_COUNT) + 1, BIN_COUNT);
    count++;
  }

  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let bin = binsEnd - BIN_BYTES; bin > BINS; bin -= BIN_BYTES) {
    low = f32x4.pmin(low, v128.load(bin));
    high = f32x4.pmax(high, v128.load(bin, MAX));
    store<f32>(bin, areaOf(low, high), AREA_ON);
  }
  low = f32x4.splat(Infinity);
  high = f32x4.splat(-Infinity);
  // The first and the last bin each hold an item.
  for (let border: u32 = 1, below = 0, bin = BINS; border < binCount; border++, bin += BIN_BYTES) {
    low = f32x4.pmin(low, v128.load(bin));
    high = f32x4.pmax(high, v128.load(bin, MAX));
    below += load<i32>(bin, BIN_COUNT);
    const lowerArea = areaOf(low, high);
    const upperArea = load<f32>(bin + BIN_BYTES, AREA_ON);
    const cost = lowerArea * leavesFor(below) + upperArea * leavesFor(count - below);
    if (!(cost < leastCost)) continue;
    leastCost = cost;
    bestAxis = axis;
    bestScale = scale;
    bestBorder = f32(border);
    store<f32>(range, lowerArea, AREA);
    store<f32>(other, upperArea, AREA);
  }
}

/** A leaf costs the same however many of its lanes are in use. */
function leavesFor(count: u32): f32 {
  return f32(i32((count + LEAF_SIZE - 1) / LEAF_SIZE));
}

/** Between the items of a range's sample. It is odd, so as not to keep time with the two triangles of each square. */
function stepIn(range: usize): usize {
  return BUILD_BYTES * ((countOf(range) / SAMPLE_SIZE - u32(countOf(range) >= SAMPLE_SIZE)) | 1);
}

function splitByCount(range: usize, other: usize): void {
  const from = load<usize>(range, FROM);
  const count = countOf(range);
  const middle = from + ((count + LEAF_SIZE) / (2 * LEAF_SIZE)) * LEAF_SIZE * BUILD_BYTES;
  setRange(other, middle, load<usize>(range, TO));
  setRange(range, from, middle);
  // The count stands in for the area, so that the node's children come out even.
  store<f32>(range, f32(countOf(range)), AREA);
  store<f32>(other, f32(countOf(other)), AREA);
}

/** In bins. */
function placeOf(item: usize, axis: usize, start: f32, scale: f32): f32 {
  return (load<f32>(item + axis) + load<f32>(item + axis, MAX) - start) * scale;
}

function setRange(range: usize, from: usize, to: usize): void {
  store<usize>(range, from, FROM);
  store<usize>(range, to, TO);
  if (i32(to - from) <= LEAF_SIZE * BUILD_BYTES) return;
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let item = from, step = stepIn(range); item < to; item += step) {
    const center = f32x4.add(v128.load(item), v128.load(item, MAX));
    low = f32x4.pmin(low, center);
    high = f32x4.pmax(high, center);
  }
  v128.store(range, low);
  v128.store(range, high, MAX);
}

function countOf(range: usize): u32 {
  return (load<u32>(range, TO) - load<u32>(range, FROM)) / BUILD_BYTES;
}

/** Half the surface. */
function areaOf(low: v128, high: v128): f32 {
  const size = f32x4.sub(high, low);
  const faces = f32x4.mul(size, v128.shuffle<f32>(size, size, 1, 2, 0, 3));
  return f32x4.extract_lane(faces, 0) + f32x4.extract_lane(faces, 1) + f32x4.extract_lane(faces, 2);
}
