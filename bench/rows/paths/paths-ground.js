import createL1Planner from "l1-path-finder";
import ndarray from "ndarray";
import { FlowField, TileGrid, TilePathfinder } from "../../library.js";
import { GROUND_KINDS, mud, noise, oneMuddyTile, ratesOf, roads, WALL } from "../../worlds/grounds.js";
import { readTileMap, sampleOf } from "../../worlds/moving-ai.js";
import { costsOf, gameMapsRow, SEARCH } from "./paths-shared.js";
import { PlainTiles } from "./plain-tiles.js";

const tolerance = 1e-6;

function load(name, grounds, count, options) {
  const map = readTileMap(name);
  const ids = Uint32Array.from(map.blocked);
  for (const lay of grounds) lay(ids, map);
  const tiles = new TileGrid({ kinds: GROUND_KINDS });
  tiles.write(map.area, ids);
  return {
    ...map,
    queries: sampleOf(map.scenarios, count),
    finder: new TilePathfinder(tiles, { area: map.area, ...options }),
    plain: new PlainTiles(map.width, map.height, ratesOf(ids)),
  };
}

function besidePlain({ finder, plain, queries }) {
  const peers = { "A*": () => costsOf(plain, queries) };
  return { count: queries.length, ours: () => costsOf(finder, queries, SEARCH), peers, tolerance };
}

function oneTile(name) {
  const [muddy, even] = [[oneMuddyTile], []].map((grounds) => load(name, grounds, 200));
  const run = ({ finder, queries }) => costsOf(finder, queries, SEARCH);
  // A path that cannot avoid the tile pays for it.
  return { count: even.queries.length, ours: () => run(muddy), peers: { "without it": () => run(even) }, tolerance: 3 };
}

function walledIn(name) {
  const { scenarios, width } = readTileMap(name);
  const queries = sampleOf(scenarios, 8);
  const wallIn = (ids) => {
    for (const { to } of queries) {
      for (const i of [0, 1, 2, 3, 5, 6, 7, 8])
        ids[Math.floor(to.x) + (i % 3) - 1 + (Math.floor(to.y + i / 3 - 0.4) - 1) * width] = WALL;
    }
  };
  return besidePlain(load(name, [wallIn], 8));
}

function flowField(name) {
  const { finder, plain, queries } = load(name, [mud], 3);
  const ours = () =>
    queries.map(({ from, to }) => {
      const field = new FlowField(finder, [to]);
      field.advance(Infinity);
      return field.costAt(from);
    });
  const theirs = () =>
    queries.map(({ from, to }) => {
      plain.spread(to);
      return plain.costs[plain.cellOf(from)];
    });
  return { count: queries.length, ours, peers: { "Dijkstra with a heap": theirs }, tolerance };
}

function fourWays(name) {
  const { finder, queries, blocked, width, height } = load(name, [], 200, { diagonal: false });
  const planner = createL1Planner(ndarray(blocked, [width, height], [1, width]));
  const theirs = () => queries.map(({ from, to }) => planner.search(from.x | 0, from.y | 0, to.x | 0, to.y | 0, []));
  return { count: queries.length, ours: () => costsOf(finder, queries, SEARCH), peers: { "baked beforehand": theirs } };
}

export const groundRows = [
  gameMapsRow("one muddy tile", "ourselves", 0.5, oneTile),
  gameMapsRow("mud in patches", "plain code", 4.5, (name) => besidePlain(load(name, [mud], 20))),
  gameMapsRow("a few cheap roads", "plain code", 2.2, (name) => besidePlain(load(name, [roads], 10))),
  gameMapsRow("a cost for each cell", "plain code", 1.15, (name) => besidePlain(load(name, [noise], 10))),
  gameMapsRow("a walled-in goal", "plain code", 15, walledIn),
  gameMapsRow("a flow field", "plain code", 1.4, flowField),
  gameMapsRow("four ways", "l1-path-finder", undefined, fourWays),
];
