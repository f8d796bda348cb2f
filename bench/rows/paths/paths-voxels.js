import createGraph from "ngraph.graph";
import ngraph from "ngraph.path";
import { lazy } from "../../harness.js";
import { FlowField, VoxelPathfinder } from "../../library.js";
import { HEIGHT, WIDTH } from "../../worlds/hills.js";
import { hash, Random } from "../../worlds/random.js";
import { hills, ourStore, peerReader, storeOf } from "../voxels.js";
import { cacheRows, costsOf, pathRow, SEARCH } from "./paths-shared.js";
import { PlainGraph } from "./plain-graph.js";

const SIDE = 256;
const AREA = { from: { x: 0, y: 0, z: 0 }, to: { x: SIDE, y: HEIGHT, z: SIDE } };
/** How much of the hills' width lies beyond the chasm. */
const ISLAND = 200;
const QUERIES = 40;
const LINE = { shortest: 48, longest: 96 };
const [ROAD, MUD] = [8, 9];
const COSTS = { [ROAD]: 0.5, [MUD]: 3 };

const makeFinder = () => new VoxelPathfinder(ourStore(), { area: AREA });
const idOf = ({ x, y, z }) => x + SIDE * (z + SIDE * y);
const feetOf = ({ x, y, z }) => ({ x: x + 0.5, y, z: z + 0.5 });

/** The peer's graph: all the floor that a walker two voxels high can reach from the middle of the hills. */
const walkable = lazy(() => {
  const getVoxel = peerReader();
  const isFree = (x, z, from, to) => from >= to || (!getVoxel(x, from, z) && isFree(x, z, from + 1, to));
  function floorBeside({ x, y, z }, dx, dz) {
    if (Math.min(x + dx, z + dz) < 0 || Math.max(x + dx, z + dz) >= SIDE) return;
    return [y - 1, y, y + 1].find((floor) => {
      const head = Math.max(y, floor) + 2;
      return getVoxel(x + dx, floor - 1, z + dz) && isFree(x + dx, z + dz, floor, head) && isFree(x, z, y, head);
    });
  }
  function clearsCorner(cell, dx, dz, floor) {
    const top = Math.max(cell.y, floor);
    const clears = (i, k) => {
      const side = floorBeside(cell, i, k);
      return side <= top && Math.abs(side - floor) <= 1 && isFree(cell.x + i, cell.z + k, side, top + 2);
    };
    return clears(dx, 0) && clears(0, dz);
  }

  const graph = createGraph();
  const cells = [{ x: SIDE / 2, y: HEIGHT, z: SIDE / 2 }];
  while (!getVoxel(SIDE / 2, cells[0].y - 1, SIDE / 2)) cells[0].y--;
  graph.addNode(idOf(cells[0]), cells[0]);
  for (const cell of cells) {
    for (let way = 0; way < 9; way++) {
      const [dx, dz] = [(way % 3) - 1, Math.floor(way / 3) - 1];
      const y = floorBeside(cell, dx, dz);
      if (y === undefined || (dx !== 0 && dz !== 0 && !clearsCorner(cell, dx, dz, y))) continue;
      const next = { x: cell.x + dx, y, z: cell.z + dz };
      if (!graph.hasNode(idOf(next))) cells.push(graph.addNode(idOf(next), next).data);
      if (way > 4) graph.addLink(idOf(cell), idOf(next), Math.hypot(dx, y - cell.y, dz));
    }
  }
  return { graph, cells };
});

function pickQueries(count, accept = () => true) {
  const random = new Random(12);
  const queries = [];
  while (queries.length < count) {
    const ends = [random.pick(walkable().cells), random.pick(walkable().cells)];
    const query = { from: feetOf(ends[0]), to: feetOf(ends[1]), ids: ends.map(idOf) };
    if (accept(query)) queries.push(query);
  }
  return queries;
}

function againstNgraph() {
  const queries = pickQueries(QUERIES);
  const finder = makeFinder();
  const options = {
    distance: (_from, _to, link) => link.data,
    // The same estimate as ours.
    heuristic({ data: a }, { data: b }) {
      const dx = Math.abs(a.x - b.x);
      const dz = Math.abs(a.z - b.z);
      return dx + dz - (2 - Math.SQRT2) * Math.min(dx, dz) + (Math.sqrt(3) - Math.SQRT2) * Math.abs(a.y - b.y);
    },
  };
  const runOf = (peer) => () => queries.map(({ ids }) => peer.find(...ids));
  const peers = Object.fromEntries(
    ["nba", "aStar"].map((name) => [name, runOf(ngraph[name](walkable().graph, options))]),
  );
  const gap = ({ data: a }, { data: b }) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  const costOf = (answer) =>
    Array.isArray(answer) ? answer.slice(1).reduce((sum, node, i) => sum + gap(node, answer[i]), 0) : answer;
  const ours = () => costsOf(finder, queries, SEARCH);
  return { count: queries.length, ours, peers, digest: (answers) => answers.map(costOf), tolerance: 1e-6 };
}

