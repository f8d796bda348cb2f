import PF from "pathfinding";
import { TileGrid, TilePathfinder } from "../../library.js";
import { GAME_MAPS, hasMovingAi, readTileMap, sampleOf, TILE_MAPS } from "../../worlds/moving-ai.js";
import { armyRow, islandRow } from "./paths-armies.js";
import { groundRows } from "./paths-ground.js";
import { cacheRows, costsOf, gameMapsRow, pathRow, SEARCH } from "./paths-shared.js";

const FLOOR = 40;
const QUERIES = 40;

function load(name, count = QUERIES) {
  const map = readTileMap(name);
  const tiles = new TileGrid();
  tiles.write(map.area, map.blocked);
  const makeFinder = () => new TilePathfinder(tiles, { area: map.area });
  return { ...map, tiles, makeFinder, queries: sampleOf(map.scenarios, count) };
}

/** The peer's grid, which notes the nodes that a search touches so that only those need resetting. */
function resettableGrid({ width, height, blocked }) {
  const grid = new PF.Grid(width, height);
  const touched = [];
  const wipe = (node) => {
    node.g = node.f = node.h = 0;
    node.opened = node.closed = false;
    node.parent = null;
  };
  for (const node of grid.nodes.flat()) {
    node.walkable = blocked[node.x + node.y * width] === 0;
    wipe(node);
  }
  grid.getNodeAt = (x, y) => {
    touched.push(grid.nodes[y][x]);
    return grid.nodes[y][x];
  };
  grid.getNeighbors = (node, diagonals) => {
    const neighbors = PF.Grid.prototype.getNeighbors.call(grid, node, diagonals);
    for (const neighbor of neighbors) if (!neighbor.opened) touched.push(neighbor);
    return neighbors;
  };
  const reset = () => {
    while (touched.length > 0) wipe(touched.pop());
  };
  return { grid, reset };
}

function againstPathfinding(name) {
  const map = load(name);
  const { queries } = map;
  const finder = map.makeFinder();
  const { grid, reset } = resettableGrid(map);
  const options = { heuristic: PF.Heuristic.octile, diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles };
  const runOf = (peer) => () =>
    queries.map(({ from, to }) => {
      const [toX, toY] = [to.x | 0, to.y | 0];
      peer.findPath(from.x | 0, from.y | 0, toX, toY, grid);
      const { g } = grid.nodes[toY][toX];
      reset();
      return g;
    });
  const peers = { "jump points": runOf(PF.JumpPointFinder(options)), "A*": runOf(new PF.AStarFinder(options)) };
  return { count: queries.length, ours: () => costsOf(finder, queries, SEARCH), peers, tolerance: 1e-6 };
}

/** A quad for each run of like tiles. Walls face down, which makes them unwalkable without eroding the floor. */
function floorMesh({ width, height, blocked }) {
  const [positions, indices] = [[], []];
  const gap = 0.01;
  for (let z = 0; z < height; z++) {
    for (let first = 0, x = 1; x <= width; x++) {
      const wall = blocked[first + z * width];
      if (x < width && blocked[x + z * width] === wall) continue;
      indices.push(...(wall ? [0, 1, 2, 1, 3, 2] : [0, 2, 1, 1, 2, 3]).map((i) => i + positions.length / 3));
      for (const edge of [z + gap, z + 1 - gap]) positions.push(first + gap, 0, edge, x - gap, 0, edge);
      first = x;
    }
  }
  return [positions, indices];
}

/** Its paths are any-angle and not always shortest, so the answer is the mean length over the published one. */
async function againstRecast(name) {
  const { init, NavMeshQuery } = await import("recast-navigation");
  const { generateSoloNavMesh } = await import("recast-navigation/generators");
  await init();
  const map = load(name);
  const { queries } = map;
  const bounds = [
    [0, -1, 0],
    [map.width, 3, map.height],
  ];
  const { navMesh } = generateSoloNavMesh(...floorMesh(map), {
    cs: 1,
    ch: 1,
    walkableRadius: 0,
    maxEdgeLen: 0,
    bounds,
  });
  const query = new NavMeshQuery(navMesh, { maxNodes: 16_384 });
  const limits = { maxPathPolys: 1024, maxStraightPathPoints: 256, halfExtents: { x: 2, y: 2, z: 2 } };
  const flat = ({ x, y }) => ({ x, y: 0, z: y });
  const finder = map.makeFinder();
  const theirs = () => queries.map(({ from, to }) => query.computePath(flat(from), flat(to), limits).path);
  const ours = () =>
    queries.map(({ from, to }) => finder.smooth(finder.findPath(from, to), { cornerRadius: 0 }).points);
  const lengthOf = (points) =>
    points
      .slice(1)
      .reduce((sum, { x, y, z }, i) => sum + Math.hypot(x - points[i].x, y - points[i].y, z - points[i].z), 0);
  const digest = (paths) => [
    paths.reduce((sum, points, i) => sum + lengthOf(points) / queries[i].length / paths.length, 0),
  ];
  return { count: queries.length, ours, peers: { "baked beforehand": theirs }, wasm: true, digest, tolerance: 0.08 };
}

function editable() {
  const { tiles, makeFinder } = load("brc202d");
  return { finder: makeFinder(), setBlocked: ({ x, y }, blocked) => tiles.set(x | 0, y | 0, +blocked) };
}

const rows = [
  gameMapsRow("tiles, game maps", "pathfinding", FLOOR, againstPathfinding),
  ...TILE_MAPS.slice(1 + GAME_MAPS.length).map((name) =>
    pathRow(`tiles, ${name}`, "pathfinding", undefined, () => againstPathfinding(name)),
  ),
  gameMapsRow("smoothed, beside a navmesh", "recast-navigation", 0.6, againstRecast),
  ...groundRows,
  armyRow,
  ...cacheRows("tiles", () => ({ ...load("brc202d", 20), makeEdited: editable })),
];

const skipped = ({ name }) => ({
  name,
  measure: async () => ({ peer: "skipped: needs shared/data beside the clone" }),
});

export const tilePathRows = [...(hasMovingAi ? rows : rows.map(skipped)), islandRow];
