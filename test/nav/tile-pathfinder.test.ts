import { TileGrid, TilePathfinder, WrapBounds } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, centre, distance, legsOf, lengthOf } from "./paths.js";

const SEARCH = { lineFirst: false };
const block = (x0, y0, x1, y1) => cells(x0, y0, 0, x1, y1, 0);
const at = (x, y) => ({ ...centre(x, y), z: 0 });

/** `#` is a wall, `=` a road and `~` a swamp. The first row is y = 0. */
function mapOf(rows: string[], options = {}) {
  const tiles = new TileGrid({ kinds: { 2: { layers: 0, cost: 0.25 }, 3: { layers: 2, cost: 10 } } });
  const area = block(0, 0, rows[0].length, rows.length);
  tiles.write(
    area,
    Array.from(rows.join(""), (symbol) => ".#=~".indexOf(symbol)),
  );
  return { tiles, finder: new TilePathfinder(tiles, { area, ...options }) };
}
const open = (width, height, options?) => mapOf(Array(height).fill(".".repeat(width)), options);

describe("findPath", () => {
  test.each([true, false])("keeps no state from a search or from before an edit (lineFirst %s)", (lineFirst) => {
    const { tiles, finder } = open(5, 3, { diagonal: false });
    const cost = () => finder.findPath(at(0, 1), at(4, 1), { lineFirst }).cost;
    const costs = [cost(), cost()];
    tiles.set(2, 1, 1);
    expect([...costs, cost()]).toEqual([4, 4, 6]);
  });

  test("takes the straight line when it is clear, and gives only turns otherwise", () => {
    const { finder } = open(7, 4);
    const [from, to] = [at(0, 0), at(6, 3)];
    expect(finder.findPath(from, to)).toEqual({
      status: "found",
      points: [from, to],
      cost: expect.closeTo(Math.sqrt(45), 12),
      direct: true,
    });
    const cost = expect.closeTo(3 + 3 * Math.SQRT2, 12);
    expect(finder.findPath(from, to, SEARCH)).toEqual({
      status: "found",
      points: [from, at(3, 3), to],
      cost,
      direct: false,
    });
  });

  test("leaves a clear line for a road", () => {
    const { finder } = mapOf([".......", "======="], { diagonal: false });
    expect(finder.findPath(at(0, 0), at(6, 0))).toMatchObject({ cost: 2.75, direct: false });
    expect(finder.canGoStraight(at(0, 0), at(6, 0))).toBe(true);
    expect(finder.findPath(at(0, 1), at(6, 1))).toMatchObject({ cost: 1.5, direct: true });
  });

  test.each([true, false])("crosses the seam, and its points run on (lineFirst %s)", (lineFirst) => {
    const wrap = new WrapBounds({ min: { x: 0, y: 0 }, max: { x: 10, y: 3 } }, { axes: ["x"] });
    const { finder } = open(10, 3, { wrap });
    expect(finder.findPath(at(1, 0), at(8, 0), { lineFirst })).toMatchObject({
      cost: 3,
      points: [at(1, 0), at(-2, 0)],
    });
    expect(finder.findPath(at(-9, 0), at(38, 0), { lineFirst }).points).toEqual([at(-9, 0), at(-12, 0)]);
  });

  test("tells its failures apart, and leads as near as it can", () => {
    const { finder } = mapOf(["..#.....#..", "....#...#..", "..#...#.#.."]);
    const nearest = finder.findPath(at(0, 0), at(10, 1));
    expect([nearest.status, nearest.points.at(-1)]).toEqual(["unreachable", at(7, 1)]);
    const cut = finder.findPath(at(0, 0), at(7, 2), { maxNodes: 1 });
    expect(cut.status).toBe("budget");
    expect(cut.points.length).toBeGreaterThan(1);
    expect(cut.cost).toBeCloseTo(lengthOf(cut.points), 12);
    for (const [from, to] of [
      [at(2, 0), at(0, 0)],
      [at(0, 0), at(-1, 0)],
      [at(0, 1e6), at(0, 0)],
    ]) {
      expect(finder.findPath(from, to)).toEqual({ status: "unreachable", points: [from], cost: 0, direct: false });
    }
    for (const options of [{}, SEARCH]) {
      expect(finder.findPath(at(1, 1), at(1, 1), options)).toMatchObject({
        status: "found",
        points: [at(1, 1)],
        cost: 0,
      });
    }
  });

  test("walks up to a goal in a wall or outside the area", () => {
    const { finder } = mapOf(["....#.", "......"]);
    expect(finder.findPath(at(0, 0), at(4, 0))).toMatchObject({ status: "unreachable", points: [at(0, 0), at(3, 0)] });
    expect(finder.findPath(at(0, 1), at(1e6, 1)).points).toEqual([at(0, 1), at(5, 1)]);
  });

  test("among places as near to the goal, takes the cheapest to reach", () => {
    const rows = [".....", ".###.", ".#.#.", ".###.", "....."];
    const { tiles, finder } = mapOf(rows);
    const endFrom = (x, y) => finder.findPath(at(x, y), at(2, 2)).points.at(-1);
    expect([endFrom(0, 3), endFrom(4, 1), endFrom(1, 0), endFrom(3, 4)]).toEqual([
      at(0, 2),
      at(4, 2),
      at(2, 0),
      at(2, 4),
    ]);
    tiles.set(0, 2, 3);
    expect(endFrom(0, 3)).toEqual(at(2, 4));
  });

  test("a budget that is just enough finds the path", () => {
    const { tiles, finder } = open(9, 9);
    const status = () => finder.findPath(at(0, 0), at(8, 0), { ...SEARCH, maxNodes: 1 }).status;
    expect(status()).toBe("found");
    tiles.define(3, { cost: 1.01 });
    tiles.set(8, 0, 3);
    expect(finder.findPath(at(7, 0), at(8, 0), { ...SEARCH, maxNodes: 1 }).status).toBe("found");
  });

  test("knows a goal to be unreachable whatever the budget", () => {
    const { tiles, finder } = open(300, 300);
    tiles.fill(block(150, 0, 151, 300), 1);
    expect(finder.findPath(at(0, 0), at(299, 299), { maxNodes: 1 }).status).toBe("unreachable");
    tiles.set(150, 7, 0);
    expect(finder.findPath(at(0, 0), at(299, 299), { maxNodes: 1 }).status).toBe("budget");
  });

  test.each([2, 4])("a body %i wide has a path from against each wall, and to there", (size) => {
    const { finder } = open(12, 12, { size });
    const middles = [size / 2, 12 - size / 2];
    for (const point of middles.flatMap((x) => middles.map((y) => ({ x, y })))) {
      expect([finder.findPath(point, at(5, 5)).status, finder.findPath(at(5, 5), point).status]).toEqual([
        "found",
        "found",
      ]);
    }
  });

  test("a mask chooses what blocks, and any shape blocks its whole tile", () => {
    const { tiles, finder } = mapOf([".~."], { mask: 3 });
    const status = () => finder.findPath(at(0, 0), at(2, 0)).status;
    expect(status()).toBe("unreachable");
    tiles.define(3, { shape: { x: 0, y: 0, width: 0.1, height: 0.1 } });
    expect(status()).toBe("unreachable");
    tiles.define(3, { layers: 4 });
    expect(status()).toBe("found");
  });

  test("an even width extends towards the positive axes", () => {
    const { finder } = open(4, 4, { size: 2 });
    expect(finder.findPath(at(0, 0), at(2, 2)).status).toBe("found");
    expect(finder.findPath(at(0, 0), at(3, 2)).status).toBe("unreachable");
  });

  test("sees an edit from a listener that is older than the pathfinder", () => {
    const tiles = new TileGrid();
    const seen = [];
    const look = () => seen.push(finder.findPath(at(0, 0), at(2, 0)).status);
    tiles.on("change", look);
    const finder = new TilePathfinder(tiles, { area: block(0, 0, 3, 1) });
    look();
    tiles.set(1, 0, 1);
    expect(seen).toEqual(["found", "unreachable"]);
  });

  test("works at the edge of space", () => {
    const edge = 2 ** 30;
    const tiles = new TileGrid();
    tiles.fill(block(edge - 2, -edge, edge - 1, 3 - edge), 1);
    const finder = new TilePathfinder(tiles, { area: block(edge - 4, -edge, edge + 1, 5 - edge) });
    expect(finder.findPath(at(edge - 3, -edge), at(edge - 1, -edge)).cost).toBe(8);
  });
});

