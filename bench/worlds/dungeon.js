import { Random } from "./random.js";

export const SIDE = 512;

/** A walled top-down map, a sixth of it in blocks of three kinds of wall. `ids` runs along x, then y. */
export function makeDungeon() {
  const random = new Random(12);
  const ids = new Uint8Array(SIDE * SIDE);
  for (let block = 0; block < 4000; block++) {
    const [left, top] = [random.below(SIDE - 6), random.below(SIDE - 6)];
    const [width, height, id] = [1 + random.below(6), 1 + random.below(6), 1 + random.below(3)];
    for (let y = top; y < top + height; y++) ids.fill(id, left + SIDE * y, left + width + SIDE * y);
  }
  for (let i = 0; i < SIDE; i++) ids[i] = ids[SIDE * i] = ids[SIDE * i + SIDE - 1] = ids[SIDE * (SIDE - 1) + i] = 1;

  /** A point that is in no wall, and some way from the map's edge. */
  function freePoint(from) {
    for (;;) {
      const [x, y] = [from.between(4, SIDE - 4), from.between(4, SIDE - 4)];
      if (ids[Math.floor(x) + SIDE * Math.floor(y)] === 0) return [x, y];
    }
  }
  return { ids, freePoint };
}
