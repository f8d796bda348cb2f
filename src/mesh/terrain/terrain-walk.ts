import { type Point, ZERO } from "../../geometry/point.js";
import { FRUSTUM, OUTWARDS, PATH, RAY, type Search } from "../../query/search/search.js";
import { BATCH, type BatchTester, batch } from "../../triangles/batch.js";
import { TRIANGLE_STRIDE } from "../../triangles/corners.js";
import { SLACK_TOLERANCES, testLoaded } from "../../triangles/narrow-phase/dispatch.js";
import { RayFrame } from "../../triangles/ray-frame.js";
import { Shortlist } from "../../triangles/shortlist.js";
import { TriangleCuller } from "../../triangles/triangle-culler.js";
import { BASE_LEVEL, type Samples } from "./samples.js";

/** Each of up to 31 levels leaves three nodes waiting. */
const MAX_WAITING = 96;

/** One query on its way through the quadtree of a height field. */
export class TerrainWalk implements BatchTester {
  slack = 0;
  readonly ray = new RayFrame();
  readonly culler = new TriangleCuller();
  readonly shortlist = new Shortlist();
  #batchCount = 0;
  /** The nodes put off, each as its level, i and j. */
  readonly #nodes = new Int32Array(3 * MAX_WAITING);
  /** For each, when the query reaches it and, on a path, when it leaves. */
  readonly #spans = new Float64Array(2 * MAX_WAITING);

  /** No triangle is met twice. */
  claim(): number {
    return 1;
  }

  search(search: Search, samples: Samples): void {
    const { mode, walk } = search;
    this.slack = SLACK_TOLERANCES * Math.max(search.tolerance, samples.tolerance);
    this.#batchCount = 0;
    this.shortlist.clear();
    if (mode === FRUSTUM || walk === OUTWARDS) {
      this.#walkByBounds(search, samples);
    } else {
      const move = walk === PATH ? search.direction : ZERO;
      if (mode === RAY) this.ray.aim(search);
      else this.culler.aim(search, move, this);
      this.#walkAlong(search, samples, move);
    }
    this.#flush(search);
  }

  /**
   * Front to back, splitting the stretch of the move that lies over a node among its children. On an axis without
   * motion, times are infinite, or NaN when the region just touches a plane; NaN rules nothing out.
   */
  #walkAlong(search: Search, samples: Samples, move: Point): void {
    const { ranges, starts, cellSize, origin, lastI, lastJ } = samples;
    const { slack } = this;
    const nodes = this.#nodes;
    const spans = this.#spans;
    const { x: moveX, y: moveY, z: moveZ } = move;
    // The region, from the origin of the field.
    const minX = search.minX - slack - origin.x;
    const minY = search.minY - slack - origin.y;
    const minZ = search.minZ - slack - origin.z;
    const maxX = search.maxX + slack - origin.x;
    const maxY = search.maxY + slack - origin.y;
    const maxZ = search.maxZ + slack - origin.z;
    const inverseX = 1 / moveX;
    const inverseY = 1 / moveY;
    const inverseZ = 1 / moveZ;
    const descendsX = +(inverseX < 0);
    const descendsY = +(inverseY < 0);
    const descendsZ = +(inverseZ < 0);
    const frontX = descendsX ? minX : maxX;
    const frontY = descendsY ? minY : maxY;
    const frontZ = descendsZ ? minZ : maxZ;
    const backX = descendsX ? maxX : minX;
    const backY = descendsY ? maxY : minY;
    const backZ = descendsZ ? maxZ : minZ;

    const width = (lastI + 1) * cellSize;
    const depth = (lastJ + 1) * cellSize;
    const root = starts[samples.topLevel];
    let enter = later(0, (descendsX * width - frontX) * inverseX);
    enter = later(enter, (ranges[root + descendsY] - frontY) * inverseY);
    enter = later(enter, (descendsZ * depth - frontZ) * inverseZ);
    let exit = sooner(search.limit, ((1 - descendsX) * width - backX) * inverseX);
    exit = sooner(exit, (ranges[root + 1 - descendsY] - backY) * inverseY);
    exit = sooner(exit, ((1 - descendsZ) * depth - backZ) * inverseZ);
    if (!(enter <= exit && enter < Infinity)) return;

