import { fieldOfView, HexGrid, TileGrid } from "partitia";
import { expect } from "vitest";
import { centerOfHex, STAGGERS, sidesOfHex } from "../support/brute/hexagons.js";
import { along, distance, subtract, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

export const range = (x0, y0, x1, y1) => ({ from: vec(x0, y0), to: vec(x1, y1) });
export const nameOf = ({ x, y }) => `${x},${y}`;

export function seenFrom(grid, from, options) {
  const names = [];
  fieldOfView(grid, from, options, (x, y) => names.push(`${x},${y}`));
  return names.sort();
}

/** Each sector is a step out and a step along its rows, in world units. */
function tiles(tileSize) {
  const origin = vec(0.25, -3);
  const steps = [vec(tileSize.x, 0), vec(0, tileSize.y), vec(-tileSize.x, 0), vec(0, -tileSize.y)];
  return {
    name: `tiles of ${nameOf(tileSize)}`,
    create: (kinds) => new TileGrid({ tileSize, origin, kinds }),
    centerOf: ({ x, y }) => vec(origin.x + (x + 0.5) * tileSize.x, origin.y + (y + 0.5) * tileSize.y),
    sectors: steps.map((out, i) => ({ out, sideways: steps[(i + 1) % 4], lowest: -1 })),
  };
}

function hexes(options) {
  const centerOf = (cell) => centerOfHex(options, cell);
  const steps = sidesOfHex(options, vec(0, 0)).map(({ cell }) => subtract(centerOf(cell), centerOf(vec(0, 0))));
  return {
    name: `side ${options.side}, ${options.stagger.index} on ${options.stagger.axis}`,
    create: (kinds) => new HexGrid({ ...options, kinds }),
    centerOf,
    sectors: steps.map((out, i) => {
      const next = steps[(i + 1) % steps.length];
      return options.side > 0 ? { out, sideways: subtract(next, out), lowest: 0 } : { out, sideways: next, lowest: -1 };
    }),
  };
}

export const GRIDS = [
  tiles(vec(1, 1)),
  tiles(vec(0.1, 0.35)),
  ...STAGGERS.flatMap((stagger) => [0, 6].map((side) => hexes({ tileSize: vec(24, 12), side, stagger }))),
];

/** The radius that reaches across this many rows. */
export function radiusFor({ sectors }, depth) {
  const rowGap = ({ out, sideways }) => (out.x * sideways.y - out.y * sideways.x) / Math.hypot(sideways.x, sideways.y);
  return depth * Math.min(...sectors.map(rowGap));
}

/** Id 2 is on another layer, 4 has a small shape, and each multiple of 3 is a floor. `ids` sets how cells are packed. */
export function scatter({ create }, random, share, ids, half) {
  const grid = create({ 2: { layers: 2 }, 4: { shape: { x: 0.5, y: 0.5, radius: 0.1 } } });
  for (let id = 3; id <= Math.max(ids, 3); id += 3) grid.define(id, { layers: 0 });
  const floor = () => (ids > 4 ? 3 * random.int(0, ids / 3) : 0);
  const values = Array.from({ length: 4 * half * half }, () => (random.chance(share) ? random.int(1, ids) : floor()));
  grid.write(range(-half, -half, half, half), values);
  return grid;
}

export function compareWithLines(kind, seed, depth, shares) {
  const random = new Random(seed);
  const grid = scatter(kind, random, random.pick(shares), [1, 3, 4, 60][seed % 4], 2 * depth);
  if (seed % 3 === 0) grid.fill(range(32, 0, 64, 32), random.pick([1, 3]));
  const viewer = vec(random.int(-4, 4), random.int(-4, 4));
  const radius = radiusFor(kind, random.pick([depth, random.float(depth / 2, depth)]));
  const mask = random.pick([undefined, 3]);
  const isWall = ({ x, y }) => grid.get(x, y) % 3 !== 0 && (grid.get(x, y) !== 2 || mask === 3);
  const from = along(kind.centerOf(viewer), kind.sectors[0].out, 0.4);
  const expected = followLines(kind, grid, viewer, radius, depth, isWall);
  expect(seenFrom(grid, from, { radius, mask }), `seed ${seed}`).toEqual(expected);
}

/** Follows single lines of sight, one on each side of every slope at which anything can change. */
function followLines({ centerOf, sectors }, grid, viewer, radius, lastDepth, isWall) {
  const eye = centerOf(viewer);
  // Equal fractions divide to the same bits.
  const edges = new Set();
  for (let depth = 1; depth <= lastDepth; depth++) {
    for (let half = -2 * depth; half <= 2 * depth; half++) edges.add(half / (2 * depth));
  }
  const seen = new Set([nameOf(viewer)]);
  for (const { out, sideways, lowest } of sectors) {
    for (const edge of edges) {
      for (const slope of [edge - 1e-9, edge + 1e-9].filter((other) => other > lowest && other < 1)) {
        for (let depth = 1, isBlocked = false; depth <= lastDepth && !isBlocked; depth++) {
          const column = Math.round(depth * slope);
          const center = along(along(eye, out, depth), sideways, column);
          const cell = grid.cellAt(center);
          isBlocked = isWall(cell);
          if ((isBlocked || edge === column / depth) && distance(center, eye) <= radius + 1e-9) seen.add(nameOf(cell));
        }
      }
    }
  }
  return [...seen].sort();
}
