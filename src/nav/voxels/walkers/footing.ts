import type { Vec3 } from "../../../query/types.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import { TIE } from "../../search/line-of-sight.js";
import { FLOOR, NONE } from "../graph/node-table.js";
import { Overlaps } from "../graph/overlaps.js";
import { Floor, type Floors, type WalkerBody } from "./floors.js";
import { VOXEL } from "./surface.js";
import type { WalkGraph } from "./walk-graph.js";

/** Feet this little off a floor, in voxels, are on it: positions often pass through Float32. */
export const FLOOR_TOLERANCE = 1 / 1024;
const TOLERANCE = VOXEL * FLOOR_TOLERANCE;
/** How far a round foot may hang below the edge that bears it. */
const ROUND_FOOT = VOXEL / 2;
/** In cells: a body this far off the middle of its column is taken to reach the next. */
const LEANING = 1 / 8;

// The floors that may be wanted beside a column.
/** One with a part at the height of the feet. */
const BEARING = 0;
/** The same, on the side from which the body leans on a fence. */
const OFF_FENCE = 1;
/** One whose edge a round foot could hang on. */
const EDGE = 2;
/** Any that is not above the feet, also where a body of even width would be, had it been given by its middle. */
const ANY = 3;

/**
 * Tells which floor a walker is on, or is about to land on, from where its feet are. Each answer is a node, or minus the
 * bits of what is in the way.
 */
export class Footing {
  readonly #graph: WalkGraph;
  readonly #floors: Floors;
  readonly #overlaps: Overlaps;
  /** The last that was read. */
  readonly #floor: Floor;
  /** In voxels: how far feet may be above their floor, and how far below what bears a wide body. */
  readonly #reach: number = 0;
  readonly #lift: number = 0;
  /** The cell that the feet are in, and their height above its bottom. */
  #x = 0;
  #y = 0;
  #z = 0;
  #feet = 0;

  constructor(graph: WalkGraph, floors: Floors, { width, stepUp, maxDrop }: WalkerBody) {
    this.#graph = graph;
    this.#floors = floors;
    this.#overlaps = new Overlaps(width, false);
    this.#floor = new Floor(graph.clearance.kinds.whole);
    this.#reach = Math.ceil(Math.max(stepUp, maxDrop, 1)) | 0;
    this.#lift = Math.ceil(Math.max(stepUp, 1)) | 0;
  }