    // It begins at the smallest node that holds all of the move.
    const fromI = Math.max((minX + moveX * (descendsX ? exit : enter)) / cellSize, 0) | 0;
    const fromJ = Math.max((minZ + moveZ * (descendsZ ? exit : enter)) / cellSize, 0) | 0;
    const toI = Math.min((maxX + moveX * (descendsX ? enter : exit)) / cellSize, lastI) | 0;
    const toJ = Math.min((maxZ + moveZ * (descendsZ ? enter : exit)) / cellSize, lastJ) | 0;
    let level = Math.min(32 - Math.clz32((fromI ^ toI) | (fromJ ^ toJ)), samples.topLevel);
    nodes[0] = level;
    nodes[1] = toI >> level;
    nodes[2] = toJ >> level;
    spans[0] = enter;
    spans[1] = exit;

    for (let count = 1; count > 0; ) {
      enter = spans[2 * --count];
      exit = sooner(spans[2 * count + 1], search.limit);
      level = nodes[3 * count];
      const i = nodes[3 * count + 1];
      const j = nodes[3 * count + 2];
      if (i > lastI >> level || j > lastJ >> level) continue;
      if (level >= BASE_LEVEL) {
        const at = starts[level] + 2 * (i + j * ((lastI >> level) + 1));
        enter = later(enter, (ranges[at + descendsY] - frontY) * inverseY);
        exit = sooner(exit, (ranges[at + 1 - descendsY] - backY) * inverseY);
      }
      if (enter > exit || enter === Infinity) continue;
      if (level === 0) {
        spans[2 * count] = minY + moveY * (descendsY ? exit : enter);
        spans[2 * count + 1] = maxY + moveY * (descendsY ? enter : exit);
        if (this.#meetsCell(samples, i, j, count)) this.#addCell(search, samples, i, j);
        continue;
      }

      level--;
      const middleX = ((2 * i + 1) << level) * cellSize;
      const middleZ = ((2 * j + 1) << level) * cellSize;
      const entersFarX = later(enter, (middleX - frontX) * inverseX);
      const entersFarZ = later(enter, (middleZ - frontZ) * inverseZ);
      const leavesNearX = sooner(exit, (middleX - backX) * inverseX);
      const leavesNearZ = sooner(exit, (middleZ - backZ) * inverseZ);
      // Bit 0 of `far` picks the far half along x, and bit 1 along z. Each is written, and kept if the move meets it.
      for (let far = 3; far >= 0; far--) {
        const from = later(far & 1 ? entersFarX : enter, far & 2 ? entersFarZ : enter);
        const to = sooner(far & 1 ? exit : leavesNearX, far & 2 ? exit : leavesNearZ);
        nodes[3 * count] = level;
        nodes[3 * count + 1] = 2 * i + ((far & 1) ^ descendsX);
        nodes[3 * count + 2] = 2 * j + ((far >> 1) ^ descendsZ);
        spans[2 * count] = from;
        spans[2 * count + 1] = to;
        count += +(from <= to);
      }
    }
  }

