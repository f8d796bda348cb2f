import { FlowField, fieldOfView, TilePathfinder } from "partitia";
import { readTiled } from "partitia/formats";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { box, vec } from "./levels.js";
import { csvLayer, sheet, tmx } from "./tiled-files.js";

const AREA = { from: vec(-2, -2), to: vec(14, 14) };
const SHAPES = [
  '<object x="3" y="2" width="9" height="40"/>',
  '<object x="2" y="5"><polygon points="0,0 35,9 12,14 8,31"/></object>',
  '<object x="20" y="10" width="14" height="14"><ellipse/></object>',
];
const TILESET = sheet(SHAPES, { tilewidth: 40, tileheight: 44, extra: '<tileoffset x="-7" y="3"/>' });
const KINDS = [{ layers: 0 }, { layers: 1 }, { cost: 0.5 }, { cost: 1 }, { cost: 3 }];

const emptyLayer = async (map, tileset = TILESET) =>
  (await readTiled(tmx(tileset + csvLayer([[0]]), map))).layers[0].tiles;

function seenFrom(tiles, point) {
  const seen = [];
  fieldOfView(tiles, point, { radius: 90 }, (x, y) => seen.push(`${x},${y}`));
  return seen.sort();
}

test.each([
  ["orthogonal", {}],
  ["hexagonal", { hexsidelength: 6 }],
])("an edited %s layer of large tiles answers as one that was made so (seed 7)", async (orientation, more) => {
  const random = new Random(7);
  const map = { orientation, tilewidth: 20, tileheight: 12, ...more };
  const tiles = await emptyLayer(map);
  const [min, max] = [tiles.cellBox(0, 0).max, tiles.cellBox(11, 11).min];
  const anywhere = () => vec(random.float(min.x, max.x), random.float(min.y, max.y));
  const goal = anywhere();
  const agentsOf = (grid) => {
    const finder = new TilePathfinder(grid, { area: AREA });
    return { grid, finder, field: new FlowField(finder, [goal]) };
  };
  const edited = agentsOf(tiles);
  const kinds = new Map();

  for (let step = 0; step < 50; step++) {
    const [x, y, id] = [random.int(0, 11), random.int(0, 11), random.int(1, 4)];
    const pair = { from: vec(x, y), to: vec(x + 2, y + 1) };
    const define = (kind) => {
      tiles.define(id, kind);
      kinds.set(id, { ...kinds.get(id), ...kind });
    };
    [
      () => tiles.set(x, y, id, random.int(0, 7)),
      () => tiles.write(pair, [id | (random.int(0, 7) << 28), 0]),
      () => tiles.fill(pair, id),
      () => tiles.fill({ center: anywhere(), radius: 4 }, id),
      () => tiles.fill({ center: anywhere(), radius: 50 }, 0),
      () => define(KINDS[random.int(0, KINDS.length - 1)]),
    ][random.int(0, 5)]();
    if (step % 5 < 4) {
      // Lets the caches that the next edit must mend fill up.
      edited.field.costAt(anywhere());
      continue;
    }

    const made = await emptyLayer(map);
    for (const [each, kind] of kinds) made.define(each, kind);
    made.write(AREA, tiles.read(AREA));
    const [from, direction] = [anywhere(), random.direction(2)];
    const ask = ({ grid, finder, field }) => ({
      seen: seenFrom(grid, from),
      ray: grid.raycast({ origin: from, direction })?.distance.toFixed(6),
      near: grid.overlap({ center: from, radius: 9 }).length,
      path: finder.findPath(from, goal).cost.toFixed(6),
      flow: field.costAt(from).toFixed(3),
    });
    expect(ask(edited), `step ${step}`).toEqual(ask(agentsOf(made)));
  }
});

test("a kind means the same to paths and sight, whether or not its tileset has large tiles", async () => {
  const answers = async (tileset) => {
    const tiles = await emptyLayer({}, tileset);
    const finder = new TilePathfinder(tiles, { area: AREA });
    tiles.fill({ from: vec(2, 0), to: vec(3, 3) }, 5);
    tiles.define(6, { layers: 0, cost: 0.5 });
    return [{ shape: [] }, { cost: 0.25 }, { cost: 2 }, { shape: box(0, 0, 0.5, 0.5) }].map((kind) => {
      tiles.define(5, kind);
      return [
        seenFrom(tiles, vec(8, 24)),
        finder.findPath(vec(8, 24), vec(88, 56)),
        finder.findPath(vec(8, 90), vec(88, 120)),
      ];
    });
  };
  expect(await answers(TILESET)).toEqual(await answers(sheet()));
});
