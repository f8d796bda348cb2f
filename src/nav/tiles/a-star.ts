import { BucketQueue } from "../search/bucket-queue.js";
import { Labels } from "../search/labels.js";
import { nearestImage } from "../search/metric.js";
import type { TileArea } from "./tile-area.js";

/** Totals within this factor are equal but for rounding. */
export const TIE = 1 + 1e-12;
/** In the cheapest moves, which are also the width of the queue's buckets. */
const LEEWAY = 16;

/** One way of searching tiles. What it finds out is all in the `AStar`, so it serves any number of searches. */
export interface Jumper {
  begin(search: AStar, start: number): void;
  /** Expands up to so many nodes, and counts them. Returns whether the search is over. */
  expand(search: AStar, nodes: number): boolean;
  cellOf(node: number): number;
  /** The legs from the start to a node, last first, each as its change of v and then of u. Without a node, to the best target. */
  trace(search: AStar, node: number | undefined): number[];
}

/** The state of one A* search (Hart, Nilsson and Raphael) for the cheapest of some target cells. */
export class AStar {
  readonly #area: TileArea;
  /** The shortest way over open ground is the greater of two linear forms. These are their mean and half their gap. */
  readonly #forms: Float64Array;
  /** The u and v of each target. */
  #places: number[] = [];
  readonly #periodU: number = 0;
  readonly #periodV: number = 0;
  #minCellCost = 0.5;
  #keyPerCost = 0.5;
  #firstKey = 0.5;

  readonly labels = new Labels();
  readonly queue = new BucketQueue();
  targets: readonly number[] = [];
  expanded = 0;
  /** The cost of the cheapest way to a target so far, the node that its last jump leaves, and that jump. */
  best = Infinity;
  bestNode = 0;
  bestJump = 0;
  /** Around all the places that it has looked at, both ends included. Only a search in slices keeps this up. */
  minU = 0;
  minV = 0;
  maxU = 0;
  maxV = 0;
  /** What `estimate` found. V8 would allocate for a returned number wherever it does not inline the call. */
  left = 0.5;

  constructor(area: TileArea) {
    const { moves, lengths, shiftX, shiftY } = area.topology;
    this.#area = area;
    this.#periodU = area.periodX << shiftX;
    this.#periodV = area.periodY << shiftY;
    // Each two neighbouring moves give the form that is right between them. Every topology is its own mirror image.
    const forms = moves.slice(0, moves.length / 2).map((a, i) => {
      const b = moves[i + 1];
      const determinant = a.x * b.y - a.y * b.x;
      return [lengths[i] * b.y - lengths[i + 1] * a.y, lengths[i + 1] * a.x - lengths[i] * b.x].map((n) =>
        Math.abs(n / determinant),
      );
    });
    forms.sort((a, b) => a[0] - a[1] - (b[0] - b[1]));
    const [[x, y], [otherX, otherY]] = [forms[0], forms[forms.length - 1]];
    this.#forms = Float64Array.of(x + otherX, y + otherY, x - otherX, y - otherY).map((n) => n / 2);
  }

  /** No cell may cost less than `minCellCost`. */
  reset(targets: readonly number[], minCellCost: number): void {
    this.labels.clear();
    this.targets = targets;
    this.#places = [];
    for (const target of targets) this.#places.push(this.#area.uOf(target), this.#area.vOf(target));
    this.#minCellCost = minCellCost;
    this.#keyPerCost = 1 / (this.#area.topology.shortest * minCellCost);
    this.expanded = 0;
    this.best = Infinity;
  }

  /** Gives the start its label, and queues it. */
  start(node: number, link: number, u: number, v: number): void {
    const slot = this.labels.claim(node);
    this.labels.costs[slot] = 0;
    this.labels.links[slot] = link;
    this.minU = this.maxU = u;
    this.minV = this.maxV = v;
    for (let at = 0; at < this.#places.length; at += 2) this.include(this.#places[at], this.#places[at + 1]);
    this.estimate(u, v);
    this.#firstKey = this.left * this.#keyPerCost;
    this.queue.reset(this.#firstKey);
    this.reach(node, slot, u, v);
  }

  /** Queues a node whose cost has just been lowered. */
  reach(node: number, slot: number, u: number, v: number): void {
    this.estimate(u, v);
    this.queue.key = (this.labels.costs[slot] + this.left) * this.#keyPerCost;
    this.queue.add(node);
  }

  /** Puts a node that has just been taken back, to be the next. The search is then not over. */
  pause(node: number): false {
    this.queue.key = this.queue.floor;
    this.queue.add(node);
    return false;
  }

  include(u: number, v: number): void {
    this.minU = Math.min(this.minU, u);
    this.minV = Math.min(this.minV, v);
    this.maxU = Math.max(this.maxU, u);
    this.maxV = Math.max(this.maxV, v);
  }

  /** A jump that could cost more than this in all may wait. It recedes twice as fast as the search goes. */
  get horizon(): number {
    return (2 * this.queue.floor - this.#firstKey + LEEWAY) / this.#keyPerCost;
  }

  /** Whether all that is still queued costs as much as the best way. */
  get isSettled(): boolean {
    return this.queue.floor * TIE >= this.best * this.#keyPerCost;
  }

  /** Whether a node could lead to a cheaper way than the best. */
  isPromising(slot: number, u: number, v: number): boolean {
    this.estimate(u, v);
    return (this.labels.costs[slot] + this.left) * TIE < this.best;
  }

  /** Sets `left` to the least that the way on from a place could cost. */
  estimate(u: number, v: number): void {
    const forms = this.#forms;
    const places = this.#places;
    let least = Infinity;
    for (let at = 0; at < places.length; at += 2) {
      const x = Math.abs(nearestImage(u - places[at], this.#periodU));
      const y = Math.abs(nearestImage(v - places[at + 1], this.#periodV));
      const length = forms[0] * x + forms[1] * y + Math.abs(forms[2] * x + forms[3] * y);
      if (length < least) least = length;
    }
    this.left = least * this.#minCellCost;
  }
}