/** A line and a searched path differ in length, so the answer is where each ends. */
function lineAgainstSearch() {
  const finder = makeFinder();
  const queries = pickQueries(200, ({ from, to }) => {
    const length = Math.hypot(to.x - from.x, to.z - from.z);
    return length >= LINE.shortest && length <= LINE.longest && finder.canGoStraight(from, to);
  });
  const runOf = (options) => () =>
    queries.map(({ from, to }) => idOf(finder.findPath(from, to, options).points.at(-1)));
  return { count: queries.length, ours: runOf({}), peers: { searching: runOf(SEARCH) } };
}

/** The hills with a road every 64 voxels, and mud in patches over a quarter of the rest. */
const weighted = lazy(() => {
  const { graph, cells } = walkable();
  const store = storeOf(hills());
  const floors = cells.map(({ x, y, z }) => {
    const isMuddy = hash((x >> 3) + SIDE * (z >> 3)) < 0.25;
    const value = x % 64 < 2 || z % 64 < 2 ? ROAD : isMuddy ? MUD : undefined;
    if (value !== undefined) store.set(x, y - 1, z, value);
    return { x, y, z, rate: COSTS[value] ?? 1 };
  });
  const numbers = new Map(cells.map((cell, number) => [idOf(cell), number]));
  const linksOf = (cell) =>
    [...graph.getLinks(idOf(cell))].map(({ fromId, toId }) => numbers.get(fromId === idOf(cell) ? toId : fromId));
  const queries = pickQueries(20).map((query) => ({ ...query, nodes: query.ids.map((id) => numbers.get(id)) }));
  const finder = new VoxelPathfinder(store, { area: AREA, costs: COSTS });
  return { finder, queries, plain: new PlainGraph(floors, linksOf) };
});

function weightedAgainstPlain() {
  const { finder, queries, plain } = weighted();
  const peers = { "baked beforehand": () => queries.map(({ nodes }) => plain.findPath(...nodes).cost) };
  return { count: queries.length, ours: () => costsOf(finder, queries, SEARCH), peers, tolerance: 1e-6 };
}

function fieldAgainstPlain() {
  const { finder, plain } = weighted();
  const queries = weighted().queries.slice(0, 4);
  const ours = () =>
    queries.map(({ from, to }) => {
      const field = new FlowField(finder, [to]);
      field.advance(Infinity);
      return field.costAt(from);
    });
  const theirs = () =>
    queries.map(({ nodes: [from, to] }) => {
      plain.spread(to);
      return plain.costs[from];
    });
  return { count: queries.length, ours, peers: { "baked beforehand": theirs }, tolerance: 1e-6 };
}

/** An agent that would take roads, where there are none. */
function absentRoads() {
  const queries = pickQueries(20);
  const runOf = (finder) => () => costsOf(finder, queries, SEARCH);
  const ours = runOf(new VoxelPathfinder(ourStore(), { area: AREA, costs: COSTS }));
  return { count: queries.length, ours, peers: { "without the costs": runOf(makeFinder()) }, tolerance: 1e-6 };
}

/** A new pathfinder's first goal lies across a chasm, on a part of the hills that is cut off. */
function firstClickOnIsland() {
  const store = storeOf(hills());
  const shore = WIDTH - ISLAND;
  store.fill({ from: { x: shore - 4, y: 0, z: 0 }, to: { x: shore, y: HEIGHT, z: WIDTH } }, 0);
  const [from, to] = [shore - 30, shore + 20].map((x) => feetOf({ x, y: hills().groundAt(x, 256), z: 256 }));
  const click = (finder) => {
    const { status, cost } = finder.findPath(from, to);
    return [+(status === "unreachable"), cost];
  };
  const warm = new VoxelPathfinder(store);
  return { count: 1, ours: () => click(new VoxelPathfinder(store)), peers: { warm: () => click(warm) } };
}

function editable() {
  const setBlocked = ({ x, y, z }, blocked) => ourStore().set(x | 0, y, z | 0, +blocked);
  return { finder: makeFinder(), setBlocked };
}

export const voxelPathRows = [
  pathRow("walking on voxel hills", "ngraph.path", 5, againstNgraph),
  pathRow("a clear line on the hills", "ourselves", 10, lineAgainstSearch),
  pathRow("walking, roads and mud", "plain A*", 1, weightedAgainstPlain),
  pathRow("walking, roads that are nowhere near", "ourselves", 0.5, absentRoads),
  pathRow("walking, a flow field", "plain Dijkstra", undefined, fieldAgainstPlain),
  pathRow("walking, a first click on a large island", "ourselves", undefined, firstClickOnIsland),
  ...cacheRows("walking", () => ({ makeFinder, queries: pickQueries(20), makeEdited: editable })),
];
