// The dungeon of the tile rows, laid out as regular hexagons one unit wide in odd rows.

import { lazy, MISS, speedRow } from "../harness.js";
import { HexGrid, Matches, Mover, TileGrid } from "../library.js";
import { records } from "../vectors.js";
import { makeDungeon, SIDE } from "../worlds/dungeon.js";
import { Random } from "../worlds/random.js";
import { castAll } from "./tiles.js";

const COUNT = 30_000;
const RAY_LENGTH = 16;
const RADIUS = 1.5;
const EDGE = Math.sqrt(1 / 3);
const PITCH = 1.5 * EDGE;
const FLAT_ARRAY = "one flat array";

const dungeon = lazy(makeDungeon);

function filled(grid) {
  grid.write({ from: { x: 0, y: 0 }, to: { x: SIDE, y: SIDE } }, dungeon().ids);
  return grid;
}

const ourHexes = lazy(() => filled(new HexGrid({ tileSize: { x: 1, y: 2 * EDGE }, side: EDGE })));

/** A point near the middle of a free cell. */
function freePoint(random) {
  const [x, y] = dungeon().freePoint(random);
  const row = Math.floor(y);
  return [Math.floor(x) + 0.25 + (x % 1) / 2 + (row & 1) / 2, row * PITCH + EDGE + ((y % 1) - 0.5) / 2];
}

function rays() {
  const { ids } = dungeon();
  const random = new Random(15);
  const numbers = records(COUNT, () => {
    const [x, , y] = random.direction(0, 0);
    return [...freePoint(random), 0, x, y, 0];
  });
  const answers = new Float64Array(2 * COUNT);
  // Of each pair of opposite sides, the ray leaves by one; the nearest of the three is next. `half` counts half cells.
  function plain() {
    for (let i = 0; i < COUNT; i++) {
      const x = numbers[6 * i];
      const y = numbers[6 * i + 1];
      const dx = numbers[6 * i + 3];
      const dy = numbers[6 * i + 4];
      let row = Math.round((y - EDGE) / PITCH);
      let half = 2 * Math.floor(x - (row & 1) / 2) + (row & 1);
      const offX = x - (half + 1) / 2;
      const offY = y - row * PITCH - EDGE;
      const speedB = dx / 2 + dy * PITCH;
      const speedC = dy * PITCH - dx / 2;
      const signA = dx < 0 ? -1 : 1;
      const signB = speedB < 0 ? -1 : 1;
      const signC = speedC < 0 ? -1 : 1;
      const paceA = 1 / dx;
      const paceB = 1 / speedB;
      const paceC = 1 / speedC;
      let nextA = (signA / 2 - offX) * paceA;
      let nextB = (signB / 2 - offX / 2 - offY * PITCH) * paceB;
      let nextC = (signC / 2 + offX / 2 - offY * PITCH) * paceC;
      let distance = 0;
      while (distance <= RAY_LENGTH && ids[(half >> 1) + SIDE * row] === 0) {
        let halves = 2 * signA;
        let rows = 0;
        distance = nextA;
        if (nextB < nextA && nextB < nextC) {
          distance = nextB;
          halves = rows = signB;
        } else if (nextC < nextA) {
          distance = nextC;
          halves = -signC;
          rows = signC;
        }
        half += halves;
        row += rows;
        nextA += 0.5 * halves * paceA;
        nextB += 0.25 * (3 * rows + halves) * paceB;
        nextC += 0.25 * (3 * rows - halves) * paceC;
      }
      answers[2 * i] = distance <= RAY_LENGTH ? ids[(half >> 1) + SIDE * row] : 0;
      answers[2 * i + 1] = distance <= RAY_LENGTH ? distance : MISS;
    }
    return answers;
  }
  const ours = castAll(ourHexes(), numbers, { maxDistance: RAY_LENGTH });
  return { count: COUNT, ours, peers: { [FLAT_ARRAY]: plain }, tolerance: 1e-9 };
}

/** Hexagons whose side is as long as their box are bricks, and whole rows of those are the same walls as rows of tiles. */
function stripes(create) {
  const random = new Random(16);
  const grid = create();
  for (let y = 0; y < SIDE; y += 3 + random.below(12)) {
    grid.fill({ from: { x: -32, y }, to: { x: SIDE + 32, y: y + 1 } }, 1 + random.below(3));
  }
  return grid;
}

const bothStripes = lazy(() =>
  [() => new HexGrid({ tileSize: { x: 1, y: 1 }, side: 1 }), () => new TileGrid()].map(stripes),
);

