import { BVH, HybridBuilder } from "bvh.js";
import { RBush3D } from "rbush-3d";
import { settings } from "../../harness.js";
import { Matches, Pairs } from "../../library.js";
import { race } from "../../measure.js";
import { formatTime } from "../../table.js";
import { records, vector } from "../../vectors.js";
import { Crowd } from "../../worlds/crowd.js";
import { Random } from "../../worlds/random.js";
import {
  addId,
  addPair,
  BODIES,
  countAndSum,
  flatbushOf,
  flatbushSettings,
  frameRow,
  gridOf,
  loadBox,
  loadBvhBox,
  loadRect,
  sumMatches,
} from "./shared.js";

const LAYOUTS = ["uniform", "clustered", "mixed"];

// Every body moves, then all pairs are listed.

const moveInBulk = (grid, { boxes }) => grid.setBoxes(boxes);

function moveOneByOne(grid, { boxes, count }) {
  const box = { min: vector(), max: vector() };
  for (let id = 0; id < count; id++) {
    loadRect(box, boxes, 4 * id);
    grid.set(id, box);
  }
}

function ourFrame(crowd, move) {
  const grid = gridOf(crowd);
  const pairs = new Pairs();
  return () => {
    move(grid, crowd);
    return countAndSum(grid.pairs(undefined, pairs));
  };
}

function flatbushFrame(crowd, nodeSize, Floats) {
  const index = flatbushOf(crowd, nodeSize, Floats);
  let [current, count, sum] = [0, 0, 0];
  const notePair = (other) => {
    if (other > current) {
      count++;
      sum = addPair(sum, current, other);
    }
    return false;
  };
  // Visiting the boxes in the tree's own order keeps its nodes in the cache.
  index.search(-Infinity, -Infinity, Infinity, Infinity, (id, minX, minY, maxX, maxY) => {
    current = id;
    // With a filter that refuses all, this is `search` without its result array.
    return index.collides(minX, minY, maxX, maxY, notePair);
  });
  return [count, sum];
}

function frame2d(layout, move) {
  const crowd = new Crowd(layout, BODIES, 2);
  return {
    prepare: () => crowd.moveAll(),
    ours: ourFrame(crowd, move),
    peers: flatbushSettings((nodeSize, Floats) => () => flatbushFrame(crowd, nodeSize, Floats)),
  };
}

function rbushFrame({ boxes, count }, nodeSize) {
  const tree = new RBush3D(nodeSize);
  const item = (_, id) => ({ minX: 0.5, minY: 0.5, minZ: 0.5, maxX: 0.5, maxY: 0.5, maxZ: 0.5, id });
  const items = Array.from({ length: count }, item);
  return () => {
    for (const item of items) {
      const at = 6 * item.id;
      item.minX = boxes[at];
      item.minY = boxes[at + 1];
      item.minZ = boxes[at + 2];
      item.maxX = boxes[at + 3];
      item.maxY = boxes[at + 4];
      item.maxZ = boxes[at + 5];
    }
    tree.clear().load(items);
    let [pairs, sum] = [0, 0];
    for (const item of tree.all()) {
      for (const other of tree.search(item)) {
        if (other.id <= item.id) continue;
        pairs++;
        sum = addPair(sum, item.id, other.id);
      }
    }
    return [pairs, sum];
  };
}

function frame3d() {
  const crowd = new Crowd("uniform", 10_000, 3);
  return {
    prepare: () => crowd.moveAll(),
    ours: ourFrame(crowd, moveInBulk),
    peers: settings("nodes of", [4, 8, 16, 32], (nodeSize) => rbushFrame(crowd, nodeSize)),
  };
}

async function measureScaling() {
  const limit = 2.5;
  const [large, small] = [10 * BODIES, BODIES].map((count) => new Crowd("uniform", count, 2));
  const times = race({
    prepare() {
      large.moveAll();
      small.moveAll();
    },
    ours: ourFrame(large, moveInBulk),
    peers: { small: ourFrame(small, moveInBulk) },
  });
  const [perLarge, perSmall] = [times.ours / large.count, times.theirs / small.count];
  return {
    unit: "body",
    ours: formatTime(perLarge),
    theirs: formatTime(perSmall),
    ratio: perLarge / perSmall,
    floor: `≤ ${limit}`,
    holds: perLarge / perSmall <= limit,
    peer: "ours with 100k; this ratio is 1M over 100k",
    samples: times.samples,
  };
}

// A different 1% of the bodies move each frame, then 100 boxes are queried. In 3D, as bvh.js is.