describe("smooth", () => {
  const sharpestTurn = ({ points }) => {
    const headings = legsOf(points).map(([a, b]) => Math.atan2(b.y - a.y, b.x - a.x));
    return Math.max(...legsOf(headings).map(([a, b]) => Math.acos(Math.cos(a - b))));
  };

  test("drops needless turns, and leaves its input alone", () => {
    const { finder } = open(7, 4);
    const path = finder.findPath(at(0, 0), at(6, 3), SEARCH);
    const before = structuredClone(path);
    expect(finder.smooth(path)).toEqual({
      ...path,
      points: [at(0, 0), at(6, 3)],
      cost: expect.closeTo(Math.sqrt(45), 12),
    });
    expect(path).toEqual(before);
  });

  test("rounds a corner that the path is drawn tight around", () => {
    const { finder } = mapOf(
      [".........", "..#######", "..#######", "..#######", "..#######", "..#######"].toSpliced(0, 0, "........."),
    );
    const path = finder.findPath(at(1, 6), at(8, 1));
    expect(sharpestTurn(finder.smooth(path, { cornerRadius: 0 }))).toBeCloseTo(Math.PI / 2);
    const round = finder.smooth(path, { cornerRadius: 2 });
    expect(sharpestTurn(round)).toBeLessThan(Math.PI / 4);
    expect(distance(round.points[1], at(1, 1))).toBeCloseTo(2);
    expect(round.cost).toBeCloseTo(lengthOf(round.points), 9);
  });

  test("keeps a corner sharp in a corridor that the agent fills", () => {
    const { finder } = mapOf(["...", ".##", ".##"]);
    expect(finder.smooth(finder.findPath(at(0, 2), at(2, 0))).points).toEqual([at(0, 2), at(0, 0), at(2, 0)]);
  });

  test("stays on the road", () => {
    const { finder } = mapOf(["======", "=~~~~=", "=~~~~="]);
    const path = finder.findPath(at(0, 2), at(5, 2));
    expect(finder.smooth(path, { cornerRadius: 5 }).cost).toBeLessThan(1.2 * path.cost);
  });

  test("leaves a leg that has since been blocked, and takes a single point", () => {
    const { tiles, finder } = open(5, 1);
    const path = finder.findPath(at(0, 0), at(4, 0));
    tiles.set(2, 0, 1);
    expect(finder.smooth(path)).toEqual(path);
    expect(finder.smooth({ ...path, points: [at(0, 0)] })).toMatchObject({ points: [at(0, 0)], cost: 0 });
  });
});

