import { lazy, speedRow } from "../../harness.js";
import { GAME_MAPS } from "../../worlds/moving-ai.js";

/** Leaves every path to the search, as the peers have to. */
export const SEARCH = { lineFirst: false };

/** A speed row that is measured once however often it is asked. A path is a new object, so garbage has no limit. */
export function pathRow(name, peer, floor, setUp) {
  const row = speedRow({ name: `paths, ${name}`, unit: "frame", peer, floor }, setUp);
  const unjudged = floor === undefined && { floor: undefined, holds: undefined };
  return { name: row.name, measure: lazy(async () => ({ ...(await row.measure()), unit: "path", ...unjudged })) };
}

/** The geometric mean of a contest's ratios on the three game maps. */
export function gameMapsRow(name, peer, floor, setUp) {
  async function measure() {
    const results = [];
    for (const map of GAME_MAPS) results.push(await pathRow(name, peer, floor, () => setUp(map)).measure());
    const ratio = results.reduce((product, result) => product * result.ratio, 1) ** (1 / results.length);
    const each = results.map((result, i) => `${GAME_MAPS[i]} ${result.ratio.toFixed(2)} (${result.ours})`);
    return {
      unit: "path",
      ratio,
      ...(floor && { floor: `≥ ${floor}`, holds: ratio >= floor }),
      peer: `${results[0].peer}: ${each.join(", ")}`,
      failure: results.find((result) => result.failure)?.failure,
      samples: results.at(-1).samples,
    };
  }
  return { name: `paths, ${name}`, measure };
}

export const costsOf = (finder, queries, options) =>
  queries.map(({ from, to }) => finder.findPath(from, to, options).cost);

/** Ourselves with an empty cache, or with an edit before each query, beside ourselves with a warm one. */
export function cacheRows(name, setUp) {
  const besideWarm = (label, makeRun) =>
    pathRow(`${name}, ${label}`, "ourselves", undefined, () => {
      const world = setUp();
      const { makeFinder, queries } = world;
      const warm = makeFinder();
      return { count: queries.length, ours: makeRun(world), peers: { warm: () => costsOf(warm, queries, SEARCH) } };
    });
  return [
    besideWarm(
      "first query",
      ({ makeFinder, queries }) =>
        () =>
          queries.map(({ from, to }) => {
            const finder = makeFinder();
            const { cost } = finder.findPath(from, to, SEARCH);
            finder.dispose();
            return cost;
          }),
    ),
    // The edit is on the path and is undone, so the answers stay the same. The query in between makes it count.
    besideWarm("after an edit", ({ queries, makeEdited }) => {
      const { finder, setBlocked } = makeEdited();
      const middles = queries
        .map(({ from, to }) => finder.findPath(from, to, SEARCH).points)
        .map((p) => p[p.length >> 1]);
      return () =>
        queries.map(({ from, to }, i) => {
          setBlocked(middles[i], true);
          finder.canGoStraight(from, from);
          setBlocked(middles[i], false);
          return finder.findPath(from, to, SEARCH).cost;
        });
    }),
  ];
}
