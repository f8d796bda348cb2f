// Fields of view beside rot.js, which reads one flat array. Both sides mark what they see in another.

import { FOV } from "rot-js";
import { lazy, speedRow } from "../harness.js";
import { fieldOfView, HexGrid, TileGrid } from "../library.js";
import { makeDungeon, SIDE } from "../worlds/dungeon.js";
import { Random } from "../worlds/random.js";

const dungeon = lazy(makeDungeon);
const lit = new Uint8Array(SIDE * SIDE);
const tally = { marks: 0 };

function mark(x, y) {
  lit[x + SIDE * y] = 1;
  tally.marks++;
}

/**
 * No two kinds of shadowcasting agree on the cells at a shadow's edge, so each answer is the logarithm of how many cells
 * were marked, which may differ by `tolerance`. `casters` are the peer's settings.
 */
function contest({ grid, radius, count, casters, tolerance }) {
  const { ids, freePoint } = dungeon();
  const random = new Random(20);
  grid.write({ from: { x: 0, y: 0 }, to: { x: SIDE, y: SIDE } }, ids);
  const viewers = Array.from({ length: count }, () => {
    const [x, y] = freePoint(random).map(Math.floor);
    const { min, max } = grid.cellBox(x, y);
    return { x, y, center: { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 } };
  });

  function runner(look) {
    const answers = new Int32Array(count);
    return () => {
      for (let i = 0; i < count; i++) {
        tally.marks = 0;
        look(viewers[i]);
        answers[i] = tally.marks;
      }
      return answers;
    };
  }
  const options = { radius };
  const ours = runner(({ center }) => fieldOfView(grid, center, options, mark));
  const peers = Object.fromEntries(Object.entries(casters(ids)).map(([name, look]) => [name, runner(look)]));
  return { count, ours, peers, digest: (answers) => Array.from(answers, Math.log), tolerance, strays: 0.05 };
}

/** Its other two casters are several times slower. It sees the cells that are nearer than its radius plus 1. */
const onTiles = (radius, count) => () =>
  contest({
    grid: new TileGrid(),
    radius: radius + 0.999,
    count,
    tolerance: 0.35,
    casters(ids) {
      const caster = new FOV.RecursiveShadowcasting((x, y) => ids[x + SIDE * y] === 0);
      return { recursive: ({ x, y }) => caster.compute(x, y, radius, mark) };
    },
  });

/** Only these casters take hexagons. They count x in half cells, and see a hexagon of rings, as large as our circle. */
const onHexagons = () =>
  contest({
    grid: new HexGrid({ tileSize: { x: 1, y: 2 / Math.sqrt(3) }, side: 1 / Math.sqrt(3) }),
    radius: 11,
    count: 300,
    tolerance: 0.35,
    casters(ids) {
      const markHalf = (x, y) => mark(x >> 1, y);
      const look = (Caster) => {
        const caster = new Caster((x, y) => ids[(x >> 1) + SIDE * y] === 0, { topology: 6 });
        return ({ x, y }) => caster.compute(2 * x + (y & 1), y, 12, markHalf);
      };
      return { precise: look(FOV.PreciseShadowcasting), discrete: look(FOV.DiscreteShadowcasting) };
    },
  });

export const sightRows = [
  speedRow({ name: "field of view, radius 10", unit: "view", peer: "rot.js", floor: 2 }, onTiles(10, 3000)),
  speedRow({ name: "field of view, radius 40", unit: "view", peer: "rot.js", floor: 2 }, onTiles(40, 1000)),
  speedRow({ name: "field of view on hexagons", unit: "view", peer: "rot.js", floor: 2 }, onHexagons),
];