describe("bad input", () => {
  const area = block(0, 0, 4, 4);
  const { tiles, finder } = open(4, 4);
  const create = (options) => () => new TilePathfinder(tiles, { area, ...options });
  const find = (options) => () => finder.findPath(at(0, 0), at(1, 1), options);

  test.each([
    [/tiles must be a TileGrid/, () => new TilePathfinder({}, { area })],
    [/options must be \{ area \}/, () => new TilePathfinder(tiles)],
    [/options.area must be/, create({ area: undefined })],
    [/inverted/, create({ area: block(4, 0, 0, 4) })],
    [/cells in options.area .* but is 0/, create({ area: block(0, 0, 0, 4) })],
    [/cells in options.area .* 67108864/, create({ area: block(0, 0, 8192, 8193) })],
    [/options.size/, create({ size: 1.5 })],
    [/options.diagonal/, create({ diagonal: "no" })],
    [/options.mask/, create({ mask: 0.5 })],
    [/options.wrap must be a WrapBounds/, create({ wrap: {} })],
    [/options.wrap must match options.area/, create({ wrap: WrapBounds.centered({ x: 4, y: 4 }) })],
    [/from.x/, () => finder.findPath({ x: NaN, y: 0 }, at(1, 1))],
    [/to must be/, () => finder.canGoStraight(at(1, 1))],
    [/within 1073741824 cells/, () => finder.findPath(at(0, 0), at(1e12, 0))],
    [/options.maxNodes/, find({ maxNodes: 0 })],
    [/options.maxNodes/, find({ maxNodes: NaN })],
    [/options.exactStart/, find({ exactStart: 1 })],
    [/to must be/, () => finder.begin(at(0, 0))],
    [/nodes must be an integer above 0/, () => finder.begin(at(0, 0), at(1, 1)).step(0)],
    [/options.prune/, find({ prune: 1 })],
    [/path must be/, () => finder.smooth(null)],
    [/path.points is empty/, () => finder.smooth({ points: [] })],
    [/path.points\[1\].y/, () => finder.smooth({ points: [at(0, 0), { x: 1 }] })],
    [/options.cornerRadius/, () => finder.smooth(find({})(), { cornerRadius: -1 })],
  ])("%s", (message, act) => {
    expect(act).toThrow(message);
    expect(find({})().status).toBe("found");
  });

  test("a disposed pathfinder refuses queries, and its grid carries on", () => {
    const { tiles, finder } = open(4, 4);
    finder.dispose();
    finder.dispose();
    tiles.set(1, 1, 1);
    expect(() => finder.findPath(at(0, 0), at(1, 1))).toThrow(/disposed/);
  });
});
