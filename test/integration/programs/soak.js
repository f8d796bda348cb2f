// node --expose-gc soak.js <build folder> <subject>
// A million mixed edits and queries in a region that keeps moving on. Throws at a wrong answer; prints the memory in
// use after a fifth of them and at the end.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Random } from "../../support/random.ts";

const [folder, name] = process.argv.slice(2);
const library = await import(pathToFileURL(`${folder}/index.js`));
const { BodyGrid, BspTree, createHit, Hits, Matches, PolygonBsp, SegmentStream, TileGrid, VoxelStore } = library;

const STEPS = 1_000_000;
const ITEMS = 1500;
const SIDE = 48;
const STEPS_PER_CHECK = 2000;
const random = new Random(1);

const vec = ([x, y, z = 0]) => ({ x, y, z });
const asBox = ([min, max]) => ({ min: vec(min), max: vec(max) });
const cornerNear = (dimensions, drift) =>
  [drift, 0, 0].slice(0, dimensions).map((at) => at + random.int(-SIDE, SIDE) / 2);
const boxAt = (min, size) => [min, min.map((at) => at + size())];

// A subject gives its index, the boxes that it should hold, and an edit around x = `drift`.

function cells(index) {
  const held = new Map();
  function edit(drift) {
    const cell = cornerNear(index.dimensions, drift).map(Math.floor);
    index.set(...cell, random.int(1, 40));
    held.delete(String(cell));
    held.set(
      String(cell),
      boxAt(cell, () => 1),
    );
    if (held.size <= ITEMS) return;
    const [[key, [oldest]]] = held;
    index.set(...oldest, 0);
    held.delete(key);
  }
  return { index, edit, boxes: () => held.values() };
}

function streamedVoxels() {
  // Storage that forgets what lies far behind, so that any growth is the store's.
  const saved = new Map();
  const set = (key, bytes) => {
    saved.set(key, bytes);
    if (saved.size > 600) saved.delete([...saved.keys()][1]);
  };
  const index = new VoxelStore({ storage: { get: (key) => saved.get(key), set }, maxChunks: 500 });
  const anchor = index.anchor(vec([0, 0]), 3);
  const subject = cells(index);
  const settle = (drift) => {
    anchor.moveTo(vec([drift, 0]));
    return index.settle();
  };
  return { ...subject, settle };
}

function bodies(dimensions) {
  const index = new BodyGrid({ dimensions });
  const held = new Map();
  let nextId = 0;
  function edit(drift) {
    const id = random.chance(0.5) ? nextId++ : Math.max(nextId - random.int(1, ITEMS), 0);
    const scale = random.pick([1e-3, 0.3, 0.3, 0.3, 1, random.chance(0.01) ? 30 : 1]);
    held.set(
      id,
      boxAt(cornerNear(dimensions, drift + random.next()), () => scale * random.float(0.5, 1)),
    );
    index.set(id, asBox(held.get(id)));
    if (held.delete(nextId - ITEMS - 1)) index.delete(nextId - ITEMS - 1);
    if (random.chance(1e-4)) assert.equal(index.pairs().length, countPairs([...held.values()]));
  }
  return { index, edit, boxes: () => held.values() };
}

/** Squares that face along x, each of which is its own flat box, and two triangles. */
function triangles() {
  const squares = Array.from({ length: ITEMS }, () => cornerNear(3, random.next())).map(([x, y, z]) => [
    [x, y, z],
    [x, y + 1, z + 1],
  ]);
  const positions = squares.flatMap(([[x, y, z], [, v, w]]) => [x, y, z, x, v, z, x, v, w, x, y, z, x, v, w, x, y, w]);
  return { index: new BspTree({ positions }), edit() {}, boxes: () => squares, still: true, hollow: true };
}

function track() {
  const load = (_, segment) => {
    const content = new BodyGrid({ dimensions: 3 });
    const box = boxAt([segment % 7, (segment % 11) - 5, (segment % 5) - 2], () => 3);
    content.set(0, asBox(box));
    return { content, box };
  };
  const geometry = ({ content }) => content;
  const index = new SegmentStream({
    dimensions: 3,
    axis: "x",
    track: () => 0,
    segmentLength: 10,
    ahead: 99,
    behind: 99,
    load,
    geometry,
  });
  const placed = ({ content, offset }) => content.box.map(([x, y, z]) => [x + offset.x, y, z]);
  return { index, edit: () => index.advance(random.float(0, 0.5)), boxes: () => index.live.map(placed), still: true };
}

