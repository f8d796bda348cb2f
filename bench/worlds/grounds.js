// Kinds of ground to lay over a map of walls. Each changes the ids of its floor.

import { Random } from "./random.js";

export const WALL = 1;
const [MUD, ROAD, FIRST_NOISE] = [2, 3, 4];
const NOISES = 200;

export const GROUND_KINDS = { [MUD]: { layers: 0, cost: 3 }, [ROAD]: { layers: 0, cost: 0.5 } };
for (let i = 0; i < NOISES; i++) GROUND_KINDS[FIRST_NOISE + i] = { layers: 0, cost: 1 + (3 * i) / NOISES };

const floorOf = (ids) => [...ids.keys()].filter((cell) => ids[cell] !== WALL);

export function oneMuddyTile(ids) {
  ids[new Random(1).pick(floorOf(ids))] = MUD;
}

/** Round patches, 6 to 24 cells across, until they cover a quarter of the floor. */
export function mud(ids, { width, height }) {
  const random = new Random(2);
  const floor = floorOf(ids);
  for (let left = floor.length / 4; left > 0; ) {
    const [middle, radius] = [random.pick(floor), 3 + random.below(10)];
    const [x, y] = [middle % width, Math.floor(middle / width)];
    for (let j = Math.max(0, y - radius); j <= Math.min(height - 1, y + radius); j++) {
      for (let i = Math.max(0, x - radius); i <= Math.min(width - 1, x + radius); i++) {
        if (ids[i + j * width] !== 0 || Math.hypot(i - x, j - y) > radius) continue;
        ids[i + j * width] = MUD;
        left--;
      }
    }
  }
}

/** Six roads, two cells wide, that run across the map at any angle. */
export function roads(ids, { width }) {
  const random = new Random(3);
  const floor = floorOf(ids);
  for (let road = 0; road < 6; road++) {
    const [through, angle] = [random.pick(floor), random.between(0, Math.PI)];
    const sideOf = (cell) => (cell % width) * Math.sin(angle) + Math.floor(cell / width) * Math.cos(angle);
    for (const cell of floor) if (Math.abs(sideOf(cell) - sideOf(through)) < 1) ids[cell] = ROAD;
  }
}

/** Each cell has one of 200 costs from 1 to 4. */
export function noise(ids) {
  const random = new Random(4);
  for (const cell of floorOf(ids)) ids[cell] = FIRST_NOISE + random.below(NOISES);
}

/** Each cell's cost, and 0 for a wall. */
export const ratesOf = (ids) => Float64Array.from(ids, (id) => (id === WALL ? 0 : (GROUND_KINDS[id]?.cost ?? 1)));
