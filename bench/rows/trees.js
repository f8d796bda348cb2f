import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { DoubleSide, Ray } from "three";
import { lazy, settings, speedRow } from "../harness.js";
import { BspTree, PolygonBsp } from "../library.js";
import { garbageOf, median, race, residentBytes, sampleSeconds } from "../measure.js";
import { formatBytes, formatTime } from "../table.js";
import { takeTurns } from "../turns.js";
import { loadVector, records, vector } from "../vectors.js";
import { Random } from "../worlds/random.js";
import { building, dragon, meshBvhOf, ourRays } from "./triangles.js";

const PUBLIC_MESHES = ["spot", "fandisk", "teapot", "suzanne", "dungeon", "nav_test"];
/** The least ratio of time / (n log n) on a mesh to that on one ten times as large. Quadratic growth gives 0.12. */
const GROWTH_FLOOR = 0.85;
const VIEWS = 20;

const countOf = ({ indices }) => indices.length / 3;

/** A closed ball of about `triangles`, wound outwards, with hills of height `relief`. */
function makeGlobe(triangles, relief) {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = 2 * rows;
  const positions = records((rows + 1) * columns, (vertex) => {
    const row = Math.floor(vertex / columns);
    const [down, around] = [row, vertex % columns].map((steps) => (Math.PI * steps) / rows);
    const ring = row % rows === 0 ? 0 : Math.sin(down);
    const [x, y, z] = [ring * Math.cos(around), Math.cos(down), ring * Math.sin(around)];
    return [x, y, z].map((value) => value * (1 + relief * Math.sin(9 * x + 1) * Math.sin(7 * y) * Math.cos(8 * z)));
  });
  const indices = records(rows * columns, (a) => {
    const b = a - (a % columns) + ((a + 1) % columns);
    return [a, b, b + columns, a, b + columns, a + columns];
  });
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

const globes = { "100k": lazy(() => makeGlobe(1e5, 0.2)), "1M": lazy(() => makeGlobe(1e6, 0.2)) };

// Drawing order.

export const testMeshes = lazy(async () => {
  const { tsImport } = await import("tsx/esm/api");
  return tsImport("../../test/support/meshes.ts", import.meta.url);
});

function publicMeshRow(task, name, measureOn) {
  async function measure() {
    const { hasData, loadMesh } = await testMeshes();
    return hasData ? measureOn(loadMesh(name)) : { peer: "skipped: no shared/data beside the clone" };
  }
  return { name: `trees ${task}, ${name}`, measure };
}

async function cutting(mesh) {
  const pieces = new PolygonBsp(mesh).pieces.count / countOf(mesh);
  const [samples] = await sampleSeconds(() => new PolygonBsp(mesh));
  return {
    unit: "build",
    ours: formatTime(median(samples)),
    samples,
    peer: `none; ${countOf(mesh)} triangles, ${pieces.toFixed(2)} pieces each`,
  };
}

/** Beside the usual stand-in, which is not exact, so the answers are not compared. */
function ordering(mesh) {
  const { positions, indices } = mesh;
  const random = new Random(9);
  const reach = positions.reduce((most, value) => Math.max(most, Math.abs(value)));
  const eyes = records(VIEWS, () => random.direction().map((step) => step * reach));
  const view = { eye: vector() };
  const fromEachEye = (order) => () => {
    for (let i = 0; i < VIEWS; i++) {
      loadVector(view.eye, eyes, 3 * i);
      order();
    }
  };

  const tree = new PolygonBsp(mesh);
  const out = new Uint32Array(tree.pieces.count);
  const ours = fromEachEye(() => tree.backToFront(view, out));

  const centres = records(countOf(mesh), (triangle) =>
    [0, 1, 2].map((axis) =>
      indices.subarray(3 * triangle, 3 * triangle + 3).reduce((sum, v) => sum + positions[3 * v + axis] / 3, 0),
    ),
  );
  // A distance in the high half of each key and its triangle in the low half need no comparator.
  const keys = new BigUint64Array(countOf(mesh));
  const [triangles, distances] = [new Uint32Array(keys.buffer), new Float32Array(keys.buffer)];
  const sort = fromEachEye(() => {
    const { x, y, z } = view.eye;
    for (let i = 0; i < keys.length; i++) {
      triangles[2 * i] = i;
      distances[2 * i + 1] = (centres[3 * i] - x) ** 2 + (centres[3 * i + 1] - y) ** 2 + (centres[3 * i + 2] - z) ** 2;
    }
    keys.sort();
  });

  const times = race({ ours, peers: { sort } });
  return {
    unit: "view",
    ours: formatTime(times.ours / VIEWS),
    theirs: formatTime(times.theirs / VIEWS),
    ratio: times.theirs / times.ours,
    garbage: (times.setting ? [ours, sort] : [ours])
      .map((run) => formatBytes(Math.round(garbageOf(run) / VIEWS)))
      .join(", "),
    peer: "sorting the uncut triangles by their centres",
    samples: times.samples,
  };
}

// Growth.

function growthRow(name, Tree, makeSmall, makeLarge) {
  async function measure() {
    const [small, large] = [makeSmall(), makeLarge()];
    const buildSmall = () => {
      for (let i = 0; i < 10; i++) new Tree(small);
    };
    const { ours, theirs, samples } = race({ long: true, ours: () => new Tree(large), peers: { buildSmall } });
    const [smallWork, largeWork] = [small, large].map((mesh) => countOf(mesh) * Math.log(countOf(mesh)));
    const ratio = theirs / 10 / smallWork / (ours / largeWork);
    const verdict = { ratio, floor: `≥ ${GROWTH_FLOOR}`, holds: ratio >= GROWTH_FLOOR };
    const peer = "ourselves on a tenth; the ratio is of time / (n log n)";
    return { unit: "build", ours: formatTime(ours), theirs: formatTime(theirs / 10), peer, samples, ...verdict };
  }
  return { name, measure };
}

async function bytesPerTriangle() {
  const [theirs, ours] = Object.values(globes).map((globe) => {
    const mesh = globe();
    return residentBytes(() => new BspTree(mesh)) / countOf(mesh);
  });
  const verdict = { ratio: theirs / ours, floor: `≥ ${GROWTH_FLOOR}`, holds: theirs / ours >= GROWTH_FLOOR };
  return {
    unit: "triangle",
    ours: formatBytes(ours),
    theirs: formatBytes(theirs),
    peer: "ourselves on 100k",
    samples: [ours],
    ...verdict,
  };
}

// Solids.

/** The peer's idiom: inside is where the first face that a ray meets looks away. */
function containment() {
  const mesh = globes["100k"]();
  const count = 10_000;
  const random = new Random(10);
  const points = records(count, () => [0, 0, 0].map(() => random.between(-1, 1)));
  const answering = (point, test) => {
    const answers = new Uint8Array(count);
    return () => {
      for (let i = 0; i < count; i++) {
        loadVector(point, points, 3 * i);
        answers[i] = test();
      }
      return answers;
    };
  };
  const tree = new BspTree(mesh);
  const point = vector();
  const ray = new Ray();
  ray.direction.set(1, 0, 0);
  return {
    count,
    ours: answering(point, () => tree.contains(point)),
    peers: settings("SAH, leaves of", [10, 2], (size) => {
      const bvh = meshBvhOf(mesh, size);
      return answering(ray.origin, () => bvh.raycastFirst(ray, DoubleSide)?.face.normal.x > 0);
    }),
  };
}

// Stored trees.

function openingRow(name, verify) {
  async function measure() {
    const bytes = dragon.tree().toBytes();
    const [samples] = await sampleSeconds(() => BspTree.fromBytes(bytes, { verify }));
    return { unit: "open", ours: formatTime(median(samples)), samples, peer: `none; ${formatBytes(bytes.length)}` };
  }
  return { name, measure };
}

/** By the wall clock, since the point is that the workers run at once. It needs two idle cores. */
async function sharedRays() {
  const stored = building.tree().toBytes();
  const bytes = new Uint8Array(new SharedArrayBuffer(stored.length));
  bytes.set(stored);
  const rays = building.rays(100_000);
  const expected = ourRays(building.tree(), rays)();
  const workers = [0, 1].map(
    () => new Worker(new URL("trees-worker.js", import.meta.url), { workerData: { bytes, rays } }),
  );
  const rates = [[], []];
  let failure;
  try {
    for (let round = 0; round < 18; round++) {
      takeTurns();
      const team = workers.slice(round % 2);
      const start = performance.now();
      for (const worker of team) worker.postMessage("cast");
      const replies = await Promise.all(team.map((worker) => once(worker, "message")));
      // The first rounds warm up.
      if (round >= 4) rates[round % 2].push((team.length * expected.length * 1000) / (performance.now() - start));
      if (replies.some(([answers]) => answers.some((answer, i) => answer !== expected[i]))) {
        failure = "A worker's answers differ from the main thread's.";
      }
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
  const [two, one] = rates.map(median);
  const samples = rates[0].map((rate) => 1 / rate);
  const [ours, theirs] = [two, one].map((rate) => `${(rate / 1e6).toFixed(2)}M rays`);
  return { unit: "second", ours, theirs, ratio: two / one, peer: "one worker, by the wall clock", failure, samples };
}

export const treeRows = [
  ...PUBLIC_MESHES.map((name) => publicMeshRow("cutting", name, cutting)),
  ...PUBLIC_MESHES.map((name) => publicMeshRow("drawing order", name, ordering)),
  growthRow(
    "trees growth, cutting a 100k ball",
    PolygonBsp,
    () => makeGlobe(1e4, 0),
    () => makeGlobe(1e5, 0),
  ),
  growthRow("trees growth, 1M triangles, time", BspTree, globes["100k"], globes["1M"]),
  { name: "trees growth, 1M triangles, memory", measure: bytesPerTriangle },
  speedRow({ name: "trees contains, 100k", unit: "query", peer: "three-mesh-bvh", floor: 1.5 }, containment),
  openingRow("trees fromBytes, dragon", true),
  openingRow("trees fromBytes, dragon, unverified", false),
  { name: "trees two workers, building", measure: sharedRays },
];