/** Parallel panes, so that on either side of the eye the further one must be drawn first. */
function drawingOrder() {
  const places = Array.from({ length: 60 }, () => random.float(-SIDE, SIDE));
  const tree = new PolygonBsp({ positions: places.flatMap((x) => [x, 0, 0, x, 1, 0, x, 0, 1]) });
  const order = new Uint32Array(tree.pieces.count);
  function ask(_subject, _drift, checked) {
    const eye = vec(cornerNear(3, random.next()));
    tree.backToFront({ eye }, order);
    if (checked === undefined) return;
    const gaps = Array.from(order, (piece) => places[tree.pieces.sources[piece]] - eye.x);
    for (const side of [-1, 1]) {
      const furthestFirst = places.map((x) => side * (x - eye.x)).sort((a, b) => b - a);
      assert.deepEqual(
        gaps.map((gap) => side * gap).filter((gap) => gap > 0),
        furthestFirst.filter((gap) => gap > 0),
      );
    }
  }
  return { edit: ask, ask, still: true };
}

const SUBJECTS = {
  tiles: () => cells(new TileGrid()),
  voxels: () => cells(new VoxelStore()),
  "streamed voxels": streamedVoxels,
  "2D bodies": () => bodies(2),
  "3D bodies": () => bodies(3),
  triangles,
  "drawing order": drawingOrder,
  track,
};

const gap = ([min, max], point) => Math.hypot(...point.map((at, axis) => Math.max(min[axis] - at, at - max[axis], 0)));
const overlap = ([min, max], [low, high]) => min.every((at, axis) => at < high[axis] && max[axis] > low[axis]);

const countPairs = (boxes) => boxes.reduce((n, a, i) => n + boxes.filter((b, j) => j < i && overlap(a, b)).length, 0);

/** When `mover`, going by `step`, first meets `box`; Infinity if it does not within the step. */
function meeting([min, max], [low, high], step) {
  const times = step.map((by, axis) => [(min[axis] - high[axis]) / by, (max[axis] - low[axis]) / by]);
  const enter = Math.max(0, ...times.map((pair) => Math.min(...pair)));
  return enter <= Math.min(1, ...times.map((pair) => Math.max(...pair))) ? enter : Infinity;
}

const [hit, matches, hits] = [createHit(), new Matches(), new Hits()];

function query({ index, boxes, hollow }, drift, checked) {
  const point = cornerNear(index.dimensions, drift).map((at) => at / 1.0001 + random.next());
  const box = boxAt(point, () => random.float(0.1, 2));
  const step = point.map(() => random.float(-6, 6));
  const least = (measure) => Math.min(...[...boxes()].map(measure));
  const agree = (ours, expected) =>
    assert(ours === expected || Math.abs(ours - expected) < 1e-7, `${ours} for ${expected}`);
  const kind = checked ?? random.int(0, 3);
  const check = checked !== undefined;
  if (kind === 0) {
    const { length } = index.overlap(asBox(box), undefined, matches);
    const expected = check && [...boxes()].filter((item) => overlap(item, box)).length;
    if (check) assert(length >= expected && length <= (hollow ? 2 : 1) * expected, `${length} for ${expected}`);
  } else if (kind === 1) {
    const distance = index.nearest(vec(point), undefined, hits).distanceAt(0);
    if (check)
      agree(
        distance,
        least((item) => gap(item, point)),
      );
  } else if (kind === 2) {
    const ray = { origin: vec(point), direction: vec(step), length: Math.hypot(...step) };
    const t = index.raycast(ray, { unloaded: "empty" }, hit)?.t ?? Infinity;
    if (check)
      agree(
        t,
        least((item) => meeting(item, [point, point], step)),
      );
  } else {
    const t = index.sweep(asBox(box), vec(step), { unloaded: "empty" }, hit)?.t ?? Infinity;
    if (check)
      agree(
        t,
        least((item) => meeting(item, box, step)),
      );
  }
}

function memoryInUse() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const subject = SUBJECTS[name]();
const { ask = query } = subject;
const memory = [];
for (let step = 0; step < STEPS; step += 2) {
  const drift = subject.still ? 0 : Math.floor(step / 500);
  if (step % 500 === 0) await subject.settle?.(drift);
  subject.edit(drift);
  ask(subject, drift);
  if (step % STEPS_PER_CHECK === 0) for (const kind of [0, 1, 2, 3]) ask(subject, drift, kind);
  if (step === STEPS / 5) memory.push(memoryInUse());
}
console.log(JSON.stringify([...memory, memoryInUse()]));
