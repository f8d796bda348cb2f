import { FLIP_X, FLIP_Y, HexGrid, TURN_60, TURN_120 } from "partitia";
import { polygon } from "../../support/brute/convex.js";
import { boxOfHex, centerOfHex, cornersOfHex, STAGGERS, sidesOfHex } from "../../support/brute/hexagons.js";
import { add, perAxis, scale, subtract, vec, ZERO } from "../../support/brute/vector.js";
import { cells } from "./cells.js";
import { kindsFor, placeKind } from "./kinds.js";
import { lend } from "./lend.js";

/** Along a line, across the lines, and the side: hexagons, regular ones, bricks, and three diamonds. */
const SIZES = [
  [1, 1, 0.5],
  [2, 1.25, 0.25],
  [Math.sqrt(0.75), 1, 0.5],
  [1, 1, 1],
  [2, 1, 0],
  [1, 2, 0],
  [1.5, 1.5, 0],
];

/** These stay within any hexagon or diamond, as the fastest loops need. */
const SMALL_SHAPES = {
  5: { shape: { x: 0.375, y: 0.375, width: 0.25, height: 0.125 } },
  6: { shape: { points: [vec(0.375, 0.5), vec(0.625, 0.5), vec(0.5, 0.625)] }, oneWay: vec(0, -1) },
};

/** Without a `fixedStagger`, the seed chooses one. */
export const hexagons = (fixedStagger) => (site, random, history) => {
  const stagger = fixedStagger ?? random.pick(STAGGERS);
  const [along, across, side] = SIZES[(random.int(0, 6) + 2 * STAGGERS.indexOf(stagger)) % 7];
  const inUnits = (first, second) => (stagger.axis === "y" ? vec(first, second) : vec(second, first));
  const shift = random.pick([ZERO, vec(0.25, -3), vec(-1.5, 0.5)]);
  const [tileSize, origin] = [inUnits(along, across), shift].map((units) => scale(units, site.unit));
  const options = { tileSize, side: side * site.unit, stagger, origin };
  const all = kindsFor(2, along === across);
  const kinds = random.chance(0.5) ? all : { 2: all[2], 3: all[3], 4: all[4], ...SMALL_SHAPES };
  const index = lend([{ ...options, kinds }], (copy) => new HexGrid(copy));
  const pitch = inUnits(along, (across + side) / 2);
  const middle = perAxis(2, (axis) => Math.round((site.centre[axis] - shift[axis]) / pitch[axis]));
  const set = ({ x, y }, id, flip) => index.set(x, y, id, flip);

  function place(cell, kind, flip) {
    const degrees = side > 0 ? (flip & TURN_60 ? 60 : 0) + (flip & TURN_120 ? 120 : 0) : 0;
    const mirrors = side > 0 ? flip & (FLIP_X | FLIP_Y) : flip;
    const { pieces, oneWay, full, layers } = placeKind(2, kind, mirrors, boxOfHex(options, cell));
    const center = centerOfHex(options, cell);
    const turnPiece = (piece) => {
      const vertices = piece.vertices.map((vertex) => add(center, turned(subtract(vertex, center), degrees)));
      if (piece.type === "round")
        return { ...piece, vertices, edges: piece.edges.map((edge) => turned(edge, degrees)) };
      return polygon(piece.type === "box" ? [0, 1, 3, 2].map((i) => vertices[i]) : vertices);
    };
    return {
      layers,
      full,
      oneWay: oneWay && turned(oneWay, degrees),
      pieces: full ? [polygon(cornersOfHex(options, cell))] : degrees === 0 ? pieces : pieces.map(turnPiece),
      sides: () => sidesOfHex(options, cell),
    };
  }

  return cells(site, random, history, { index, size: tileSize, origin, kinds, middle, set, flips: 15, place });
};

function turned({ x, y }, degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return degrees === 180 ? vec(-x, -y) : vec(x * cos - y * sin, x * sin + y * cos);
}
