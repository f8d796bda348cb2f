import { hash } from "./random.js";

export const WIDTH = 512;
export const HEIGHT = 128;

const [GRASS, DIRT, STONE, ORE] = [1, 2, 3, 4];
const CAVE_WIDTH = 16;
const CAVE_HEIGHT = 8;

const mix = (a, b, t) => a + (b - a) * t;
const ease = (t) => t * t * (3 - 2 * t);
const latticeValue = (x, z, layer) => hash(x + 1024 * z + 1024 * 1024 * layer);

/** Smooth values in [0, 1), unrelated from one `layer` to the next. */
function noise(x, z, layer) {
  const i = Math.floor(x);
  const k = Math.floor(z);
  const t = ease(x - i);
  const near = mix(latticeValue(i, k, layer), latticeValue(i + 1, k, layer), t);
  const far = mix(latticeValue(i, k + 1, layer), latticeValue(i + 1, k + 1, layer), t);
  return mix(near, far, ease(z - k));
}

/** Hills of grass, dirt and ore-flecked stone, with caves. `values` runs along x, then y, then z. */
export function makeHills() {
  const values = new Uint8Array(WIDTH * HEIGHT * WIDTH);
  const indexOf = (x, y, z) => x + WIDTH * (y + HEIGHT * z);
  const hollowness = new Float64Array(HEIGHT / CAVE_HEIGHT + 1);

  for (let z = 0; z < WIDTH; z++) {
    for (let x = 0; x < WIDTH; x++) {
      const relief = 48 * noise(x / 96, z / 96, 100) + 16 * noise(x / 32, z / 32, 101) + 4 * noise(x / 9, z / 9, 102);
      const top = Math.floor(36 + relief);
      for (let level = 0; level < hollowness.length; level++) {
        hollowness[level] = noise(x / CAVE_WIDTH, z / CAVE_WIDTH, level);
      }
      for (let y = 0; y <= top; y++) {
        const level = Math.floor(y / CAVE_HEIGHT);
        if (y > 0 && mix(hollowness[level], hollowness[level + 1], y / CAVE_HEIGHT - level) > 0.74) continue;
        const at = indexOf(x, y, z);
        if (y > top - 4) values[at] = y === top ? GRASS : DIRT;
        else values[at] = hash(at) < 0.01 ? ORE : STONE;
      }
    }
  }

  /** The height of the highest surface at a place. */
  function groundAt(x, z) {
    let y = HEIGHT;
    while (!values[indexOf(Math.floor(x), y - 1, Math.floor(z))]) y--;
    return y;
  }
  return { values, groundAt };
}

/** A level floor with walls too high to jump, so that walkers are mostly pressed against one. */
export function makeRuins() {
  const floor = 30;
  const values = new Uint8Array(WIDTH * HEIGHT * WIDTH);
  const isWall = (x, z) => (x % 6 === 0 || z % 6 === 0) && hash(Math.floor(x / 3) + WIDTH * Math.floor(z / 3)) < 0.7;
  const groundAt = (x, z) => (isWall(Math.floor(x), Math.floor(z)) ? floor + 4 : floor);
  for (let z = 0; z < WIDTH; z++) {
    for (let x = 0; x < WIDTH; x++) {
      for (let y = groundAt(x, z) - 1; y >= 0; y--) values[x + WIDTH * (y + HEIGHT * z)] = y < floor ? DIRT : STONE;
    }
  }
  return { values, groundAt };
}