function betweenStripes(random) {
  for (;;) {
    const [x, y] = [random.between(0, SIDE), random.below(SIDE - 16)];
    if (bothStripes()[1].get(0, y) === 0) return [x, y + random.between(0.45, 0.55)];
  }
}

function raysBesideTiles() {
  const random = new Random(17);
  const numbers = records(COUNT, () => {
    const [x, , y] = random.direction(0, 0);
    return [...betweenStripes(random), 0, x, y, 0];
  });
  const [ours, tiles] = bothStripes().map((grid) => castAll(grid, numbers, { maxDistance: RAY_LENGTH }));
  return { count: COUNT, ours, peers: { "the same walls": tiles }, tolerance: 1e-9 };
}

/** Circles that walk about, and often into a wall. Each answer is where one ends. */
function moversBesideTiles() {
  const [MOVERS, STEPS] = [200, 100];
  const random = new Random(18);
  const walks = Array.from({ length: MOVERS }, () => {
    const [[x, y], [dx, , dy]] = [betweenStripes(random), random.direction(0, 0)];
    return { start: { x, y }, delta: { x: dx / 10, y: dy / 10 } };
  });
  const [ours, tiles] = bothStripes().map((grid) => {
    const movers = walks.map(() => new Mover(grid, { shape: { x: 0, y: 0, radius: 0.4 }, up: { x: 0, y: 0, z: 1 } }));
    const ends = new Float64Array(2 * MOVERS);
    return () => {
      for (let i = 0; i < MOVERS; i++) {
        movers[i].teleport(walks[i].start);
        for (let step = 0; step < STEPS; step++) movers[i].move(walks[i].delta);
        ends[2 * i] = movers[i].position.x;
        ends[2 * i + 1] = movers[i].position.y;
      }
      return ends;
    };
  });
  return { count: MOVERS * STEPS, ours, peers: { "the same walls": tiles }, tolerance: 1e-6 };
}

/** Each answer is the sum of the ids that the circle overlaps. */
function circles() {
  const { ids } = dungeon();
  const random = new Random(19);
  const centers = records(COUNT, () => freePoint(random));
  const [ourSums, theirSums] = [new Int32Array(COUNT), new Int32Array(COUNT)];

  const [hexes, circle, found] = [ourHexes(), { x: 0.5, y: 0.5, radius: RADIUS }, new Matches()];
  function ours() {
    for (let i = 0; i < COUNT; i++) {
      circle.x = centers[2 * i];
      circle.y = centers[2 * i + 1];
      hexes.overlap(circle, undefined, found);
      let sum = 0;
      for (let k = 0; k < found.length; k++) sum += found.idAt(k);
      ourSums[i] = sum;
    }
    return ourSums;
  }

  function plain() {
    for (let i = 0; i < COUNT; i++) {
      const x = centers[2 * i];
      const y = centers[2 * i + 1];
      let sum = 0;
      for (let row = Math.ceil((y - RADIUS - 2 * EDGE) / PITCH); row * PITCH < y + RADIUS; row++) {
        const left = x - (row & 1) / 2;
        for (let column = Math.floor(left - RADIUS); column < left + RADIUS; column++) {
          if (ids[column + SIDE * row] === 0) continue;
          // From the tip, mirrored into one quarter of the hexagon.
          const offX = Math.abs(left - column - 0.5);
          const offY = Math.abs(y - row * PITCH - EDGE) - EDGE;
          const share = Math.min(Math.max(1.5 * (offX - offY * EDGE), 0), 1);
          const gapX = Math.max(offX - share / 2, 0);
          const gapY = Math.max(offY + (share * EDGE) / 2, 0);
          if (gapX * gapX + gapY * gapY < RADIUS * RADIUS) sum += ids[column + SIDE * row];
        }
      }
      theirSums[i] = sum;
    }
    return theirSums;
  }
  return { count: COUNT, ours, peers: { [FLAT_ARRAY]: plain } };
}

export const hexagonRows = [
  speedRow({ name: "hexagons rays, 16 long", unit: "ray", peer: "a plain walk", floor: 0.35 }, rays),
  speedRow({ name: "hexagons in a circle", unit: "query", peer: "a plain double loop", floor: 0.2 }, circles),
  speedRow(
    { name: "hexagons rays, beside tiles", unit: "ray", peer: "ourselves on tiles", floor: 0.4 },
    raysBesideTiles,
  ),
  speedRow(
    { name: "hexagons mover, beside tiles", unit: "move", peer: "ourselves on tiles", floor: 0.25 },
    moversBesideTiles,
  ),
];
