import type { Vec3 } from "../../query/types.js";
import { LineOfSight, MAX_SPAN, signOf } from "../search/line-of-sight.js";
import { FOUR_CONNECTED, type Metric, wrapCell } from "../search/metric.js";
import type { PathBuilder } from "../search/path-builder.js";
import type { CostPages } from "./cost-pages.js";
import type { TileArea } from "./tile-area.js";
import type { TileMap } from "./tile-map.js";

/** In places. A body that reaches no further than this into a cell only touches it. */
const TOUCH = 1e-7;

/** For each slab, where it begins and ends on the lane through the line's start, and how that moves with each lane. */
const spans = /* @__PURE__ */ new Float64Array(3 * 4);

/**
 * Lines over tiles. A cell is in the way if the line enters the polygon through its neighbours' centres. Those that are
 * form one span of each lane, a row or a column, which is tested against the wall bits whole.
 */
export class TileLine extends LineOfSight {
  readonly #map: TileMap;
  readonly #area: TileArea;
  readonly #pages: CostPages;
  readonly #metric: Metric;
  /** That polygon as slabs: each normal's x and y, scaled so that it reaches to 1. */
  readonly #slabs: number[] = [];
  /** How far it reaches across the lanes. */
  readonly #lanes: number = 0;
  readonly #keepsToAxes: boolean;

  constructor(map: TileMap, pages: CostPages, metric: Metric) {
    super();
    const { around, shiftY } = map.area.topology;
    this.#map = map;
    this.#area = map.area;
    this.#pages = pages;
    this.#metric = metric;
    const stride = around.length === 8 ? 2 : 1;
    for (let i = stride - 1; i < around.length / 2; i += stride) {
      const [a, b] = [around[i], around[i + stride]];
      const area = a.x * b.y - a.y * b.x;
      this.#slabs.push((b.y - a.y) / area, (a.x - b.x) / area);
    }
    this.#lanes = Math.max(...around.map(({ x, y }) => (shiftY ? x : y)));
    this.#keepsToAxes = metric.movement === FOUR_CONNECTED;
  }

  follow(from: Vec3, to: Vec3, builder?: PathBuilder): boolean {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    if (Math.max(Math.abs(dx), Math.abs(dy)) > MAX_SPAN || (this.#keepsToAxes && !this.#isOnAxis(from, to)))
      return false;
    if (!(this.#isClear(from, to) && this.price(from, to))) return false;
    builder?.add(to.x, to.y, 0);
    this.height = to.y;
    return true;
  }

  /** Sets `cost` for a clear line, sampled once for each move that it is long. False if it meets a cell that is too dear. */
  price(from: Vec3, to: Vec3): boolean {
    const map = this.#map;
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const length = this.#metric.length(dx, dy, 0);
    this.cost = length * map.minCellCost;
    if (map.isEven || length === 0) return true;

    const slabs = this.#slabs;
    let moves = 0;
    for (let at = 0; at < slabs.length; at += 2) moves = Math.max(moves, Math.abs(slabs[at] * dx + slabs[at + 1] * dy));
    const { least, greatest } = map;
    const stepX = dx / moves;
    const stepY = dy / moves;
    let sum = 0;
    for (let back = 0; back < moves; back++) {
      const cell = this.#area.cellNear(to.x - stepX * back, to.y - stepY * back);
      const cost = least[cell >> 8] === greatest[cell >> 8] ? least[cell >> 8] : this.#pages.costOf(cell);
      if (cost > this.maxCellCost) return false;
      sum += back + 1 > moves ? cost * (moves - back) : cost;
    }
    this.cost = (length / moves) * sum;
    return true;
  }

  #isOnAxis(from: Vec3, to: Vec3): boolean {
    const { shiftX, shiftY } = this.#area.topology;
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    // Diamonds that share an edge lie along the diagonals.
    if (shiftX | shiftY) return Math.abs(Math.abs(dx) - Math.abs(dy)) < TOUCH;
    return signOf(from.x, dx) === 0 || signOf(from.y, dy) === 0;
  }

  #isClear(from: Vec3, to: Vec3): boolean {
    const area = this.#area;
    const { shiftX, shiftY, around } = area.topology;
    // Lanes run along the staggered lines, or else as the line does, so that there are few.
    const turned = shiftX | shiftY ? shiftY : +(Math.abs(to.y - from.y) > Math.abs(to.x - from.x));
    const along = turned ? from.y - area.minV : from.x - area.minU;
    const across = turned ? from.x - area.minU : from.y - area.minV;
    const run = turned ? to.y - from.y : to.x - from.x;
    const rise = turned ? to.x - from.x : to.y - from.y;

    const slabs = this.#slabs;
    let end = 0;
    for (let at = 0; at < slabs.length; at += 2) {
      const normal = slabs[at + turned];
      if (normal === 0) continue;
      const slope = -slabs[at + 1 - turned] / normal;
      const last = run - slope * rise;
      spans[end++] = along + Math.min(0, last) - 1 / Math.abs(normal);
      spans[end++] = along + Math.max(0, last) + 1 / Math.abs(normal);
      spans[end++] = slope;
    }
    if (Math.abs(rise) > TOUCH) {
      const slope = run / rise;
      let reach = 0;
      for (const { x, y } of around) reach = Math.max(reach, turned ? y - slope * x : x - slope * y);
      spans[end++] = along - reach;
      spans[end++] = along + reach;
      spans[end++] = slope;
    }

    const scale = shiftX | shiftY ? 0.5 : 1;
    const lastLane = Math.floor(across + Math.max(0, rise) + this.#lanes - TOUCH);
    for (let lane = Math.ceil(across + Math.min(0, rise) - this.#lanes + TOUCH); lane <= lastLane; lane++) {
      let low = -Infinity;
      let high = Infinity;
      for (let at = 0; at < end; at += 3) {
        const offset = spans[at + 2] * (lane - across);
        if (spans[at] + offset > low) low = spans[at] + offset;
        if (spans[at + 1] + offset < high) high = spans[at + 1] + offset;
      }
      const shift = area.shiftOf(lane);
      const first = Math.ceil((low + TOUCH - shift) * scale);
      const last = Math.floor((high - TOUCH - shift) * scale);
      if (first <= last && !this.#isSpanClear(lane, first, last, turned)) return false;
    }
    return true;
  }

  #isSpanClear(lane: number, first: number, last: number, turned: number): boolean {
    const { width, height, periodX, periodY } = this.#area;
    const { walls } = this.#map;
    const length = turned ? height : width;
    const period = turned ? periodY : periodX;
    const line = wrapCell(lane, 0, turned ? periodX : periodY);
    const start = wrapCell(first, 0, period);
    const end = start + last - first;
    if (line < 0 || line >= (turned ? width : height) || start < 0) return false;
    if (end < length) return walls.isClear(line | 0, start | 0, end | 0, turned);
    const rest = Math.min(end - length, length - 1);
    return period > 0 && walls.isClear(line, start, length - 1, turned) && walls.isClear(line, 0, rest, turned);
  }
}
