// Tiles beside what a game writes by hand: one flat array, bounded and unchecked.

import { lazy, MISS, speedRow } from "../harness.js";
import { createHit, Matches, TileGrid } from "../library.js";
import { loadVector, records, vector } from "../vectors.js";
import { makeDungeon, SIDE } from "../worlds/dungeon.js";
import { Random } from "../worlds/random.js";

const COUNT = 30_000;
const RAY_LENGTH = 16;
const PERSON = { width: 0.8, height: 1.8 };
const FLAT_ARRAY = "one flat array";

const dungeon = lazy(makeDungeon);
const ourTiles = lazy(() => {
  const tiles = new TileGrid();
  tiles.write({ from: { x: 0, y: 0 }, to: { x: SIDE, y: SIDE } }, dungeon().ids);
  return tiles;
});

function randomRays() {
  const random = new Random(13);
  return records(COUNT, () => {
    const [x, , y] = random.direction(0, 0);
    return [...dungeon().freePoint(random), 0, x, y, 0];
  });
}

/** Each answer is the id that was hit, then the distance. */
export function castAll(world, rays, options) {
  const ray = { origin: vector(), direction: vector() };
  const out = createHit();
  const answers = new Float64Array(rays.length / 3);
  return () => {
    for (let i = 0; 6 * i < rays.length; i++) {
      loadVector(ray.origin, rays, 6 * i);
      loadVector(ray.direction, rays, 6 * i + 3);
      const hit = world.raycast(ray, options, out);
      answers[2 * i] = hit ? hit.id : 0;
      if (hit) answers[2 * i + 1] = hit.distance;
      else answers[2 * i + 1] = MISS;
    }
    return answers;
  };
}

/** The filter is asked about each hit, and keeps it, so that the answers can be compared. */
export function filteredRays(world, rays, maxDistance) {
  const ours = castAll(world, rays, { maxDistance, filter: ({ id }) => id !== 99 });
  return { count: rays.length / 6, ours, peers: { "no filter": castAll(world, rays, { maxDistance }) } };
}

function rays() {
  const { ids } = dungeon();
  const numbers = randomRays();
  const answers = new Float64Array(2 * COUNT);
  // Amanatides and Woo's walk. The map's own walls keep it in bounds.
  function plain() {
    for (let i = 0; i < COUNT; i++) {
      const x = numbers[6 * i];
      const y = numbers[6 * i + 1];
      const dx = numbers[6 * i + 3];
      const dy = numbers[6 * i + 4];
      const paceX = 1 / Math.abs(dx);
      const paceY = 1 / Math.abs(dy);
      const stepX = dx < 0 ? -1 : 1;
      const stepY = dy < 0 ? -SIDE : SIDE;
      let nextX = (dx < 0 ? x - (x | 0) : (x | 0) + 1 - x) * paceX;
      let nextY = (dy < 0 ? y - (y | 0) : (y | 0) + 1 - y) * paceY;
      let at = (x | 0) + SIDE * (y | 0);
      let distance = 0;
      while (distance <= RAY_LENGTH && ids[at] === 0) {
        if (nextX < nextY) {
          distance = nextX;
          nextX += paceX;
          at += stepX;
        } else {
          distance = nextY;
          nextY += paceY;
          at += stepY;
        }
      }
      answers[2 * i] = distance <= RAY_LENGTH ? ids[at] : 0;
      answers[2 * i + 1] = distance <= RAY_LENGTH ? distance : MISS;
    }
    return answers;
  }
  const ours = castAll(ourTiles(), numbers, { maxDistance: RAY_LENGTH });
  return { count: COUNT, ours, peers: { [FLAT_ARRAY]: plain }, tolerance: 1e-9 };
}

/** Each answer is the sum of the ids that the box overlaps. */
function boxes() {
  const { ids, freePoint } = dungeon();
  const random = new Random(14);
  const corners = records(COUNT, () => freePoint(random));
  const [ourSums, theirSums] = [new Int32Array(COUNT), new Int32Array(COUNT)];

  const [tiles, box, found] = [ourTiles(), { x: 0.5, y: 0.5, ...PERSON }, new Matches()];
  function ours() {
    for (let i = 0; i < COUNT; i++) {
      box.x = corners[2 * i];
      box.y = corners[2 * i + 1];
      tiles.overlap(box, undefined, found);
      let sum = 0;
      for (let k = 0; k < found.length; k++) sum += found.idAt(k);
      ourSums[i] = sum;
    }
    return ourSums;
  }

  const list = new Int32Array(16);
  function plain() {
    for (let i = 0; i < COUNT; i++) {
      const left = corners[2 * i];
      const top = corners[2 * i + 1];
      const [toX, toY] = [Math.ceil(left + PERSON.width), Math.ceil(top + PERSON.height)];
      let length = 0;
      for (let y = Math.floor(top); y < toY; y++) {
        for (let x = Math.floor(left); x < toX; x++) if (ids[x + SIDE * y] !== 0) list[length++] = ids[x + SIDE * y];
      }
      let sum = 0;
      for (let k = 0; k < length; k++) sum += list[k];
      theirSums[i] = sum;
    }
    return theirSums;
  }
  return { count: COUNT, ours, peers: { [FLAT_ARRAY]: plain } };
}

export const tileRows = [
  speedRow({ name: "tiles rays, 16 long", unit: "ray", peer: "a plain DDA", floor: 0.35 }, rays),
  speedRow({ name: "tiles rays, with a filter", unit: "ray", peer: "ourselves", floor: 0.6 }, () =>
    filteredRays(ourTiles(), randomRays(), RAY_LENGTH),
  ),
  speedRow({ name: "tiles in a person's box", unit: "query", peer: "a plain double loop", floor: 0.2 }, boxes),
];
