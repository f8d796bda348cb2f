/** Added to chunk coordinates, so that they are positive and no large cube has a border near the origin. */
export const BIAS = 0x1aaa_aaaa;
/** Above any biased coordinate: the far side of the largest cube. */
export const END = 0x4000_0000;

const ALL_OCTANTS = 255;
const NO_CHILDREN: (Cube | null)[] = /* @__PURE__ */ new Array(8).fill(null);

/** An aligned cube of chunks, some of them resident. Bits 0, 1 and 2 of an octant's number say upper x, y and z. */
export class Cube {
  // The minimum corner, biased.
  x = 0;
  y = 0;
  z = 0;
  /** An octant's side is `1 << level` chunks. */
  level = 0;
  /** A bit for each octant that is wholly resident. */
  whole = 0;
  /** By octant, the smallest cube around its resident chunks. A cube of level 0 has none. */
  readonly children: (Cube | null)[];

  /** The one around this chunk. */
  constructor(x: number, y: number, z: number, level: number) {
    this.x = x & (-2 << level);
    this.y = y & (-2 << level);
    this.z = z & (-2 << level);
    this.level = level;
    this.children = level === 0 ? NO_CHILDREN : NO_CHILDREN.slice();
  }

  octantOf(x: number, y: number, z: number): number {
    const { level } = this;
    return ((x >> level) & 1) | (((y >> level) & 1) << 1) | (((z >> level) & 1) << 2);
  }

  adopt(child: Cube): void {
    const octant = this.octantOf(child.x, child.y, child.z);
    this.children[octant] = child;
    if (child.whole === ALL_OCTANTS && child.level === this.level - 1) this.whole |= 1 << octant;
  }
}

/**
 * Which chunks are resident, as an octree without chains. It divides all other space into a few boxes for each
 * resident chunk, in a way that depends only on which chunks they are.
 */
export class Coverage {
  root: Cube | null = null;

  add(x: number, y: number, z: number): void {
    this.root = withChunk(this.root, x + BIAS, y + BIAS, z + BIAS);
  }

  /** The chunk must have been added. */
  remove(x: number, y: number, z: number): void {
    this.root = withoutChunk(this.root as Cube, x + BIAS, y + BIAS, z + BIAS);
  }
}

function withChunk(old: Cube | null, x: number, y: number, z: number): Cube {
  let cube = old ?? new Cube(x, y, z, 0);
  const level = 31 - Math.clz32((cube.x ^ x) | (cube.y ^ y) | (cube.z ^ z));
  if (level > cube.level) {
    const parent = new Cube(x, y, z, level);
    parent.adopt(cube);
    cube = parent;
  }
  const octant = cube.octantOf(x, y, z);
  if (cube.level === 0) cube.whole |= 1 << octant;
  else cube.adopt(withChunk(cube.children[octant], x, y, z));
  return cube;
}

function withoutChunk(cube: Cube, x: number, y: number, z: number): Cube | null {
  const { children } = cube;
  const octant = cube.octantOf(x, y, z);
  cube.whole &= ~(1 << octant);
  if (cube.level === 0) return cube.whole === 0 ? null : cube;
  children[octant] = withoutChunk(children[octant] as Cube, x, y, z);
  if (children[octant] !== null) return cube;
  const others = children.filter((child) => child !== null);
  return others.length === 1 ? others[0] : cube;
}
