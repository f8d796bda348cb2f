import type { Corners } from "../corners.js";

/** A shell is wound at random if more than this share of its triangles face the other way. */
const MOST_ASTRAY = 0.25;

/**
 * How triangles join, going by the places of their corners. A shell is those joined by edges that just two share.
 * Edge `e` runs from corner `e` of the mesh to the next of its triangle.
 */
export class Shells {
  /** For each triangle: 1, or -1 if it faces the other way from most of its shell. 0 if two corners are one. */
  readonly facing: Int8Array;
  /** The edges around holes, as the corner that each leaves and the one that it reaches, by `facing`. */
  readonly rim: number[] = [];
  /** False if the winding of some shell says nothing about which side is out. */
  isWound = true;

  constructor(corners: Corners, count: number) {
    const vertices = weld(corners, 3 * count);
    const low = (edge: number): number => Math.min(vertices[edge], vertices[next(edge)]);
    const high = (edge: number): number => Math.max(vertices[edge], vertices[next(edge)]);
    const way = (edge: number): number => Math.sign(vertices[next(edge)] - vertices[edge]);
    const firsts = firstEquals(
      3 * count,
      (edge) => mix(mix(0, low(edge)), high(edge)),
      (a, b) => low(a) === low(b) && high(a) === high(b),
    );

    // Both are kept at the first of each set of equal edges. With two uses, the sum less one edge is the other.
    const uses = new Int32Array(3 * count);
    const sums = new Int32Array(3 * count);
    const hasSides = (first: number): boolean => way(first) * way(first + 1) * way(first + 2) !== 0;
    for (let edge = 0; edge < 3 * count; edge++) {
      if (!hasSides(edge - (edge % 3))) continue;
      uses[firsts[edge]]++;
      sums[firsts[edge]] += edge;
    }

    const facing = new Int8Array(count);
    for (let seed = 0; seed < count; seed++) {
      if (facing[seed] !== 0 || !hasSides(3 * seed)) continue;
      facing[seed] = 1;
      const shell = [seed];
      let balance = 0;
      for (const triangle of shell) {
        balance += facing[triangle];
        for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
          const twin = (sums[firsts[edge]] - edge) | 0;
          const neighbor = Math.floor(twin / 3);
          if (uses[firsts[edge]] !== 2 || facing[neighbor] !== 0) continue;
          facing[neighbor] = -facing[triangle] * way(edge) * way(twin);
          shell.push(neighbor);
        }
      }
      if (balance < 0) for (const triangle of shell) facing[triangle] *= -1;
      if (Math.abs(balance) < (1 - 2 * MOST_ASTRAY) * shell.length) this.isWound = false;
    }
    this.facing = facing;

    const surplus = uses.fill(0);
    for (let edge = 0; edge < 3 * count; edge++) surplus[firsts[edge]] += facing[Math.floor(edge / 3)] * way(edge);
    surplus.forEach((times, edge) => {
      for (let i = 0; i < times; i++) this.rim.push(low(edge), high(edge));
      for (let i = 0; i > times; i--) this.rim.push(high(edge), low(edge));
    });
  }
}

function next(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** For each corner, the first that is at the same place. */
function weld(corners: Corners, count: number): Int32Array {
  const coordinates = new Float64Array(3);
  const words = new Int32Array(coordinates.buffer);
  return firstEquals(
    count,
    (corner) => {
      // Adding zero turns -0 into 0.
      for (let axis = 0; axis < 3; axis++) coordinates[axis] = corners[3 * corner + axis] + 0;
      let hash = 0;
      for (let i = 0; i < words.length; i++) hash = mix(hash, words[i]);
      return hash;
    },
    (a, b) =>
      corners[3 * a] === corners[3 * b] &&
      corners[3 * a + 1] === corners[3 * b + 1] &&
      corners[3 * a + 2] === corners[3 * b + 2],
  );
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** For each of `count` items, the first that equals it, by a hash table with linear probing. */
function firstEquals(
  count: number,
  hash: (item: number) => number,
  equal: (a: number, b: number) => boolean,
): Int32Array {
  const table = new Int32Array(2 << (32 - Math.clz32(count))).fill(-1);
  const last = table.length - 1;
  return new Int32Array(count).map((_, item) => {
    let slot = mix(0, hash(item)) & last;
    while (table[slot] >= 0 && !equal(table[slot], item)) slot = (slot + 1) & last;
    if (table[slot] < 0) table[slot] = item;
    return table[slot];
  });
}