/** A run is many frames long, so that the median cannot hide an occasional rebuild. */
const SPARSE = { frames: 50, moves: BODIES / 100, queries: 100, querySize: 3.3 };

function ourSparseFrames(crowd, script) {
  const grid = gridOf(crowd);
  const box = { min: vector(), max: vector() };
  const matches = new Matches();
  const sums = new Int32Array(SPARSE.frames * SPARSE.queries);
  return () => {
    const { ids, moved, queries } = script;
    for (let frame = 0; frame < SPARSE.frames; frame++) {
      for (let i = frame * SPARSE.moves; i < (frame + 1) * SPARSE.moves; i++) {
        loadBox(box, moved, 6 * i);
        grid.set(ids[i], box);
      }
      for (let i = frame * SPARSE.queries; i < (frame + 1) * SPARSE.queries; i++) {
        loadBox(box, queries, 6 * i);
        sums[i] = sumMatches(grid.overlap(box, undefined, matches));
      }
    }
    return sums;
  };
}

/** The tree holds enlarged boxes and hears of a move only when a body leaves its own. */
function bvhSparseFrames(crowd, script, margin) {
  const exact = Float32Array.from(crowd.boxes);
  const bvh = new BVH(new HybridBuilder());
  const nodes = Array.from({ length: crowd.count });
  const enlarged = nodes.map((_, id) => loadBvhBox(new Float32Array(6), exact, 6 * id, margin));
  bvh.createFromArray([...nodes.keys()], enlarged, (node) => {
    nodes[node.object] = node;
  });

  function move(id, moved, at) {
    const node = nodes[id];
    let escaped = false;
    for (let axis = 0; axis < 3; axis++) {
      const min = moved[at + axis];
      const max = moved[at + axis + 3];
      exact[6 * id + axis] = min;
      exact[6 * id + axis + 3] = max;
      escaped ||= min < node.box[2 * axis] || max > node.box[2 * axis + 1];
    }
    if (!escaped) return;
    loadBvhBox(node.box, moved, at, margin);
    bvh.move(node, 0);
  }

  const query = new Float32Array(6);
  let sum = 0;
  function noteCandidate(id) {
    for (let axis = 0; axis < 3; axis++) {
      if (exact[6 * id + axis] > query[2 * axis + 1] || exact[6 * id + axis + 3] < query[2 * axis]) return false;
    }
    sum = addId(sum, id);
    return false;
  }

  const sums = new Int32Array(SPARSE.frames * SPARSE.queries);
  return () => {
    const { ids, moved, queries } = script;
    for (let frame = 0; frame < SPARSE.frames; frame++) {
      for (let i = frame * SPARSE.moves; i < (frame + 1) * SPARSE.moves; i++) move(ids[i], moved, 6 * i);
      for (let i = frame * SPARSE.queries; i < (frame + 1) * SPARSE.queries; i++) {
        sum = 0;
        bvh.intersectsBox(loadBvhBox(query, queries, 6 * i, 0), noteCandidate);
        sums[i] = sum;
      }
    }
    return sums;
  };
}

function sparseFrames() {
  const crowd = new Crowd("uniform", BODIES, 3);
  const random = new Random(3);
  const ids = new Int32Array(SPARSE.frames * SPARSE.moves);
  const script = { ids, moved: new Float64Array(6 * ids.length), queries: new Float64Array() };
  return {
    count: SPARSE.frames,
    prepare() {
      for (let i = 0; i < ids.length; i++) {
        ids[i] = random.below(BODIES);
        crowd.move(ids[i]);
        script.moved.set(crowd.boxes.subarray(6 * ids[i], 6 * ids[i] + 6), 6 * i);
      }
      script.queries = records(SPARSE.frames * SPARSE.queries, () => crowd.randomBox(SPARSE.querySize));
    },
    ours: ourSparseFrames(crowd, script),
    peers: settings("margin", [0.25, 0.5, 1], (margin) => bvhSparseFrames(crowd, script, margin)),
  };
}

export const frameRows = [
  ...LAYOUTS.map((layout) => frameRow(`frame, bulk, ${layout}`, "flatbush", 4, () => frame2d(layout, moveInBulk))),
  ...LAYOUTS.map((layout) => frameRow(`frame, set, ${layout}`, "flatbush", 3, () => frame2d(layout, moveOneByOne))),
  frameRow("frame, 10k in 3D", "rbush-3d", 8, frame3d),
  frameRow("sparse moves, 100 queries", "bvh.js", 3, sparseFrames),
  { name: "bodies scaling to 1M", measure: measureScaling },
];