  /** Whether the heights in span `at` meet those of a cell. */
  #meetsCell({ heights, columns }: Samples, i: number, j: number, at: number): boolean {
    const low = this.#spans[2 * at];
    const high = this.#spans[2 * at + 1];
    const first = i + j * columns;
    const a = heights[first];
    const b = heights[first + 1];
    const c = heights[first + columns];
    const d = heights[first + columns + 1];
    return (
      ((+(a < low) & +(b < low) & +(c < low) & +(d < low)) |
        (+(a > high) & +(b > high) & +(c > high) & +(d > high))) ===
      0
    );
  }

  /** Nearer nodes first, each as the search itself judges its box. */
  #walkByBounds(search: Search, samples: Samples): void {
    const nodes = this.#nodes;
    const entries = this.#spans;
    nodes[0] = samples.topLevel;
    nodes[1] = nodes[2] = entries[0] = 0;
    for (let count = 1; count > 0; ) {
      if (entries[--count] > search.limit) continue;
      const level = nodes[3 * count] - 1;
      const firstI = 2 * nodes[3 * count + 1];
      const firstJ = 2 * nodes[3 * count + 2];
      const first = count;
      for (let j = firstJ; j <= Math.min(firstJ + 1, samples.lastJ >> level); j++) {
        for (let i = firstI; i <= Math.min(firstI + 1, samples.lastI >> level); i++) {
          if (!this.#reaches(search, samples, level, i, j)) continue;
          if (level === 0) {
            this.#addCell(search, samples, i, j);
            continue;
          }
          let at = count++;
          for (; at > first && entries[at - 1] < search.entry; at--) {
            for (let field = 3 * at; field < 3 * at + 3; field++) nodes[field] = nodes[field - 3];
            entries[at] = entries[at - 1];
          }
          nodes[3 * at] = level;
          nodes[3 * at + 1] = i;
          nodes[3 * at + 2] = j;
          entries[at] = search.entry;
        }
      }
      if (level === 0) this.#flush(search);
    }
  }

  #reaches(search: Search, samples: Samples, level: number, i: number, j: number): boolean {
    const { origin, cellSize, ranges } = samples;
    const { item: box } = search;
    const above = Math.max(BASE_LEVEL - level, 0);
    const at = samples.rangeOf(level + above, i >> above, j >> above);
    if (ranges[at] > ranges[at + 1]) return false;
    box.radius = 0;
    box.minX = origin.x + (i << level) * cellSize;
    box.minY = origin.y + ranges[at];
    box.minZ = origin.z + (j << level) * cellSize;
    box.maxX = origin.x + ((i + 1) << level) * cellSize;
    box.maxY = origin.y + ranges[at + 1];
    box.maxZ = origin.z + ((j + 1) << level) * cellSize;
    box.tolerance = this.slack;
    box.growByTolerance();
    return search.reaches(box);
  }

  #addCell(search: Search, samples: Samples, i: number, j: number): void {
    const { heights, columns, origin, cellSize } = samples;
    const { corners, triangles } = batch;
    const first = i + j * columns;
    const left = origin.x + i * cellSize;
    const right = origin.x + (i + 1) * cellSize;
    const near = origin.z + j * cellSize;
    const far = origin.z + (j + 1) * cellSize;
    const farLeft = origin.y + heights[first + columns];
    const nearRight = origin.y + heights[first + 1];
    // The first is near left, far left, near right; the second is far left, far right, near right.
    for (let second = 0; second < 2; second++) {
      const own = origin.y + heights[first + second * (columns + 1)];
      if (Number.isNaN(own + farLeft + nearRight)) continue;
      const at = this.#batchCount * TRIANGLE_STRIDE;
      const ownAt = at + 3 * second;
      const farLeftAt = at + 3 - 3 * second;
      triangles[this.#batchCount++] = 2 * (first - j) + second;
      corners[ownAt] = second ? right : left;
      corners[ownAt + 1] = own;
      corners[ownAt + 2] = second ? far : near;
      corners[farLeftAt] = left;
      corners[farLeftAt + 1] = farLeft;
      corners[farLeftAt + 2] = far;
      corners[at + 6] = right;
      corners[at + 7] = nearRight;
      corners[at + 8] = near;
    }
    // A ray's hit ends the walk.
    if (search.mode === RAY || this.#batchCount > BATCH - 2) this.#flush(search);
  }

  #flush(search: Search): void {
    const count = this.#batchCount;
    this.#batchCount = 0;
    if (count > 0) testLoaded(search, this, count);
  }
}

/** `time` if `other` is NaN. */
function later(time: number, other: number): number {
  if (other > time) return other;
  return time;
}

function sooner(time: number, other: number): number {
  if (other < time) return other;
  return time;
}