  /**
   * For feet at a place in a cell. The floor that really bears them comes first, even if the body's middle is past its
   * edge: a walker sent on from the floor below would turn back before it had left the ledge.
   */
  find(x: number, y: number, z: number, place: Vec3): number {
    const reach = this.#reach;
    this.#x = x;
    this.#y = y;
    this.#z = z;
    this.#feet = Math.round((place.y - y) * VOXEL) | 0;
    if (this.#graph.clearance.isBuried(x, y, z, 1)) {
      // A point that goes straight from floor to floor passes through the corner of a step.
      const step = this.#inColumn(0, 0, reach + 1, TOLERANCE);
      const isStep = step >= 0 && this.#height() >= this.#floor.surface.top - reach * VOXEL;
      return isStep && this.#overlaps.list(x, y, z, place, false) > 0 ? step : -BLOCKED;
    }
    const own = this.#inColumn(0, 0, this.#lift, TOLERANCE);
    const { low, top } = this.#floor.surface;
    let node = NONE;
    if (own >= 0 && this.#height() <= top + TOLERANCE) {
      if (low === 0 && Math.abs(this.#height()) <= TOLERANCE) node = this.#beside(place, OFF_FENCE, NONE);
      return node === NONE ? own : node;
    }
    node = this.#acrossBorder(place);
    if (node === NONE) node = this.#beside(place, BEARING, own);
    if (node === NONE) node = this.#above(place);
    if (node === NONE) node = this.#beside(place, EDGE, own);
    if (node === NONE && own < 0) node = this.#beside(place, ANY, own);
    return node === NONE ? own : node;
  }

  /** To a ray, feet that rounding has left short of the next column are in it. Finds the floor there, or `NONE`. */
  #acrossBorder(place: Vec3): number {
    const dx = +(place.x - this.#x > 0.5 - TIE);
    const dz = +(place.z - this.#z > 0.5 - TIE);
    const node = (dx | dz) === 0 ? NONE : this.#inColumn(dx, dz, 1, TOLERANCE);
    return node >= 0 && this.#height() >= this.#floor.surface.low - TOLERANCE ? node : NONE;
  }

  /** The nearest floor of the other columns that the body reaches into, or `NONE`. */
  #beside(place: Vec3, wanted: number, own: number): number {
    const graph = this.#graph;
    const { steps } = this.#overlaps;
    const sink = wanted === EDGE ? ROUND_FOOT : TOLERANCE;
    for (let at = 0, end = this.#overlaps.list(this.#x, this.#y, this.#z, place, wanted === ANY); at < end; at += 3) {
      const dx = steps[at];
      const dz = steps[at + 2];
      const node = this.#inColumn(dx, dz, 1, sink);
      const height = this.#height();
      const { low, top } = this.#floor.surface;
      if (node < 0 || height < low - sink) continue;
      if (wanted === ANY) return node;
      if (height > top + TOLERANCE) continue;
      const leans = dx * (place.x - this.#x) >= LEANING * dx * dx && dz * (place.z - this.#z) >= LEANING * dz * dz;
      const isOnTop = height >= top - TOLERANCE;
      if (leans && (wanted === OFF_FENCE ? height > TOLERANCE : isOnTop)) return node;
      if (wanted === OFF_FENCE || (wanted === BEARING && low === 0 && height > TOLERANCE && !isOnTop)) continue;
      // It may only be falling past, so there must be a move between this floor and its own.
      if (own < 0 || graph.step(node, -dx, -dz) === own) return node;
      if (wanted === BEARING && leans && graph.step(own, dx, dz) === node) return node;
    }
    return NONE;
  }

  /** A point that goes straight from floor to floor passes under the higher one, if that is thin. Finds it, or `NONE`. */
  #above(place: Vec3): number {
    const graph = this.#graph;
    const { steps } = this.#overlaps;
    const highest = place.y + (this.#reach + 1) / 2;
    const offMiddle = Math.max(Math.abs(place.x - this.#x), Math.abs(place.z - this.#z));
    for (let y = this.#y + 1; y - 1 < highest; y++) {
      const node = graph.nodeAt(this.#x, y, this.#z);
      const floor = node < 0 ? Infinity : graph.nodes.number(node, FLOOR);
      if (floor <= place.y || floor > highest) continue;
      for (let at = 0, end = this.#overlaps.list(this.#x, this.#y, this.#z, place, false); at < end; at += 3) {
        const dx = steps[at];
        const dz = steps[at + 2];
        const lower = this.#inColumn(dx, dz, 1, TOLERANCE);
        if (lower < 0 || graph.nodes.number(lower, FLOOR) >= place.y) continue;
        // By the middle of the column it has come up to the floor. One that is still well below is falling past.
        if (floor - place.y > 2 * offMiddle * (floor - graph.nodes.number(lower, FLOOR)) + 1 / 2) continue;
        if (graph.step(node, dx, dz) === lower || graph.step(lower, -dx, -dz) === node) return node;
      }
    }
    return NONE;
  }

  /**
   * In the column at an offset: the floor on what the feet are in, up to `lift` voxels higher, or else the first below
   * them. The feet count as `sink` higher than they are.
   */
  #inColumn(dx: number, dz: number, lift: number, sink: number): number {
    const { clearance } = this.#graph;
    const x = this.#x + dx;
    const y = this.#y + +(this.#feet + sink > VOXEL);
    const z = this.#z + dz;
    const own = clearance.layer(x, y, z);
    if (own & BLOCKED) {
      let node = this.#read(x, y + 1, z);
      for (let up = 1; node < 0 && up < lift && clearance.layer(x, y + up, z) & BLOCKED; up++) {
        node = this.#read(x, y + up + 1, z);
      }
      return node;
    }
    if (own & (FORBIDDEN | NOT_LOADED)) return -(own & (FORBIDDEN | NOT_LOADED));
    if (own !== FREE) {
      const platform = this.#read(x, y + 1, z);
      if (platform >= 0 && this.#height() >= this.#floor.surface.top - sink) return platform;
    }
    let down = 0;
    while (down < this.#reach && clearance.layer(x, y - down - 1, z) === FREE) down++;
    return this.#read(x, y - down, z);
  }

  #read(x: number, y: number, z: number): number {
    const state = this.#floors.read(x, y, z, this.#floor);
    return state === FREE ? this.#graph.nodeOn(this.#floor) : -state;
  }

  /** How far the feet are above the bottom of the voxels that make the floor. */
  #height(): number {
    return (this.#y - this.#floor.y + 1) * VOXEL + this.#feet;
  }
}
